"""The exceptions that carry findings."""

from typing import Any

from hub_kernel_ext.base.errors import HubError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import RunRecord


class Failure(HubError):
    """The learner's source is at fault."""

    findings: list[Finding]

    def _explanation(self, otherwise: str) -> str:
        headline = next((finding.headline for finding in self.findings if finding.is_error), otherwise)
        return "\n\n".join([headline, *(finding.text() for finding in self.findings)])


class CompileError(Failure):
    """The build failed. `findings` says where and why."""

    def __init__(self, findings: list[Finding]) -> None:
        self.findings = findings
        super().__init__(self._explanation(tr("The build failed.")))


class RunFailure(Failure):
    run: Any  # the Run, which is a record and more

    def _keep(self, run: RunRecord) -> None:
        self.run, self.findings = run, run.findings


class KernelError(RunFailure):
    """A run had an error finding, or a program failed. `run` is what is known of it."""

    def __init__(self, run: RunRecord) -> None:
        self._keep(run)
        super().__init__(self._explanation(tr("The program ended with exit status {status}.", status=run.exit_status)))


class Mismatch(RunFailure, AssertionError):
    """`expect` found wrong values."""

    def __init__(self, message: str, run: RunRecord) -> None:
        self._keep(run)
        super().__init__(message)

    def __str__(self) -> str:
        """For a script or a test runner: the count, then the elements and their cause."""
        count, details = super().__str__(), repr(self.run).splitlines()[1:]
        return "\n".join([count, *(line for line in details if line != count)])


class CheckFailure(Failure, AssertionError):
    """`check` found a case that fails. `case` is the smallest that it found, and `run` is that one's, if it had one."""

    def __init__(self, message: str, case: dict[str, Any], run: Any, findings: list[Finding]) -> None:
        self.case, self.run, self.findings, self.message = case, run, findings, message
        details = [repr(run)] if run is not None else [finding.text() for finding in findings]
        super().__init__("\n\n".join([message, *details]))
