"""No passing answer of the learner's is ever lost."""

import json

import pytest
from helpers import ROOT, cell, command, shell

from hub_kernel_ext import HubError, load_answer

EXERCISE = "start_here/roll_call"
SOLUTION = (ROOT / "lessons" / EXERCISE / "solution.asc").read_text()
FIRST, SECOND = (f"{SOLUTION}constexpr int mine = {number};\n" for number in (1, 2))

pytestmark = pytest.mark.usefixtures("workspace")


def submit(source, flags=""):
    assert cell(source, f"--exercise {EXERCISE} {flags}").passed


def mine(*options):
    return command("exercise", EXERCISE, "--mine", *options).stdout


@pytest.mark.parametrize("copy", [SOLUTION, f"// 答案\n{SOLUTION}\n\n"])
def test_running_the_solution_does_not_replace_an_own_answer(copy):
    submit(FIRST)
    submit(copy)
    assert mine() == FIRST


def test_earlier_answers_are_kept():
    for source in (FIRST, SECOND, SECOND):
        submit(source)
    assert (mine(), mine("--back", 1)) == (SECOND, FIRST)
    with pytest.raises(HubError, match="--back goes from 0 to 1"):
        shell().run_line_magic("ascendc_exercise", f"{EXERCISE} --mine --back 2")


def test_an_answer_comes_back_with_the_options_that_it_needs():
    submit(f"{SOLUTION}constexpr int mine = MINE;\n", "-D 'MINE=1 + 2'")
    shell().run_line_magic("ascendc_exercise", f"{EXERCISE} --mine")
    assert shell().run_cell(shell().rl_next_input).result.passed


def test_an_answer_that_the_first_release_saved_is_kept(tmp_path):
    entry = {"passed_at": "2026-12-01T10:00:00+00:00", "backend": "sim", "source": FIRST}
    (tmp_path / ".ascendc-hub/progress.json").write_text(json.dumps({"version": 1, "entries": {EXERCISE: entry}}))
    assert mine() == FIRST
    submit(SECOND)
    assert mine("--back", 1) == FIRST


def test_a_later_lesson_can_load_the_latest_answer():
    assert load_answer(EXERCISE) is None
    submit(f'{SOLUTION}__global__ __vector__ void mine() {{ AscendC::printf("%d", MINE); }}', "-D MINE=42")
    assert load_answer(EXERCISE).mine[1]().stdout == "42"
    with pytest.raises(HubError, match="Did you mean"):
        load_answer("roll_call")
