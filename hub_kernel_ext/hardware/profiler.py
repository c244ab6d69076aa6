"""Runs a program under CANN's `msprof op`, and sets its pipe times beside the simulator's estimate."""

import csv
import shutil
import statistics
import tempfile
from pathlib import Path

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.hardware.standalone import MAIN, project_files
from hub_kernel_ext.records.run import Launch, PipeTime, RunRecord
from hub_kernel_ext.runtime.launching import LaunchRecipe
from hub_kernel_ext.runtime.outcome import Recipe
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile
from hub_kernel_ext.toolchain.tools import run_tool

# The profiler's name for each pipe, by whether the core is a cube and the trace's name.
_COLUMNS = {
    False: {"S": "aiv_scalar", "MTE2": "aiv_mte2", "V": "aiv_vec", "MTE3": "aiv_mte3"},
    True: {"S": "aic_scalar", "MTE2": "aic_mte2", "MTE1": "aic_mte1", "M": "aic_cube", "FIX": "aic_fixpipe"},
}
_TASK = (None, False)

Times = dict[tuple[str | None, bool], float]  # by pipe and kind of core


def pipe_times(run: RunRecord, recipe: Recipe | None) -> list[PipeTime]:
    if not run.abilities.measures:
        raise UsageError(tr("Profiling needs the npu back end. On the simulator, see the run's timeline."))
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as name:
        program = recipe if isinstance(recipe, Program) else _as_program(run, recipe, Path(name))
        measured = _measured(program, Path(name, "profile"))
    estimated = _estimated(run.launches)
    return [PipeTime(*part, time, estimated.get(part)) for part, time in measured.items()]


def _as_program(run: RunRecord, recipe: Recipe | None, folder: Path) -> Program:
    for path, content in project_files(run, recipe).items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_bytes(content)
    assert isinstance(recipe, LaunchRecipe)
    options = Options(recipe.job.backend)
    return Program(Build(options.sources_of(SourceFile.of_path(folder / MAIN)), Target.PROGRAM, options), folder=folder)


def _measured(program: Program, output: Path) -> Times:
    environment = program.build.options.backend.environment()
    if (tool := shutil.which("msprof", path=environment.get("PATH"))) is None:
        raise UsageError(tr("msprof was not found. It comes with the CANN toolkit, whose set_env.sh puts it on PATH."))
    command = [tool, "op", f"--output={output}", str(program.build.product()), *program.arguments]
    succeeded, printed = run_tool(command, environment, program.folder)
    tasks, cores = (_rows(output, name) for name in ("OpBasicInfo", "PipeUtilization"))
    if not (succeeded and tasks and cores):
        raise UsageError(tr("msprof op gave no profile. It printed:\n{printed}", printed=printed[-1500:]))
    times = _mean(_TASK, tasks, "Task Duration(us)")
    for cube, columns in _COLUMNS.items():
        for pipe, column in columns.items():
            times |= _mean((pipe, cube), cores, f"{column}_time(us)")
    return times


def _rows(output: Path, name: str) -> list[dict[str, str]]:
    path = min(output.rglob(f"{name}*.csv"), default=None)
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())) if path else []


def _mean(part: tuple[str | None, bool], rows: list[dict[str, str]], column: str) -> Times:
    # The columns of the other kind of core hold NA.
    values = [float(text) for row in rows if (text := (row.get(column) or "").strip())[:1].isdigit()]
    return {part: statistics.fmean(values)} if values else {}


def _estimated(launches: list[Launch]) -> Times:
    """For the first launch, which is the one that msprof measures."""
    if not launches or not (trace := launches[0].trace):
        return {}
    times: Times = {_TASK: launches[0].estimated_us or 0}
    for cube, columns in _COLUMNS.items():
        if cores := [core for core in trace.cores if core.cube == cube]:
            for pipe in columns:
                times[pipe, cube] = statistics.fmean(core.busy[pipe] for core in cores) / trace.megahertz
    return times
