"""One trip to the device: copy the arrays in, make a call, copy the results back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.arguments import Arguments, Region, dense_bytes
from hub_kernel_ext.runtime.changes import Changes
from hub_kernel_ext.runtime.downloading import download, passed_arrays
from hub_kernel_ext.runtime.inputs import Keeper, Kept, detached
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.outcome import Live, Outcome
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.runtime.report import asks_for_repeat, read_report
from hub_kernel_ext.runtime.shortcuts import SETTINGS, Shortcuts
from hub_kernel_ext.runtime.timing import timed
from hub_kernel_ext.runtime.worker import Worker


class Call(Protocol):
    def make(self, worker: Worker, parameters: list[bytearray], job: Job) -> Mapping[str, Any]:
        """Asks the worker for the work itself. The answer has its `host_seconds` and `device_us`."""


@dataclass(frozen=True)
class LaunchRecipe:
    job: Job
    call: Call
    kept: Kept

    def again(self, settings: Mapping[str, str]) -> Outcome:
        return run_on_device(self.job, detached(self.kept.required_inputs().arguments), self.call, settings)


def run_on_device(
    job: Job,
    arguments: Arguments,
    call: Call,
    settings: Mapping[str, str] | None = None,
    shortcuts: Shortcuts | None = None,
) -> Outcome:
    """Returns the run, failed or not. `shortcuts` are for a call that is one launch."""
    regions, passed, run = arguments.regions(), passed_arrays(arguments), job.new_record()
    keeper, is_exact = Keeper(arguments, regions, may_wait=run.abilities.tracks_writes), False
    with recording(job, run) as worker:
        trip = _Trip(worker, job, arguments, regions, run)
        if not (shortcuts and trip.make_quickly(call, shortcuts)):
            trip.make(call, settings or {})
        written = read_report(worker.child, job, run)
        is_exact = run.abilities.tracks_writes
        keeper.before_download(written, run)
        run.findings += download(worker, arguments, regions, passed, written if is_exact else None)
        worker.request("end", keeper.leave_with(worker))
    keeper.finish(worker)
    if shortcuts:
        shortcuts.learn(run, arguments.operands, passed)
    changes = Changes(list(passed.values()), is_exact)
    run.unchecked, run.written_bytes = changes.summary(), changes.written_bytes
    return Outcome(run, Live(LaunchRecipe(job, call, keeper.kept), changes))


@dataclass
class _Trip:
    worker: Worker
    job: Job
    arguments: Arguments
    regions: Sequence[Region]
    run: RunRecord

    def make(self, call: Call, settings: Mapping[str, str]) -> None:
        worker, sizes = self.worker, [region.size for region in self.regions]
        worker.memory_bytes = limits().host_bytes + sum(sizes)
        addresses = worker.request("begin", sizes, settings, math.ceil(self.job.seconds))
        for region, address in zip(self.regions, addresses, strict=True):
            region.address = address

        def upload_and_call() -> Mapping[str, Any]:
            self._upload()
            return call.make(worker, self.arguments.values, self.job)

        timed(upload_and_call, worker, self.run)

    def make_quickly(self, call: Call, shortcuts: Shortcuts) -> bool:
        """False if it has to be made again, and has left no trace."""
        withheld = shortcuts.withheld(self.regions)
        for operand in withheld:
            operand.is_withheld = True
        self.make(call, SETTINGS)
        if not asks_for_repeat(self.worker.child):
            return True
        self.worker.request("end")
        self.worker.child.report.clear()
        self.worker.child.take_output()
        shortcuts.note_wrong_guess()
        for operand in withheld:
            operand.is_withheld = False
        return False

    def _upload(self) -> None:
        transfers, withheld = [], []
        for region in self.regions:
            for operand, offset in region.parts():
                address = region.address + offset
                if operand.is_withheld:
                    withheld.append((address, operand.array.nbytes))
                elif not (operand.is_blank and self.run.abilities.tracks_writes):
                    transfers.append((address, dense_bytes(operand.array)))
                operand.holder[operand.offset : operand.offset + 8] = address.to_bytes(8, "little")
        self.worker.upload(transfers)
        if withheld:
            self.worker.post("tell", "withhold", withheld)
