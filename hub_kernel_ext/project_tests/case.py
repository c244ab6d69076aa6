"""A test case, and what came of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr_later
from hub_kernel_ext.records.failures import CompileError, KernelError
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import Launch, RunRecord


class Verdict(Enum):
    PASSED = tr_later("passed")
    FAILED = tr_later("failed")  # wrong values, or an error finding
    UNCHECKED = tr_later("unchecked")  # it ran, and nothing judged its values
    NOT_BUILT = tr_later("not built")
    NOT_RUN = tr_later("not run")


@dataclass
class Result:
    verdict: Verdict
    detail: str = ""
    findings: list[Finding] = field(default_factory=list)
    launches: list[Launch] = field(default_factory=list)

    @classmethod
    def of(cls, run: RunRecord, verdict: Verdict, detail: str = "") -> "Result":
        """Right values do not make up for an error."""
        return cls(Verdict.FAILED if run.failed else verdict, detail, run.findings, run.launches)


@dataclass(frozen=True)
class Case:
    name: str
    path: Path  # its folder or file
    attempt: Callable[[], Result]

    def run(self) -> Result:
        try:
            return self.attempt()
        except CompileError as error:
            return Result(Verdict.NOT_BUILT, findings=error.findings)
        except KernelError as error:
            return Result.of(error.run, Verdict.FAILED)
        except UsageError as error:
            return Result(Verdict.NOT_RUN, str(error))
