"""A `__global__` function as a Python object."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from hub_kernel_ext.base.binding import Parameters, Refusals
from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.base.words import commas, tr, tr_later, trn
from hub_kernel_ext.records.failures import KernelError
from hub_kernel_ext.records.finding import Phrase, make_finding, phrase
from hub_kernel_ext.records.run import Launch
from hub_kernel_ext.runs.finishing import finish
from hub_kernel_ext.runs.launcher import Launcher
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runs.shapes import Brackets, shape_of
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.entries import Entry, Shape
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.runtime.signature import CType, read_exports
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.dtypes import BY_NUMPY
from hub_kernel_ext.toolchain.glue import exported_kernels, parameter_names

_TEMPLATE_ARGUMENT = re.compile(r"[\w:<>,.+\-*/() ]+")
_REFUSALS = Refusals(
    too_many=tr_later("{usage}, but {count} were given."),
    twice=tr_later("{usage}; `{name}` is given twice."),
    unknown=tr_later("{usage}; `{name}` is not one of them."),
    missing=tr_later("{usage}; nothing was given for {names}."),
)


class Kernel:
    """`kernel[blocks](*arguments)` launches it and returns a Run. A SIMT kernel takes `[blocks, threads]`."""

    def __init__(self, entry: Entry) -> None:
        self.name, self._entry = entry.name, entry
        self._launcher = Launcher(entry, _entry_in)
        self._instances: dict[str, Kernel] = {}
        self._template: Kernel | None = None
        self._successor: Kernel | None = None
        self._why_retired = ""

    def __repr__(self) -> str:
        return f"<kernel {self.name}({', '.join(each.declaration for each in self._entry.parameters)})>"

    def __call__(self, *arguments: Any, **named: Any) -> Run:
        if self._entry.build.reading.threads == "kernels":
            raise UsageError(
                tr("Say how many blocks and threads to launch, as in {name}[8, 256](...).", name=self.name)
            )
        raise UsageError(tr("Say how many blocks to launch, as in {name}[8](...).", name=self.name))

    def __getitem__(self, brackets: Brackets) -> Callable[..., Run]:
        return partial(self._launch, shape_of(self._entry, brackets))

    # Without this, Python would iterate through __getitem__ without end.
    __iter__ = None

    def instantiate(self, *arguments: Any) -> "Kernel":
        """A template's instance. Each argument is C++ text such as "half", a number, or a NumPy dtype."""
        self._check_current()
        if not self._is_template:
            raise UsageError(tr("{name} is not a template; launch it as it is.", name=self.name))
        text = ", ".join(map(self._template_argument, arguments))
        if text not in self._instances:
            build = replace(self._entry.build, instances={self.name: [text]})
            self._instances |= load_kernels(build)[self.name]._instances
            self._instances[text]._template = self
        return self._instances[text]

    @property
    def _is_template(self) -> bool:
        return bool(self._entry.declared.template) and self._entry.instance is None

    def _template_argument(self, argument: Any) -> str:
        text = cpp_text(argument)
        if not _TEMPLATE_ARGUMENT.fullmatch(text):
            raise ArgumentError(
                tr("{name}: {argument!r} is not a template argument.", name=self.name, argument=argument)
            )
        return text

    def _retire(self, why: str) -> None:
        self._why_retired = why

    def _replace_by(self, successor: "Kernel") -> None:
        """It can still be launched, to be compared with its successor."""
        self._successor = successor

    def _later_builds(self) -> Iterator["Kernel"]:
        kernel: Kernel | None = self._template or self
        while kernel is not None:
            yield kernel
            kernel = kernel._successor

    def _check_current(self) -> None:
        *_, latest = self._later_builds()
        if latest._why_retired:
            raise UsageError(latest._why_retired)

    def _why_outdated(self) -> Phrase | None:
        own, *later = self._later_builds()
        if later and later[-1]._entry.build.key != own._entry.build.key:
            return phrase("built-again", kernel=self.name)
        if edited := self._entry.build.sources.edited_file():
            return phrase("header-changed", file=edited, kernel=self.name)
        return None

    def _launch(self, shape: Shape, /, *values: Any, **named: Any) -> Run:
        self._check_current()
        if self._is_template:
            raise UsageError(
                tr('{name} is a template. Choose an instance, as in {name}.instantiate("half").', name=self.name)
            )
        entry, arguments = self._entry, Arguments(self.name)
        for (name, value), ctype in zip(self._parameters().bind(values, named).items(), entry.types, strict=True):
            arguments.add(name, ctype, value)
        run, live = self._launcher.launch(shape, arguments)
        run.launches, run.outdated = run.launches or [_launch_of(self.name, shape)], self._why_outdated()
        if self.name in entry.build.reading.hidden_from_the_host:
            place = entry.build.sources.place_at(entry.declared.spot)
            run.findings.append(make_finding("build-hazard.device-only-kernel", place, name=self.name))
        return finish(Outcome(run, live))

    def _parameters(self) -> Parameters:
        names = parameter_names(self._entry.parameters)
        usage = trn(
            "{kernel} takes {count} argument ({names})",
            "{kernel} takes {count} arguments ({names})",
            len(names),
            kernel=self.name,
            names=commas(names),
        )
        return Parameters(names, usage, _REFUSALS)


def _launch_of(name: str, shape: Shape) -> Launch:
    grid = list(shape.grid) if shape.threads else []
    return Launch(name, math.prod(shape.grid), grid=grid, block_shape=list(shape.threads))


def cpp_text(value: Any) -> str:
    """Of a NumPy dtype, a bool, a number, or text."""
    if isinstance(value, np.dtype | type):
        name = np.dtype(value).name
        return BY_NUMPY[name].kernel if name in BY_NUMPY else f"{name}_t"
    return str(value).lower() if isinstance(value, bool | np.bool_) else str(value)


def _entry_in(build: Build, entry: Entry) -> Entry:
    """The same kernel in another build of its source."""
    if (kernel := load_kernels(build).get(entry.name)) is None:
        raise UsageError(tr("The source has no kernel {name} when it is built for the simulator.", name=entry.name))
    return (kernel if entry.instance is None else kernel._instances[entry.instance])._entry


def exports_of(build: Build) -> dict[str, list[CType]]:
    product, job = build.product(), Job.of(build)
    with recording(job, run := job.new_record()) as worker:
        return read_exports(worker.load(product, job.seconds))
    raise KernelError(Run._of(*Outcome(run)))


def load_kernels(build: Build) -> dict[str, Kernel]:
    """Builds a kernel cell. Its kernels by name, in the order of the source."""
    exports = exports_of(build)
    kernels: dict[str, Kernel] = {}
    for number, declared in enumerate(exported_kernels(build.sources, build.reading)):
        if declared.name in kernels:
            raise UsageError(tr("Two kernels are named {name}. Python needs a name for each.", name=declared.name))
        kernel = kernels[declared.name] = Kernel(Entry(build, declared, str(number), exports.get(str(number), [])))
        for at, text in enumerate(declared.instances):
            export = f"{number}.{at}"
            kernel._instances[text] = Kernel(Entry(build, declared, export, exports[export], text))
            kernel._instances[text]._template = kernel
    return kernels
