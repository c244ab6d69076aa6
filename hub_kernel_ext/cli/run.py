"""`ascendc-hub run`."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import timeout_option
from hub_kernel_ext.base.storage import JsonOutput
from hub_kernel_ext.base.words import documented, tr, tr_later
from hub_kernel_ext.cells.programs import program_of
from hub_kernel_ext.cells.rehearsals import run_program
from hub_kernel_ext.cli.options import (
    AllowOption,
    AutoSyncOption,
    BackendOption,
    CannOption,
    DefinesOption,
    FoldersOption,
    SocOption,
    TimeoutOption,
    options_of,
)
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import Launch
from hub_kernel_ext.runs.finishing import run_of
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.views.chrome_trace import TRACE_FILE
from hub_kernel_ext.views.route import route_caveats

_REPORT_VERSION = 1
_REPORT_FILE = JsonOutput(
    tr_later("This would overwrite {path}, which is not a report. Choose another name."),
    ("version", "findings", "launches"),
)


@documented(
    tr(
        "Build a program and run it in the current folder.\n\n"
        "Exit status: 0 clean; 1 an error finding or the program's own failure; 2 bad usage or a failed build."
    )
)
def run(
    file: Annotated[Path, Argument(help=tr("A source file with a main."))],
    arguments: Annotated[list[str] | None, Argument(metavar="[-- ARGS]", help=tr("For the program."))] = None,
    others: Annotated[
        list[Path] | None,
        Option("--with", metavar="FILE", help=tr("Another source of the program, such as its kernels.")),
    ] = None,
    report: Annotated[Path | None, Option(metavar="R.json", help=tr("Write the findings and launches here."))] = None,
    trace: Annotated[Path | None, Option(metavar="T.json", help=tr("Write the timeline here, for Perfetto."))] = None,
    profile: Annotated[bool, Option("--profile", help=tr("On an NPU, also measure each pipe with msprof."))] = False,
    operators: Annotated[
        list[Path] | None, Option("--op", metavar="DIR", help=tr("Let it call this operator project."))
    ] = None,
    backend: BackendOption = None,
    soc: SocOption = None,
    cann: CannOption = None,
    no_check: Annotated[
        bool, Option("--no-check", help=tr("Use the NPU without a check on the simulator first."))
    ] = False,
    timeout: TimeoutOption = None,
    defines: DefinesOption = None,
    folders: FoldersOption = None,
    auto_sync: AutoSyncOption = None,
    allow: AllowOption = None,
) -> None:
    _check_outputs(report, trace, [file, *(others or ())])
    findings: list[Finding] = []
    launches: list[Launch] = []
    try:
        seconds = timeout_option(timeout)
        options = options_of(choose_backend(backend, soc, cann, no_check=no_check), defines, folders, auto_sync, allow)
        options = replace(options, timeout=seconds, operators=operators or ())
        backend = options.backend.name
        build = program_of(file, others or (), options)
        result = run_of(run_program(Program(build, arguments or ()), capture=False))
        findings, launches, status = result.findings, result.launches, int(result.failed)
        backend = result.backend
        for caveat in route_caveats(result):
            print(caveat, file=sys.stderr)
        if trace and not result.failed:
            result.save_trace(trace)
        if profile and not result.failed:
            print(*(f"{label}: {times}" for label, times in result.profile().notes), sep="\n", file=sys.stderr)
    except CompileError as error:
        findings, status = error.findings, 2
    finally:
        for finding in findings:
            print(finding.text(), end="\n\n", file=sys.stderr)
        if report:
            _write_report(report, backend, findings, launches)
    raise Exit(status)


def _check_outputs(report: Path | None, trace: Path | None, sources: list[Path]) -> None:
    for option, path in (("--report", report), ("--trace", trace)):
        for source in sources:
            if path and path.resolve() == source.resolve():
                raise UsageError(tr("{option} would overwrite {source}.", option=option, source=source))
    if report:
        _REPORT_FILE.check(report)
    if trace:
        TRACE_FILE.check(trace)
    if report and trace and report.resolve() == trace.resolve() and not report.is_char_device():
        raise UsageError(tr("--report and --trace name the same file."))


def _write_report(path: Path, backend: str | None, findings: list[Finding], launches: list[Launch]) -> None:
    content = {
        "version": _REPORT_VERSION,
        "backend": backend,
        "findings": [finding.as_json() for finding in findings],
        "launches": [
            {"kernel": each.kernel, "blocks": each.blocks, "estimated_us": each.estimated_us} for each in launches
        ],
    }
    _REPORT_FILE.write(path, json.dumps(content, indent=1).encode() + b"\n")
