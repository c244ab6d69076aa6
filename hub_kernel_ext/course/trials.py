"""Builds a source for an exercise, and runs it on one case. The learner's answer and the solution both come here."""

import tempfile
from contextvars import Context
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.cells.building import Built, build_project_file
from hub_kernel_ext.cells.rehearsals import build_to_rehearse
from hub_kernel_ext.course.answer import Answer, Rejected
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.manifest import Case
from hub_kernel_ext.course.own_project import place_of_cell
from hub_kernel_ext.course.whole_project import build_whole_project
from hub_kernel_ext.course.writes import Use, Writes
from hub_kernel_ext.records.failures import CompileError, KernelError, Mismatch
from hub_kernel_ext.records.run import Activity
from hub_kernel_ext.runs.finishing import observing_runs
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile


@dataclass
class Trial:
    """What a source did on one case."""

    case: Case
    runs: list[Run] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)

    def run(self, exercise: Exercise, built: Built, seed: str) -> None:
        """Raises Rejected, Mismatch or KernelError if the case fails."""
        generator = np.random.default_rng(Random(f"{exercise.id}{seed}{self.case}").getrandbits(64))
        check, writes = exercise.check, Writes()
        with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as folder, observing_runs() as self.runs:
            try:
                check(Answer(built, Path(folder), writes), generator, **exercise.manifest.parameters(self.case))
            except Rejected as rejection:
                raise Rejected(rejection.reason, exercise.requirement(str(rejection))) from None
            except UsageError as error:
                raise Rejected(
                    "interface", tr("{error} Keep the names and parameters of the starter.", error=error)
                ) from error
        self.uses = writes.uses(self.runs)

    @property
    def estimated_us(self) -> float:
        return sum(run.estimated_us or 0 for run in self.runs)

    @property
    def activities(self) -> list[Activity]:
        return [launch.activity for run in self.runs for launch in run.launches if launch.activity]

    @property
    def calls(self) -> set[str]:
        return {call for activity in self.activities for call in activity.calls}


class RejectedTrial(Rejected):
    """A case gave the right numbers in a way that the exercise does not accept."""

    def __init__(self, reason: str, message: str, trial: Trial, run: Run | None = None) -> None:
        super().__init__(reason, message)
        self.trial, self.run = trial, run or next(reversed(trial.runs), None)


def with_harness(exercise: Exercise, main: SourceFile) -> SourceFile:
    if exercise.manifest.harness is None:
        return main
    include = f'\n\n#include "{exercise.folder / exercise.manifest.harness}"\n'
    return SourceFile(main.name, main.text + include, main.folder, origin=main.origin)


def build_answer(exercise: Exercise, main: SourceFile, options: Options, *, own_files: bool = False) -> Built:
    if exercise.manifest.whole_project:
        return build_whole_project(main, options)
    if exercise.manifest.stands_for:
        return build_project_file(main, place_of_cell(exercise, own_files=own_files), options)
    return build_to_rehearse(options.sources_of(with_harness(exercise, main)), options, exercise.manifest.instances)


class Solution:
    """What the exercise's own solution does. It is built only when somebody asks."""

    def __init__(self, exercise: Exercise, options: Options, seed: str = "") -> None:
        self.exercise, self.seed = exercise, seed
        # The learner's defines, folders and time limit are not the solution's.
        self.options = Options(options.backend, timeout=exercise.manifest.seconds)
        self.was_built = False

    def trial(self, case: Case) -> Trial | None:
        """None if this copy of the course has no solution, or one that fails."""
        if self.exercise.file("solution") is None:
            return None
        trial = Trial(case)
        try:
            # In a context of its own, so that nobody who observes the answer's runs takes this one for theirs.
            Context().run(trial.run, self.exercise, self._built, self.seed)
        except (Rejected, Mismatch, CompileError, KernelError):
            return None
        return trial

    @cached_property
    def trials(self) -> list[Trial]:
        """One for each case, or none at all."""
        trials = []
        for case in self.exercise.manifest.expanded_cases(self.exercise.id + self.seed):
            if (trial := self.trial(case)) is None:
                return []
            trials.append(trial)
        return trials

    @cached_property
    def _built(self) -> Built:
        self.was_built = True
        source = SourceFile.of_cell(self.exercise.text("solution"), self.exercise.folder)
        return build_answer(self.exercise, source, self.options)
