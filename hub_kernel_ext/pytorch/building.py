"""The build of a cell with TORCH_LIBRARY: the ordinary one, with torch's and torch_npu's headers and libraries."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.pytorch.importing import real_torch_npu
from hub_kernel_ext.pytorch.installed import STAND_IN, device_library, installed_torch, precompiled_header, torch_folder
from hub_kernel_ext.toolchain.backend import Backend, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.cache import digest
from hub_kernel_ext.toolchain.cann import NpuBackend
from hub_kernel_ext.toolchain.simulated import SimulatedBackend
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

_INCLUDE = Path(__file__).with_name("include")
_ASDSIP_HEADERS = ("asdsip.h", "base_api.h", "fft_api.h", "blas_api.h", "pytorch_npu_helper.hpp")
_USUAL_ASDSIP_HOME = "/usr/local/Ascend/asdsip/latest"


def build_of(sources: Sources, options: Options) -> Build:
    backend, torch = options.backend, installed_torch()
    uses_asdsip = sources.includes_from(*_ASDSIP_HEADERS)
    first_flags = []
    if isinstance(backend, SimulatedBackend):
        # A compiler takes one precompiled header, and only as the first. torch's saves more than the simulator's.
        first_flags = ["-include", str(precompiled_header(backend)), "-include", "torch/library.h"]
        flags = [*torch.compile_flags, f"-I{STAND_IN / 'include'}", str(device_library(backend)), "-Wl,-z,defs"]
        flags += ["-pthread", "-Winvalid-pch"]
        flags += [str(_asdsip_stand_in(backend))] if uses_asdsip else []
    else:
        assert isinstance(backend, NpuBackend)
        flags = [torch.abi_flag, f"-I{torch_folder() / 'include'}", f"-I{backend.cann.home / 'include'}"]
        flags += [*_torch_npu_flags(), *(_asdsip_flags() if uses_asdsip else ())]
    version = f"-DASCENDC_HUB_TORCH={digest(torch.fingerprint, _our_headers())}"
    flags = [version, f"-I{_INCLUDE}", *flags, *options.flags, *torch.link_flags]
    return Build(sources, Target.LIBRARY, replace(options, flags=flags, first_flags=first_flags))


@cache
def _our_headers() -> str:
    headers = sorted(path for folder in (_INCLUDE, STAND_IN / "include") for path in folder.rglob("*.h*"))
    return digest([path.read_bytes() for path in headers])


def _asdsip_stand_in(backend: SimulatedBackend) -> Path:
    main = replace(SourceFile.of_path(STAND_IN / "asdsip/api.cpp"), is_library=True)
    options = Options(backend, flags=[str(device_library(backend))])
    return Build(Sources(main, libraries=[STAND_IN / "include"]), Target.LIBRARY, options).product()


def _torch_npu_flags() -> list[str]:
    if (folder := real_torch_npu()) is None:
        raise UsageError(
            "A PyTorch cell on an NPU needs torch_npu, in the release that matches your torch and CANN: "
            "run `%pip install torch_npu`. To use the simulator instead, add `--backend sim`."
        )
    return [f"-I{folder / 'include'}", f"-L{folder / 'lib'}", "-ltorch_npu"]


def _asdsip_home() -> Path:
    return Path(os.environ.get("ASDSIP_HOME_PATH") or _USUAL_ASDSIP_HOME).absolute()


def _asdsip_flags() -> list[str]:
    home = _asdsip_home()
    if not (home / "lib/libasdsip.so").exists():
        raise UsageError(
            f"AscendSiP was not found: {home} has no lib/libasdsip.so. Set ASDSIP_HOME_PATH to where it is "
            "installed, or add `--backend sim` to use the stand-in."
        )
    common = [f"-I{Path(folder).absolute()}" for folder in [os.environ.get("BOOST_COMM_PATH")] if folder]
    return [
        f"-I{home / 'include'}",
        *common,
        f"-L{home / 'lib'}",
        "-lasdsip",
        "-lnnopbase",
        f"-Wl,-rpath,{home / 'lib'}",
    ]


def device_library_of(backend: Backend) -> str | None:
    """What makes the worker's `npu` device. None stands for torch_npu."""
    return str(device_library(backend)) if isinstance(backend, SimulatedBackend) else None
