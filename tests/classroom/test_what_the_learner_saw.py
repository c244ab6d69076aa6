"""A mark takes the cell's options, and the files as the learner had them."""

import shutil

import pytest
from class_helpers import ID, LESSONS, SECOND, THIRD, answer, mark, notebook, source_of, write

ALL = (ID, SECOND, THIRD)


def marks_of(folder, files):
    for name, content in files.items():
        write(folder / "mei" / name, content)
    row = mark(folder)["mei"]
    return [row[name] for name in ALL], row["problems"]


def test_options_are_read_as_in_the_notebook(tmp_path):
    cells = [
        answer(ID, "-D 'K=2 - 1' -I '../my headers'", "k.inl", "K == L").replace("--exercise ", "--exer="),
        "\n\n" + answer(SECOND, "--soc Ascend910B4 --backend npu").replace("\n", "\r\n"),
        f"%%ascendc --exercise {THIRD}\n// Mine.\n{source_of(THIRD)}",
    ]
    marks, problems = marks_of(tmp_path, {"week 1/A.IPYNB": notebook(*cells), "my headers/k.inl": "#define L 1"})
    assert marks == ["1", "1", "1"]
    assert problems.endswith(f"The same as the course's solution: {THIRD}")


def test_a_time_limit_cannot_be_raised_and_a_missing_folder_is_no_failure(tmp_path, monkeypatch):
    shutil.copytree(LESSONS / ID, own := tmp_path / "lessons" / ID)
    write(own / "exercise.toml", "seconds = 1\n" + (own / "exercise.toml").read_text())
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(tmp_path / "lessons"))
    endless = "__global__ __vector__ void squares(__gm__ int32_t* out) { for (;;) out[0] = 0; }"
    cells = [f'%%ascendc --exercise {ID} --time 9999\n#include "kernel_operator.h"\n{endless}', answer(SECOND, "-I no")]
    marks, problems = marks_of(tmp_path / "class", {"a.ipynb": notebook(*cells)})
    assert marks == ["0", "not graded", ""]
    assert "cut to the exercise's 1 s" in problems
    assert "ran out of time" not in problems


def test_a_handed_in_header_wins_unless_a_later_cell_left_it_there(tmp_path):
    cells = [
        *(f"%%ascendc_file {name}.h\n#define K {value}" for name, value in (("mended", 0), ("spoilt", 1), ("two", 1))),
        answer(ID, header="mended.h", needs="K == 1"),
        answer(SECOND, header="spoilt.h", needs="K == 1"),
        answer(THIRD, header="two.h", needs="K == 1"),
        "%%writefile two.h\n#define K 2",
    ]
    headers = {"mended.h": "#define K 1", "spoilt.h": "#define K 0", "two.h": "#define K 2\r\n"}
    assert marks_of(tmp_path, {"a.ipynb": notebook(*cells), **headers}) == (["1", "0", "1"], "")


@pytest.mark.parametrize(
    ("mishap", "expected", "words"),
    [("1 / 0", "111", "cell 1 raised ZeroDivisionError"), ("import os; os._exit(1)", "110", "Kernel died")],
)
def test_files_are_as_the_cells_above_wrote_them_also_after_a_mishap(tmp_path, mishap, expected, words):
    cells = [
        mishap,
        "%%ascendc_file scratch/k.h\n#define K 1",
        answer(ID, header="scratch/k.h", needs="K == 1"),
        "%%writefile -a scratch/k.h\n#undef K\n#define K 2",
        answer(SECOND, header="scratch/k.h", needs="K == 2"),
        "from pathlib import Path\nPath('made.h').write_text('#define K 3')",
        answer(THIRD, header="made.h", needs="K == 3"),
        "Path('made.h').write_text('#define K 4')",
    ]
    marks, problems = marks_of(tmp_path, {"a.ipynb": notebook(*cells)})
    assert marks == list(expected)
    assert words in problems


def test_a_header_may_come_from_an_earlier_notebook(tmp_path):
    files = {f"{number}.ipynb": notebook(f"%%ascendc_file k.h\n#define K {number}") for number in (1, 2, 4)}
    files["3.ipynb"] = notebook("%%time\n" + answer(ID, header="k.h", needs="K == 2"))
    assert marks_of(tmp_path, files) == (["1", "", ""], "")
