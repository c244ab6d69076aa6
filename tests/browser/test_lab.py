"""A lesson in a real JupyterLab."""

import shutil

import nbformat
from helpers import ROOT
from playwright.sync_api import expect

LESSON = "05_pipelines.ipynb"


def test_a_learner_edits_a_kernel_moves_a_slider_and_comes_back(lab):
    notebook = nbformat.read(ROOT / "notebooks" / LESSON, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = []
    nbformat.write(notebook, lab.folder / LESSON)
    lab.open(LESSON)
    lab.run(lab.cell("backend = None"))
    lab.run(lab.cell("%load_ext"))

    kernel = lab.cell("void silu(")
    lab.replace(kernel, "Adds(out, out, 1.0f", "Adds(out, out, 2.0f")
    lab.run(kernel)
    expect(kernel.locator(".ah .head")).to_contain_text("Wrong result")
    expect(kernel.locator(".track .wrong i").first).to_be_visible()
    expect(kernel).not_to_contain_text("Traceback")
    lab.replace(kernel, "Adds(out, out, 2.0f", "Adds(out, out, 1.0f")
    lab.run(kernel)
    expect(kernel.locator(".ah .head")).to_contain_text("Correct")

    part = kernel.get_by_title("core 1, tiles 0 to 7").first.locator("i")
    expect(part).to_be_hidden()
    kernel.get_by_text("Tiling", exact=True).click()
    expect(part).to_be_visible()

    stepping = lab.cell("step(run_silu")
    lab.run(stepping)
    stepping.get_by_role("button", name="Next").click()
    expect(stepping.locator(".ah .here")).to_contain_text("xQueue.DeQue")

    exploring = lab.cell("explore(\n")
    lab.run(exploring)
    expect(exploring).to_contain_text("Waiting is the bottleneck")
    exploring.get_by_role("slider").nth(0).press("ArrowRight")
    expect(exploring).to_contain_text("MTE2 (copy in) is the bottleneck")
    exploring.get_by_role("slider").nth(1).press("ArrowRight")
    expect(exploring.locator(".finding")).to_contain_text("local-overflow")
    exploring.get_by_role("slider").nth(1).press("ArrowLeft")
    expect(exploring).to_contain_text("UB: 128 KB of 192 KB")

    lab.reopen(LESSON)
    expect(lab.cell("void silu(").locator(".track .MTE2 i").first).to_be_visible()
    exploring = lab.cell("explore(\n")
    expect(exploring).to_contain_text("UB: 128 KB of 192 KB")
    expect(exploring.locator("[open] .track .V i").last).to_be_visible()
    expect(exploring.locator(".jp-OutputArea-child").first).to_contain_text("These controls are dead")


def test_a_fresh_clone_shows_its_pictures_and_highlights_cpp(lab):
    """Its notebooks are not trusted, so JupyterLab sanitises their outputs."""
    shutil.copy(ROOT / "notebooks" / LESSON, lab.folder / "untrusted.ipynb")
    lab.open("untrusted.ipynb")
    kernel = lab.cell("void silu(")
    load, store = (kernel.locator(f".track .{pipe} i").first for pipe in ("MTE2", "MTE3"))
    expect(load).to_be_visible()
    expect(kernel.locator(".ah style")).to_have_count(0)
    first, later = load.bounding_box(), store.bounding_box()
    assert 20 < first["width"] < 100 and first["x"] + first["width"] < later["x"]

    def colour(cell, word):
        token = cell.locator(".cm-line span").get_by_text(word, exact=True).first
        return token.evaluate("element => getComputedStyle(element).color")

    # `using` is a keyword of C++ only.
    python = lab.cell("%load_ext")
    keyword = colour(python, "import")
    assert colour(lab.cell("void silu("), "using") == keyword
    lab.replace(python, "%load_ext hub_kernel_ext", "%%ascendc_file a.h\nusing namespace AscendC;")
    expect(python.locator(".cm-line span").get_by_text("using", exact=True)).to_have_css("color", keyword)
    expect(python.locator(".cm-lineNumbers")).to_be_visible()
    lab.replace(python, "%%ascendc_file a.h", "")
    expect(python.locator(".cm-lineNumbers")).to_have_count(0)
    expect(python.locator(".cm-line span").get_by_text("import", exact=True).first).to_have_css("color", keyword)
