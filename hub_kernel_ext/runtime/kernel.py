"""A `__global__` function as a Python object."""

import numbers
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from hub_kernel_ext.errors import ArgumentError, KernelError, UsageError
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.launching import recording, run_on_device, time_limit
from hub_kernel_ext.runtime.run import Launch, Run, finish
from hub_kernel_ext.runtime.signature import CType, read_exports
from hub_kernel_ext.runtime.worker import Worker
from hub_kernel_ext.toolchain.backend import Target
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.glue import exported_kernels, parameter_names
from hub_kernel_ext.toolchain.outline import Function
from hub_kernel_ext.toolchain.tokens import joined

_MOST_BLOCKS = 2**32 - 1
_TEMPLATE_ARGUMENT = re.compile(r"[\w:<>,.+\-*/() ]+")
_FLOAT_TYPES = {"float16": "half", "bfloat16": "bfloat16_t", "float32": "float", "float64": "double", "bool": "bool"}


class Kernel:
    """`kernel[blocks](*arguments)` launches it and returns a Run."""

    def __init__(self, build: Build, function: Function, export: str, types: list[CType], instance: str = "") -> None:
        self.name = function.name.text
        self._build, self._function, self._export, self._types = build, function, export, types
        self._instance = instance
        self._instances: dict[str, Kernel] = {}
        self._template: Kernel | None = None
        self._successor: Kernel | None = None
        self._why_retired = ""

    def __repr__(self) -> str:
        return f"<kernel {self.name}({', '.join(joined(each.tokens) for each in self._function.parameters)})>"

    def __call__(self, *arguments: Any, **named: Any) -> Run:
        raise UsageError(f"Say how many blocks to launch, as in {self.name}[8](...).")

    def __getitem__(self, blocks: int) -> Callable[..., Run]:
        if not isinstance(blocks, numbers.Integral) or isinstance(blocks, bool) or not 0 <= blocks <= _MOST_BLOCKS:
            raise ArgumentError(
                f"{self.name}: the number of blocks must be an integer from 1 to 65535, not {blocks!r}."
            )
        return partial(self._launch, int(blocks))

    # Without this, Python would iterate through __getitem__ without end.
    __iter__ = None

    def instantiate(self, *arguments: Any) -> "Kernel":
        """A template's instance. Each argument is C++ text such as "half", a number, or a NumPy dtype."""
        self._check_current()
        if not self._is_template:
            raise UsageError(f"{self.name} is not a template; launch it as it is.")
        text = ", ".join(map(self._template_argument, arguments))
        if text not in self._instances:
            build = Build(self._build.sources, Target.KERNELS, self._build.options, {self.name: [text]})
            self._instances |= load_kernels(build)[self.name]._instances
            self._instances[text]._template = self
        return self._instances[text]

    @property
    def _is_template(self) -> bool:
        return bool(self._function.template) and "." not in self._export

    def _template_argument(self, argument: Any) -> str:
        if isinstance(argument, np.dtype | type):
            name = np.dtype(argument).name
            return _FLOAT_TYPES.get(name, f"{name}_t")
        text = str(argument).lower() if isinstance(argument, bool) else str(argument)
        if not _TEMPLATE_ARGUMENT.fullmatch(text):
            raise ArgumentError(f"{self.name}: {argument!r} is not a template argument.")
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

    def _why_outdated(self) -> str:
        own, *later = self._later_builds()
        if later and later[-1]._build.key != own._build.key:
            return f"`{self.name}` has been built again since, from other source. This is not what its cell now says."
        if edited := self._build.sources.edited_file():
            return f"{edited} has changed since `{self.name}` was built. Run the kernel's cell again."
        return ""

    def _launch(self, blocks: int, /, *values: Any, **named: Any) -> Run:
        self._check_current()
        if self._is_template:
            raise UsageError(f'{self.name} is a template. Choose an instance, as in {self.name}.instantiate("half").')
        arguments = Arguments(self.name)
        for (name, value), ctype in zip(self._bind(values, named).items(), self._types, strict=True):
            arguments.add(name, ctype, value)
        product = self._build.product()

        def call(worker: Worker, packed: list[bytearray], seconds: float) -> Any:
            worker.load(product, seconds)
            return worker.request(
                "launch", str(product), self._export, blocks, [each.hex() for each in packed], seconds=seconds
            )

        run = run_on_device(self._build, arguments, call)
        run.launches = run.launches or [Launch(self.name, blocks)]
        run._launched, run._outdated = (self, blocks), self._why_outdated()
        return finish(run)

    def _bind(self, values: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
        names = parameter_names(self._function)
        takes = f"{self.name} takes {len(names)} argument{'s' * (len(names) != 1)} ({', '.join(names)})"
        if len(values) > len(names):
            raise ArgumentError(f"{takes}, but {len(values)} were given.")
        bound = dict(zip(names, values, strict=False))
        for name in named:
            if name not in names or name in bound:
                raise ArgumentError(f"{takes}; `{name}` is {'given twice' if name in bound else 'not one of them'}.")
        bound |= named
        if missing := [f"`{name}`" for name in names if name not in bound]:
            raise ArgumentError(f"{takes}; nothing was given for {', '.join(missing)}.")
        return {name: bound[name] for name in names}


def exports_of(build: Build) -> dict[str, list[CType]]:
    product, backend = build.product(), build.options.backend
    run = Run(backend.name, backend.soc, build.sources)
    with recording(build, run) as worker:
        return read_exports(worker.load(product, time_limit(build)))
    raise KernelError(run)


def load_kernels(build: Build) -> dict[str, Kernel]:
    """Builds a kernel cell. Its kernels by name, in the order of the source."""
    exports = exports_of(build)
    kernels: dict[str, Kernel] = {}
    for number, function in enumerate(exported_kernels(build.sources)):
        if str(number) in exports:
            if function.name.text in kernels:
                raise UsageError(f"Two kernels are named {function.name.text}. Python needs a name for each.")
            kernel = kernels[function.name.text] = Kernel(build, function, str(number), exports[str(number)])
            for at, text in enumerate(build.instances.get(kernel.name, ()) if function.template else ()):
                kernel._instances[text] = Kernel(build, function, f"{number}.{at}", exports[f"{number}.{at}"], text)
                kernel._instances[text]._template = kernel
    return kernels
