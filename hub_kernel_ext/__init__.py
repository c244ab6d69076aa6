"""Ascend C in a notebook. `%load_ext hub_kernel_ext` adds the magics; these names are the rest of the interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hub_kernel_ext.backends import use_backend
from hub_kernel_ext.errors import CompileError, HubError, KernelError, Mismatch
from hub_kernel_ext.expecting import expecting
from hub_kernel_ext.findings import Finding
from hub_kernel_ext.paths import put_command_on_path
from hub_kernel_ext.pytorch.importing import import_torch, offer_torch_npu
from hub_kernel_ext.pytorch.latest import last_run
from hub_kernel_ext.runtime.arrays import fresh
from hub_kernel_ext.runtime.kernel import Kernel
from hub_kernel_ext.runtime.run import Run

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from hub_kernel_ext.views.explorer import explore
    from hub_kernel_ext.views.side_by_side import compare
    from hub_kernel_ext.views.stepper import step

__all__ = [
    "CompileError",
    "Finding",
    "HubError",
    "Kernel",
    "KernelError",
    "Mismatch",
    "Run",
    "compare",
    "expecting",
    "explore",
    "fresh",
    "import_torch",
    "last_run",
    "step",
    "use_backend",
]

# The command line starts faster without the views.
_VIEWS = {"compare": "side_by_side", "explore": "explorer", "step": "stepper"}


def __getattr__(name: str) -> Any:
    if name not in _VIEWS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.views.{_VIEWS[name]}"), name)


def load_ipython_extension(shell: "InteractiveShell") -> None:
    from hub_kernel_ext.course.magics import CourseMagics
    from hub_kernel_ext.magics import AscendcMagics

    put_command_on_path()
    offer_torch_npu()
    # Loaded again, it keeps what it knows of the cells.
    if AscendcMagics.__name__ not in shell.magics_manager.registry:
        shell.register_magics(AscendcMagics, CourseMagics)
