"""Tests an exercise's cases: every small change to the solution must fail, lose gold, or be listed as equivalent."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pydantic import BaseModel, ConfigDict, Field

from hub_kernel_ext.backends import simulator
from hub_kernel_ext.base.progress import show_progress
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.exercise import Exercise, read_toml
from hub_kernel_ext.course.grading import grade
from hub_kernel_ext.course.mutants import Mutant, mutants_of
from hub_kernel_ext.course.verdict import Verdict
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile

EQUIVALENT_NAME = "equivalent.toml"
# A mutant that loops for ever need not take the exercise's whole time limit.
_LEAST_SECONDS, _SLOWDOWN = 2, 5


class _Group(BaseModel):
    model_config = ConfigDict(extra="forbid")
    why: str = Field(min_length=1)
    simulator_only: bool = False  # a device might tell them from the solution
    mutants: list[str]


class _Equivalents(BaseModel):
    model_config = ConfigDict(extra="forbid")
    equivalent: list[_Group] = []


@dataclass
class Tally:
    killed: int = 0
    not_built: int = 0
    simulator_only: int = 0
    equivalent: int = 0
    survived: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    def __str__(self) -> str:
        return tr(
            "{total} mutants: {killed} killed, {not_built} do not build, {simulator_only} equivalent only "
            "on the simulator, {equivalent} equivalent, {survived} survived",
            total=sum(vars(self).values()),
            killed=self.killed,
            not_built=self.not_built,
            simulator_only=self.simulator_only,
            equivalent=self.equivalent,
            survived=self.survived,
        )


@dataclass
class MutationTest:
    """The solution must pass. Mutants run on one simulated chip, so that the same ones survive on every machine."""

    exercise: Exercise
    tally: Tally = field(default_factory=Tally)

    def faults(self) -> Iterator[str]:
        listed, mutants = self._listed(), mutants_of(self.exercise.text("solution"))
        for name in sorted(listed.keys() - {mutant.name for mutant in mutants}):
            yield tr(
                "{file} lists a mutant that no longer exists: {name}",
                file=EQUIVALENT_NAME,
                name=name,
            )
        for mutant, verdict in self._verdicts(mutants):
            if verdict.is_perfect and mutant.name in listed:
                self.tally.simulator_only += listed[mutant.name].simulator_only
                self.tally.equivalent += not listed[mutant.name].simulator_only
            elif verdict.is_perfect:
                self.tally.survived += 1
                yield tr("a mutant of line {line} passes: {name}", line=mutant.line, name=mutant.name)
            else:
                self.tally.killed += verdict.built is not None
                self.tally.not_built += verdict.built is None
                if mutant.name in listed:
                    yield tr(
                        "{file} lists a mutant that fails with {reason}: {name}",
                        file=EQUIVALENT_NAME,
                        reason=verdict.reason or verdict.medal,
                        name=mutant.name,
                    )

    def _listed(self) -> dict[str, _Group]:
        path = self.exercise.folder / EQUIVALENT_NAME
        groups = read_toml(path, _Equivalents).equivalent if path.exists() else []
        return {name: group for group in groups for name in group.mutants}

    def _verdicts(self, mutants: list[Mutant]) -> Iterator[tuple[Mutant, Verdict]]:
        options, started = Options(simulator()), time.monotonic()
        self._graded(self.exercise.text("solution"), options)
        seconds = max(_LEAST_SECONDS, _SLOWDOWN * (time.monotonic() - started))
        options = replace(options, timeout=min(seconds, self.exercise.manifest.seconds))
        for number, mutant in enumerate(mutants, 1):
            yield mutant, self._graded(mutant.source, options)
            show_progress(tr("Mutating {id}", id=self.exercise.id), number, len(mutants))

    def _graded(self, source: str, options: Options) -> Verdict:
        return grade(self.exercise, SourceFile.of_cell(source), options, own_files=False)
