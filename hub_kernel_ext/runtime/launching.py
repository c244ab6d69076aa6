"""One trip to the device: copy the arrays in, make a call, copy the results back."""

import math
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runtime.arguments import Arguments, Region, dense_bytes
from hub_kernel_ext.runtime.changes import Changes
from hub_kernel_ext.runtime.downloading import download, passed_arrays
from hub_kernel_ext.runtime.inputs import Inputs, detached, keep
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.outcome import Live, Outcome
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.runtime.report import read_report
from hub_kernel_ext.runtime.timing import timed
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

        def upload_and_call() -> Mapping[str, Any]:
            _upload(worker, regions, skips_blank=run.abilities.tracks_writes)
            return call.make(worker, arguments.values, job)

        timed(upload_and_call, worker, run)
        written = read_report(worker.child, job, run)
        is_exact = run.abilities.tracks_writes
        run.findings += download(worker, arguments, regions, passed, written if is_exact else None)
        worker.request("end")
    changes = Changes(list(passed.values()), is_exact)
    run.unchecked, run.written_bytes = changes.summary(), changes.written_bytes
    return Outcome(run, Live(recipe, changes))


def _upload(worker: Worker, regions: Sequence[Region], *, skips_blank: bool) -> None:
    for region in regions:
        for operand, offset in region.parts():
            address = region.address + offset
            if not (operand.is_blank and skips_blank):
                worker.upload(address, dense_bytes(operand.array))
            operand.holder[operand.offset : operand.offset + 8] = address.to_bytes(8, "little")
