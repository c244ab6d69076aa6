import json
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, cell, command, shell
from IPython.utils.capture import capture_output

from hub_kernel_ext import HubError

ID = "tiling/last_tile"
FOLDER = ROOT / "lessons" / ID
SOLUTION, STARTER = ((FOLDER / f"{name}.asc").read_text() for name in ("solution", "starter"))
PROGRESS = ".ascendc-hub/progress.json"
pytestmark = pytest.mark.usefixtures("workspace")


def grade(source, name=ID):
    return cell(source, f"--exercise {name}")


def html(verdict):
    return verdict._repr_mimebundle_()["text/html"]


def test_a_pass_is_saved_with_its_source_and_opens_the_solution(workspace):
    mine = f"// 我的答案 <script>\n{SOLUTION}"
    verdict = grade(mine)
    assert verdict.passed
    assert "why it works" in html(verdict)
    assert not grade(STARTER).passed
    assert command("exercise", ID, "--mine").stdout == mine
    assert f"[x] {ID}" in command("progress").stdout
    assert json.loads((workspace / PROGRESS).read_text())["version"] == 1


def test_a_failure_shows_the_smallest_case_with_hints_and_no_solution():
    verdict = grade(
        SOLUTION.replace("Abs(out, in, count);", "Abs(out, in, count); if (count > 16) Relu(out, in, count);")
    )
    assert (verdict.reason, verdict.case) == ("mismatch", {"length": 17, "tile": 64, "blocks": 1})
    page = html(verdict)
    assert page.index("Hint 1") < page.index("Hint 2") < page.index("</details></details>", page.index("Hint 1"))
    assert "end - at &lt; tiling.tile ?" not in page


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Abs(", "Abs((", "compile-error"),
        ("magnitude", "other", "interface"),
        (", Tiling tiling", ", Tiling tiling, int extra", "interface"),
        ("GetBlockIdx() * share;", "0; const_cast<uint32_t&>(share) = tiling.length;", "core-race"),
        ("  TPipe pipe;", "  for (;;) {}\n  TPipe pipe;", "timeout"),
    ],
)
def test_an_unsolved_exercise_gives_a_verdict_and_does_not_raise(old, new, reason):
    assert cell(SOLUTION.replace(old, new), f"--exercise {ID} --timeout 1").reason == reason


def test_another_correct_answer_passes():
    assert grade(
        SOLUTION.replace("Abs(out, in, count);", "Muls(out, in, -1.0f, count); Max(out, out, in, count);")
    ).passed


def test_the_command_grades_a_file_however_it_was_saved(workspace):
    (workspace / "my answer.asc").write_bytes(b"\xef\xbb\xbf" + f"// 注释\n{SOLUTION}".replace("\n", "\r\n").encode())
    assert command("grade", ID, "my answer.asc").returncode == 0
    failed = command("grade", ID, FOLDER / "starter.asc")
    assert (failed.returncode, "length=1," in failed.stdout) == (1, True)
    unknown = command("grade", "last_tile", "my answer.asc")
    assert (unknown.returncode, f"Did you mean {ID}" in unknown.stderr) == (2, True)


def test_the_starter_comes_back_in_a_new_cell_and_hints_one_at_a_time():
    shell().run_line_magic("ascendc_exercise", f"{ID} --starter")
    assert shell().rl_next_input == f"%%ascendc --exercise {ID}\n{STARTER.rstrip()}"
    with capture_output() as shown:
        shell().run_line_magic("ascendc_exercise", f"{ID} --hint 1")
    assert shown.outputs[0].data["text/plain"].startswith("Hint 1 of 2: How many")
    with pytest.raises(HubError, match="hints 1 to 2"):
        shell().run_line_magic("ascendc_exercise", f"{ID} --hint 3")


@pytest.mark.parametrize(
    "damage", [b'{"version": 1, "entr', b"\xff\xfe\x00", b"[]", b'{"version": 1, "entries": {"a": 1}}']
)
def test_damaged_progress_is_set_aside_every_time(workspace, damage):
    for name in ("progress.json.damaged", "progress.json.damaged1"):
        (workspace / PROGRESS).write_bytes(damage)
        assert name in repr(grade(SOLUTION))
        assert (workspace / ".ascendc-hub" / name).read_bytes() == damage
    assert ID in json.loads((workspace / PROGRESS).read_text())["entries"]


def test_progress_from_a_newer_release_is_left_alone(workspace):
    (workspace / PROGRESS).write_text('{"version": 2}')
    verdict = grade(SOLUTION)
    assert verdict.passed
    assert "newer ascendc-hub" in repr(verdict)
    assert (workspace / PROGRESS).read_text() == '{"version": 2}'


def test_version_1_progress_opens_whole(workspace):
    entries = {"start_here/roll_call": {"source": "// mine"}, "gone/from_the_course": {"source": "x", "extra": [1]}}
    (workspace / PROGRESS).write_text(json.dumps({"version": 1, "entries": entries}))
    grade(SOLUTION)
    assert entries.items() <= json.loads((workspace / PROGRESS).read_text())["entries"].items()
    assert "Next: start_here/own_slot, in 01_start_here.ipynb" in command("progress").stdout


def test_passes_at_the_same_moment_are_all_kept(workspace):
    names = [f"start_here/{name}" for name in ("roll_call", "own_slot", "row_sums")]
    lines = [
        [sys.executable, "-m", "hub_kernel_ext.cli", "grade", name, ROOT / "lessons" / name / "solution.asc"]
        for name in names
    ]
    assert [run.wait() for run in [subprocess.Popen(line, stdout=subprocess.DEVNULL) for line in lines]] == [0] * 3
    assert sorted(json.loads((workspace / PROGRESS).read_text())["entries"]) == sorted(names)


@pytest.fixture
def own_exercise(workspace, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_LESSONS", str(workspace / "ours"))
    return shutil.copytree(FOLDER, workspace / "ours/extra/mine")


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_a_new_exercise_is_only_data_and_may_have_a_budget(own_exercise):
    assert grade(SOLUTION, "extra/mine").passed
    edit(own_exercise / "exercise.toml", "tile = 64", "tile = 64\nbudget_us = 0.01")
    assert grade(SOLUTION, "extra/mine").reason == "over-budget"
    edit(own_exercise / "exercise.toml", "hints =", "hnits =")
    with pytest.raises(HubError, match=r"exercise\.toml: hints"):
        grade(SOLUTION, "extra/mine")


def test_verify_finds_each_fault_of_an_exercise(own_exercise):
    (own_exercise / "starter.asc").write_text(SOLUTION)
    (own_exercise / "solution.asc").write_text(STARTER)
    (own_exercise / "wrong/stray.asc").write_text(STARTER)
    edit(own_exercise / "exercise.toml", '"core-race"', '"deadlock"')
    result = command("verify", "extra")
    assert result.returncode == 1
    for words in ("starter passes", "solution fails", "stray needs both", "should fail with deadlock"):
        assert words in result.stdout
