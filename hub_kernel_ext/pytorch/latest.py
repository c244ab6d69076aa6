"""An operator returns tensors, so its run is kept here."""

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runs.run import Run

run: Run | None = None


def last_run() -> Run:
    """The run of the latest call of a cell's PyTorch operator: its findings, its launches and its pictures."""
    if run is None:
        raise UsageError(tr("No operator of a TORCH_LIBRARY cell has been called yet."))
    return run
