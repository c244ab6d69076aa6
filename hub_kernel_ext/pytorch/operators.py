"""The cells' operators in the notebook's `torch.ops`. Each is defined here, and forwards its calls to the worker.

An operator stays defined for as long as its schema does not change. So a saved handle runs the latest cell, and a
fake kernel or a backward that was registered in Python outlives an edit.
"""

import io
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from types import ModuleType
from typing import Any

import torch

from hub_kernel_ext.base.errors import HubError, UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.pytorch import latest
from hub_kernel_ext.pytorch.building import module_of, with_torch
from hub_kernel_ext.pytorch.extension import Extension, refusal
from hub_kernel_ext.records.failures import KernelError
from hub_kernel_ext.runs.finishing import run_of
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.sources import Sources

_NPU, _CATCH_ALL = "PrivateUse1", "CompositeImplicitAutograd"

_extensions: list[Extension] = []
_definitions: dict[str, tuple[str, torch.library.Library]] = {}
_forwarders: dict[tuple[str, str], torch.library.Library] = {}


class _NeverCached(dict[object, object]):
    """torch.compile remembers which kernel serves a key, and would miss one that a later cell registers."""

    def __setitem__(self, key: object, value: object) -> None:
        pass


class _CellModule(ModuleType):
    """What a PYBIND11_MODULE is in the notebook. Its functions, saved ones too, are those of the latest build."""

    def _owner(self) -> Extension | None:
        return next((each for each in _extensions if each.module == self.__name__), None)

    def __dir__(self) -> list[str]:
        return list(owner.functions) if (owner := self._owner()) else []

    def __getattr__(self, name: str) -> Callable[..., Any]:
        owner = self._owner()
        if name.startswith("_") if owner is None else name not in owner.functions:
            raise AttributeError(tr("{module} has no function {name}.", module=self.__name__, name=name))

        def function(*arguments: object, **keywords: object) -> Any:
            if (latest_owner := self._owner()) is None or name not in latest_owner.functions:
                raise _gone(f"{self.__name__}.{name}")
            return _call(latest_owner, name, arguments, keywords)

        function.__name__, function.__doc__ = name, owner.functions[name] if owner else None
        return function


def _check_module_name(name: str | None) -> None:
    if name in sys.modules and not isinstance(sys.modules[name], _CellModule):
        raise UsageError(tr("Python already has a module {name}. Give this one another name.", name=name))


def load_extension(build: Build) -> Extension:
    """Builds the cell. It replaces each earlier one that has one of its schemas or kernels."""
    try:
        extension = Extension(with_torch(build))
        _check_module_name(extension.module)
        extension.describe()
        kept = [other for other in _extensions if not other.overlaps(extension)]
        extension.join(kept)
        for name, schema in extension.schemas.items():
            _define(name, schema)
        _extensions[:] = [*kept, extension]
        if extension.module:
            sys.modules.setdefault(extension.module, _CellModule(extension.module))
    except BaseException:
        module = module_of(build)
        others = (each for each in _extensions if module is None or each.module != module)
        _extensions[:] = [other for other in others if not _is_named_in(other, build.sources)]
        raise
    finally:
        _update_forwarders()
    return extension


def for_grading(name: str) -> Callable[..., Any]:
    """The operator, printing nothing, and with PyTorch's own refusals as errors of ours."""
    namespace, _, base = name.partition("::")

    def call(*arguments: object, **keywords: object) -> Any:
        try:
            with redirect_stdout(io.StringIO()):
                return getattr(getattr(torch.ops, namespace), base)(*arguments, **keywords)
        except RuntimeError as error:
            if isinstance(error, HubError):
                raise
            raise refusal("RuntimeError")(str(error).splitlines()[0]) from None

    return call


def _has_schema(name: str) -> bool:
    return any(name in extension.schemas for extension in _extensions)


def _is_named_in(extension: Extension, sources: Sources) -> bool:
    """Broken source cannot be read for sure, so any string that starts with an operator's name counts."""
    text = "\n".join(file.text for file in sources.learner_files)
    parts = (name.split("::") for name in extension.names)
    return any(
        sources.mentions(namespace) and re.search(rf'"\s*(?:{namespace}::)?{re.escape(base)}\s*["(]', text)
        for namespace, base in parts
    )


def _library(name: str) -> torch.library.Library:
    return torch.library.Library(name.partition("::")[0], "FRAGMENT")


def _define(name: str, schema: str) -> None:
    if name in _definitions:
        if _definitions[name][0] == schema:
            return
        _definitions.pop(name)[1]._destroy()
    library = _library(name)
    try:
        library.define(schema.partition("::")[2])
    except RuntimeError:
        raise UsageError(
            tr("{name} is already defined outside the cells. Give it another name or namespace.", name=name)
        ) from None
    _definitions[name] = schema, library


def _update_forwarders() -> None:
    # The npu forwarder is never removed. It keeps the dispatcher's entry alive, which saved handles point at.
    wanted = {(name, _NPU) for name in _definitions}
    for extension in _extensions:
        for name, key in extension.kernels:
            if name in _definitions:
                wanted.add((name, _key_for_catch_all(name) if key == _CATCH_ALL else key))
    for unwanted in _forwarders.keys() - wanted:
        _forwarders.pop(unwanted)._destroy()
    for name, key in wanted - _forwarders.keys():
        library = _forwarders[name, key] = _library(name)
        forward = partial(_forward, name, key)
        library.impl(name.partition("::")[2], forward, key, allow_override=True)
    for name in _definitions:
        torch._library.utils.lookup_op(name)._dispatch_cache = _NeverCached()


def _key_for_catch_all(name: str) -> str:
    """A catch-all would be given fake tensors too, which have no data to send. Only a call without tensors needs it."""
    return "CPU" if "Tensor" in _definitions[name][0].partition("->")[0] else "CompositeExplicitAutograd"


def _forward(name: str, key: str, /, *arguments: object, **keywords: object) -> Any:
    if not _has_schema(name):
        raise _gone(name)
    owner = max(_extensions, key=lambda each: ((name, key) in each.kernels, name in each.names))
    return _call(owner, name, arguments, keywords)


def _gone(name: str) -> UsageError:
    return UsageError(
        tr("{name} is gone: its cell failed to build, or was replaced by one without it. Run it again.", name=name)
    )


def _call(owner: Extension, name: str, arguments: tuple[object, ...], keywords: dict[str, object]) -> Any:
    record, result = owner.call(name, _extensions, (arguments, keywords))
    run = latest.run = run_of(Outcome(record))
    if run.failed:
        raise KernelError(run)
    print(run.stdout, *(f"{finding.text()}\n" for finding in run.findings), sep="", end="")
    if isinstance(result, Exception):
        raise result
    return result
