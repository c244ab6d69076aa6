"""The first line of a result. It claims only what the run showed."""

import re
from typing import NamedTuple

from hub_kernel_ext.base.words import commas, tr, trn
from hub_kernel_ext.records.run import RunRecord, Unchecked
from hub_kernel_ext.views.route import route_caveats
from hub_kernel_ext.views.words import LONGEST_NAME, shortened

# What these hold after a launch is nobody's result.
_SCRATCH = re.compile("workspace|scratch", re.IGNORECASE)


class Heading(NamedTuple):
    look: str  # "good", "warn", "bad", or "plain" if nothing was checked
    words: str
    is_evidence: bool = False  # shown below an exercise's verdict, and so not as one


def heading_of(run: RunRecord) -> Heading:
    heading = _judged(run)
    return as_evidence(heading) if run.is_evidence else heading


def as_evidence(heading: Heading) -> Heading:
    return Heading("plain", heading.words if heading.look == "bad" else tr("The run"), is_evidence=True)


def _judged(run: RunRecord) -> Heading:
    if errors := sum(finding.is_error for finding in run.findings):
        return Heading("bad", trn("{count} error", "{count} errors", errors))
    if not all(comparison.passed for comparison in run.comparisons):
        return Heading("bad", tr("Wrong result"))
    if run.failed:
        return Heading("bad", tr("Ended with exit status {status}", status=run.exit_status))
    if not any(comparison.size for comparison in run.comparisons):
        heading = Heading("plain", tr("Ran"))
    elif any(comparison.warning for comparison in run.comparisons):
        heading = Heading("warn", tr("Not proven"))
    elif run.outdated:
        heading = Heading("warn", tr("An earlier build passed"))
    elif any(array.remaining is None and not _SCRATCH.search(array.name) for array in run.unchecked):
        heading = Heading("warn", tr("Not fully checked"))
    else:
        heading = Heading("good", tr("Correct"))
    if count := len(run.findings):
        words = trn("{verdict}, with {count} warning", "{verdict}, with {count} warnings", count, verdict=heading.words)
        return Heading("warn", words)
    return heading


def caveats_of(run: RunRecord) -> list[str]:
    """What the verdict does not cover."""
    return [*route_caveats(run), *([str(run.outdated)] if run.outdated else []), *_about_checks(run)]


def _about_checks(run: RunRecord) -> list[str]:
    if run.failed:
        stands = run.comparisons and run.comparisons[-1].passed and not all(each.passed for each in run.comparisons)
        return [tr("A check that failed stays failed. Launch again for a fresh verdict.")] if stands else []
    if run.is_evidence or not run.unchecked:
        return []
    return [tr("Changed by the launch, and not checked: {arrays}.", arrays=commas(map(_named, run.unchecked)))]


def _named(array: Unchecked) -> str:
    name = f"`{shortened(array.name, LONGEST_NAME)}`"
    if array.remaining is None:
        return name
    return trn("{count} more element of {array}", "{count} more elements of {array}", array.remaining, array=name)
