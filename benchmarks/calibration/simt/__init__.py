"""The estimates for threads, beside the timings that Huawei publishes for Ascend 950."""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.calibration.calibrate import Row

HERE = Path(__file__).parent


def published() -> list[dict[str, str]]:
    with (HERE / "published.csv").open(newline="") as lines:
        return list(csv.DictReader(lines))


def estimate_family(family: str) -> list[Row]:
    """ASCENDC_SIM_CHIP_CHANGES tries other constants, as in `simt.line=3`."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        options = ["--backend", "sim", "--soc", "Ascend950", "--timeout", "600", "--report", str(report)]
        command = [sys.executable, "-m", "hub_kernel_ext.cli", "run", str(HERE / f"{family}.asc"), *options]
        output = subprocess.check_output(command, text=True, env=os.environ | {"ASCENDC_SIM_ONLY_ESTIMATES": "1"})
        launches = json.loads(report.read_text())["launches"]
    names = [line.removeprefix("row ") for line in output.splitlines() if line.startswith("row ")]
    times = {name: launch["estimated_us"] for name, launch in zip(names, launches, strict=True)}
    own = (line for line in published() if line["family"] == family)
    return [Row(each["row"], family, each["variant"], float(each["published_us"]), times[each["row"]]) for each in own]
