"""Lets a program call aclnn operators: those of the projects given with `--op`, and the built-in ones."""

import sys
from dataclasses import replace
from pathlib import Path

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.operators.builder import Builder
from hub_kernel_ext.operators.project import Project
from hub_kernel_ext.paths import KERNELS
from hub_kernel_ext.toolchain.backend import Backend, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.cann import NpuBackend
from hub_kernel_ext.toolchain.sources import SourceFile, Sources


def builtin_build(options: Options) -> Build:
    main = replace(SourceFile.of_path(Path(__file__).with_name("builtin_api.cpp")), is_library=True)
    return Build(Sources(main, libraries=[KERNELS]), Target.LIBRARY, options)


def builtin_library(backend: Backend) -> Path:
    if isinstance(backend, NpuBackend):
        return backend.cann.home / "lib64/libopapi.so"
    return builtin_build(Options(backend)).product()


def _linking(library: Path, backend: Backend) -> list[str]:
    return [str(library)] if backend.name == "sim" else [f"-L{library.parent}", f"-l{library.stem.removeprefix('lib')}"]


def with_operators(sources: Sources, options: Options) -> Options:
    """Builds the projects, and returns the options with which the program finds them."""
    flags: list[str] = []
    projects: list[Project] = []
    for folder in dict.fromkeys(folder.resolve() for folder in options.operators):
        project = Project(folder, options)
        if twice := [name for earlier in projects for name in earlier.kernels if name in project.kernels]:
            raise UsageError(f"Two of the projects given with --op define {twice[0]}.")
        projects.append(project)
        if len(projects) > 1 and options.backend.name != "sim":
            raise UsageError("On an NPU every package's library has one name, so --op takes one project. Merge them.")
        options = replace(options, backend=project.package.backend)
        flags += [f"-I{project.package.include}", *_linking(project.package.library, options.backend)]
        sources.adopt(project.host.build.sources, *(kernel.sources for kernel in project.kernels.values()))
        for remark in project.remarks:
            print(f"Note: {remark}", file=sys.stderr)
    if sources.includes_from("aclnnop/"):
        flags += _linking(builtin_library(options.backend), options.backend)
    if isinstance(options.backend, NpuBackend):
        return replace(
            options, flags=[*options.flags, f"-I{options.backend.cann.home / 'include'}", *flags, "-lnnopbase"]
        )
    serving = Builder(projects).serving if projects else options.serving
    return replace(options, flags=[*options.flags, *flags], serving=serving)
