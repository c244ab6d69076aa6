"""Compare: the timelines of several runs, on one time scale."""

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import clauses, commas, labelled, tr, with_aside
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.records.trace import Core
from hub_kernel_ext.views.bottleneck import bottleneck
from hub_kernel_ext.views.digits import decimals_apart
from hub_kernel_ext.views.heading import heading_of
from hub_kernel_ext.views.page import View, launch_names, time_taken
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.timeline import core_picture, readable_cycles, slowest_cores
from hub_kernel_ext.views.trace import Traced, last_trace
from hub_kernel_ext.views.words import LONGEST_NAME, microseconds, shortened

MOST_RUNS = 4


def compare(*runs: RunRecord, **named: RunRecord) -> View:
    """Shows two to four runs' timelines side by side: `compare(before, after)` or `compare(single=a, double=b)`."""
    by_label = [*((tr("run {number}", number=number), run) for number, run in enumerate(runs, 1)), *named.items()]
    if not 2 <= len(by_label) <= MOST_RUNS:
        raise ArgumentError(tr("compare takes 2 to {most} runs, not {count}.", most=MOST_RUNS, count=len(by_label)))
    traces = {label: last_trace(run, "compare") for label, run in by_label if not _is_only_measured(run)}
    slowest = {label: slowest_cores(trace) for label, trace in traces.items()}
    cycles = _common_cycles([(readable_cycles(cores[0]), cores[0].work) for cores in slowest.values() if cores])
    # A measured time beside an estimate would compare the device with the cost model.
    are_all_measured = all(run.measured_us for _, run in by_label)
    measured = [are_all_measured or _is_only_measured(run) for _, run in by_label]
    times = [
        (run.measured_us if real else run.estimated_us) or 0.0
        for (_, run), real in zip(by_label, measured, strict=True)
    ]
    decimals = decimals_apart(times)
    totals = Picture()
    lines: list[str] = []
    for (label, run), time, is_measured in zip(by_label, times, measured, strict=True):
        launch, heading = commas(launch_names(run)), heading_of(run)
        flaw = heading.words.lower() if heading.look == "bad" else ""
        took = time_taken(microseconds(time, decimals), is_measured)
        note = with_aside(clauses([took, _against(time, times[0])] if lines else [took]), flaw)
        bars = [Mark("wrong" if flaw else "S", launch, [Bar(0, time / max(times))])]
        totals.tracks.append(Track(shortened(label, LONGEST_NAME), bars, note, launch))
        lines.append(labelled(totals.tracks[-1].label, with_aside(clauses([launch, took]), flaw)))
    if traces and any(measured):
        totals.remarks.append(tr("The measured times are the NPU's. The timelines come from the simulator."))
    columns = [(label, _column(traces[label], cores, cycles)) for label, cores in slowest.items() if cores]
    html = render("compare.html", totals=totals, columns=columns)
    return View({"text/html": html, "text/plain": "\n".join(lines)})


def _is_only_measured(run: RunRecord) -> bool:
    return bool(getattr(run, "measured_us", None)) and not run.estimated_us


def _column(trace: Traced, cores: list[Core], cycles: int) -> Picture:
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
        return tr("the same")
    ratio = f"{max(time, first) / min(time, first):.2f}"
    if ratio == "1.00":
        return tr("about the same")
    return tr("{ratio} × as fast", ratio=ratio) if time < first else tr("{ratio} × as long", ratio=ratio)
