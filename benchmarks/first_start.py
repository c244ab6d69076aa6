"""From an empty cache to a first result, and then to the first Matmul."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.harness import Ratio, seconds

_FIRST_CELL = "from benchmarks.harness import edit_to_result; edit_to_result()"
_MATMUL = (
    "from benchmarks.harness import KERNELS, run_cell; run_cell('ascendc', '', (KERNELS / 'matmul.asc').read_text())"
)


def ratios() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {
            "ASCENDC_HUB_CACHE": cache,
            "ASCENDC_HUB_PREBUILT": "",
            "ASCENDC_SIM_BUILD": "plain",
        }

        def wait_for(code: str) -> float:
            return seconds(lambda: subprocess.check_output([sys.executable, "-c", code], env=environment))

        first = wait_for(_FIRST_CELL)
        yield Ratio("From an empty cache to a first result", first, "30 s", 30, 1)
        yield Ratio("Then, the first Matmul cell", wait_for(_MATMUL), "that", first)
