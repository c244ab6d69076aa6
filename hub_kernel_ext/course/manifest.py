"""The format of `exercise.toml`."""

import itertools
import math
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, model_validator

from hub_kernel_ext.base.words import tr

Case = dict[str, Any]
Demand = Literal[
    "kernel",
    "vector",
    "cube",
    "all-cores",
    "flags",
    "start-and-end",
    "no-scalar",
    "no-queues",
    "no-barriers",
    "no-matmul",
    "no-copies",
    "written-once",
]
_SINCE_VERSION_2 = {"demands", "own_project", "course_files", "whole_project"}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Sizes(_Strict):
    """The smallest sizes, those on either side of each boundary, and a few at random."""

    around: list[PositiveInt] = []
    least: int = 0
    most: PositiveInt | None = None
    step: PositiveInt = 1
    random: int = 2

    def values(self, generator: Random) -> list[int]:
        most = self.most or 2 * max(self.around, default=self.least + self.step)
        allowed = range(math.ceil(self.least / self.step) * self.step, most + 1, self.step)
        near = [size + side for size in self.around for side in (-self.step, 0, self.step)]
        drawn = generator.sample(allowed, min(self.random, len(allowed)))
        return sorted({size for size in [*allowed[:2], *near, *drawn] if size in allowed})


class WrongAnswer(_Strict):
    fails: str  # the verdict's reason
    why: str
    edits: list[tuple[str, str]] = []  # of the solution, in place of a file


class Manifest(_Strict):
    version: Literal[1, 2]
    order: int
    title: str
    task: str
    hints: list[str]
    why: str
    cases: Annotated[list[dict[str, Sizes | list[Any] | int | float | str | bool]], Field(min_length=1)]
    wrong: dict[str, WrongAnswer] = {}
    instances: dict[str, list[str]] = {}
    soc: str | None = None
    harness: str | None = None
    stands_for: str | None = None
    whole_project: bool = False
    own_project: str | None = None
    course_files: list[str] = []
    demands: list[Demand] = []
    needs: list[str] = []
    uses: list[str] = []
    avoids: list[str] = []
    forbidden_warnings: list[str] = []
    seconds: PositiveFloat = 10

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        if self.version == 1 and (newer := self.model_fields_set & _SINCE_VERSION_2):
            raise ValueError(tr("{newer} needs version = 2", newer=min(newer)))
        if self.own_project and not self.stands_for:
            raise ValueError(tr("own_project needs stands_for"))
        if self.whole_project and (self.stands_for or self.harness):
            raise ValueError(tr("whole_project goes with neither stands_for nor harness"))
        for table in self.cases if self.version > 1 else ():
            if not (isinstance(ratio := table.get("budget", 1), float | int) and ratio >= 1):
                raise ValueError(tr("budget must be a ratio to the solution's estimate, 1 or more"))
            if {"budget", "timed"} & table.keys() and any(
                isinstance(each, Sizes) and each.random for each in table.values()
            ):
                raise ValueError(tr("a table with a budget cannot have random sizes, nor can a timed one"))
        return self

    def parameters(self, case: Case) -> Case:
        """What `check` is given. In version 1, `budget` and `timed` are parameters like any other."""
        limits = ("budget_us",) if self.version == 1 else ("budget_us", "budget", "timed")
        return {name: value for name, value in case.items() if name not in limits}

    def label(self, case: Case) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.parameters(case).items())

    def budget_ratio(self, case: Case) -> float | None:
        return None if self.version == 1 else case.get("budget")

    def is_timed(self, case: Case) -> bool:
        return self.version > 1 and bool(case.get("timed"))

    def expanded_cases(self, seed: str) -> list[Case]:
        """Every combination in each table of cases, smallest first."""
        generator = Random(seed)
        cases: list[Case] = []
        for table in self.cases:
            choices = [
                value.values(generator) if isinstance(value, Sizes) else value if isinstance(value, list) else [value]
                for value in table.values()
            ]
            cases += [dict(zip(table, values, strict=True)) for values in itertools.product(*choices)]
        return sorted(cases, key=self.rank)

    def rank(self, case: Case) -> tuple[int, int]:
        given = self.parameters(case)
        # An operator's attributes, such as an axis of 0, say nothing of its size.
        shapes = {name: value for name, value in given.items() if self.whole_project and "shape" in name}
        return _size(shapes or given), case.get("blocks", 0)


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return _size([inner for name, inner in value.items() if name not in ("blocks", "tile", "axes")])
    if isinstance(value, list):
        return math.prod(map(_size, value))
    return abs(value) if type(value) is int else 1
