"""The manual's examples. tests/manual/test_examples.py runs each, and compares its tensors with NumPy's."""

import re
from functools import cache
from typing import Literal, NamedTuple

from msgspec import Struct

from ascendc_sim.manual.entries import FOLDER, by_name, read

_EXAMPLES = FOLDER / "examples"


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
    # The body of a kernel on vector cores, on vector cores that wait for each other, or on a cube core;
    # the body of a vector function, whose tensors are pointers into UB;
    # that of a SIMT kernel, whose tensors are pointers;
    # a source with a host function `example`; or an operator project's files.
    kind: Literal["vector", "meeting", "cube", "registers", "threads", "program", "operator"] = "vector"
    blocks: int = 1
    threads: int = 0  # in each block

    def declared(self) -> list[Tensor]:
        statements = (each.split(maxsplit=1) for each in self.tensors.split(";"))
        return [
            Tensor(dtype, name, tuple(map(int, re.findall(r"\d+", shape))))
            for dtype, arrays in statements
            for name, shape in re.findall(r"(\w+)((?:\[\d+\])+)", arrays)
        ]


@cache
def examples_in(file: str) -> dict[str, Example]:
    """By the names of the calls that each shows. A name needs only as much of its scope as tells it apart."""
    return read(_EXAMPLES / f"{file}.toml", dict[str, Example])


def file_names() -> list[str]:
    return sorted(path.stem for path in _EXAMPLES.glob("*.toml"))


def example_in(file: str, name: str) -> Example | None:
    """The calls on registers, and those of the tensor API, share names with the classic ones but not examples."""
    if "::Te::" in name:
        return None
    named = (each for key, each in by_name(examples_in(file)) if f"::{name}".endswith(f"::{key}"))
    return next((each for each in named if (each.kind == "registers") == ("::Reg::" in name)), None)
