"""Imports torch with an `npu` device: torch_npu's where it can work, and otherwise our own."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from hub_kernel_ext.backends import choose_backend, simulator
from hub_kernel_ext.base.variables import variable_set
from hub_kernel_ext.toolchain.torch import real_torch_npu, torch_folder

_STAND_IN = Path(__file__).with_name("stand_in")
_AUTOLOAD = "TORCH_DEVICE_BACKEND_AUTOLOAD"


class _StandInFinder:
    """The last finder to be asked, so that it answers only where no real torch_npu is installed."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(_STAND_IN)]) if name == "torch_npu" else None


def offer_torch_npu() -> None:
    if not any(isinstance(finder, _StandInFinder) for finder in sys.meta_path):
        sys.meta_path.append(_StandInFinder())


def import_torch_alone() -> Any:
    """torch imports an installed torch_npu unless told not to, and that fails without CANN."""
    with variable_set(_AUTOLOAD, "0"):
        return import_module("torch")


def import_torch() -> Any:
    """The torch module, with `.npu()` ready for use. Without torch, the error says what to install."""
    torch_folder()
    offer_torch_npu()
    torch = import_torch_alone()
    if hasattr(torch, "npu"):
        return torch
    backend = choose_backend("auto") if real_torch_npu() else simulator()
    if (library := backend.torch.device_library()) is None:
        import_module("torch_npu")
    else:
        from hub_kernel_ext.pytorch.device import install_device

        install_device(library)
    return torch
