"""The build of a PyTorch extension: the ordinary one, with torch's and torch_npu's headers and libraries."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from hub_kernel_ext.base.cache import digest
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.torch import digest_of_headers, installed_torch, module_name, python_headers

NAME_MACRO = "TORCH_EXTENSION_NAME"
_DEFAULT_NAME = "custom_ops_lib"
_INCLUDE = Path(__file__).with_name("include")


def module_of(build: Build) -> str | None:
    """The name of the Python module that it defines, if any."""
    spelt = module_name(build.sources)
    macros = {NAME_MACRO: _DEFAULT_NAME} | {
        each.partition("=")[0]: each.partition("=")[2] for each in build.options.defines
    }
    return spelt and macros.get(spelt, spelt)


def with_torch(build: Build) -> Build:
    own = build.options.backend.torch.additions(build.sources)
    flags = [_version_flag(), f"-I{_INCLUDE}", *own.flags, *build.additions.flags, *installed_torch().link_flags]
    if module := module_of(build):
        if not (python_headers() / "Python.h").exists():
            raise UsageError(tr("pybind11 needs Python.h, which is not installed. On Debian it is in python3-dev."))
        is_named = any(each.startswith(f"{NAME_MACRO}=") for each in build.options.defines)
        flags += [
            "-isystem",
            str(python_headers()),
            "-ltorch_python",
            *([] if is_named else [f"-D{NAME_MACRO}={module}"]),
        ]
    additions = replace(build.additions, flags=flags, first_flags=own.first_flags, needs=own.needs)
    return replace(build, additions=additions)


@cache
def _version_flag() -> str:
    return f"-DASCENDC_HUB_TORCH={digest(installed_torch().fingerprint, digest_of_headers(_INCLUDE))}"
