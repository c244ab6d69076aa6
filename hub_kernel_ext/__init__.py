"""Ascend C in a notebook. `%load_ext hub_kernel_ext` adds the magics; these names are the rest of the interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hub_kernel_ext.backends import core_counts, use_backend
from hub_kernel_ext.base.errors import HubError, announce
from hub_kernel_ext.base.paths import put_command_on_path
from hub_kernel_ext.pytorch.importing import import_torch, offer_torch_npu
from hub_kernel_ext.pytorch.latest import last_run
from hub_kernel_ext.records.failures import CheckFailure, CompileError, Failure, KernelError, Mismatch
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.runs.expecting import expecting
from hub_kernel_ext.runs.kernel import Kernel
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runs.showing import show
from hub_kernel_ext.runtime.arrays import fresh
from hub_kernel_ext.views.side_by_side import compare

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

    from hub_kernel_ext.course.own_answers import load_answer
    from hub_kernel_ext.widgets.explorer import explore
    from hub_kernel_ext.widgets.stepper import step
    from hub_kernel_ext.workbench.checking import check
    from hub_kernel_ext.workbench.loading import load
    from hub_kernel_ext.workbench.profiling import profiling
    from hub_kernel_ext.workbench.tuning import tune

__all__ = [
    "CheckFailure",
    "CompileError",
    "Finding",
    "HubError",
    "Kernel",
    "KernelError",
    "Mismatch",
    "Run",
    "check",
    "compare",
    "core_counts",
    "expecting",
    "explore",
    "fresh",
    "import_torch",
    "last_run",
    "load",
    "load_answer",
    "profiling",
    "step",
    "tune",
    "use_backend",
]

# The command line and a first cell start faster without these.
_LOADED_LATER = {
    "check": "workbench.checking",
    "explore": "widgets.explorer",
    "load": "workbench.loading",
    "load_answer": "course.own_answers",
    "profiling": "workbench.profiling",
    "step": "widgets.stepper",
    "tune": "workbench.tuning",
}

announce.register(Failure, show)


def __getattr__(name: str) -> Any:
    if name not in _LOADED_LATER:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LOADED_LATER[name]}"), name)


def load_ipython_extension(shell: "InteractiveShell") -> None:
    from hub_kernel_ext.notebook.course_magics import CourseMagics
    from hub_kernel_ext.notebook.magics import AscendcMagics

    put_command_on_path()
    offer_torch_npu()
    # Loaded again, it keeps what it knows of the cells.
    if AscendcMagics.__name__ not in shell.magics_manager.registry:
        shell.register_magics(AscendcMagics, CourseMagics)
