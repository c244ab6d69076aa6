"""The cost model against the published timings, at their full sizes."""

import itertools
import json
import runpy

import pytest
from helpers import ROOT, command

CALIBRATE = runpy.run_path(str(ROOT / "benchmarks/calibration/calibrate.py"))


@pytest.fixture(scope="module")
def rows():
    return CALIBRATE["estimate_rows"]()


def test_every_row_is_within_a_fifth(rows):
    assert len(rows) == 54
    assert [row.name for row in rows if abs(row.error) > 0.2] == []


def test_the_median_is_within_a_tenth(rows):
    assert CALIBRATE["median_error"](rows) <= 0.1


def test_a_repeated_prediction_counts_once():
    same = [CALIBRATE["Row"](f"same_{nth}", "family", "", 100, 100) for nth in range(5)]
    others = [CALIBRATE["Row"](f"other_{time}", "family", "", 100, time) for time in (130, 150)]
    assert CALIBRATE["median_error"](same + others) == pytest.approx(0.3)


def test_variants_rank_as_on_hardware(rows):
    for _, family in itertools.groupby(rows, lambda row: row.family):
        assert CALIBRATE["misranked"](list(family)) == []


def test_double_buffering_barely_helps_a_bandwidth_bound_add(rows):
    times = {row.name: row.estimated_us for row in rows}
    assert 0.95 < times["add_4"] / times["add_3"] < 1.001


def test_the_manual_shows_the_current_table(rows):
    assert CALIBRATE["table"](rows) in (ROOT / "docs/cost-model.md").read_text()


@pytest.mark.parametrize("family", ["nd2nz", "reduce"])
def test_leaving_out_the_checks_changes_no_estimate(rows, family, tmp_path):
    report = tmp_path / "report.json"
    result = command("run", ROOT / f"benchmarks/calibration/{family}.asc", "--soc", "Ascend910B1", "--report", report)
    assert (result.returncode, result.stderr) == (0, "")
    first, second = (each["estimated_us"] for each in json.loads(report.read_text())["launches"][-2:])
    quick = [row.estimated_us for row in rows if row.family == family]
    assert second - first == pytest.approx(quick[1] - quick[0])
