"""One trip to the device: copy the arrays in, make a call, copy the results back."""

import math
import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runtime.arguments import Arguments, dense_bytes
from hub_kernel_ext.runtime.changes import Changes
from hub_kernel_ext.runtime.downloading import download, passed_arrays
from hub_kernel_ext.runtime.inputs import Inputs, detached, keep
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.outcome import Live, Outcome
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.runtime.report import read_report
from hub_kernel_ext.runtime.worker import Worker


class Call(Protocol):
    def make(self, worker: Worker, parameters: list[bytearray], job: Job) -> Mapping[str, Any]:
        """Asks the worker for the work itself. The answer has its `host_seconds` and `device_us`."""


@dataclass(frozen=True)
class LaunchRecipe:
    job: Job
    call: Call
    kept: weakref.ref[Inputs] | None

    @property
    def inputs(self) -> Inputs | None:
        return self.kept() if self.kept else None

    def required_inputs(self) -> Inputs:
        if (inputs := self.inputs) is None:
            raise UsageError(tr("This run's arrays were too large or too old to keep. Launch it again on under 4 MB."))
        return inputs

    def again(self, settings: Mapping[str, str]) -> Outcome:
        return run_on_device(self.job, detached(self.required_inputs().arguments), self.call, settings)


def run_on_device(job: Job, arguments: Arguments, call: Call, settings: Mapping[str, str] | None = None) -> Outcome:
    """Returns the run, failed or not."""
    regions, passed, run = arguments.regions(), passed_arrays(arguments), job.new_record()
    recipe, is_exact = LaunchRecipe(job, call, keep(arguments, regions)), False
    with recording(job, run) as worker:
        sizes = [region.size for region in regions]
        worker.memory_bytes = limits().host_bytes + sum(sizes)
        addresses = worker.request("begin", sizes, settings or {}, math.ceil(job.seconds))
        for region, address in zip(regions, addresses, strict=True):
            region.address = address
            for operand, offset in region.parts():
                if not (operand.is_blank and run.abilities.tracks_writes):
                    worker.upload(address + offset, dense_bytes(operand.array))
                operand.holder[operand.offset : operand.offset + 8] = (address + offset).to_bytes(8, "little")
        times = call.make(worker, arguments.values, job)
        run.host_seconds = times["host_seconds"]
        run.measured_us = times["device_us"] if run.abilities.measures else None
        written = read_report(worker.child, job, run)
        is_exact = run.abilities.tracks_writes
        run.findings += download(worker, arguments, regions, passed, written if is_exact else None)
        worker.request("end")
    changes = Changes(list(passed.values()), is_exact)
    run.unchecked, run.written_bytes = changes.summary(), sum(each.offsets.size for each in changes.arrays)
    return Outcome(run, Live(recipe, changes))
