"""The first line of a result. It claims only what the run showed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from hub_kernel_ext.views.words import LONGEST_NAME, counted, shortened

if TYPE_CHECKING:
    from hub_kernel_ext.runtime.run import Run

# What these hold after a launch is nobody's result.
_SCRATCH = re.compile("workspace|scratch", re.IGNORECASE)


class Verdict(NamedTuple):
    look: str  # "good", "warn", "bad", or "plain" if nothing was checked
    words: str
    is_evidence: bool = False  # shown below an exercise's verdict, and so not as one


def verdict_of(run: Run) -> Verdict:
    verdict = _judged(run)
    return as_evidence(verdict) if run._is_evidence else verdict


def as_evidence(verdict: Verdict) -> Verdict:
    return Verdict("plain", verdict.words if verdict.look == "bad" else "The run", is_evidence=True)


def _judged(run: Run) -> Verdict:
    if errors := sum(finding.is_error for finding in run.findings):
        return Verdict("bad", counted(errors, "error"))
    if not all(comparison.passed for comparison in run.comparisons):
        return Verdict("bad", "Wrong result")
    if run.failed:
        return Verdict("bad", f"Ended with exit status {run.exit_status}")
    unchecked = run._changes.unchecked() if run._changes else ()
    if not any(comparison.size for comparison in run.comparisons):
        verdict = Verdict("plain", "Ran")
    elif any(comparison.warning for comparison in run.comparisons):
        verdict = Verdict("warn", "Not proven")
    elif run._outdated:
        verdict = Verdict("warn", "An earlier build passed")
    elif any(not (in_part or _SCRATCH.search(array.name)) for array, _, in_part in unchecked):
        verdict = Verdict("warn", "Not fully checked")
    else:
        verdict = Verdict("good", "Correct")
    if run.findings:
        return Verdict("warn", f"{verdict.words}, with {counted(len(run.findings), 'warning')}")
    return verdict


def caveats_of(run: Run) -> list[str]:
    """What the verdict does not cover."""
    return [*filter(None, [run._outdated]), *_about_checks(run)]


def _about_checks(run: Run) -> list[str]:
    if run.failed:
        stands = run.comparisons and run.comparisons[-1].passed and not all(each.passed for each in run.comparisons)
        return ["A check that failed stays failed. Launch again for a fresh verdict."] if stands else []
    if run._changes is None or run._is_evidence:
        return []
    names = [
        f"{counted(count, 'more element')} of " * in_part + f"`{shortened(array.name, LONGEST_NAME)}`"
        for array, count, in_part in run._changes.unchecked()
    ]
    return [f"Changed by the launch, and not checked: {', '.join(reversed(names))}."] if names else []
