"""The cost model against the timings that are published for Ascend 950."""

import runpy

from helpers import ROOT

CALIBRATE = runpy.run_path(str(ROOT / "benchmarks/calibration/calibrate.py"))


def test_vector_work_is_within_a_tenth_and_the_manual_shows_every_row():
    rows = CALIBRATE["estimate_rows"](CALIBRATE["ASCEND_950"])
    errors = [abs(row.error) for row in rows if row.name.endswith("_vector")]
    assert len(errors) == 9
    assert max(errors) < 0.1
    assert CALIBRATE["table"](rows) in (ROOT / "docs/ascend950.md").read_text()
