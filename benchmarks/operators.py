"""From an edit of an operator project to its result, against a plain kernel cell."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Ratio, edit_to_result, edited, medians, run_cell
from hub_kernel_ext.base.paths import KERNELS

CALL = "clamp(x, min=3).expect(x.clip(3))"


def ratios() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(shutil.copytree(KERNELS / "clamp", Path(folder, "clamp")))

        def edit(name: str) -> None:
            run_cell(
                "ascendc_file", f"'{project / name}' --run '{CALL}'", edited((KERNELS / "clamp" / name).read_text())
            )

        plain, kernel, host = medians(
            edit_to_result, lambda: edit("op_kernel/clamp.cpp"), lambda: edit("op_host/clamp.cpp")
        )
    yield Ratio("Changed kernel of Clamp, to its rendered result", kernel, "changed kernel cell", plain, 2)
    yield Ratio("Changed host of Clamp, to its rendered result", host, "changed kernel cell", plain, 4)
