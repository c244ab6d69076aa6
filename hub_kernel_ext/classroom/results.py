"""What marking one notebook gives. It is saved as JSON."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Mark:
    exercise: str
    reason: str = ""  # the verdict's
    findings: list[str] = field(default_factory=list)
    case: str = ""
    verdict: str = ""  # as the learner read it
    not_graded: str = ""  # why there is no verdict
    is_solution: bool = False
    remarks: list[str] = field(default_factory=list)
    reads_outside: bool = False
    medal: str = ""

    @property
    def passed(self) -> bool:
        return not (self.reason or self.not_graded)

    @property
    def is_final(self) -> bool:
        """Whether the same hand-in would get it again. A busy machine may be why an answer ran out of time."""
        return not (self.not_graded or self.reads_outside or self.reason == "timeout")


@dataclass
class Result:
    problems: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    is_final: bool = False

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Result":
        return cls(saved["problems"], [Mark(**each) for each in saved["marks"]], saved["is_final"])
