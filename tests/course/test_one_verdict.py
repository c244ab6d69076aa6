"""No cell shows two verdicts."""

import numpy as np
import pytest
from helpers import ROOT, shell
from IPython.utils.capture import capture_output

pytestmark = pytest.mark.usefixtures("workspace")


def shown(exercise, part, options=""):
    source = next((ROOT / "lessons" / exercise).glob(f"{part}.*")).read_text()
    with capture_output() as captured:
        value = shell().run_cell_magic("ascendc", f"--exercise {exercise} {options}", source)
    bundles = [output.data for output in captured.outputs] + [shell().display_formatter.format(value)[0]]
    return "".join(bundle.get("text/html", "") for bundle in bundles)


@pytest.mark.parametrize("exercise", ["tiling/host_tiling", "masks/add_bias"])
def test_right_numbers_get_no_tick_below_a_failed_exercise(exercise):
    html = shown(exercise, "starter")
    assert (html.count("class='head'"), "Not yet" in html, "✓" in html) == (1, True, False)


@pytest.mark.parametrize(("part", "ticks"), [("starter", 0), ("solution", 1)])
def test_a_run_of_the_learners_own_adds_no_verdict_to_an_exercise(part, ticks):
    shell().user_ns["out"] = np.ones(1, np.int32)
    html = shown("start_here/own_slot", part, '--run "squares[1](out).expect(out, 0)"')
    assert "squares[1]" in html
    assert (html.count("class='head'"), html.count("✓")) == (1, ticks)
