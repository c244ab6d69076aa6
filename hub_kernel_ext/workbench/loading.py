"""Load: builds a file or an operator project without IPython."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.base.limits import positive_number
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.cells.building import Built
from hub_kernel_ext.cells.choices import allowed_kinds
from hub_kernel_ext.cells.fallback import built_somewhere
from hub_kernel_ext.cells.rehearsals import build_to_rehearse, run_program
from hub_kernel_ext.runs.finishing import finish
from hub_kernel_ext.runs.kernel import cpp_text, load_kernels
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile

_Path = str | os.PathLike[str]


class NoSuchMember(UsageError, AttributeError):
    pass


class Module:
    """What `load` built. Its kernels, operators or functions are attributes, and a program has `main(*arguments)`."""

    def __init__(self, path: Path, members: Mapping[str, Any], program: Build | None = None) -> None:
        self._path, self._program = path, program
        vars(self).update(members)

    @cached_property
    def _kernels_of_program(self) -> Mapping[str, Any]:
        """They take a build of their own, which is made only if one is asked for."""
        return load_kernels(replace(self._program, target=Target.KERNELS)) if self._program else {}

    def __dir__(self) -> list[str]:
        in_program = [each.name for each in self._program.reading.device.kernels] if self._program else []
        return sorted({*(name for name in vars(self) if not name.startswith("_")), *in_program})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in dir(self) and name in self._kernels_of_program:
            return self._kernels_of_program[name]
        known = commas(dir(self)) or tr("no __global__ function")
        raise NoSuchMember(tr("{path} has no {name}. It has {known}.", path=self._path, name=name, known=known))

    def __repr__(self) -> str:
        return f"<Ascend C {self._path}: {', '.join(dir(self))}>"


def load(
    path: _Path,
    *,
    defines: Mapping[str, object] | Iterable[str] = (),
    include: _Path | Iterable[_Path] = (),
    op: _Path | Iterable[_Path] = (),
    backend: str | None = None,
    soc: str | None = None,
    cann: str | None = None,
    timeout: float | None = None,
    auto_sync: bool | None = None,
    allow: str | Iterable[str] = (),
    no_check: bool = False,
) -> Module:
    """Builds a source file, or the folder of an operator project. The keywords are the options of `%%ascendc`.

        module = load("add.asc", defines={"TILE": 256})
        module.add[8](x, y, z).expect(z, x + y)

    Raises CompileError. An unchanged source comes from the cache.
    """
    if not isinstance(path, str | os.PathLike) or "\n" in os.fspath(path):
        raise ArgumentError(tr("`load` takes the path of a source file, or of an operator project's folder."))
    options = Options(
        choose_backend(backend, soc, cann, no_check=no_check),
        [_definition(*each) for each in defines.items()] if isinstance(defines, Mapping) else _listed(defines),
        [Path(each).absolute() for each in _listed(include)],
        None if timeout is None else positive_number("timeout", timeout),
        operators=[Path(each).absolute() for each in _listed(op)],
        auto_sync=auto_sync,
        allowed=allowed_kinds(_listed(allow)),
    )
    source = Path(path)
    return built_somewhere(partial(_load_project if source.is_dir() else _load_file, source), options)[0]


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def _definition(name: str, value: object) -> str:
    return name if value is None else f"{name}={cpp_text(value)}"


def _load_project(folder: Path, options: Options) -> Module:
    from hub_kernel_ext.operators.function import operators_of
    from hub_kernel_ext.operators.project import Project

    (project := Project(folder, options)).build()
    return Module(folder, operators_of(project, partial(Project, project.folder, options)))


def _load_file(path: Path, options: Options) -> Module:
    built = build_to_rehearse(options.sources_of(SourceFile.of_path(path)), options)
    if built.program:
        return Module(path, {"main": partial(_run, built.program)}, built.program)
    return Module(path, built.kernels or _functions_of(built))


def _run(program: Build, *arguments: object) -> Run:
    return finish(run_program(Program(program, list(map(str, arguments)))))


def _functions_of(built: Built) -> dict[str, Callable[..., Any]]:
    """A PyTorch extension's. They are also where a cell would put them."""
    if (extension := built.extension) is None:
        return {}
    names = (each.partition(".")[0].partition("::") for each in extension.schemas)
    operators = {name: getattr(getattr(sys.modules["torch"].ops, namespace), name) for namespace, _, name in names}
    return operators | {name: getattr(sys.modules[extension.module or ""], name) for name in extension.functions}
