"""`init`, from a copy of the project that stands for an installed release and can be upgraded."""

import shutil

import nbformat
import pytest
from helpers import ROOT, command

FIRST, SECOND, THIRD = "01_start_here.ipynb", "02_vector_add.ipynb", "03_tiling.ipynb"


@pytest.fixture
def release(tmp_path):
    for folder in ("hub_kernel_ext", "ascendc_sim", "kernels", "lessons/start_here"):
        shutil.copytree(ROOT / folder, tmp_path / "release" / folder)
    (tmp_path / "release/notebooks").mkdir()
    for name in (FIRST, SECOND, THIRD):
        shutil.copy(ROOT / "notebooks" / name, tmp_path / "release/notebooks")
    return tmp_path / "release"


def change(path, index=0, words="\nA new sentence."):
    notebook = nbformat.read(path, 4)
    notebook.cells[index].source += words
    nbformat.write(notebook, path)


def test_an_upgrade_refreshes_untouched_notebooks_and_keeps_edited_ones(release, tmp_path):
    mine = tmp_path / "我的 course"
    assert command("init", mine, cwd=release).returncode == 0
    assert not any(cell.get("outputs") for cell in nbformat.read(mine / FIRST, 4).cells)
    assert (mine / "kernels/add.asc").exists()
    change(mine / FIRST, words="\nMy note.")
    (mine / THIRD).write_text("not even JSON")
    edited = (mine / FIRST).read_bytes()
    assert "up to date" in command("init", mine, cwd=release).stdout

    for name in (FIRST, SECOND, THIRD):
        change(release / "notebooks" / name)
    assert f"Kept {FIRST}" in command("init", mine, cwd=release).stdout
    assert (mine / FIRST).read_bytes() == edited
    assert (mine / THIRD).read_text() == "not even JSON"
    assert "A new sentence." in (mine / SECOND).read_text()
    assert "A new sentence." in (mine / "01_start_here.new.ipynb").read_text()


def test_with_its_record_damaged_init_overwrites_nothing(release, tmp_path):
    command("init", tmp_path / "w", cwd=release)
    change(tmp_path / "w" / FIRST, words="\nMy note.")
    (tmp_path / "w/.ascendc-hub/handout.json").write_text("{")
    assert "damaged" in command("init", tmp_path / "w", cwd=release).stdout
    assert "My note." in (tmp_path / "w" / FIRST).read_text()


def test_init_into_a_file_is_explained(tmp_path):
    (tmp_path / "taken").write_text("")
    result = command("init", tmp_path / "taken")
    assert (result.returncode, "Traceback" in result.stderr) == (2, False)


def test_verify_notices_a_cell_that_drifted_from_its_starter(release):
    with open(release / "lessons/start_here/roll_call/starter.asc", "a") as starter:
        starter.write("// changed\n")
    result = command("verify", "start_here/roll_call", cwd=release)
    assert result.returncode == 1
    assert "--exercise start_here/roll_call` differs" in result.stdout


def test_a_new_version_is_offered_once_and_never_over_an_edit(release, tmp_path):
    mine, offered = tmp_path / "w", tmp_path / "w/01_start_here.new.ipynb"
    command("init", mine, cwd=release)
    change(mine / FIRST, words="\nMy note.")
    change(release / "notebooks" / FIRST, words="\nSecond release.")
    command("init", mine, cwd=release)
    offered.rename(tmp_path / "elsewhere.ipynb")
    assert "Kept" not in command("init", mine, cwd=release).stdout
    assert not offered.exists()

    change(release / "notebooks" / FIRST, words="\nThird release.")
    command("init", mine, cwd=release)
    change(offered, words="\nMy other note.")
    change(release / "notebooks" / FIRST, words="\nFourth release.")
    assert "01_start_here.new2.ipynb" in command("init", mine, cwd=release).stdout
    assert "My other note." in offered.read_text()
    assert "Fourth release." in (mine / "01_start_here.new2.ipynb").read_text()


def test_an_empty_notebook_is_restored_and_a_damaged_one_is_named(release, tmp_path):
    command("init", tmp_path / "w", cwd=release)
    (tmp_path / "w" / FIRST).write_bytes(b"")
    (tmp_path / "w" / SECOND).write_text('{"cells": [{"source": "my wor')
    said = command("init", tmp_path / "w", cwd=release).stdout
    assert f"{FIRST} was empty, and has been restored" in said
    assert f"{SECOND} cannot be read" in said
    assert nbformat.read(tmp_path / "w" / FIRST, 4).cells
    assert (tmp_path / "w" / SECOND).read_text().endswith("my wor")
