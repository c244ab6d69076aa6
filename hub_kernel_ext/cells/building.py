"""What a source becomes once it is built. The magic and the grader both come through here."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runs.kernel import Kernel, load_kernels
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.glue import Instances
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

if TYPE_CHECKING:
    from hub_kernel_ext.operators.project import Project
    from hub_kernel_ext.pytorch.extension import Extension


@dataclass
class Built:
    program: Build | None = None
    kernels: dict[str, Kernel] = field(default_factory=dict)
    operators: dict[str, Callable[..., Any]] = field(default_factory=dict)
    extension: "Extension | None" = None
    functions: set[str] = field(default_factory=set)  # all that a kernel cell defines, but for members


def linked(build: Build, *, quietly: bool = False) -> Build:
    """With the aclnn operators that the source may call. Their remarks are printed, unless `quietly`."""
    sources = build.sources
    if not (build.options.operators or sources.includes_from("aclnnop/", "aclnn/") or sources.mentions("EXEC_NPU_CMD")):
        return build
    from hub_kernel_ext.operators.linking import with_operators

    return with_operators(build, quietly)


def build_project_file(cell: SourceFile, path: Path, options: Options) -> Built:
    """Builds the operator project that `path` is in, with the cell standing for that file."""
    from hub_kernel_ext.operators.project import Project, project_of

    path = path.resolve()
    if (folder := project_of(path)) is None:
        raise UsageError(tr("{path} is in no op_host or op_kernel folder.", path=path))
    return build_operators(Project(folder, options, {path.relative_to(folder).as_posix(): cell}))


def build_operators(project: "Project") -> Built:
    from hub_kernel_ext.operators.function import operators_of

    project.build()
    return Built(operators=dict(operators_of(project, lambda: project)))


def _build_extension(sources: Sources, options: Options) -> Built:
    from hub_kernel_ext.pytorch.importing import import_torch

    import_torch()
    from hub_kernel_ext.pytorch.operators import load_extension

    return Built(extension=load_extension(linked(Build(sources, Target.LIBRARY, options))))


def build_cell(sources: Sources, options: Options, instances: Instances | None = None) -> Built:
    """Raises CompileError."""
    if sources.mentions("TORCH_LIBRARY", "TORCH_LIBRARY_FRAGMENT", "TORCH_LIBRARY_IMPL", "PYBIND11_MODULE"):
        return _build_extension(sources, options)
    build = linked(Build(sources, Target.KERNELS, options, instances=instances or {}))
    if build.reading.has_main:
        build = replace(build, target=Target.PROGRAM)
        build.product()
        return Built(program=build)
    defined = (each for each in build.reading.device.functions if not sources.files[each.spot.file].is_library)
    return Built(kernels=load_kernels(build), functions={each.name for each in defined if not each.is_member})
