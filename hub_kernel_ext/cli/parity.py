"""Runs the reference kernels on the simulator and on the device, for a report that an NPU owner can send us."""

import platform
import statistics
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.paths import KERNELS
from hub_kernel_ext.base.progress import show_progress
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.cells.building import build_cell
from hub_kernel_ext.records.failures import CompileError, KernelError, Mismatch
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

_REPORT_VERSION = 1
_DEVICE_REPEATS = 5
_ADD_CASE = "{} floats, tile {}"  # the report comes to us, so it is the same in every language


class Trial(NamedTuple):
    label: str
    kernel: str  # also the name of its file
    blocks: int
    arguments: list[Any]
    output: int  # which argument
    expected: Array
    instance: Any = None
    tolerance: float | None = None


def _trials() -> Iterator[Trial]:
    generator = np.random.default_rng(0)
    for length, blocks, tile in ((16384, 8, 256), (1 << 20, 1, 4096), (1 << 20, 32, 128), (1 << 23, 32, 4096)):
        x, y = generator.normal(size=(2, length)).astype(np.float32)
        arguments = [x, y, np.zeros_like(x), {"length": length, "tile": tile}]
        yield Trial(_ADD_CASE.format(length, tile), "add", blocks, arguments, 2, x.astype(np.float64) + y)
    for length, dtype in ((1, "float32"), (1000, "float16"), (1_000_003, "int32")):
        x = generator.normal(0, 9, length).astype(dtype)
        arguments = [x, np.zeros_like(x), -5, 5, {"length": length, "tile": 2048}]
        yield Trial(f"{length} {dtype}", "clamp", 40, arguments, 1, np.clip(x, -5, 5), x.dtype)


def _outcome(trial: Trial, options: Options) -> dict[str, Any]:
    times = []
    try:
        sources = options.sources_of(SourceFile.of_path(KERNELS / f"{trial.kernel}.asc"))
        kernel = build_cell(sources, options).kernels[trial.kernel]
        kernel = kernel if trial.instance is None else kernel.instantiate(trial.instance)
        for _ in range(_DEVICE_REPEATS if options.backend.abilities.measures else 1):
            arguments = [each.copy() if isinstance(each, np.ndarray) else each for each in trial.arguments]
            run = kernel[trial.blocks](*arguments)
            run.expect(arguments[trial.output], trial.expected, trial.tolerance, trial.tolerance)
            times.append(run.estimated_us or run.measured_us or 0)
    except (CompileError, KernelError, Mismatch) as error:
        return {"correct": False, "problem": error.findings[0].message if error.findings else str(error), "us": None}
    return {"correct": True, "largest_error": run.comparisons[0].largest_error, "us": statistics.median(times)}


def parity_report() -> dict[str, Any]:
    """Holds no path and no name of the machine or its user. The device's time is the median of several launches."""
    device = choose_backend("npu")
    backends = {"sim": choose_backend("sim", device.soc), "npu": device}
    trials, results = list(_trials()), []
    for trial in trials:
        outcomes = {name: _outcome(trial, Options(backend)) for name, backend in backends.items()}
        outcomes["sim"]["estimated_us"], outcomes["npu"]["measured_us"] = (each.pop("us") for each in outcomes.values())
        results.append({"kernel": trial.kernel, "case": trial.label, "blocks": trial.blocks, **outcomes})
        show_progress(tr("Comparing the back ends"), len(results), len(trials))
    about = {"ascendc_hub": version("ascendc-hub"), "soc": device.soc, "machine": platform.machine()}
    return {"version": _REPORT_VERSION, **about, "results": results}


def parity_table(report: dict[str, Any]) -> str:
    kernel, estimated, measured = tr("Kernel"), tr("estimated µs"), tr("measured µs")
    lines = [f"{kernel:<46}{'sim':<7}{'npu':<7}{estimated:>13}{measured:>13}"]
    for each in report["results"]:
        verdicts = "".join((tr("right") if each[name]["correct"] else tr("WRONG")).ljust(7) for name in ("sim", "npu"))
        times = (each["sim"]["estimated_us"], each["npu"]["measured_us"])
        label = f"{each['kernel']}[{each['blocks']}], {each['case']}"
        lines.append(f"{label:<46}{verdicts}" + "".join(f"{time:>13.1f}" if time else f"{'-':>13}" for time in times))
    return "\n".join(lines)
