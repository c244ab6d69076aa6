"""Shift+Tab in a kernel cell that has never been run."""

import pytest
from editor_cells import in_class, in_kernel, in_template
from markdown_it import MarkdownIt

from hub_kernel_ext.backends.manual import page_of

X = "LocalTensor<float> x; "


@pytest.mark.parametrize(
    ("cell", "name", "owner", "argument"),
    [
        (in_kernel("Data‸Copy(a, b, 8);"), "DataCopy", "", ""),
        (in_kernel("AscendC::DataCopy‸"), "DataCopy", "", ""),
        (in_kernel(X + "Adds(x, x, ‸"), "Adds", "", "Argument 3 of Adds: const T& scalar"),
        (in_kernel(X + "Adds(x,\n x[f(1, 2)], (1 + ‸2), 8);"), "Adds", "", "Argument 3"),
        (in_kernel(X + "Adds(x, x, i<n, ‸"), "Adds", "", "Argument 4 of Adds: int32_t count or"),
        (in_kernel(X + "Adds(x, x, x.GetValue(‸), 8);"), "GetValue", "LocalTensor", "Argument 1 of GetValue"),
        (in_kernel("SetFlag<‸"), "SetFlag", "", "Template argument 1 of SetFlag: HardEvent event"),
        (in_kernel("SetFlag<HardEvent::MTE2_V>(‸"), "SetFlag", "", "Argument 1"),
        (in_kernel("TQue<TPosition::VECIN, ‸"), "TQue", "", "Template argument 2 of TQue: int32_t depth"),
        (in_kernel("auto e = HardEvent::MTE2‸_V;"), "MTE2_V", "HardEvent", ""),
        (in_class("queue.EnQue(‸"), "EnQue", "TQue", "Argument 1"),
        (in_class("queue.AllocTensor<flo‸at>();"), "AllocTensor", "TQue", "Template argument 1"),
        (in_template("auto x = queue.template DeQue<T>(); x.SetValue(0, ‸"), "SetValue", "LocalTensor", "Argument 2"),
        (in_kernel("DataCopyExtParams p{1, ‸"), "DataCopyExtParams", "", "Argument 2 of DataCopyExtParams"),
        (in_kernel("DataCopyParams p = {1, ‸2, 0, 0};"), "DataCopyParams", "", "Argument 2"),
        (in_kernel("DataCopyParams p; p.block‸Len = 1;"), "blockLen", "DataCopyParams", ""),
        (in_kernel(X + "DataCopy(x, x, {1, ‸"), "DataCopy", "", "Argument 3"),
        (in_kernel("/* 🚀 搬 */ Abs(‸").replace("\n", "\r\n"), "Abs", "", "Argument 1"),
        ("%%ascendc_file a.h\nvoid f() { Abs(‸ }", "Abs", "", "Argument 1"),
    ],
)
def test_it_gives_the_manuals_page(editor, cell, name, owner, argument):
    page, reply = page_of(name, owner), editor.ask("inspect", cell)["data"]
    assert page.text in reply["text/plain"] and page.markdown.strip() in reply["text/markdown"]
    assert reply["text/plain"].startswith(argument or page.text)
    assert "Site" not in reply["text/plain"] and "ascendc_sim" not in reply["text/plain"]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (in_class("Copy‸In(0, 1);"), "// Brings one tile in.\n// It starts at `at`.\n__aicore__ inline void CopyIn("),
        (in_class("CopyIn(0, ‸"), "Argument 2 of CopyIn: uint32_t count\n\n// Brings"),
        (in_template("CopyIn(0, ‸"), "Argument 2 of CopyIn"),
        (in_class("sha‸re_ + ;"), "uint32_t share_  // 每个核的元素"),
        (in_class("tiling->len‸gth;"), "uint32_t length  // elements in all"),
        (in_class("Til‸ing t;"), "// How the work is split.\nstruct Tiling {"),
        (in_class("Tiling t{1, ‸"), "Argument 2 of Tiling: uint32_t tile"),
        (in_class("auto x = queue.DeQue<half>(); ‸x;"), "// LocalTensor<half> x"),
        (in_class("int n; { float n; Abs(n‸, "), "\n\nfloat n\n\n"),
        (in_kernel("TW‸ICE(1)", above="// Doubles.\n#define TWICE(x) (2 * x)"), "// Doubles.\n#define TWICE(x)"),
        (in_kernel("") + "int main() { k<<<1, nullptr, nullptr>>>(‸", "Argument 1 of k: "),
        (in_kernel("") + "int main() { k<<<1, ‸", "<<<blocks, nullptr, stream>>>"),
        (in_kernel("Abs(‸", "--soc Asc"), "Argument 1 of Abs"),
        ("%%ascendc --so‸c Ascend910B1\n", "--soc NAME: The chip."),
        ("%%ascendc --expect misal‸igned\n", "misaligned: "),
        ("%%asc‸endc\nint x;", "Build a cell of Ascend C."),
        ("%%ascendc_file‸ a.h\nint x;", "Write the cell to a header"),
        ('%%ascendc --run "le‸n(x)"\n', "Return the number of items"),
        ("le‸n", "Return the number of items"),
    ],
)
def test_it_says(editor, cell, words):
    assert words in editor.help(cell)


def test_a_learners_function_is_not_taken_for_the_apis(editor):
    said = editor.help("%%ascendc\nstruct K {\n  void Add(int mine) { mine++; }\n  void f() { Add(‸ }\n};")
    assert said == "Argument 1 of Add: int mine\n\nvoid Add(int mine)"


@pytest.mark.parametrize(
    "body", ["‸", "// Abs‸", 'printf("Abs‸', "unknown‸", "uint3‸2_t n;", "ascendc_sim::Si‸te s;", "if (‸"]
)
def test_it_says_nothing(editor, body):
    assert editor.help(in_kernel(body)) == ""


def test_a_comment_stays_text(editor):
    said = editor.help(in_kernel("mine‸;", above="/*\n```\n<b>bold</b>\n*/\nint mine;"), "text/markdown")
    assert "&lt;b&gt;bold" in MarkdownIt().render(said)
