"""Compare: the timelines of several runs, on one time scale."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hub_kernel_ext.errors import ArgumentError
from hub_kernel_ext.views.bottleneck import bottleneck
from hub_kernel_ext.views.digits import decimals_apart
from hub_kernel_ext.views.page import View, launch_names
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.timeline import core_picture, readable_cycles, slowest_cores
from hub_kernel_ext.views.trace import Core, Trace, simulated_trace
from hub_kernel_ext.views.verdict import verdict_of
from hub_kernel_ext.views.words import LONGEST_NAME, microseconds, shortened

if TYPE_CHECKING:
    from hub_kernel_ext.runtime.run import Run

MOST_RUNS = 4


def compare(*runs: Run, **named: Run) -> View:
    """Shows two to four runs' timelines side by side: `compare(before, after)` or `compare(single=a, double=b)`."""
    labelled = [*zip(("run 1", "run 2", "run 3", "run 4"), runs, strict=False), *named.items()]
    if not 2 <= len(runs) + len(named) <= MOST_RUNS:
        raise ArgumentError(f"compare takes 2 to {MOST_RUNS} runs, not {len(runs) + len(named)}.")
    traces = {label: simulated_trace(run, "compare") for label, run in labelled if not _was_measured(run)}
    slowest = {label: slowest_cores(trace) for label, trace in traces.items()}
    cycles = _common_cycles([(readable_cycles(cores[0]), cores[0].work) for cores in slowest.values() if cores])
    times = [run.measured_us or run.estimated_us or 0.0 for _, run in labelled]
    decimals = decimals_apart(times)
    totals = Picture()
    lines: list[str] = []
    for (label, run), time in zip(labelled, times, strict=True):
        launch = ", ".join(launch_names(run))
        verdict = verdict_of(run)
        flaw = f" ({verdict.words.lower()})" if verdict.look == "bad" else ""
        took = f"{'measured' if _was_measured(run) else 'estimated'} {microseconds(time, decimals)}"
        note = took + (f", {_against(time, times[0])}" if lines else "") + flaw
        bars = [Mark("wrong" if flaw else "S", launch, [Bar(0, time / max(times))])]
        totals.tracks.append(Track(shortened(label, LONGEST_NAME), bars, note, launch))
        lines.append(f"{totals.tracks[-1].label}: {launch}, {took}{flaw}")
    columns = [(label, _column(traces[label], cores, cycles)) for label, cores in slowest.items() if cores]
    html = render("compare.html", totals=totals, columns=columns)
    return View({"text/html": html, "text/plain": "\n".join(lines)})


def _was_measured(run: Run) -> bool:
    return bool(getattr(run, "measured_us", None))


def _column(trace: Trace, cores: list[Core], cycles: int) -> Picture:
    picture = core_picture(trace, cores, cycles, narrow=True)
    picture.remarks.insert(0, bottleneck(trace))
    picture.legend = []
    return picture


def _common_cycles(readable_and_whole: list[tuple[int, int]]) -> int:
    """The whole of every run if that is readable; otherwise no more than twice what the finest-grained one allows."""
    longest = max((readable for readable, _ in readable_and_whole), default=1)
    return min([longest, *(2 * readable for readable, whole in readable_and_whole if readable < whole)])


def _against(time: float, first: float) -> str:
    if time == first:
        return "the same"
    ratio = f"{max(time, first) / min(time, first):.2f}"
    return "about the same" if ratio == "1.00" else f"{ratio} × as {'fast' if time < first else 'long'}"
