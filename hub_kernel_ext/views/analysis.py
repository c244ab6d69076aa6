"""The analysis view: the floors, the roofline, the source with its times, the waits and the bank conflicts."""

from collections.abc import Sequence

from hub_kernel_ext.base.words import clauses, labelled, sentences, tr, trn, with_full_stop
from hub_kernel_ext.records.analysis import KernelAnalysis, add_launches
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.views.floors import distance, floor_sentences, floors_picture, roofline_picture
from hub_kernel_ext.views.listing import conflicts_picture, listing_picture, listing_text, waits_picture
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track
from hub_kernel_ext.views.words import LONGEST_NAME, brief_time, shortened

MOST_LISTED = 24  # kernels
MOST_DETAILED = 3


def kernels_of(run: RunRecord) -> list[KernelAnalysis]:
    kernels: list[KernelAnalysis] = []
    add_launches(kernels, run.launches, run.sources)
    return kernels


def brief_pictures(kernels: Sequence[KernelAnalysis]) -> list[Picture]:
    """For the tab that every run carries."""
    picture = floors_picture(kernels[0]) if len(kernels) == 1 else _overview(kernels)
    picture.remarks = [tr("`run.analysis()` adds each line's time, the waits, bank conflicts and a roofline.")]
    return [picture]


def analysis_pictures(kernels: Sequence[KernelAnalysis]) -> list[Picture]:
    pictures = [_overview(kernels)] if len(kernels) > 1 else []
    for kernel in _slowest_first(kernels)[:MOST_DETAILED]:
        floors = floors_picture(kernel)
        floors.items = floor_sentences(kernel)
        if len(kernels) > 1 or kernel.launches > 1:
            floors.caption = sentences(
                with_full_stop(clauses([f"`{_name(kernel)}`", _launches(kernel.launches)])), floors.caption
            )
        details = (roofline_picture(kernel), listing_picture(kernel), waits_picture(kernel), conflicts_picture(kernel))
        pictures += [floors, *filter(None, details)]
    return pictures


def analysis_text(kernels: Sequence[KernelAnalysis]) -> list[str]:
    lines = []
    for at, picture in enumerate(analysis_pictures(kernels)):
        lines.append(picture.caption)
        if at == 0 and len(kernels) > 1:
            lines += [
                *(f"  {labelled(clauses([track.label, track.detail]), track.note)}" for track in picture.tracks),
                *picture.remarks,
            ]
        lines += [f"  {text}" for text in (*(listing_text(picture.listing) if picture.listing else ()), *picture.items)]
    return lines


def _slowest_first(kernels: Sequence[KernelAnalysis]) -> list[KernelAnalysis]:
    return sorted(kernels, key=lambda each: -each.estimated_us)


def _name(kernel: KernelAnalysis) -> str:
    return shortened(kernel.name, LONGEST_NAME)


def _launches(count: int) -> str:
    return trn("{count} launch", "{count} launches", count)


def _overview(kernels: Sequence[KernelAnalysis]) -> Picture:
    total, ordered = sum(each.estimated_us for each in kernels), _slowest_first(kernels)
    launches = _launches(sum(each.launches for each in kernels))
    caption = tr("The estimate for {launches} is {time}.", launches=launches, time=brief_time(total))
    picture = Picture(sentences(caption, distance(total, sum(each.floor_us for each in kernels))))
    for kernel in ordered[:MOST_LISTED]:
        time, floor = brief_time(kernel.estimated_us), brief_time(kernel.floor_us)
        marks = [
            Mark(look, tooltip, [Bar(0, length / ordered[0].estimated_us)])
            for look, tooltip, length in (("S", time, kernel.estimated_us), ("V", floor, kernel.floor_us))
        ]
        note = tr("{time}, {share:.0%}; floor {floor}", time=time, share=kernel.estimated_us / total, floor=floor)
        picture.tracks.append(Track(_name(kernel), marks, note, _launches(kernel.launches)))
    picture.legend = [("S", tr("estimate")), ("V", tr("floor"))]
    if len(kernels) > MOST_DETAILED:
        picture.remarks.append(
            tr("For another kernel's lines, use `analysis[{name!r}]`.", name=ordered[MOST_DETAILED].name)
        )
    return picture
