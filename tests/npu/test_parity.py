import getpass
import json
import os
import re

from helpers import ROOT, command

from hub_kernel_ext.cli.parity.report import anonymous
from hub_kernel_ext.cli.parity.selection import chosen_trials

KINDS_OF_PROJECT = {"kernel", "program", "operator", "aclnn", "pytorch", "atvc", "atvoss", "export"}


def parity(*parts, **variables):
    result = command("doctor", "--parity", *(f"--only={part}" for part in parts), env=os.environ | variables)
    with open("parity.json") as file:
        return result, json.load(file)


def test_it_covers_every_exercise_and_each_kind_of_project():
    paths = [trial.path for trial in chosen_trials([])]
    exercises = {f"exercises/{path.parts[-3]}/{path.parts[-2]}" for path in ROOT.glob("lessons/*/*/exercise.toml")}
    assert exercises <= set(paths) and len(set(paths)) == len(paths)
    assert {trial.name for trial in chosen_trials(["projects"])} == KINDS_OF_PROJECT


def test_the_samples_are_right_on_both_back_ends(npu, workspace):
    """The other projects are those that the lessons build."""
    projects = (f"projects/{kind}" for kind in ("program", "aclnn", "export"))
    result, report = parity("kernels/clamp/1 float32", "instructions", *projects, "exercises/start_here/roll_call")
    assert result.returncode == 0, result.stdout + result.stderr
    assert (report["version"], report["complete"]) == (2, True)
    assert {each["part"] for each in report["results"]} == {"kernels", "instructions", "projects", "exercises"}
    assert all(each[side]["correct"] is True for each in report["results"] for side in ("sim", "npu"))
    # What version 1 promised.
    assert {"ascendc_hub", "soc", "machine"} <= report.keys()
    first = report["results"][0]
    assert (first["kernel"], first["case"], first["blocks"]) == ("clamp", "1 float32", 40)
    assert first["sim"]["estimated_us"] > 0 < first["npu"]["measured_us"]
    assert first["npu"]["largest_error"] == first["differing_elements"] == 0


def test_it_goes_on_after_a_fault_a_crash_and_a_missing_library(toolkit, workspace):
    (workspace / "site/torch").mkdir(parents=True)
    (workspace / "site/torch/__init__.py").write_text("import os\nprint(__file__, flush=True)\nos.abort()")
    variables = {"PYTHONPATH": f"{workspace / 'site'}{os.pathsep}{ROOT}", "ATVOSS_PATH": str(workspace)}
    (toolkit / "fault").write_text("507035")
    try:
        result, report = parity("projects/kernel", "projects/pytorch/kernel", "projects/atvoss", **variables)
    finally:
        (toolkit / "fault").unlink()
    assert (result.returncode, report["complete"]) == (1, True)
    fault, crash, missing = (each["npu"] for each in report["results"])
    assert [(each["state"], each["correct"]) for each in (fault, crash, missing)] == [
        ("failed", False),
        ("crashed", False),
        ("unavailable", False),
    ]
    assert "507035" in fault["problem"] and "__init__.py" in crash["problem"] and "ATVOSS_PATH" in missing["problem"]
    assert not re.search(rf"{workspace.name}|/tmp|\b{getpass.getuser()}\b", json.dumps(report))


def test_a_message_keeps_its_files_names_and_loses_their_folders():
    message = "/home/Li Wei/a b/k.asc:3:1: error: a / b, in '../../x/y' -I/opt/me; ~li/z.h: cannot load /x/lib.so.1"
    assert anonymous(message) == "k.asc:3:1: error: a / b, in '...' -I...; z.h: cannot load lib.so.1"


def test_an_unknown_part_is_refused(workspace):
    result = command("doctor", "--parity", "--only", "instructions/cats")
    assert result.returncode == 2
    assert "instructions/cast" in result.stderr
