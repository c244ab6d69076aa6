"""Runs a program under CANN's `msprof op`, and sets its pipe times beside the simulator's estimate."""

import csv
import shutil
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.hardware.standalone import MAIN, project_files
from hub_kernel_ext.runtime.program import run_program
from hub_kernel_ext.runtime.run import Run
from hub_kernel_ext.toolchain.backend import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.chips import SIMULATED_CHIPS
from hub_kernel_ext.toolchain.sources import SourceFile
from hub_kernel_ext.toolchain.tools import run_tool

# The profiler's name for each pipe, by the kind of core and the trace's name.
_COLUMNS = {
    "vector": {"S": "aiv_scalar", "MTE2": "aiv_mte2", "V": "aiv_vec", "MTE3": "aiv_mte3"},
    "cube": {"S": "aic_scalar", "MTE2": "aic_mte2", "MTE1": "aic_mte1", "M": "aic_cube", "FIX": "aic_fixpipe"},
}
_TASK = "Whole task"

Times = dict[str, float]


def profile(run: Run) -> Run:
    """Adds a note for each pipe to a run on the NPU."""
    if run.backend != "npu":
        raise UsageError("Profiling needs the npu back end. On the simulator, see the run's timeline.")
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as name:
        scratch = Path(name)
        if run._program:
            build, arguments, folder = run._program
        else:
            for path, content in project_files(run).items():
                (scratch / path).parent.mkdir(exist_ok=True)
                (scratch / path).write_bytes(content)
            options = Options(choose_backend("npu"))
            build = Build(options.sources_of(SourceFile.of_path(scratch / MAIN)), Target.PROGRAM, options)
            arguments, folder = (), scratch
        # The estimate goes first, so that files which the program writes are the device's.
        estimated = _estimated(build, arguments, folder)
        measured = _measured(build, arguments, folder, scratch / "profile")
    run.notes = [note for note in run.notes if note[0] not in measured]
    for label, time in measured.items():
        estimate = f"estimated {estimated[label]:.2f} µs" if label in estimated else "no estimate"
        run.notes.append((label, f"measured {time:.2f} µs, {estimate}"))
    return run


def _measured(build: Build, arguments: Sequence[str], folder: Path | None, output: Path) -> Times:
    environment = build.options.backend.environment()
    if (tool := shutil.which("msprof", path=environment.get("PATH"))) is None:
        raise UsageError("msprof was not found. It comes with the CANN toolkit, whose set_env.sh puts it on PATH.")
    command = [tool, "op", f"--output={output}", str(build.product()), *arguments]
    succeeded, printed = run_tool(command, environment, folder)
    tasks, cores = (_rows(output, name) for name in ("OpBasicInfo", "PipeUtilization"))
    if not (succeeded and tasks and cores):
        raise UsageError(f"msprof op gave no profile. It printed:\n{printed[-1500:]}")
    times = _mean(_TASK, tasks, "Task Duration(us)")
    for kind, columns in _COLUMNS.items():
        for pipe, column in columns.items():
            times |= _mean(f"{pipe} of a {kind} core", cores, f"{column}_time(us)")
    return times


def _rows(output: Path, name: str) -> list[dict[str, str]]:
    path = min(output.rglob(f"{name}*.csv"), default=None)
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())) if path else []


def _mean(label: str, rows: list[dict[str, str]], column: str) -> Times:
    # The columns of the other kind of core hold NA.
    values = [float(text) for row in rows if (text := (row.get(column) or "").strip())[:1].isdigit()]
    return {label: statistics.fmean(values)} if values else {}


def _estimated(build: Build, arguments: Sequence[str], folder: Path | None) -> Times:
    """For the first launch, which is the one that msprof measures."""
    soc = build.options.backend.soc
    if soc not in SIMULATED_CHIPS or build.options.flags:
        return {}
    options = replace(build.options, backend=choose_backend("sim", soc))
    run = run_program(Build(options.sources_of(build.sources.main), Target.PROGRAM, options), arguments, folder=folder)
    if not run.launches or not (trace := run.launches[0].trace):
        return {}
    times = {_TASK: run.launches[0].estimated_us or 0}
    for kind, columns in _COLUMNS.items():
        cores = [core for core in trace["cores"] if core["cube"] == (kind == "cube")]
        for pipe in columns if cores else ():
            cycles = statistics.fmean(core["busy"][pipe] for core in cores)
            times[f"{pipe} of a {kind} core"] = cycles / trace["megahertz"]
    return times
