"""Finds a checked launch to export or to repeat: an exercise's largest case, or a notebook's last."""

import io
from contextlib import chdir, redirect_stdout
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.grading import grade
from hub_kernel_ext.course.notebooks import read_notebook
from hub_kernel_ext.runs.finishing import observing_runs
from hub_kernel_ext.runs.run import Run, kept_inputs, kernel_call
from hub_kernel_ext.runtime.inputs import Inputs
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

# A run keeps its inputs for as long as somebody else holds them.
Sample = tuple[Run, Inputs | None]


def _is_checked(run: Run) -> bool:
    return kernel_call(run) is not None and not run.failed and any(each.name for each in run.comparisons)


def of_exercise(exercise: Exercise, source: str, options: Options) -> Sample:
    with observing_runs() as runs:
        verdict = grade(exercise, SourceFile.of_cell(source), options)
    if not verdict.passed:
        raise UsageError(tr("This answer no longer passes.\n{verdict!r}", verdict=verdict))
    if not (checked := [run for run in runs if _is_checked(run) and kept_inputs(run)]):
        raise UsageError(
            tr("{id} checks no array of a launched kernel, so there is no launch to export.", id=exercise.id)
        )
    return checked[-1], kept_inputs(checked[-1])


def of_notebook(path: Path, kernel: str | None) -> Sample:
    """Runs the notebook, and keeps the last launch that an `expect` passed."""
    cells = [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code"]
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    found: dict[str, Sample] = {}
    with chdir(path.absolute().parent), redirect_stdout(io.StringIO()):
        for source in cells:
            with observing_runs() as runs:
                shell.run_cell(source)
            found |= {run.launches[0].kernel: (run, kept_inputs(run)) for run in runs if _is_checked(run)}
    if kernel is None and len(found) == 1:
        (kernel,) = found
    if kernel not in found:
        choice = (
            tr("Choose with --kernel: {found}.", found=commas(found))
            if found
            else tr("Launch a kernel and `expect` its output.")
        )
        raise UsageError(
            tr(
                "{path} has {count} kernels with a launch that passed `expect`. {choice}",
                path=path,
                count=len(found),
                choice=choice,
            )
        )
    return found[kernel]
