"""The manual as a learner meets it: by name, in the command, in compile errors and in the docs."""

import re
import subprocess
import sys

import msgspec
import pytest
from helpers import ROOT, build, command

from hub_kernel_ext import CompileError, Finding
from hub_kernel_ext.backends.manual import book, page_of, search

OUR_OWN = re.compile(
    r"(?i:\bsite\b)|ascendc_sim::|\bASC_(?!LOCK_)[A-Z]|enable_if|Untyped|BasicMatmul|MatmulHandle"
    r"|\b[Uu]sed = |__attribute__|\b[a-z]+_\b(?!_)"
)


@pytest.mark.parametrize(
    ("name", "owner", "title"),
    [
        ("Add", "", "Add"),
        ("Add", "AscendC", "Add"),
        ("EnQue", "TQue", "TQue::EnQue"),
        ("EnQue", "TBuf", "TBuf::EnQue"),
        ("EnQue", "TSCM", "TSCM::EnQue"),
        ("SetFlag", "", "SetFlag"),
        ("SetFlag", "TQueSync", "TQueSync::SetFlag"),
        ("SetTail", "MatmulImpl", "MatmulImpl::SetTail"),
        ("SetTail", "MatmulHandle", "Matmul::SetTail"),
        ("IterateAll", "BasicMatmul", "Matmul::IterateAll"),
        ("GetAttrs", "TilingContext", "gert::TilingContext::GetAttrs"),
        ("GetDims", "Shape", "ge::Shape::GetDims"),
        ("blockLen", "DataCopyExtParams", "DataCopyExtParams::blockLen"),
        ("DataCopyExtParams", "DataCopyExtParams", "DataCopyExtParams"),
        ("l1H", "ImageWindow", "LoadData3DParamsV2::l1H"),
        ("VECIN", "QuePosition", "TPosition::VECIN"),
        ("LoadData2dParams", "", "LoadData2DParams"),
        ("PIPE_V", "", "pipe_t::PIPE_V"),
        ("min", "Std", "Std::min"),
        ("GM_ADDR", "", "GM_ADDR"),
    ],
)
def test_a_name_leads_to_its_page(name, owner, title):
    assert page_of(name, owner).title == title


@pytest.mark.parametrize(
    ("name", "owner"),
    [("", ""), ("add", ""), ("EnQue", ""), ("Add", "TQue"), ("Add", "Mine"), ("queue_", "TQue"), ("Site", "")],
)
def test_other_names_have_none(name, owner):
    assert page_of(name, owner) is None


def test_a_tooltip_opens_with_the_forms_and_the_units():
    in_view = " ".join(page_of("Add").text.split("\n")[:12])
    assert "Add(dst, src0, src1, count)" in in_view
    assert "count (elements)" in in_view
    assert "repeatTime (repeats, 0..255)" in in_view
    assert re.search(r"blockLen[^:]*\(bytes", "\n".join(page_of("DataCopyPad").text.split("\n")[:14]))


def test_a_mask_is_shown_as_canns_two_overloads():
    assert all(each in page_of("Add").markdown for each in ("uint64_t mask,", " uint64_t mask[],"))
    assert "const uint64_t mask[]" in page_of("Cast").markdown
    assert "const uint64_t mask[]" not in page_of("Add").markdown


def test_an_older_spelling_has_the_words_of_the_newer_but_not_its_release():
    old, new = page_of("CompareScalar"), page_of("Compares")
    assert old.summary == new.summary
    assert "Since CANN 9.0. Every release has CompareScalar." in new.text
    assert "Since CANN" not in old.text


def test_a_page_speaks_of_the_chip_that_is_asked_for():
    assert "bfloat16_t" in page_of("Duplicate", soc="Ascend910B4").text
    assert "bfloat16_t" not in page_of("Duplicate", soc="ascend310p3").text
    assert "Ascend 310P does not have this call" in page_of("DataCopyPad", soc="Ascend310P3").text[:200]
    assert page_of("Duplicate", soc="Pentium") == page_of("Duplicate")


def test_the_docs_are_fresh_and_show_nothing_of_the_simulators_own():
    files = book.files()
    stored = {path.name: path.read_text(encoding="utf-8") for path in (ROOT / "docs/api").iterdir()}
    assert [name for name in {*files, *stored} if files.get(name) != stored.get(name)] == [], "run `make outputs`"
    assert [found[0] for text in files.values() for found in OUR_OWN.finditer(text)] == []


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        ("AscendC::Add", "Add"),
        ("TQue.EnQue", "TQue::EnQue"),
        ("tque::enque", "TQue::EnQue"),
        ("inQueue.DeQue<half>()", "TQueBind::DeQue"),
        ("EnQue", "TQueBind::EnQue"),
        ("datacopypad", "DataCopyPad"),
        ("LocalTensor<float>::GetValue", "LocalTensor::GetValue"),
        ("Softmax", "SoftMax"),
        ("CAST_RINT", "RoundMode::CAST_RINT"),
    ],
)
def test_what_a_person_types_is_understood(typed, title):
    assert search.page_for(typed, None).title == title


def test_every_title_in_the_docs_leads_back_to_its_page():
    titles = [title for text in book.files().values() for title in re.findall(r"^## (.*)", text, re.MULTILINE)]
    assert len(titles) == len(set(titles)) > 1000
    assert [title for title in titles if getattr(search.page_for(title, None), "title", None) != title] == []


def test_explain_prints_a_page_and_names_its_namesakes():
    result = command("explain", "GetValue", "--markdown")
    assert result.returncode == 0
    assert result.stdout.startswith("## GlobalTensor::GetValue\n")
    assert "`LocalTensor::GetValue`" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["DataCopyPadd"], "Did you mean DataCopyPad"),
        (["TQue::Enqueue"], "Did you mean TQue::EnQue"),
        (["BilinearInterpolation"], "the simulator does not"),
        (["RpSort16"], "belongs to other chips"),
        (["AlltoAllvWrite"], "belongs to Ascend 950"),
        (["Add", "--soc", "Pentium"], "does not model"),
        (["::"], "nothing in the API"),
    ],
)
def test_explain_says_why_there_is_no_page(arguments, words):
    result = command("explain", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in " ".join(result.stderr.split())


def refusal(statement, before=""):
    with pytest.raises(CompileError) as caught:
        build(f"""#include "kernel_operator.h"
using namespace AscendC;
{before}
__aicore__ void step(TPipe& pipe, TQue<TPosition::VECIN, 1>& queue, LocalTensor<float> t, GlobalTensor<float> g) {{
  {statement};
}}""")
    return caught.value.findings[0]


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("Add(t, t)", ["uint64_t mask[]", "`count` in elements", "`repeatTime` in repeats", "explain Add`"]),
        ("DataCopyPad(t, g, DataCopyExtParams{})", ["`blockLen` in bytes", "explain DataCopyPad`"]),
        ("DataCopy(g, g, Nd2NzParams{})", ["const Nd2NzParams& params", "`nValue` in rows"]),
        ("pipe.InitBuffer(queue, 256)", ["`bytes` in bytes", "explain TPipe::InitBuffer`"]),
        ("queue.DeQue()", ["DeQue<T>()"]),
        ("DataCopyParams p(1, 2)", ["DataCopyParams(uint16_t blockCount, uint16_t blockLen"]),
    ],
)
def test_a_call_that_fits_no_form_is_shown_the_manuals(statement, said):
    finding = refusal(statement)
    assert [each for each in said if each not in finding.message] == []
    assert not OUR_OWN.search(finding.text())
    assert len(finding.message.split("\n")) <= 11
    assert msgspec.json.decode(msgspec.json.encode(finding), type=Finding).message == finding.message


def test_a_refused_dtype_points_to_the_page():
    assert "`ascendc-hub explain Exp`" in refusal("auto i = t.ReinterpretCast<int32_t>(); Exp(i, i, 8)").fix


def test_the_learners_own_function_is_not_taken_for_the_manuals():
    message = refusal("mine::Add(t)", "namespace mine { __aicore__ void Add(int left, int right); }").message
    assert "Add(int left, int right)" in message
    assert "explain" not in message


def test_importing_the_extension_and_the_command_does_not_load_the_manual():
    code = "import sys, hub_kernel_ext.cli.explain; print([name for name in sys.modules if '.manual' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
