"""Puts a run's verdict, findings and pictures together, as HTML and as text."""

from collections.abc import Sequence

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import clauses, commas, labelled, tr, tr_later, trn, with_aside
from hub_kernel_ext.records.comparison import Comparison
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.views import result
from hub_kernel_ext.views.analysis import analysis_pictures, analysis_text, brief_pictures, kernels_of
from hub_kernel_ext.views.heading import Heading, as_evidence, caveats_of, heading_of
from hub_kernel_ext.views.memory import memory_pictures
from hub_kernel_ext.views.notes import notes_of
from hub_kernel_ext.views.picture import Picture
from hub_kernel_ext.views.render import LONGEST_PROSE, render
from hub_kernel_ext.views.route import provenance
from hub_kernel_ext.views.threads import threads_picture, threads_text
from hub_kernel_ext.views.tiling import tiling_picture
from hub_kernel_ext.views.timeline import timeline_pictures
from hub_kernel_ext.views.trace import Traced, traces_of
from hub_kernel_ext.views.words import LONGEST_NAME, excerpt, microseconds, shortened

PANEL_TITLES = {
    "result": tr_later("Result"),
    "tiling": tr_later("Tiling"),
    "memory": tr_later("Memory"),
    "timeline": tr_later("Timeline"),
    "analysis": tr_later("Analysis"),
}
PANELS = tuple(PANEL_TITLES)
USUAL_PANELS = PANELS[:-1]  # the analysis is a page in itself
PANEL_FOR_KIND = {"gm-out-of-bounds": "tiling", "core-race": "tiling", "local-overflow": "memory"}
MOST_FINDINGS = 8
MOST_COMPARISONS = 4
MOST_KERNELS = 3
MOST_NOTES = 40
MOST_BARS = 2000  # in one output, which keeps it under 200 kB


class View:
    """Something to look at: a notebook shows it when it ends a cell or is passed to `display`."""

    def __init__(self, bundle: dict[str, str]) -> None:
        self._bundle = bundle

    def __repr__(self) -> str:
        return self._bundle["text/plain"]

    def _repr_html_(self) -> str:
        return self._bundle["text/html"]


def run_bundle(run: RunRecord, show: Sequence[str] | None = None, core: int | None = None) -> dict[str, str]:
    is_analysed = show is not None and "analysis" in panel_names(show) and not run.has_errors
    last = _last_trace(run) if show is not None and "tiling" in panel_names(show) else None
    text = "\n".join(
        [run_text(run), *(threads_text(last) if last else ()), *(analysis_text(kernels_of(run)) if is_analysed else ())]
    )
    return {"text/html": run_html(run, show, core), "text/plain": text}


def findings_bundle(findings: Sequence[Finding], is_evidence: bool = False) -> dict[str, str]:
    """For a build: its errors or its warnings."""
    failed = any(finding.is_error for finding in findings)
    heading = Heading("bad", tr("The build failed")) if failed else Heading("warn", tr("Built, with warnings"))
    heading = as_evidence(heading) if is_evidence else heading
    shown, hidden = _first_findings(findings)
    html = render("findings.html", heading=heading, findings=shown, hidden=hidden)
    return {"text/html": html, "text/plain": "\n".join([heading.words, *_findings_text(findings)])}


def failure_bundle(error: BaseException) -> dict[str, str]:
    heading = Heading("bad", type(error).__name__)
    html = render("failure.html", heading=heading, message=str(error))
    return {"text/html": html, "text/plain": shortened(labelled(heading.words, error), LONGEST_PROSE)}


def notice_bundle(heading: Heading, message: str) -> dict[str, str]:
    html = render("pictures.html", heading=heading, facts=[], pictures=[Picture(message)], footnote="")
    return {"text/html": html, "text/plain": f"{heading.words}\n{message}"}


def run_html(run: RunRecord, show: Sequence[str] | None = None, core: int | None = None) -> str:
    """`show` names the panels that are open; by default, the one that matters most. `core` picks the timeline."""
    findings, hidden = _first_findings(run.findings)
    show = _telling_panels(run) if show is None else panel_names(show)
    return render(
        "run.html",
        heading=heading_of(run),
        facts=_facts(run),
        summaries=[result.headline(comparison) for comparison in _first_comparisons(run)] + caveats_of(run),
        findings=findings,
        hidden=hidden,
        stdout=excerpt(run.stdout),
        notes=notes_of(run)[:MOST_NOTES],
        panels=_panels(run, show, core),
        titles={name: tr(title) for name, title in PANEL_TITLES.items()},
        show=show,
        footnote=provenance(run),
    )


def run_text(run: RunRecord) -> str:
    lines = [with_aside(heading_of(run).words, clauses(_facts(run)))]
    last = _last_trace(run)
    for comparison in _first_comparisons(run):
        lines += result.result_text(comparison, last)
    lines += [*caveats_of(run), *_findings_text(run.findings)]
    lines += [shortened(labelled(label, value)) for label, value in notes_of(run)[:MOST_NOTES]]
    return "\n".join([*lines, excerpt(run.stdout)]).rstrip("\n")


def check_drawable(run: RunRecord) -> None:
    """Raises whatever a view of it would."""
    run_bundle(run, PANELS)
    for trace in traces_of(run):
        for core in trace.cores:
            for origin in {event.origin for event in core.events()}:
                trace.source_line(origin)


def panel_names(show: str | Sequence[str]) -> list[str]:
    names = [show] if isinstance(show, str) else list(show)
    if unknown := [name for name in names if name not in PANELS]:
        raise ArgumentError(
            tr(
                "There is no view called {name!r}. The views are {names}.",
                name=unknown[0],
                names=commas(map(repr, PANELS)),
            )
        )
    return names


def launch_names(run: RunRecord) -> list[str]:
    if len(run.launches) > 2:
        return [trn("{count} launch", "{count} launches", len(run.launches))]
    return [f"{shortened(launch.kernel, LONGEST_NAME)}{launch.brackets}" for launch in run.launches]


def time_taken(time: str, is_measured: bool) -> str:
    return tr("measured {time}", time=time) if is_measured else tr("estimated {time}", time=time)


def _facts(run: RunRecord) -> list[str]:
    chip = tr("NPU {soc}", soc=run.soc) if run.abilities.measures else tr("simulated {soc}", soc=run.soc)
    facts = [*launch_names(run), chip]
    if run.measured_us is not None:
        facts.append(time_taken(microseconds(run.measured_us), is_measured=True))
    if run.estimated_us and not run.has_errors:
        facts.append(time_taken(microseconds(run.estimated_us), is_measured=False))
    if run.check and run.check.state == "passed":
        facts.append(tr("checked on the simulator"))
    return facts


def _first_findings(findings: Sequence[Finding]) -> tuple[list[Finding], int]:
    ordered = sorted(findings, key=lambda finding: not finding.is_error)
    return ordered[:MOST_FINDINGS], max(0, len(ordered) - MOST_FINDINGS)


def _findings_text(findings: Sequence[Finding]) -> list[str]:
    shown, hidden = _first_findings(findings)
    lines = [shortened(finding.text(), 2 * LONGEST_PROSE) for finding in shown]
    return [*lines, trn("And {count} more finding.", "And {count} more findings.", hidden)] if hidden else lines


def _first_comparisons(run: RunRecord) -> list[Comparison]:
    shown = [comparison for comparison in run.comparisons if not (comparison.passed and run.is_evidence)]
    return sorted(shown, key=lambda comparison: (comparison.passed, not comparison.warning))[:MOST_COMPARISONS]


def _last_trace(run: RunRecord) -> Traced | None:
    launch = run.launches[-1] if run.launches else None
    return Traced(launch.kernel, launch.trace) if launch and launch.trace else None


def _telling_panels(run: RunRecord) -> list[str]:
    for finding in run.findings:
        if finding.is_error:
            return [PANEL_FOR_KIND[finding.kind]] if finding.kind in PANEL_FOR_KIND else []
    if not all(comparison.passed for comparison in run.comparisons):
        return ["result"]
    if any(comparison.warning for comparison in run.comparisons):
        return ["tiling"]
    if run.stdout or run.findings:
        return []
    return ["tiling"] if run.launches and run.launches[-1].block_shape else ["timeline"]


def _panels(run: RunRecord, show: Sequence[str], core: int | None) -> dict[str, list[Picture]]:
    panels: dict[str, list[Picture]] = {name: [] for name in PANELS}
    traces = list({trace.kernel: trace for trace in traces_of(run)}.values())[-MOST_KERNELS:]
    last = _last_trace(run) if run.comparisons else None
    panels["result"] = [result.result_picture(comparison, last) for comparison in _first_comparisons(run)]
    if len(run.launches) == len(traces) == 1:
        _mark_outputs(traces[0], run.comparisons)
    for trace in traces:
        drawn = {
            "tiling": [each for each in (tiling_picture(trace), threads_picture(trace)) if each],
            "memory": memory_pictures(trace),
            "timeline": timeline_pictures(trace, core),
        }
        for name, pictures in drawn.items():
            if pictures and len(run.launches) > 1:
                pictures[0].caption = f"`{shortened(trace.kernel, LONGEST_NAME)}`: {pictures[0].caption}"
            panels[name] += pictures
    if traces and not run.has_errors and (kernels := [each for each in kernels_of(run) if each.lines]):
        panels["analysis"] = (analysis_pictures if "analysis" in show else brief_pictures)(kernels)
    return _within_budget(panels, show)


def _mark_outputs(trace: Traced, comparisons: Sequence[Comparison]) -> None:
    for comparison in comparisons:
        for footprint in trace.footprints:
            if comparison.name in footprint.names and (comparison.warning or not comparison.passed):
                footprint.expect_writes(comparison.itemsize)


def _within_budget(panels: dict[str, list[Picture]], show: Sequence[str]) -> dict[str, list[Picture]]:
    """Every panel's first picture has a claim before any panel's second, and open panels before closed ones."""
    claims = [(rank, name not in show, name) for name, pictures in panels.items() for rank in range(len(pictures))]
    left = MOST_BARS
    for rank, _, name in sorted(claims):
        picture = panels[name][rank]
        # A tooltip takes about as much room as two bars.
        cost = sum(len(mark.bars) + 2 for track in picture.tracks for mark in track.marks)
        if cost <= left:
            left -= cost
        else:
            remark = tr("Left out to keep the notebook small; `view({name!r})` draws this view first.", name=name)
            panels[name][rank] = Picture(picture.caption, remarks=[*picture.remarks, remark])
    return {name: pictures for name, pictures in panels.items() if pictures}
