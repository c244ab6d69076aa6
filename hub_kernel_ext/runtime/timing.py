"""A device's time for a call. The first launch also registers the binary, so it only warms up."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.worker import Worker

_PATIENCE_SECONDS = 1


def timed(call: Callable[[], Mapping[str, Any]], worker: Worker, run: RunRecord, *, repeats: bool = True) -> None:
    """Notes the call's times in the run. `call` must put its inputs in place afresh, and only its last effect stays."""
    answers = [call()]
    deadline = time.monotonic() + _PATIENCE_SECONDS
    most = limits().timed_launches if repeats and run.abilities.measures else 0
    while len(answers) <= most and time.monotonic() < deadline and not answers[-1].keys() & {"refusal", "exception"}:
        worker.child.take_output()
        answers.append(call())
    run.host_seconds = answers[-1]["host_seconds"]
    if run.abilities.measures:
        run.measured_us = statistics.median(each["device_us"] for each in answers[1:] or answers)
        run.timed_launches = len(answers) - 1
