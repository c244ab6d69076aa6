"""The course checks itself. nbval runs the notebooks."""

import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import nbformat
import papermill
import pytest
from helpers import ROOT, command, sampled

import hub_kernel_ext

LESSONS = sorted({path.parts[-3] for path in ROOT.glob("lessons/*/*/exercise.toml")})
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
# These lessons take longer to build than all the rest. Verifying one exercise also checks every cell of its notebook.
SAMPLES = [
    "atvoss_muls/axpy",
    "pytorch/any_view",
    "atvc_reduce_sum/mean",
    "practice_easy/sinh",
    "practice_medium/layer_norm",
    "practice_hard/batch_dense",
]
QUICK_LESSONS = sorted(set(LESSONS) - {name.partition("/")[0] for name in SAMPLES})


@pytest.mark.parametrize("name", sampled(LESSONS + SAMPLES, QUICK_LESSONS + SAMPLES))
def test_verify(name):
    result = command("verify", name, cwd=ROOT / "notebooks")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("path", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_a_lesson_has_its_parts_and_nbval_skips_none_of_them(path):
    cells = nbformat.read(path, 4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert code[0].metadata.tags == ["parameters"]
    assert "After this lesson" in cells[0].source
    assert any("## Recap" in cell.source for cell in cells[-2:])
    assert sum("--exercise " in cell.source.partition("\n")[0] for cell in code) >= 2
    assert all(cell.execution_count for cell in code)
    assert not any("nbval" in f"{cell.source}{cell.metadata}".lower() for cell in code)


def sources_of(path, cell_type):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == cell_type]


def test_each_lesson_links_to_the_next_and_cites_only_what_a_workspace_holds():
    for path, following in pairwise(NOTEBOOKS):
        assert f"]({following.name})" in "".join(sources_of(path, "markdown")), path.name
    for path in NOTEBOOKS:
        assert not re.search(r"[`(](\.\./)?(docs|lessons)/", "".join(sources_of(path, "markdown"))), path.name


def test_the_course_imports_only_public_names():
    """Learners and instructors keep copies of it, which must work with every later release."""
    sources = [path.read_text() for path in (ROOT / "lessons").rglob("*.py")]
    sources += [source for path in NOTEBOOKS for source in sources_of(path, "code")]
    text = "\n".join(sources)
    assert re.findall(r"hub_kernel_ext\.\S*|ascendc_sim\S*", text) == []
    imported = ", ".join(re.findall(r"from hub_kernel_ext import (.*)", text)).split(", ")
    assert set(imported) <= {*hub_kernel_ext.__all__, "aclnn"}


def test_no_two_lessons_write_the_same_file():
    written = [set(re.findall(r"%%ascendc_file (\S+)", "\n".join(sources_of(path, "code")))) for path in NOTEBOOKS]
    assert len(set().union(*written)) == sum(map(len, written)) > 0


@pytest.mark.parametrize("path", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_an_exercise_takes_no_name_that_its_lesson_uses(path):
    names = {True: set(), False: set()}
    for source in (each for each in sources_of(path, "code") if not each.startswith("%%ascendc_file")):
        found = re.findall(r"__global__[^;{]*?void (\w+)\(|^def (\w+)\(|^(\w+) = ", source, re.MULTILINE)
        names["--exercise " in source.partition("\n")[0]].update(map("".join, found))
    assert names[True] & names[False] == set()


def test_a_lesson_runs_with_other_parameters(tmp_path):
    parameters = {"backend": "sim", "cores": 3}
    ran = papermill.execute_notebook(NOTEBOOKS[1], None, parameters, cwd=tmp_path, progress_bar=False)
    texts = "".join(
        output.get("data", {}).get("text/plain", "") for cell in ran.cells for output in cell.get("outputs", [])
    )
    assert "Hello from core 2" in texts
    assert "Hello from core 3" not in texts


def test_a_changed_result_fails_nbval(tmp_path):
    notebook = nbformat.read(NOTEBOOKS[1], 4)
    notebook.cells = notebook.cells[:5]
    notebook.cells[-1].source = notebook.cells[-1].source.replace("GetBlockIdx()", "GetBlockIdx() + 1")
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    options = ["--nbval", "--nbval-current-env", "--nbval-sanitize-with", ROOT / "tests/nbval.cfg"]
    result = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 2 passed" in result.stdout


def test_the_course_gives_each_chinese_term_once():
    prose = "\n".join(source for path in NOTEBOOKS for source in sources_of(path, "markdown"))
    terms = Counter(re.findall(r"[(,] ?([A-Za-z ]*[\u4e00-\u9fff][\w ]*)(?=[,)])", prose))
    assert len(terms) > 100
    assert [term for term, count in terms.items() if count > 1] == []


def test_the_front_page_leads_to_every_notebook():
    assert [path.name for path in NOTEBOOKS[1:] if f"]({path.name})" not in NOTEBOOKS[0].read_text()] == []
