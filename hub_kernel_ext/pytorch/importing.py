"""Imports torch with an `npu` device: torch_npu's where it can work, and otherwise our own."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.pytorch.installed import STAND_IN, device_library, torch_folder
from hub_kernel_ext.toolchain.chips import DEFAULT_SOC
from hub_kernel_ext.toolchain.simulated import SimulatedBackend

_AUTOLOAD = "TORCH_DEVICE_BACKEND_AUTOLOAD"


class _StandInFinder:
    """The last finder to be asked, so that it answers only where no real torch_npu is installed."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(STAND_IN)]) if name == "torch_npu" else None


def offer_torch_npu() -> None:
    if not any(isinstance(finder, _StandInFinder) for finder in sys.meta_path):
        sys.meta_path.append(_StandInFinder())


def real_torch_npu() -> Path | None:
    """Its folder, if it is installed."""
    spec = find_spec("torch_npu")
    folder = Path(spec.origin).parent if spec and spec.origin else None
    return None if folder == STAND_IN / "torch_npu" else folder


def import_torch_alone() -> Any:
    """torch imports an installed torch_npu unless told not to, and that fails without CANN."""
    before = os.environ.get(_AUTOLOAD)
    os.environ[_AUTOLOAD] = "0"
    try:
        return import_module("torch")
    finally:
        del os.environ[_AUTOLOAD]
        os.environ.update({} if before is None else {_AUTOLOAD: before})


def import_torch() -> Any:
    """The torch module, with `.npu()` ready for use. Without torch, the error says what to install."""
    torch_folder()
    offer_torch_npu()
    torch = import_torch_alone()
    if hasattr(torch, "npu"):
        return torch
    if real_torch_npu() and choose_backend("auto").name == "npu":
        import_module("torch_npu")
    else:
        from hub_kernel_ext.pytorch.device import install_device

        install_device(device_library(SimulatedBackend(DEFAULT_SOC)))
    return torch
