"""Uses the worker, and records whatever happens to it."""

from collections.abc import Iterator
from contextlib import contextmanager

from hub_kernel_ext.records.finding import make_finding
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.endings import device_error, explain_ending
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.nursery import Imports
from hub_kernel_ext.runtime.report import read_report
from hub_kernel_ext.runtime.worker import AclRefusal, Worker, WorkerEnded
from hub_kernel_ext.runtime.workers import worker_for


@contextmanager
def recording(job: Job, run: RunRecord, imports: Imports | None = None) -> Iterator[Worker]:
    """A crash or a refusal ends the block, and becomes a finding."""
    with worker_for(job.backend, imports) as worker:
        try:
            yield worker
        except WorkerEnded as ended:
            status = worker.child.status or 0
            read_report(worker.child, job, run)
            explain_ending(ended.ending, status, job, run)
            if not run.failed:
                run.findings.append(make_finding("crash.exit", status=status))
        except AclRefusal as refusal:
            read_report(worker.child, job, run)
            if not run.failed:
                run.findings.append(device_error(refusal.call, refusal.code, refusal.detail))
        else:
            read_report(worker.child, job, run)
        if run.failed:
            # After a fault a device's context cannot be trusted.
            worker.stop()
