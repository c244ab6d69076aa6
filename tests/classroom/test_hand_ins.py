"""Whatever is handed in is marked, or listed."""

import os
import stat
import zipfile

import pytest
from class_helpers import ID, answer, mark, marks, notebook, write, zipped
from helpers import command
from nbformat.v4 import new_raw_cell

# It needs no run to be recognised, and so shows quickly that a notebook was read.
SEEN = notebook(f"x = 1\n{answer(ID)}")


def with_flags(content, flags):
    """A zip file of one entry, with these general-purpose flags."""
    local, central = content.index(b"PK\3\4") + 6, content.index(b"PK\1\2") + 8
    changed = bytearray(content)
    changed[local : local + 2] = changed[central : central + 2] = flags.to_bytes(2, "little")
    return bytes(changed)


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = stat.S_IFLNK << 16
    return member


def nested(content, depth):
    return nested(zipped({f"{depth}.zip": content}), depth - 1) if depth else content


# By learner: the files, the mark, and words of the problem.
CASES = {
    "second": ({"a.ipynb": SEEN}, "not graded", "not the first thing"),
    "comment": ({"a.ipynb": notebook(f"// Mine\n# 张三\n/* a\nb */\n{answer(ID)}")}, "1", "a comment above"),
    "ambiguous": ({"a.ipynb": notebook(answer(ID).replace("--exercise", "--ex"))}, "1", "too short an"),
    "forgot": ({"a.ipynb": notebook(answer(ID, header="k.h"))}, "0", '"k.h"` names a file that was not handed in'),
    "quote": ({"a.ipynb": notebook(answer(ID, "-D 'K"))}, "not graded", "No closing quotation"),
    "timeout": ({"a.ipynb": notebook(answer(ID, "--timeout never"))}, "not graded", "positive number"),
    "misspelt": ({"a.ipynb": notebook(answer(ID).replace("%%ascendc", "%ascend"))}, "not graded", "first thing"),
    "raw": ({"a.ipynb": notebook(new_raw_cell(answer(ID)))}, "not graded", "a raw cell"),
    "unknown": ({"a.ipynb": notebook("%%ascendc --exercise own_slot\nint x;")}, "", f"Did you mean {ID}"),
    "null": ({"a.ipynb": notebook({"cell_type": "code", "source": None, "metadata": {}})}, "", "cell 1 has no source"),
    "missing": ({"a.ipynb": notebook({"cell_type": "code", "metadata": {}})}, "", "cell 1 has no source"),
    "list": ({"a.ipynb": "[]", "b.ipynb": SEEN}, "not graded", "a.ipynb is not a readable notebook"),
    "surrogate": ({"a.ipynb": notebook("# \ud800", answer(ID))}, "1", "lone surrogate"),
    "renamed": ({"a.ipynb.txt": SEEN}, "", "does not end in .ipynb"),
    "sources": ({"a.asc": "", ".ipynb_checkpoints/a.ipynb": SEEN}, "", "no notebook"),
    "rar": ({"work.rar": "Rar!"}, "", "work.rar: zip is the only kind"),
    "cut": ({"work.zip": zipped({"a.ipynb": SEEN})[:-30]}, "", "work.zip: the zip file is damaged"),
    "locked": ({"work.zip": with_flags(zipped({"a.ipynb": SEEN}), 1)}, "", "encrypted"),
    "escapes": ({"w.zip": zipped({"../a.ipynb": SEEN, "..\\b.ipynb": SEEN})}, "", "../a.ipynb, ../b.ipynb: the path"),
    "links": ({"w.zip": zipped({link("k.h"): "../other/k.h", "a.ipynb": SEEN})}, "not graded", "k.h: links"),
    "large": ({"w.zip": zipped({"x.bin": bytes(20_000_001), "a.ipynb": SEEN})}, "not graded", "x.bin: the limit"),
    "many": (
        {"w.zip": zipped({**{f"{n}.h": "" for n in range(5100)}, "z/a.ipynb": SEEN})},
        "not graded",
        "5,000 files",
    ),
    "deep": ({"w.zip": nested(zipped({"a.ipynb": SEEN}), 3)}, "", "one inside another"),
    "clash": ({"a.ipynb": notebook(), "w.zip": zipped({"a.ipynb": SEEN})}, "not graded", "has another a.ipynb"),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, (files, _, _) in CASES.items():
        for path, content in files.items():
            write(folder / name / path, content)
    for name in ("twice.ipynb", "twice/a.ipynb", "Twice.IPYNB", "stray.h", "odd/a.ipynb", os.fsdecode(b"\xd5.ipynb")):
        write(folder / name, SEEN)
    (folder / "linked").symlink_to("twice")
    os.mkfifo(folder / "odd/pipe.h")
    result = command("mark", folder)
    assert (result.returncode, result.stderr.splitlines()[-1]) == (0, "Marking...")
    return marks(folder), result.stdout, (folder / "marks.html").read_text()


@pytest.mark.parametrize("name", CASES)
def test_a_faulty_hand_in_is_listed(marked, name):
    row, (_, expected, words) = marked[0][name], CASES[name]
    assert row[ID] == expected
    assert words in row["problems"]


def test_namesakes_links_and_strays_are_listed(marked):
    rows, printed, page = marked
    assert rows.keys() - CASES.keys() == {"twice", "Twice", "linked", "odd", "\\udcd5"}
    for name, words in {"twice": "share a row", "Twice": "each have a row", "linked": "links", "odd": "pipe.h"}.items():
        assert words in rows[name]["problems"]
    assert "stray.h" in printed
    assert "stray.h" in page


def test_a_zip_of_the_class_holds_zips_of_its_learners(tmp_path):
    work = {"作业/a.ipynb": notebook(answer(ID, header="常量.h", needs="K")), "作业/常量.h": "#define K 1"}
    litter = {"__MACOSX/作业/._a.ipynb": "\0", ".DS_Store": ""}
    files = {"week 1/张三.zip": zipped(work | litter), "week 1/李四_7_file/w.ZIP": zipped({"a.ipynb": SEEN}), **litter}
    write(tmp_path / "export.zip", zipped(files))
    rows = mark(tmp_path / "export.zip")
    assert {name: row[ID] for name, row in rows.items()} == {"张三": "1", "李四_7_file": "not graded"}
    assert rows["张三"]["problems"] == ""


def named_without_saying_how(name, encoding):
    stand_in = "#" * len(name.encode(encoding))
    return zipped({stand_in: SEEN}).replace(stand_in.encode(), name.encode(encoding))


def test_one_class_may_have_names_from_windows_and_from_macos(tmp_path):
    for encoding in ("gbk", "utf-8"):
        write(tmp_path / f"{encoding}.zip", named_without_saying_how("作业.ipynb.txt", encoding))
    assert ["作业.ipynb.txt was not marked" in row["problems"] for row in mark(tmp_path).values()] == [True, True]


def test_names_in_another_encoding_need_the_option(tmp_path):
    write(tmp_path / "class.zip", named_without_saying_how("René/a.ipynb", "cp850"))
    assert "--zip-encoding" in command("mark", tmp_path / "class.zip").stdout
    assert list(mark(tmp_path / "class.zip", "--zip-encoding", "cp850")) == ["René"]


def test_a_name_stays_text_in_a_spreadsheet(tmp_path):
    changed, kept = ["-1+2", "@a", "007", "202412345678", "3-12", "1E5", "＝1"], ["2024001", "3-12 Mei", 'a,"b"']
    for name in changed + kept:
        write(tmp_path / name / "a.ipynb", notebook())
    assert mark(tmp_path).keys() == {*(f"'{name}" for name in changed), *kept}


@pytest.mark.parametrize(("options", "words"), [([], "not a readable zip"), (["--zip-encoding", "gkb"], "'gkb'")])
def test_a_class_that_cannot_be_opened_is_explained(tmp_path, options, words):
    write(tmp_path / "class.zip", "PK")
    result = command("mark", tmp_path / "class.zip", *options)
    assert (result.returncode, words in result.stderr) == (2, True)
