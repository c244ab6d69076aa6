"""PyTorch extensions against the real torch_npu and AscendSiP."""

import os
from dataclasses import dataclass
from pathlib import Path

from hub_kernel_ext.backends.npu.cann import Cann
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain.additions import Additions
from hub_kernel_ext.toolchain.backend import TorchSupport
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.torch import installed_torch, real_torch_npu, torch_folder, uses_asdsip

_USUAL_ASDSIP_HOME = "/usr/local/Ascend/asdsip/latest"


@dataclass
class NpuTorch(TorchSupport):
    cann: Cann

    def additions(self, sources: Sources) -> Additions:
        flags = [installed_torch().abi_flag, f"-I{torch_folder() / 'include'}", f"-I{self.cann.home / 'include'}"]
        return Additions(flags=[*flags, *_torch_npu_flags(), *(_asdsip_flags() if uses_asdsip(sources) else ())])

    def device_library(self) -> None:
        return None


def _torch_npu_flags() -> list[str]:
    if (folder := real_torch_npu()) is None:
        raise UsageError(
            tr(
                "A PyTorch cell on an NPU needs torch_npu, in the release that matches your torch and CANN: run "
                "`%pip install torch_npu`. To use the simulator instead, add `--backend sim`."
            )
        )
    return [f"-I{folder / 'include'}", f"-L{folder / 'lib'}", "-ltorch_npu"]


def _asdsip_home() -> Path:
    return Path(os.environ.get("ASDSIP_HOME_PATH") or _USUAL_ASDSIP_HOME).absolute()


def _asdsip_flags() -> list[str]:
    home = _asdsip_home()
    if not (home / "lib/libasdsip.so").exists():
        raise UsageError(
            tr(
                "AscendSiP was not found: {home} has no lib/libasdsip.so. Set ASDSIP_HOME_PATH to where it is "
                "installed, or add `--backend sim` to use the stand-in.",
                home=home,
            )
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
