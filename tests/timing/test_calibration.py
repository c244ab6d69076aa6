"""The cost model against the published timings, at their full sizes."""

import runpy
import statistics

import pytest
from helpers import ROOT

CALIBRATE = runpy.run_path(str(ROOT / "benchmarks/calibration/calibrate.py"))


@pytest.fixture(scope="module")
def rows():
    return {row.name: row for row in CALIBRATE["estimate_rows"]()}


def test_at_most_half_of_the_rows_are_fitted(rows):
    assert 2 * sum(row.role == "fit" for row in rows.values()) <= len(rows) == 26


@pytest.mark.parametrize("family", ["add_", "copy_ub_", "bank_"])
def test_held_out_rows_are_within_a_fifth_at_the_median(rows, family):
    errors = [abs(row.error) for row in rows.values() if row.role == "held out" and row.name.startswith(family)]
    assert statistics.median(errors) <= 0.2


def test_variants_rank_as_on_hardware(rows):
    pairs = CALIBRATE["ranked_pairs"](list(rows.values()))
    assert len(pairs) == 53
    assert [(quick.name, slow.name) for quick, slow in pairs if quick.estimated_us >= slow.estimated_us] == []


def test_double_buffering_barely_helps_a_bandwidth_bound_add(rows):
    assert 0.95 < rows["add_4"].estimated_us / rows["add_3"].estimated_us < 1.001


def test_the_manual_shows_the_current_table(rows):
    assert CALIBRATE["table"](list(rows.values())) in (ROOT / "docs/cost-model.md").read_text()
