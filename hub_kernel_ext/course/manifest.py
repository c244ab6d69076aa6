"""The format of `exercise.toml`."""

import itertools
import math
from random import Random
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

Case = dict[str, Any]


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


class Manifest(_Strict):
    version: Literal[1]
    order: int
    title: str
    task: str
    hints: list[str]
    why: str
    cases: Annotated[list[dict[str, Sizes | list[Any] | int | float | str | bool]], Field(min_length=1)]
    wrong: dict[str, WrongAnswer] = {}
    instances: dict[str, list[str]] = {}
    harness: str | None = None
    stands_for: str | None = None
    needs: list[str] = []
    uses: list[str] = []
    avoids: list[str] = []
    forbidden_warnings: list[str] = []
    seconds: PositiveFloat = 10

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
        return sorted(cases, key=lambda case: (_size(case), case.get("blocks", 0)))


def _size(value: Any) -> int:
    if isinstance(value, dict):
        return _size([inner for name, inner in value.items() if name not in ("blocks", "tile", "axes", "budget_us")])
    if isinstance(value, list):
        return math.prod(map(_size, value))
    return abs(value) if type(value) is int else 1
