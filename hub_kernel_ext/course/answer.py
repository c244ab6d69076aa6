"""A learner's answer, as an exercise's `reference.py` sees it."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.cells.building import Built
from hub_kernel_ext.cells.rehearsals import run_program
from hub_kernel_ext.course.writes import Writes
from hub_kernel_ext.runs.finishing import finish
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.runtime.program import Program


class Rejected(Exception):
    """An answer fails for a reason other than a finding or wrong values."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


class Answer:
    """The cell's kernels and operators are its attributes."""

    def __init__(self, built: Built, folder: Path, writes: Writes | None = None) -> None:
        self._built, self._folder, self._writes = built, folder, writes or Writes()

    def __getattr__(self, name: str) -> Any:
        if name in self._built.operators:
            return self._built.operators[name]
        if name not in self._built.kernels:
            raise Rejected(
                "interface", tr("The cell must define a kernel named `{name}`, as the starter does.", name=name)
            )
        return self._built.kernels[name]

    def torch_op(self, name: str) -> Callable[..., Any]:
        """The cell's PyTorch operator "namespace::name"."""
        if self._built.extension is None or name not in self._built.extension.schemas:
            raise Rejected("interface", tr("The cell must declare the operator `{name}` with m.def.", name=name))
        # Otherwise a kernel that an earlier cell registered would answer for this one.
        if all(operator != name for operator, _ in self._built.extension.kernels):
            raise Rejected("interface", tr("The cell must register a kernel for `{name}` with m.impl.", name=name))
        from hub_kernel_ext.pytorch.operators import for_grading

        return self._writes.watching_tensors(name, for_grading(name))

    def run(self, *arguments: object, files: Mapping[str, Array] | None = None) -> Run:
        """Runs a program in a folder that holds only these arrays, as raw files."""
        if self._built.program is None:
            raise Rejected("interface", tr("The cell must be a program with a `main`, as the starter is."))
        for old in filter(Path.is_file, self._folder.iterdir()):
            old.unlink()
        for name, array in (files or {}).items():
            (self._folder / name).write_bytes(array.tobytes())
        # An element that the answer never writes must not pass for a zero.
        fresh = {"ASCENDC_SIM_FRESH_BYTE": "255"}
        run = finish(run_program(Program(self._built.program, list(map(str, arguments)), self._folder, fresh)))
        self._writes.note_files(run, self._folder, files or {})
        return run

    def read(self, name: str, like: Array) -> Array:
        """A raw file that the program wrote, with the dtype and shape of `like`."""
        path = self._folder / name
        self.require(path.is_file(), tr("The program must write `{name}`.", name=name))
        self.require(
            path.stat().st_size == like.nbytes,
            tr(
                "`{name}` has {size} bytes, not {wanted}.",
                name=name,
                size=path.stat().st_size,
                wanted=like.nbytes,
            ),
        )
        self._writes.allow(name)
        return np.fromfile(path, like.dtype).reshape(like.shape)

    def may_write(self, *targets: Any) -> None:
        """Lets the answer write to these arrays, tensors or file names, although nothing compares them."""
        for target in targets:
            self._writes.allow(target)

    def require(self, condition: Any, otherwise: str) -> None:
        if not condition:
            raise Rejected("requirement", otherwise)
