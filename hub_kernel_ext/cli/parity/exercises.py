"""Every exercise's solution, on all its cases."""

from collections.abc import Iterator
from functools import partial

from hub_kernel_ext.backends import of_family
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.paths import LESSONS
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.cli.parity.trial import Trial, Wrong
from hub_kernel_ext.course.exercise import Exercise, all_exercises
from hub_kernel_ext.course.grading import grade_on
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile


def trials() -> Iterator[Trial]:
    # An instructor's own exercises are not ours to be told about.
    for exercise in (each for each in all_exercises() if each.folder.is_relative_to(LESSONS)):
        yield Trial("exercises", exercise.lesson, exercise.folder.name, partial(_solve, exercise))


def _solve(exercise: Exercise, options: Options) -> None:
    if of_family(options.backend, soc := exercise.manifest.soc) is not options.backend:
        raise UsageError(tr("This exercise is for {soc}.", soc=soc))
    verdict = grade_on(exercise, SourceFile.of_cell(exercise.text("solution")), options, own_files=False)
    if not verdict.passed:
        raise Wrong(repr(verdict), verdict.findings)
