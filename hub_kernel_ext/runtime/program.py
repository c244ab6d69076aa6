"""Runs a source that has a `main`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hub_kernel_ext.limits import limits
from hub_kernel_ext.process import Child, Ending
from hub_kernel_ext.runtime.launching import time_limit
from hub_kernel_ext.runtime.report import device_errors_in, explain_ending, read_report
from hub_kernel_ext.runtime.run import Run
from hub_kernel_ext.toolchain.build import Build


def run_program(
    build: Build,
    arguments: Sequence[str] = (),
    *,
    capture: bool = True,
    folder: Path | None = None,
    variables: Mapping[str, str] | None = None,
) -> Run:
    """Returns the run, failed or not."""
    backend, seconds = build.options.backend, time_limit(build)
    # Many programs for devices count on fresh memory being zero. They get their usual result, and the finding.
    environment = {"ASCENDC_SIM_FRESH_BYTE": "0", **backend.environment(), **(variables or {})}
    with build.options.serving() as more:
        child = Child([build.product(), *arguments], {**environment, **more}, capture=capture, folder=folder)
        # The simulator's device memory is the process's own.
        ending = child.wait(seconds, limits().host_bytes + limits().device_bytes * (backend.name == "sim"))
    run = Run(backend.name, backend.soc, build.sources)
    read_report(child, run, seconds)
    explain_ending(ending, child.status or 0, run, seconds)
    if ending is Ending.EXITED and child.status and not run.failed:
        run.exit_status = child.status
        run.notes.append(("Exit status", str(child.status)))
        run.findings += device_errors_in(run.stdout) if backend.name == "npu" else []
    run._program = build, arguments, folder
    run._replay = lambda settings: run_program(
        build, arguments, folder=folder, variables={**(variables or {}), **settings}
    )
    return run
