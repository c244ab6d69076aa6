"""Tab in a kernel cell that has never been run."""

import re
import shutil

import pytest
from editor_cells import HEAD, in_class, in_kernel, in_template
from helpers import ROOT

INTERNAL = re.compile(r"ascendc_sim|^ASC_|^asc_(kernel|tiling)|^_[A-Z]|\bSite\b|\bsite\b|LanesOr|Untyped|Sited")

OFFERED = {
    "call": (in_kernel("DataC‸"), "DataCopy DataCopyPad DataCopyParams"),
    "any case": (in_kernel("datacopyp‸"), "DataCopyPad"),
    "inside a word": (in_kernel("DataC‸xyz(1);"), "DataCopy"),
    "parameter": (in_kernel("inp‸"), "input"),
    "member": (in_class("queue.‸"), "AllocTensor EnQue DeQue FreeTensor"),
    "own members": (in_class("this->‸"), "CopyIn share_ queue"),
    "field": (in_class("tiling->‸"), "length tile"),
    "struct": (in_kernel("DataCopyParams p; p.‸"), "blockCount blockLen"),
    "inherited field": (in_kernel("LoadData3DParamsV2<half> p; p.‸"), "l1H padList kExtension"),
    "auto": (in_class("auto x = queue.DeQue<float>(); x.Get‸"), "GetValue GetSize"),
    "result": (in_class("xGm[3].‸"), "SetGlobalBuffer"),
    "dependent": (in_template("LocalTensor<T> x; x.‸"), "GetValue"),
    "dependent base": (in_template("queue.‸"), "EnQue"),
    "dependent auto": (in_template("auto x = queue.template DeQue<T>();\n x.‸"), "GetValue"),
    "outside its class": (
        in_template("") + "template <typename T, int D>\nvoid Kernel<T, D>::CopyIn(uint32_t, uint32_t) { xGm.‸ }",
        "SetGlobalBuffer",
    ),
    "event": (in_kernel("SetFlag<HardEvent::‸"), "MTE2_V V_MTE3"),
    "position": (in_kernel("TQue<TPosition::VEC‸"), "VECIN VECOUT"),
    "namespace": (in_kernel("AscendC::Red‸"), "ReduceSum"),
    "qualifier": ("%%ascendc\n__ai‸", "__aicore__"),
    "macro": (in_kernel("GM_‸"), "GM_ADDR"),
    "own macro": (in_kernel("TI‸", above="#define TILES 4"), "TILES"),
    "in a directive": (in_kernel("", above="#define TILES 4\n#if TI‸\n#endif"), "TILES"),
    "skipped branch": (in_kernel("#ifdef OTHER\nDataC‸\n#endif"), "DataCopy"),
    "keyword": (in_kernel("conste‸"), "constexpr"),
    "statement": (in_kernel("wh‸"), "while"),
    "standard type": (in_kernel("uint3‸"), "uint32_t"),
    "half a call": (in_class("DataCopy(x, xGm[sh‸"), "share_"),
    "open loop": (in_class("for (int i = 0; i < 4; ++i) {\n      queue.‸"), "EnQue"),
    "open initialiser": (in_class("DataCopyParams p{1, sh‸"), "share_"),
    "no end": (f"%%ascendc\n{HEAD}void f() {{ if (1) {{ TPipe pipe; pipe.‸", "InitBuffer"),
    "class has no end": (in_class("queue.‸").removesuffix("};\n"), "EnQue"),
    "launch": (in_kernel("") + "int main() { int blocks = 8; k<<<blo‸, nullptr, nullptr>>>(nullptr); }", "blocks"),
    "after a launch": (in_kernel("") + "int main() { int many = 8; k<<<1, nullptr, nullptr>>>(nullptr); ma‸ }", "many"),
    "wide characters": (in_kernel("/* 搬运 🚀🚀 */ TPipe pipe; pipe.Init‸"), "InitBuffer"),
    "CRLF": (in_class("queue.En‸").replace("\n", "\r\n"), "EnQue"),
    "blank lines": ("\n \n" + in_class("queue.En‸"), "EnQue"),
    "-D": (in_kernel("MY_‸", "-D MY_A=1 -DMY_B"), "MY_A MY_B"),
    "bad options": (in_kernel("DataC‸", '--soc nothing --cann 1 -I nowhere --op nowhere --what --run "k('), "DataCopy"),
    "no using": ("%%ascendc\nvoid f() { DataC‸ }", "AscendC::DataCopy"),
    "the API's name, as its own": ("%%ascendc\nstruct PadParams { int n; };\nvoid f(PadParams p) { p.‸ }", "n"),
    "qualified": ("%%ascendc\nvoid f() { AscendC::TPipe pipe; pipe.‸ }", "InitBuffer"),
    "in the namespace": ("%%ascendc\nnamespace AscendC {\nclass K { int tile_; void f() { ti‸ } };\n}", "tile_"),
    "file": ("%%ascendc_file a.h\nusing namespace AscendC;\nvoid f(LocalTensor<half> x) { x.‸ }", "GetValue"),
    "exercise": (
        '%%ascendc --exercise clamp_operator/lost_tail\n#include "clamp_tiling.h"\nvoid f(ClampT‸',
        "ClampTilingData",
    ),
    "no such exercise": ('%%ascendc --exercise no/such\n#include "mine.h"\nGM_‸', "GM_ADDR"),
    "program": ('%%ascendc\n#include "acl/acl.h"\nint main() { aclrtMa‸ }', "aclrtMalloc"),
    "standard library": (f"%%ascendc\n{HEAD}#include <vector>\nint main() {{ std::vector<int> v; v.‸ }}", "push_back"),
    "operator's host": (
        '%%ascendc_file p/op_host/a.cpp\n#include "register/op_def_registry.h"\n'
        "void f(gert::TilingContext* c) { c->‸ }",
        "SetBlockDim",
    ),
    "operator's kernel": (
        f"%%ascendc_file p/op_kernel/a.cpp\n{HEAD}struct Data {{ int size; }};\nvoid f(GM_ADDR t) {{\n"
        "REGISTER_TILING_DEFAULT(Data); GET_TILING_DATA(data, t); GlobalTensor<DTYPE_X> x; x[data.size].‸ }",
        "SetGlobalBuffer",
    ),
}


@pytest.mark.parametrize(("cell", "names"), OFFERED.values(), ids=OFFERED)
def test_it_offers(editor, cell, names):
    reply = editor.ask("complete", cell)
    assert set(names.split()) <= set(reply["matches"])
    before = cell.partition("‸")[0]
    assert (reply["cursor_start"], reply["cursor_end"]) == (len(re.sub(r"\w*\Z", "", before)), len(before))
    shown = reply["metadata"]["_jupyter_types_experimental"]
    assert [each for each in shown if INTERNAL.search(each["text"]) or INTERNAL.search(each["signature"])] == []


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        (in_kernel("‸"), "ascendc_sim asc_kernel_name accept_broadcast ASC_API DataFrame_of_python print EPIPE"),
        (in_kernel("AscendC::‸"), "accept_broadcast PendingAdd"),
        (
            '%%ascendc\n#include "register/tilingdata_base.h"\nnamespace optiling {\nBEGIN_TILING_DATA_DEF(Data)\n'
            "TILING_DATA_FIELD_DEF(int, size);\nEND_TILING_DATA_DEF;\nvoid f(Data d) { d.‸ }}",
            "size_ kClassName DescribeField",
        ),
        (in_kernel("::‸"), "ascendc_sim asc_kernel_name"),
        (in_kernel("__‸"), "__builtin_LINE __gnu_cxx __GNUC__ __int8_t"),
        (in_class("pipe.‸"), "reserve_event not_copied_ TPipe"),
        (in_class("queue.‸"), "srcPosition queDepth queue_ QueueHandle"),
        (in_template("queue.‸"), "srcPosition queDepth queue_"),
        (in_class("xGm.‸"), "address_ bytes_ allocation_ Global"),
        (in_class("") + "void f(Kernel k) { k.‸ }", "share_ queue"),
        (in_kernel("Data‸"), "DataFrame_of_python"),
    ],
)
def test_it_hides(editor, cell, names):
    shown = editor.types(cell)
    assert shown and shown.keys() & set(names.split()) == set()
    assert [each for each in shown.values() if INTERNAL.search(each["text"] + " " + each["signature"])] == []


@pytest.mark.parametrize(
    "body",
    [
        "// Data‸",
        "/* a\n Data‸ */",
        'printf("Data‸");',
        'printf("a.‸',
        "1.‸",
        "ascendc_sim::‸",
        "ASC_SIT‸",
        "nothing.‸",
    ],
)
def test_it_offers_nothing(editor, body):
    assert editor.matches(in_kernel(body)) == []


def test_a_file_that_is_not_a_source_gets_nothing(editor):
    assert editor.matches("%%ascendc_file op.json\nData‸") == []


def test_types_and_signatures_are_given_and_own_names_come_first(editor):
    shown = editor.types(in_class("xGm.‸"))["GetValue"]
    assert (shown["type"], shown["signature"]) == ("function", "float GetValue(uint64_t index)")
    assert editor.types(in_template("xGm.‸"))["GetValue"]["signature"] == "T GetValue(uint64_t index)"
    assert editor.matches(in_class("Co‸"))[:2] == ["Compute", "CopyIn"]


def test_the_chip_decides_which_branch_is_read(editor):
    above = "#if __NPU_ARCH__ == 2201\nint only_a2;\n#else\nint only_other;\n#endif"
    assert editor.matches(in_kernel("only_‸", above=above)) == ["only_a2"]
    assert editor.matches(in_kernel("only_‸", "--soc Ascend310P3", above)) == ["only_other"]


def test_included_headers_are_read_as_they_now_are(editor):
    (editor.folder / "my headers").mkdir()
    cell = in_kernel("helper_‸", "-I 'my headers'", '#include "mine.h"')
    for name in ("helper_one", "helper_two"):
        (editor.folder / "my headers/mine.h").write_text(f"void {name}();")
        assert editor.matches(cell) == [name]


def test_an_operator_project_gives_its_aclnn_functions(editor):
    shutil.copytree(ROOT / "kernels/clamp", editor.folder / "project")
    cell = '%%ascendc --op project\n#include "aclnn_clamp.h"\nint main() { aclnnCla‸ }'
    assert editor.matches(cell) == ["aclnnClamp", "aclnnClampGetWorkspaceSize"]


@pytest.mark.parametrize(
    ("line", "completed"),
    [
        ("%%ascendc --ex‸", ["--exercise", "--expect"]),
        ("%%ascendc --soc ascend310p‸", ["--soc Ascend310P3"]),
        ("%%ascendc --backend=s‸", ["--backend=sim"]),
        ("%%ascendc --auto-sync ‸", ["--auto-sync on", "--auto-sync off"]),
        ("%%ascendc --cann 8‸", ["--cann 8.5"]),
        ("%%ascendc --expect misa‸", ["--expect misaligned"]),
        ("%%ascendc --exercise vector_add/sub‸", ["--exercise vector_add/subtract"]),
        ("%%ascendc -Ifol‸", ["-Ifolder/"]),
        ("%%ascendc --timeout ‸", []),
        ('%%ascendc --run "k[1](DataF‸)"', ['--run "k[1](DataFrame_of_python']),
        ("%%ascendc_file folder/‸", ["folder/a.h"]),
        ("%%ascendc_file a.h --‸", ["a.h --expect", "a.h --run"]),
    ],
)
def test_the_magics_line(editor, line, completed):
    (editor.folder / "folder").mkdir(exist_ok=True)
    (editor.folder / "folder/a.h").touch()
    reply = editor.ask("complete", f"{line}\nint x;")
    assert [(line[: reply["cursor_start"]] + each).partition(" ")[2] for each in reply["matches"]] == completed


def test_python_names_are_offered_only_in_python_cells(editor):
    assert editor.matches("DataF‸") == ["DataFrame_of_python"]
    assert editor.matches("# %%ascendc\nDataF‸") == ["DataFrame_of_python"]
    assert editor.matches("%%ascendc‸\nint x;") == ["%%ascendc", "%%ascendc_file"]
    assert editor.matches("‸\n%%ascendc\nint x;") == []


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("t->length = context", "t->‸ = context", {"length"}),
        ("context->SetBlockDim(1);", "context->SetBl‸", {"SetBlockDim"}),
        ("// DTYPE_X is", "t.‸\n//", {"length"}),
        ("// DTYPE_X is", "GlobalTensor<DTYPE_X> input; input.‸\n//", {"SetGlobalBuffer"}),
    ],
)
def test_each_file_of_a_practice_problem_is_completed_by_itself(editor, old, new, names):
    starter = (ROOT / "lessons/practice_easy/softsign/starter.asc").read_text()
    assert old in starter
    assert names <= set(editor.matches(f"%%ascendc --exercise practice_easy/softsign\n{starter.replace(old, new)}"))
