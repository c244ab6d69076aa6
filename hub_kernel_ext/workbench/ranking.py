"""What `tune` found, and its pictures."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hub_kernel_ext.base.words import clauses, commas, labelled, tr, trn, with_aside, without_full_stop
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.views.analysis import kernels_of
from hub_kernel_ext.views.digits import decimals_apart
from hub_kernel_ext.views.heading import Heading
from hub_kernel_ext.views.page import View, time_taken
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.words import microseconds, shortened
from hub_kernel_ext.workbench.space import Axis, Point, Space

_MOST_RANKED = 8
_MOST_COLUMNS, _MOST_LABELS = 64, 16
_MOST_CAUSES, _MOST_NAMED = 6, 3


@dataclass(frozen=True)
class Result:
    setting: dict[str, Any]
    time_us: float | None = None
    is_measured: bool = False  # on an NPU. Otherwise the time is an estimate
    is_checked: bool = False  # by `expect`
    failure: str = ""

    @property
    def rank(self) -> tuple[bool, float]:
        """An estimate never beats a measurement."""
        return not self.is_measured, math.inf if self.time_us is None else self.time_us


class Tuning(View):
    """`best` is the quickest setting and `run` is its run; both are None if all failed.

    `results` lists the settings from the quickest, and `failed` those among them that have a `failure` and no time.
    """

    def __init__(
        self, space: Space, results: Mapping[Point, Result], run: Run | None, tried: int, is_whole: bool
    ) -> None:
        ordered = dict(sorted(results.items(), key=lambda each: (each[1].rank, each[0])))
        self.results, self.run = list(ordered.values()), run
        self.failed = [each for each in self.results if each.failure]
        self.best = dict(self.results[0].setting) if run else None
        times = {point: each.time_us for point, each in ordered.items() if each.time_us is not None}
        heading = Heading("bad", tr("Every setting failed"))
        facts = [trn("{tried} of {count:,} setting", "{tried} of {count:,} settings", space.size, tried=tried)]
        pictures, lines = [], []
        if run and times:
            best, first = space.label(next(iter(times))), self.results[0]
            words = (
                tr("Quickest: {setting}", setting=best) if is_whole else tr("Quickest so far: {setting}", setting=best)
            )
            heading = Heading("plain", words)
            facts.insert(0, time_taken(microseconds(first.time_us or 0), first.is_measured))
            ranking = _ranking(space, times, _remarks(first, run))
            pictures = [ranking, *_by_parameter(space, times, list(ordered))]
            lines = [*(f"  {labelled(track.label, track.note)}" for track in ranking.tracks), *ranking.remarks]
        if failures := _failures(space, {point: each.failure for point, each in ordered.items() if each.failure}):
            pictures.append(failures)
            lines += [failures.caption, *(f"  {item}" for item in failures.items)]
        html = render("pictures.html", heading=heading, facts=facts, pictures=pictures, footnote="")
        super().__init__(
            {"text/html": html, "text/plain": "\n".join([with_aside(heading.words, clauses(facts)), *lines])}
        )


def _remarks(best: Result, run: Run) -> list[str]:
    remarks = [] if best.is_checked else [tr("No value was compared: end the function with `expect`.")]
    if (
        not best.is_measured
        and run.estimated_us == best.time_us
        and (floor := sum(each.floor_us for each in kernels_of(run)))
    ):
        remarks.insert(0, tr("The quickest takes {ratio:.2f} times its floor.", ratio=(run.estimated_us or 0) / floor))
    return remarks


def _ranking(space: Space, times: dict[Point, float], remarks: list[str]) -> Picture:
    """The quickest few, and the slowest."""
    points = list(times)
    shown = list(dict.fromkeys([*points[:_MOST_RANKED], points[-1]]))
    least, decimals = times[points[0]], min(2, decimals_apart([times[point] for point in shown]))
    picture = Picture(remarks=remarks, legend=[("S", tr("speed"))])
    for point in shown:
        label, time, ratio = (
            shortened(space.label(point), 100),
            microseconds(times[point], decimals),
            times[point] / least,
        )
        note = time if ratio < 1.005 else clauses([time, tr("{ratio} × as long", ratio=format(ratio, ".2f"))])
        is_last = point == points[-1] and len(points) > len(shown)
        mark = Mark("V" if point == points[0] else "S", label, [Bar(0, 1 / ratio)])
        picture.tracks.append(Track(label, [mark], note, tr("the slowest") if is_last else ""))
    return picture


def _by_parameter(space: Space, times: dict[Point, float], tried: list[Point]) -> list[Picture]:
    varied = [(number, axis) for number, axis in enumerate(space.axes) if len(axis.values) > 1]
    if len(varied) == 1 and len(times) <= _MOST_RANKED + 1:
        return []
    tracks = [_columns(number, axis, times, tried) for number, axis in varied]
    caption = tr("The best speed with each value. Taller is quicker:")
    return (
        [
            Picture(
                caption,
                tracks,
                legend=[("gap", tr("fails"))] * any("gap" in mark.look for track in tracks for mark in track.marks),
            )
        ]
        if tracks
        else []
    )


def _columns(number: int, axis: Axis, times: dict[Point, float], tried: list[Point]) -> Track:
    best: dict[int, float] = {}
    for point in tried:
        best.setdefault(point[number], times.get(point, math.inf))
    positions, least, marks = sorted(list(best)[:_MOST_COLUMNS]), min(best.values()), []
    for at, position in enumerate(positions):
        label, time, place = axis.label(position), best[position], (at / len(positions), 1 / len(positions))
        if time == math.inf:
            marks.append(Mark("gap", tr("{value}: fails", value=label), [Bar(*place, top=0.55, height=0.15)]))
        else:
            height = 0.7 * least / time
            marks.append(
                Mark(
                    "V" if time == least else "S",
                    labelled(label, microseconds(time, 2)),
                    [Bar(*place, "", 0.7 - height, height)],
                )
            )
    each = -(-len(positions) // _MOST_LABELS)
    for at in range(0, len(positions), each):
        label = axis.label(positions[at])
        centred = ((at + 0.5 - each / 2) / len(positions), each / len(positions))
        marks.append(Mark("bare", "", [Bar(*centred, label, 0.7, 0.3)]))
    return Track(axis.name, marks, lines=3)


def _failures(space: Space, failures: dict[Point, str]) -> Picture | None:
    by_cause: dict[str, list[str]] = {}
    for point, cause in failures.items():
        by_cause.setdefault(cause, []).append(f"`{shortened(space.label(point), 100)}`")
    items = []
    for cause, settings in list(by_cause.items())[:_MOST_CAUSES]:
        more = [tr("and {count} more", count=len(settings) - _MOST_NAMED)] * (len(settings) > _MOST_NAMED)
        items.append(labelled(without_full_stop(cause), commas([*settings[:_MOST_NAMED], *more])))
    caption = trn("{count} setting failed:", "{count} settings failed:", len(failures))
    return Picture(caption, items=items) if failures else None
