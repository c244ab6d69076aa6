"""Finds a checked launch to export or to repeat: an exercise's largest case, or a notebook's last."""

import io
from contextlib import chdir, redirect_stdout
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.grading import grade
from hub_kernel_ext.course.notebooks import read_notebook
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.runtime.run import Run, observing_runs
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile


def _is_checked(run: Run) -> bool:
    return run._launched is not None and not run.failed and any(each.name for each in run.comparisons)


def of_exercise(exercise: Exercise, source: str, options: Options) -> Run:
    with observing_runs() as runs:
        verdict = grade(exercise, SourceFile.of_cell(source), options)
    if not verdict.passed:
        raise UsageError(f"This answer no longer passes.\n{verdict!r}")
    if not (checked := [run for run in runs if _is_checked(run) and run._inputs()]):
        raise UsageError(f"{exercise.id} checks no array of a launched kernel, so there is no launch to export.")
    return checked[-1]


def of_notebook(path: Path, kernel: str | None) -> Run:
    """Runs the notebook, and keeps the last launch that an `expect` passed."""
    cells = [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code"]
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    found: dict[str, Run] = {}
    with chdir(path.absolute().parent), redirect_stdout(io.StringIO()):
        for source in cells:
            with observing_runs() as runs:
                shell.run_cell(source)
            found |= {run.launches[0].kernel: _pinned(run) for run in runs if _is_checked(run)}
    if kernel is None and len(found) == 1:
        (kernel,) = found
    if kernel not in found:
        choice = f"Choose with --kernel: {', '.join(found)}." if found else "Launch a kernel and `expect` its output."
        raise UsageError(f"{path} has {len(found)} kernels with a launch that passed `expect`. {choice}")
    return found[kernel]


def _pinned(run: Run) -> Run:
    """Keeps later launches from displacing the run's inputs."""
    inputs = run._inputs()
    run._inputs = lambda: inputs
    return run
