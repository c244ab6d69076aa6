"""Findings for the ways in which a process or an ACL call can end."""

import signal
from itertools import islice

from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Ending
from hub_kernel_ext.records.finding import Finding, Phrase, make_finding, phrase
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.job import Job

_EXPLAINED_CODES = (507014, 507015, 507034, 507035)


def explain_ending(ending: Ending, status: int, job: Job, run: RunRecord) -> None:
    """Adds the finding for a process that was stopped or killed, unless it made one itself."""
    if ending is Ending.TIME:
        finding = make_finding("timeout.running", seconds=job.seconds)
    elif ending is Ending.MEMORY:
        finding = make_finding("crash.memory", limit=limits().host_bytes)
    elif ending is Ending.OUTPUT:
        finding = make_finding("output-limit.stdout", limit=limits().output_bytes)
    elif status < 0:
        finding = make_finding("crash.signal", signal=str(signal.strsignal(-status)))
    else:
        return
    if all(earlier.kind != finding.kind for earlier in run.findings):
        run.findings.append(finding)


def device_error(call: str | Phrase, code: int, detail: str) -> Finding:
    case = code if code in _EXPLAINED_CODES else "other"
    return make_finding(f"device-error.{case}", call=call, code=code, detail=" ".join(detail.split())[:600])


def device_errors_in(output: str) -> list[Finding]:
    """A program makes its own ACL calls, so their codes can only be found in what it prints."""
    lines = ((code, line) for line in output.splitlines() for code in _EXPLAINED_CODES if str(code) in line)
    return [device_error(phrase("programs-acl-call"), code, line) for code, line in islice(lines, 1)]
