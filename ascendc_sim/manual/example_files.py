"""The manual's examples. tests/manual/test_examples.py runs each, and compares its tensors with NumPy's."""

import re
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from ascendc_sim.manual.entries import FOLDER, by_name, read


class Tensor(NamedTuple):
    dtype: str
    name: str
    shape: tuple[int, ...]

    @property
    def is_global(self) -> bool:
        return self.name.endswith("Gm")


class Example(Struct, forbid_unknown_fields=True, frozen=True):
    code: str
    tensors: str  # as C declares arrays. In a kernel they are LocalTensors, except those whose names end in Gm
    numpy: str = ""  # what it computes, if the entry's own equivalent does not say
    given: str = ""  # Python that gives the equivalent its scalars, or the tensors values that suit the call
    # The body of a kernel of this type; a source with a host function `example`; or an operator's two sources.
    kind: Literal["vector", "cube", "program", "operator"] = "vector"
    blocks: int = 1

    def declared(self) -> list[Tensor]:
        statements = (each.split(maxsplit=1) for each in self.tensors.split(";"))
        return [
            Tensor(dtype, name, tuple(map(int, re.findall(r"\d+", shape))))
            for dtype, arrays in statements
            for name, shape in re.findall(r"(\w+)((?:\[\d+\])+)", arrays)
        ]


@cache
def examples_of(area: str) -> dict[str, Example]:
    """By the name of each call that one shows, which needs only as much of its scope as tells it apart."""
    path = FOLDER / "examples" / f"{area}.toml"
    return dict(by_name(read(path, dict[str, Example]))) if path.exists() else {}


def example_of(area: str, name: str) -> Example | None:
    return next((each for key, each in examples_of(area).items() if f"::{name}".endswith(f"::{key}")), None)
