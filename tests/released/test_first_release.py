"""What was stored with the first release still opens, and what was written against it still works.

The folder `991791a` holds files as that commit wrote or shipped them. Never edit them.
"""

import inspect
import json
import shutil
from pathlib import Path

import nbformat
import numpy as np
import papermill
import pytest
from class_helpers import mark, marks
from exercise_helpers import grade
from helpers import ROOT, build, command

import hub_kernel_ext
from hub_kernel_ext import KernelError, aclnn

EDITED, UNTOUCHED = "02_vector_add.ipynb", "03_tiling.ipynb"
PASSED = {"vector_add/subtract", "start_here/own_slot"}


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.delenv("ASCENDC_HUB_WORKSPACE", raising=False)
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("991791a"), tmp_path / "released"))
    return Path.cwd()


def entries(path):
    return json.loads(path.read_text())["entries"]


def texts(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def test_a_workspace_keeps_its_progress_and_its_answers(released):
    workspace = released / "workspace"
    before = entries(progress := workspace / ".ascendc-hub/progress.json")
    listed = command("progress", cwd=workspace).stdout
    assert {line.split()[1].rstrip(":") for line in listed.splitlines() if "[x]" in line} == set(before) == PASSED
    mine = command("exercise", "vector_add/subtract", "--mine", cwd=workspace).stdout
    assert mine == before["vector_add/subtract"]["source"]
    assert "my own answer" in mine

    answer = ROOT / "lessons/start_here/roll_call/solution.asc"
    assert command("grade", "start_here/roll_call", answer, cwd=workspace).returncode == 0
    assert {name: entry for name, entry in entries(progress).items() if name in PASSED} == before


def test_an_upgrade_refreshes_a_workspace_but_for_what_was_edited(released):
    workspace = released / "workspace"
    edited = (workspace / EDITED).read_bytes()
    assert command("init", workspace).returncode == 0
    assert (workspace / EDITED).read_bytes() == edited
    assert texts(workspace / "02_vector_add.new.ipynb") == texts(ROOT / "notebooks" / EDITED)
    assert texts(workspace / UNTOUCHED) == texts(ROOT / "notebooks" / UNTOUCHED)
    assert not (workspace / "03_tiling.new.ipynb").exists()


@pytest.mark.parametrize(("name", "passes"), [(EDITED, 1), (UNTOUCHED, 0)])
def test_a_notebook_runs_to_its_end(released, name, passes):
    folder = released / "workspace"
    ran = papermill.execute_notebook(folder / name, None, kernel_name="python3", cwd=folder, progress_bar=False)
    shown = [output.get("data", {}).get("text/plain", "") for cell in ran.cells for output in cell.get("outputs", ())]
    assert sum(text.startswith("Passed") for text in shown) == passes
    assert any(text.startswith("Correct") for text in shown)


@pytest.mark.parametrize("name", ["tiling/any_size", "clamp_operator/own_slot"])
def test_an_exercise_folder_grades_as_it_did(released, monkeypatch, name):
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(released / "lessons"))
    folder = released / "lessons" / name
    solved = grade(name, (folder / "solution.asc").read_text())
    assert (solved.passed, solved.exercise.folder) == (True, folder)
    assert not grade(name, (folder / "starter.asc").read_text()).passed
    for wrong, expected in solved.exercise.manifest.wrong.items():
        assert grade(name, (folder / "wrong" / f"{wrong}.asc").read_text()).reason == expected.fails


def test_a_class_is_marked_again_with_its_seed(released):
    folder = released / "class"
    (folder / "ada").mkdir()
    shutil.copy(released / "workspace" / EDITED, folder / "ada")
    before, seed = marks(folder)["ada"], entries(folder / ".ascendc-hub/marking.json")
    assert mark(folder)["ada"].items() >= before.items()
    assert entries(folder / ".ascendc-hub/marking.json") == seed


def test_a_report_keeps_its_form(released):
    def form(value):
        if isinstance(value, dict):
            return {key: form(inner) for key, inner in value.items()}
        return list(map(form, value)) if isinstance(value, list) else type(value)

    before = json.loads(Path("report.json").read_text())
    assert command("run", "hello.asc", "--report", "report.json").returncode == 0
    after = json.loads(Path("report.json").read_text())
    assert (form(after), after["version"]) == (form(before), 1)


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        ("Run.expect", "self actual expected rtol atol"),
        ("Run.view", "self names core"),
        ("Run.save_trace", "self path"),
        ("Run.replay", "self settings"),
        ("Run.export", "self folder"),
        ("Run.profile", "self"),
        ("Kernel.instantiate", "self arguments"),
        ("compare", "runs named"),
        ("expecting", "kind"),
        ("explore", "function show controls"),
        ("import_torch", ""),
        ("last_run", ""),
        ("step", "run core cube at"),
        ("use_backend", "name"),
        ("aclnn.add", "x other alpha out"),
        ("aclnn.abs", "x out"),
        ("aclnn.muls", "x other out"),
        ("aclnn.reduce_sum", "x dims keep_dims out"),
        ("aclnn.foreach_add_list_v2", "x1 x2 alpha out"),
    ],
)
def test_a_function_takes_what_it_took(function, parameters):
    owner, _, name = function.rpartition(".")
    holder = aclnn if owner == "aclnn" else getattr(hub_kernel_ext, owner) if owner else hub_kernel_ext
    now, then = list(inspect.signature(getattr(holder, name)).parameters.values()), parameters.split()
    assert [each.name for each in now[: len(then)]] == then
    assert all(each.default is not each.empty for each in now[len(then) :])


def test_a_failure_has_the_members_that_it_had():
    with pytest.raises(KernelError) as failure:
        build("__global__ __vector__ void k(__gm__ float* x) {\n  x[99] = 1;\n}").k[1](np.zeros(1, np.float32))
    (finding,), run = failure.value.findings, failure.value.run
    assert (type(finding), type(run)) == (hub_kernel_ext.Finding, hub_kernel_ext.Run)
    assert (finding.kind, finding.severity, finding.file, finding.line, finding.core) == (
        "gm-out-of-bounds", "error", "cell", 3, 0
    )  # fmt: skip
    assert finding.message in finding.text()
    assert (run.backend, run.findings, run.stdout, run.measured_us) == ("sim", [finding], "", None)
    assert [(each.kernel, each.blocks, each.estimated_us) for each in run.launches] == [("k", 1, run.estimated_us)]
    for name in ("CompileError", "KernelError", "Mismatch"):
        assert issubclass(getattr(hub_kernel_ext, name), hub_kernel_ext.HubError)
