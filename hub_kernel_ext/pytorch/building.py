"""The build of a cell with TORCH_LIBRARY: the ordinary one, with torch's and torch_npu's headers and libraries."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from hub_kernel_ext.base.cache import digest
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.torch import digest_of_headers, installed_torch

_INCLUDE = Path(__file__).with_name("include")


def with_torch(build: Build) -> Build:
    own = build.options.backend.torch.additions(build.sources)
    flags = [_version_flag(), f"-I{_INCLUDE}", *own.flags, *build.additions.flags, *installed_torch().link_flags]
    return replace(build, additions=replace(build.additions, flags=flags, first_flags=own.first_flags))


@cache
def _version_flag() -> str:
    return f"-DASCENDC_HUB_TORCH={digest(installed_torch().fingerprint, digest_of_headers(_INCLUDE))}"
