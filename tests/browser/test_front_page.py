"""The front page never shows old progress as current."""

import json
import shutil

import pytest
from helpers import ROOT
from playwright.sync_api import expect

from hub_kernel_ext.course.exercise import all_exercises

PAGE = "returning/00_course.ipynb"


@pytest.mark.exhaustive
def test_progress_is_brought_up_to_date_or_marked(lab):
    folder = lab.folder / "returning"
    (folder / ".ascendc-hub").mkdir(parents=True)
    shutil.copy(ROOT / "notebooks/00_course.ipynb", folder)
    (folder / "markdown_it.py").write_text("open('ran', 'w')")
    (folder / "notes.txt").touch()

    def come_back_having_passed(count):
        lab.command("docmanager:open", path="returning/notes.txt")
        expect(progress).to_be_hidden()
        entries = {exercise.id: {} for exercise in all_exercises()[:count]}
        (folder / ".ascendc-hub/progress.json").write_text(json.dumps({"version": 1, "entries": entries}))
        lab.command("docmanager:open", path=PAGE)

    lab.open(PAGE)
    progress = lab.cell("%ascendc_progress")
    mark = progress.get_by_text("Saved earlier")
    lab.page.wait_for_function("jupyterapp.shell.currentWidget.model.metadata.language_info.version")
    lab.command("docmanager:save")  # meeting its kernel has changed the notebook
    come_back_having_passed(5)
    expect(progress).to_contain_text(f"5 of {len(all_exercises())} exercises passed")
    expect(mark).to_have_count(0)
    expect(progress.get_by_text("when this cell last ran")).to_be_hidden()
    assert not lab.page.evaluate("jupyterapp.shell.currentWidget.model.dirty")

    lab.open(PAGE)
    expect(progress).to_contain_text("5 of ")
    lab.replace(progress, "%load_ext hub_kernel_ext", "open('ran', 'w')")
    come_back_having_passed(6)
    expect(progress).to_contain_text("6 of ")

    lab.replace(progress, "%ascendc_progress", "print('mine')")
    come_back_having_passed(7)
    lab.wait_until_idle()
    expect(mark).to_be_visible()
    expect(progress).to_contain_text("6 of ")
    assert not (folder / "ran").exists()

    lab.replace(progress, "print('mine')", "%ascendc_progress")
    come_back_having_passed(8)
    expect(progress).to_contain_text("8 of ")
    lab.session("shutdown()")
    expect(mark).to_be_visible()
    expect(progress.get_by_text("when this cell last ran")).to_be_visible()
