import shutil

import pytest
from exercise_helpers import grade, replaced, solution_of
from helpers import ROOT, command

from hub_kernel_ext import HubError

NAME = "pipelines/double_buffer"
SOLUTION, SLOW = solution_of(NAME), solution_of(NAME, ("Queue, 2,", "Queue, 1,"))


@pytest.fixture
def folder(workspace, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(workspace / "ours"))
    return shutil.copytree(ROOT / "lessons" / NAME, workspace / "ours/extra/mine")


@pytest.mark.parametrize("soc", ["Ascend910B1", "Ascend910B4"])
@pytest.mark.parametrize("has_solution", [True, False])
def test_a_budget_follows_the_chip(folder, soc, has_solution):
    if not has_solution:
        (folder / "solution.asc").unlink()
    assert [grade("extra/mine", source, f"--soc {soc}").reason for source in (SOLUTION, SLOW)] == ["", "over-budget"]


def test_a_budget_follows_the_solution_and_verify_keeps_the_stored_estimates_true(folder):
    (folder / "solution.asc").write_text(SLOW)
    assert grade("extra/mine", SLOW).passed
    assert "but it is now" in command("verify", "extra").stdout
    assert "estimates.toml" not in command("verify", "extra", "--write-estimates").stdout
    (folder / "solution.asc").unlink()
    assert grade("extra/mine", SLOW).passed
    (folder / "estimates.toml").unlink()
    with pytest.raises(HubError, match="no estimate"):
        grade("extra/mine", SLOW)


def test_a_budget_that_the_solution_would_miss_is_refused(folder):
    manifest = folder / "exercise.toml"
    manifest.write_text(replaced(manifest.read_text(), ("budget = 1.12", "budget = 0.5")))
    with pytest.raises(HubError, match="1 or more"):
        grade("extra/mine", SOLUTION)


def test_the_answer_is_exported_although_the_solution_ran_last(folder, workspace):
    assert grade("extra/mine", f"// my own words\n{SOLUTION}").passed
    assert command("export", "extra/mine", "out").returncode == 0
    assert any("my own words" in path.read_text() for path in (workspace / "out").rglob("*.asc"))
