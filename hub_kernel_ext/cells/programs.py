"""A program of several source files."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.cells.building import linked
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

_OF_KERNELS = ("__global__", "__aicore__", "<<<", "ICPU_RUN_KF", "ACLRT_LAUNCH_KERNEL")
_LAUNCH_HEADER = re.compile(r"aclrtlaunch_(\w+)\.h")
_LAUNCHER = """#pragma once
#include <type_traits>
#include "acl/acl.h"
#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
template <typename T>
auto asc_as_parameter(T given) {
  if constexpr (std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>>) return *given;
  else if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) return (uint8_t*)given;
  else return given;
}
#endif
template <typename... Given>
uint32_t aclrtlaunch_KERNEL_NAME(uint32_t blocks, aclrtStream stream, Given... given) {
  KERNEL_NAME<<<blocks, nullptr, stream>>>(asc_as_parameter(given)...);
  return 0;
}
"""


def program_of(main: Path, others: Sequence[Path], options: Options) -> Build:
    """Kernels and launches are one source, so that the checks see them together.

    Host tiling is built apart: `matmul_tiling` has the same names as the kernel's side, and both are usually opened.
    """
    own = {path: options.sources_of(SourceFile.of_path(path)) for path in others if path.resolve() != main.resolve()}
    apart = {
        path: sources for path, sources in own.items() if options.backend.abilities.reports and _is_tiling(sources)
    }
    together = [path for path in others if path not in apart]
    whole = SourceFile.of_paths([*together, main]) if together else SourceFile.of_path(main)
    build = linked(Build(_with_launch_headers(whole, options), Target.PROGRAM, options))
    build.sources.adopt(*apart.values())
    libraries = [str(Build(sources, Target.LIBRARY, options).product()) for sources in apart.values()]
    return (
        replace(build, additions=replace(build.additions, flags=[*build.additions.flags, *libraries]))
        if apart
        else build
    )


def _with_launch_headers(whole: SourceFile, options: Options) -> Sources:
    """CANN's ascendc_library generates one for each kernel."""
    sources = options.sources_of(whole)
    names = sorted(found[1] for each in sources.outside_includes if (found := _LAUNCH_HEADER.fullmatch(each or "")))

    def write(folder: Path) -> None:
        for name in names:
            (folder / f"aclrtlaunch_{name}.h").write_text(_LAUNCHER.replace("KERNEL_NAME", name))

    return options.sources_of(whole, store(f"launchers-{digest(names, _LAUNCHER)}", write)) if names else sources


def _is_tiling(sources: Sources) -> bool:
    return sources.mentions("matmul_tiling") and not sources.mentions(*_OF_KERNELS)
