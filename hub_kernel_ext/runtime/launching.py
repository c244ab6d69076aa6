"""One trip to the device: copy the arrays in, make a call, copy the results back."""

import copy
import math
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from hub_kernel_ext.findings import make_finding
from hub_kernel_ext.limits import limits
from hub_kernel_ext.runtime.arguments import Arguments, Region, dense_bytes
from hub_kernel_ext.runtime.changes import Changes
from hub_kernel_ext.runtime.downloading import download, passed_arrays
from hub_kernel_ext.runtime.report import device_error, explain_ending, read_report
from hub_kernel_ext.runtime.run import Inputs, Run
from hub_kernel_ext.runtime.worker import AclRefusal, Worker, WorkerEnded, worker_for
from hub_kernel_ext.toolchain.build import Build

_MOST_KEPT_BYTES = 4 << 20
# IPython holds on to every run that a cell showed, so only the latest keep their arrays.
_latest_inputs: deque[Inputs] = deque(maxlen=32)
# The device's own limit comes first, so that it is released before the worker is killed.
_DEVICE_GRACE_SECONDS = 5

# Asks the worker for the work itself, given the parameters' bytes and the time limit.
Call = Callable[[Worker, list[bytearray], float], dict[str, float]]


def time_limit(build: Build) -> float:
    return build.options.timeout or limits().run_seconds


def patience(build: Build) -> float:
    """How long to wait for the worker's answer to a call."""
    return time_limit(build) + (0 if build.options.backend.name == "sim" else _DEVICE_GRACE_SECONDS)


@contextmanager
def recording(build: Build, run: Run) -> Iterator[Worker]:
    """The worker, with whatever happens to it inside the block recorded in the run."""
    seconds = time_limit(build)
    with worker_for(build.options.backend) as worker:
        try:
            yield worker
        except WorkerEnded as ended:
            read_report(worker.child, run, seconds)
            explain_ending(ended.ending, worker.child.status or 0, run, seconds)
            if not run.failed:
                run.findings.append(make_finding("crash.exit", status=worker.child.status))
            worker.stop()
        except AclRefusal as refusal:
            read_report(worker.child, run, seconds)
            if not run.failed:
                run.findings.append(device_error(refusal.call, refusal.code, refusal.detail))
            # After a fault a device's context cannot be trusted.
            worker.stop()
        else:
            read_report(worker.child, run, seconds)
            if run.failed:
                worker.stop()


def run_on_device(build: Build, arguments: Arguments, call: Call, settings: dict[str, str] | None = None) -> Run:
    """Returns the run, failed or not."""
    backend, seconds = build.options.backend, time_limit(build)
    regions = arguments.regions()
    run = Run(backend.name, backend.soc, build.sources)
    _remember(run, build, arguments, call, regions)
    with recording(build, run) as worker:
        worker.memory_bytes = limits().host_bytes + sum(region.size for region in regions)
        addresses = worker.request("begin", [region.size for region in regions], settings or {}, math.ceil(seconds))
        is_simulated = backend.name == "sim"
        for region, address in zip(regions, addresses, strict=True):
            region.address = address
            for operand, offset in region.parts():
                if not (operand.is_blank and is_simulated):
                    worker.upload(address + offset, dense_bytes(operand.array))
                operand.holder[operand.offset : operand.offset + 8] = (address + offset).to_bytes(8, "little")
        times = call(worker, arguments.values, patience(build))
        run._host_seconds = times["host_seconds"]
        if is_simulated:
            read_report(worker.child, run, seconds)
        else:
            run.measured_us = times["device_us"]
        download(worker, run, arguments, regions)
        worker.request("end")
    return run


def _remember(run: Run, build: Build, arguments: Arguments, call: Call, regions: list[Region]) -> None:
    """Lets the run name the learner's arrays without keeping them alive, and repeat itself if they are small."""
    run._changes = Changes(list(passed_arrays(arguments).values()), is_exact=False)
    if sum(region.size for region in regions) <= _MOST_KEPT_BYTES:
        _latest_inputs.append(Inputs(_detached(arguments)))
        run._inputs = weakref.ref(_latest_inputs[-1])
    run._replay = lambda settings: run_on_device(build, _detached(run._kept_inputs().arguments), call, settings)


def _detached(arguments: Arguments) -> Arguments:
    """A copy in which arrays that share memory on the device still do."""
    copies = {id(each.array): each.array.copy() for each in arguments.operands if not each.array.size}
    for region in arguments.regions():
        memory = np.empty(region.size, np.uint8)
        for operand, offset in region.parts():
            array = operand.array
            copies[id(array)] = np.ndarray(array.shape, array.dtype, memory, offset)
            copies[id(array)][...] = array
    # With the learner's object standing for its array in the memo, a tensor on a device is not copied again.
    return copy.deepcopy(arguments, copies | {id(each.given): copies[id(each.array)] for each in arguments.operands})
