"""Which Python names a cell's kernels and operators take, so that no name runs code that the learner has replaced."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import commas, tr, tr_later
from hub_kernel_ext.cells.building import Built
from hub_kernel_ext.runs.kernel import Kernel
from hub_kernel_ext.runs.run import Run, kernel_call
from hub_kernel_ext.toolchain.sources import SourceFile

_NO_LONGER_DEFINED = tr_later(
    "The kernel {kernel} is gone: its cell no longer defines it. Check its name and its __global__."
)
_BUILD_FAILED = tr_later("The latest build of {kernel} failed. Mend its cell and run it again.")
_BEFORE_A_CALL = {"return", "else", "do"}


class CellNames:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._kernels_of_cell: dict[str, list[Kernel]] = {}
        self._operators_of_exercises: dict[str, object] = {}

    def build_failed(self, files: Sequence[SourceFile], cell_id: str | None, expression: str | None) -> None:
        """Broken source cannot be read for sure, so anything that looks like a declaration counts."""
        names = {name for file in files for name in _declared_names(file)}
        self._retire([*self._kernels_named(names), *self._earlier(cell_id, expression)], _BUILD_FAILED)

    def bind(self, built: Built, cell_id: str | None, expression: str | None) -> None:
        dropped = self._earlier(cell_id, expression)
        if not (built.program or built.extension):
            plain = built.functions
            asked_for = _words(expression)
            dropped += self._kernels_named(plain & asked_for if built.kernels else plain | asked_for)
        self._retire([each for each in dropped if each.name not in built.kernels], _NO_LONGER_DEFINED)
        for old in self._kernels_named(built.kernels):
            old._replace_by(built.kernels[old.name])
        self._namespace.update(built.kernels)
        if module := built.extension and built.extension.module:
            self._namespace.setdefault(module, sys.modules[module])
        if identity := cell_id or expression:
            self._kernels_of_cell[identity] = list(built.kernels.values())

    def offer_operators(self, operators: Mapping[str, object]) -> None:
        """An exercise's. The name of the learner's own project stays the project's."""
        for name, operator in operators.items():
            held = self._namespace.get(name)
            if held is None or isinstance(held, Kernel) or held is self._operators_of_exercises.get(name):
                self._namespace[name] = self._operators_of_exercises[name] = operator

    @contextmanager
    def meaning(self, operators: Mapping[str, object]) -> Iterator[None]:
        """Inside an exercise's own `--run`, the names are the exercise's."""
        held = {name: self._namespace[name] for name in operators}
        self._namespace.update(operators)
        try:
            yield
        finally:
            self._namespace.update(held)

    def _earlier(self, cell_id: str | None, expression: str | None) -> list[Kernel]:
        """What this cell defined before. Without an id, a cell is known by the kernels that its `--run` names."""
        kernels = self._kernels_of_cell.get(cell_id or expression or "", [])
        return [each for each in kernels if cell_id or each.name in _words(expression)]

    def _kernels_named(self, names: Iterable[str]) -> list[Kernel]:
        held = ((name, self._namespace.get(name)) for name in names)
        return [each for name, each in held if isinstance(each, Kernel) and each.name == name]

    @staticmethod
    def _retire(kernels: Iterable[Kernel], why: str) -> None:
        for kernel in kernels:
            kernel._retire(tr(why, kernel=kernel.name))


def refuse_runs_of_other_cells(runs: Sequence[Run], built: Built) -> None:
    """A cell's `--run` is there to test that cell, also when it goes through a Python function."""
    launched = [call.entry for call in map(kernel_call, runs) if call]
    own = {kernel._entry.build.sources for kernel in built.kernels.values()}
    is_kernel_cell = not (built.program or built.extension or built.operators)
    if is_kernel_cell and launched and not any(entry.build.sources in own for entry in launched):
        defined = commas(built.kernels) or tr("no __global__ function")
        raise UsageError(
            tr(
                "--run launched {name} from an earlier build. This cell defines {defined}.",
                name=launched[0].name,
                defined=defined,
            )
        )


def _words(expression: str | None) -> set[str]:
    return set(re.findall(r"\w+", expression or ""))


def _declared_names(file: SourceFile) -> Iterable[str]:
    code = file.tokens.code
    for (before, token), after in zip(pairwise(code), [*code[2:], None], strict=False):
        follows_a_type = before.kind == "name" and before.text not in _BEFORE_A_CALL
        if before.text == "void" or (follows_a_type and after and after.text == "("):
            yield token.text
