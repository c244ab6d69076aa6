"""Runs a source that has a `main`."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.runtime.endings import device_errors_in, explain_ending
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.outcome import Live, Outcome
from hub_kernel_ext.runtime.report import read_report
from hub_kernel_ext.runtime.shadow import shadow_of
from hub_kernel_ext.toolchain.build import Build


@dataclass(frozen=True)
class Program:
    build: Build
    arguments: Sequence[str] = ()
    folder: Path | None = None
    variables: Mapping[str, str] = field(default_factory=dict)
    is_rehearsal: bool = False  # what it writes in its folder is thrown away
    loader: Sequence[str] = ()  # the command that runs the product, if that is a library

    def run(self, *, capture: bool = True) -> Outcome:
        """Returns the run, failed or not."""
        job = Job.of(self.build)
        run = job.new_record()
        # Many programs for devices count on fresh memory being zero. They get their usual result, and the finding.
        environment = {"ASCENDC_SIM_FRESH_BYTE": "0", **job.backend.environment(), **self.variables}
        memory_bytes = limits().host_bytes + (0 if run.abilities.has_own_memory else limits().device_bytes)
        place = shadow_of(self.folder or working_folder()) if self.is_rehearsal else nullcontext(self.folder)
        with job.serving() as more, place as folder:
            command: list[str | Path] = [*self.loader, self.build.product(), *self.arguments]
            child = Child(command, {**environment, **more}, capture=capture, folder=folder)
            ending = child.wait(job.seconds, memory_bytes)
        read_report(child, job, run)
        explain_ending(ending, child.status or 0, job, run)
        if ending is Ending.EXITED and child.status and not run.failed:
            run.exit_status = child.status
            run.findings += [] if run.abilities.reports else device_errors_in(run.stdout)
        return Outcome(run, Live(self))

    def again(self, settings: Mapping[str, str]) -> Outcome:
        return replace(self, variables={**self.variables, **settings}).run()
