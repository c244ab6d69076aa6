"""Runs a compiler or another build tool within the limits."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from hub_kernel_ext.base.cache import DISK_FULL
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import make_finding

_KILLED = ("signal terminated program", "terminated with signal", "failed due to signal", "unable to execute command")


def run_tool(
    command: Sequence[str],
    environment: Mapping[str, str] = os.environ,
    folder: Path | None = None,
    *,
    patience: float = 1,
    jobs: int = 1,
    on_output: Callable[[bytearray], None] | None = None,
) -> tuple[bool, str]:
    """Whether the tool succeeded, and what it printed. Raises where the machine, not the input, made it fail."""
    # In the C locale, messages are in the English that the diagnostics are read in.
    child = Child(command, {**environment, "LC_ALL": "C"}, folder=folder, on_output=on_output)
    seconds = patience * limits().build_seconds
    ending = child.wait(seconds, jobs * limits().host_bytes)
    output = child.take_output()
    refuse_past_limits(ending, seconds)
    if child.status != 0 and ending is Ending.EXITED:
        refuse_full_disk(output)
        if (child.status or 0) < 0 or any(words in output for words in _KILLED):
            raise killed()
    return child.status == 0, output


def refuse_full_disk(output: str) -> None:
    for number in DISK_FULL:
        if os.strerror(number) in output:
            raise OSError(number, os.strerror(number))


def killed() -> UsageError:
    return UsageError(tr("The compiler was killed before it finished, perhaps for lack of memory. Run it again."))


def refuse_past_limits(ending: Ending, seconds: float) -> None:
    if ending is Ending.TIME:
        raise CompileError([make_finding("timeout.build", seconds=seconds)])
    if ending is Ending.MEMORY:
        most = limits().host_bytes
        raise UsageError(tr("The compiler used over {most:,} bytes of memory (ASCENDC_HUB_HOST_BYTES).", most=most))
