"""Findings are marked at their lines, and their places lead there."""

import nbformat
import pytest
from exercise_helpers import solution_of
from playwright.sync_api import expect

BODY = """#include "kernel_operator.h"
// 越界 🚀
__global__ __vector__ void fill(__gm__ float* x, int at) {
  x[0] = 1;
  x[at] = 2; /* <img src=x onerror=alert(1)> */
}"""
KERNEL = f"\n%%ascendc\n{BODY}"
SETUP = "import numpy as np\nfrom hub_kernel_ext import explore\nx = np.zeros(8, np.float32)"
LAUNCH = "fill[1](x, 800)"
FAULTY = "x[at] = 2;"


def cell_at(lab, index):
    return lab.page.locator(f".jp-Notebook .jp-Cell[data-windowed-list-index='{index}']")


def expect_marks(lab, index=None, text=None):
    marks = lab.page.locator(".jp-Notebook .ah-marked")
    expect(marks).to_have_count(int(text is not None))
    if text is not None:
        expect(cell_at(lab, index).locator(".ah-marked")).to_contain_text(text)


def test_a_mark_stays_with_its_line_and_its_cell(course):
    course.create("marks.ipynb", SETUP, KERNEL, KERNEL, LAUNCH)
    page, kernel = course.page, cell_at(course, 2)
    course.run_at(0, 1, 2, 3)
    expect_marks(course, 2, FAULTY)
    kernel.locator(".ah-underlined").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Fix: ")

    course.replace(kernel, "x[0] = 1;", f"x[0] = 1;\n  {FAULTY} // new\n")
    expect_marks(course, 2, "onerror")
    cell_at(course, 3).locator("a.found").click()
    course.wait_for_cursor(2, "onerror")
    page.keyboard.type("z")
    expect_marks(course)
    page.keyboard.press("Backspace")
    expect_marks(course, 2, "onerror")

    course.select(2)
    course.command("notebook:move-cell-up")
    expect_marks(course, 1, "onerror")
    course.run_at(1)
    expect_marks(course)
    course.run_at(2, 3)
    expect_marks(course, 2, FAULTY)

    course.reopen("marks.ipynb")
    expect_marks(course, 2, FAULTY)
    course.select(3)
    course.command("notebook:clear-cell-output")
    expect_marks(course)


@pytest.mark.exhaustive
def test_a_deleted_cells_twin_is_not_marked(course):
    course.create("twins.ipynb", SETUP, KERNEL, KERNEL, LAUNCH)
    course.run_at(0, 1, 3)
    expect_marks(course, 1, FAULTY)
    course.select(1)
    course.command("notebook:delete-cell")
    cell_at(course, 2).locator("a.found").click()
    expect(course.page.get_by_text("is not in this notebook")).to_be_visible()
    expect_marks(course)


def test_a_warning_is_marked_and_any_view_can_link_to_a_line(course):
    listing = """from IPython.display import HTML
from hub_kernel_ext.records.finding import Place
HTML(f"<a href='{Place('cell', 6, 'x[0] = 1;').link}'>listed</a>")"""
    allowed = "%%ascendc --allow unsupported\n__global__ __vector__ void k(__gm__ float* x) {\n  double wide = x[0];\n}"
    course.create("links.ipynb", KERNEL, listing, allowed, f"{SETUP}\nk[1](x)")
    course.run_at(1, 2, 3)
    expect(cell_at(course, 2).locator(".ah-marked.ah-warning")).to_contain_text("double wide")
    course.page.get_by_role("link", name="listed").click()
    course.wait_for_cursor(0, "x[0] = 1;")


@pytest.mark.exhaustive
def test_files_live_views_and_exercises_are_marked(course):
    header = f"%%ascendc_file 'my headers/fill.h'\n{BODY}"
    answer = "%%ascendc --exercise vector_add/subtract\n" + solution_of("vector_add/subtract", ("Sub(", "Subtract("))
    explored = "explore(lambda at: fill[1](x, at), at=[800, 1])"
    course.create("kinds.ipynb", SETUP, header, '%%ascendc\n#include "my headers/fill.h"', explored, answer)
    course.run_at(0, 1, 2, 3)
    expect_marks(course, 1, FAULTY)
    cell_at(course, 3).get_by_role("slider").press("ArrowRight")
    expect(cell_at(course, 3).locator(".ah .head")).to_contain_text("Ran")
    expect_marks(course)

    course.run_at(4)
    cell_at(course, 4).locator("a.found").click()
    course.wait_for_cursor(4, "Subtract(")
    expect_marks(course, 4, "Subtract(")
    course.replace(cell_at(course, 4), "Subtract(", "Sub(")
    course.run_at(4)
    expect(cell_at(course, 4)).to_contain_text("Passed")
    expect_marks(course)
    (course.folder / ".ascendc-hub/progress.json").unlink()


@pytest.mark.exhaustive
def test_a_click_reaches_a_far_cell_of_an_untrusted_notebook_and_a_file(course):
    (course.folder / "far").mkdir()
    (course.folder / "far/disk.h").write_text("\n" * 200 + "int broken = nothing;\n")
    filler = [f"# {number}" + "\n#" * 20 for number in range(40)]
    long = KERNEL.replace("x[0] = 1;", "x[0] = 1;" + "\n" * 150)
    course.create("far/run.ipynb", SETUP, LAUNCH, '%%ascendc\n#include "disk.h"', *filler, long)
    course.run_at(0, 43, 1, 2)
    course.command("docmanager:save")
    notebook = nbformat.read(course.folder / "far/run.ipynb", 4)
    notebook.metadata["changed"] = True
    nbformat.write(notebook, course.folder / "far/untrusted.ipynb")
    course.open("far/untrusted.ipynb")

    expect(cell_at(course, 1).locator(".finding")).to_contain_text("<img src=x")
    expect(cell_at(course, 1).locator(".ah style, .ah img")).to_have_count(0)
    expect(cell_at(course, 43)).not_to_be_in_viewport()
    cell_at(course, 1).locator("a.found").click()
    course.wait_for_cursor(43, FAULTY)
    expect(cell_at(course, 43).locator(".ah-marked")).to_be_in_viewport()

    course.page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(2)")
    cell_at(course, 2).locator("a.found").press("Enter")
    course.wait_for_cursor(None, "int broken")
    expect(course.page.locator(".jp-FileEditor .cm-line", has_text="int broken")).to_be_in_viewport()
