"""The least time that a kernel could take, and its place under the roofline."""

import math

from hub_kernel_ext.base.words import sentences, tr, trn
from hub_kernel_ext.records.analysis import KernelAnalysis
from hub_kernel_ext.views.picture import Bar, Label, Mark, Picture, Track
from hub_kernel_ext.views.trace import role_of
from hub_kernel_ext.views.words import brief_time, byte_size

_ROOM = 4  # around the roofs and the kernel, as a factor
_PREFIXES = ("", "k", "M", "G", "T", "P")


def distance(estimated_us: float, floor_us: float) -> str:
    if not floor_us:
        return tr("It has no floor: it neither computes nor moves data.")
    ratio = estimated_us / floor_us
    times = f"{ratio:.2f}" if ratio < 10 else f"{ratio:,.0f}"
    return tr("That is {ratio} times its floor of {floor}.", ratio=times, floor=brief_time(floor_us))


def floors_picture(kernel: KernelAnalysis) -> Picture:
    total = max(kernel.estimated_us, kernel.floor_us)

    def track(label: str, look: str, time: float) -> Track:
        return Track(label, [Mark(look, brief_time(time), [Bar(0, time / total)])], brief_time(time))

    whole, start_up = track(tr("estimate"), "S", kernel.estimated_us), min(kernel.start_up_us, kernel.estimated_us)
    tooltip = tr("start-up: {time}", time=brief_time(start_up))
    whole.marks.append(Mark("S sparse", tooltip, [Bar(0, start_up / total, tr("start-up"))]))
    tracks = [whole, track(tr("bandwidth floor"), "MTE2", kernel.bandwidth_floor_us)]
    tracks += [
        track(tr("{role} floor", role=role_of(pipe)), pipe, unit.floor_us) for pipe, unit in kernel.units.items()
    ]
    caption = tr("The estimate is {time}.", time=brief_time(kernel.estimated_us))
    return Picture(sentences(caption, distance(kernel.estimated_us, kernel.floor_us)), tracks)


def floor_sentences(kernel: KernelAnalysis) -> list[str]:
    return [_bandwidth(kernel), *(_compute(kernel, pipe) for pipe in kernel.units), _cores(kernel)]


def _bandwidth(kernel: KernelAnalysis) -> str:
    time, profile = brief_time(kernel.bandwidth_floor_us), kernel.latest
    assert profile is not None
    if kernel.bandwidth_floor_us > kernel.gm_floor_us:
        size = byte_size(kernel.bytes_written)
        return tr("Bandwidth floor: {time}, for all cores to store {size} in L2.", time=time, size=size)
    facts = {"time": time, "size": byte_size(kernel.gm_bytes), "rate": profile.gm_bytes_per_us / 1000}
    if profile.bytes_written_back:
        return tr(
            "Bandwidth floor: {time}, to move {size} at {rate:,.0f} GB/s: "
            "the inputs once, and the results for which L2 has no room.",
            **facts,
        )
    return tr("Bandwidth floor: {time}, to read {size} once at {rate:,.0f} GB/s. Results stay in L2.", **facts)


def _compute(kernel: KernelAnalysis, pipe: str) -> str:
    unit = kernel.units[pipe]
    facts = {"time": brief_time(unit.floor_us), "role": role_of(pipe), "operations": _scaled(unit.operations)}
    return trn(
        "Compute floor: {time}, for {operations} {role} operations on {count} core.",
        "Compute floor: {time}, for {operations} {role} operations on all {count} cores.",
        unit.cores,
        **facts,
    )


def _cores(kernel: KernelAnalysis) -> str:
    profile = kernel.latest
    assert profile is not None
    kinds = (("V", profile.vector_cores, profile.chip_vector_cores), ("M", profile.cube_cores, profile.chip_cube_cores))
    unused = [
        tr("It uses only {used} of the {cores} {role} cores.", used=used, cores=cores, role=role_of(pipe))
        for pipe, used, cores in kinds
        if 0 < used < cores
    ]
    start_up = tr("No floor counts the start-up, which takes {time}.", time=brief_time(kernel.start_up_us))
    return sentences(*unused, start_up)


def roofline_picture(kernel: KernelAnalysis) -> Picture | None:
    """Of the unit that has the most to do. Both scales are logarithmic."""
    working = [(pipe, unit) for pipe, unit in kernel.units.items() if unit.operations and unit.floor_us]
    if not (working and kernel.gm_bytes):
        return None
    pipe, unit = max(working, key=lambda each: each[1].floor_us)
    peak, reached = (1e6 * unit.operations / time for time in (unit.floor_us, kernel.estimated_us))
    bandwidth, intensity = 1e6 * kernel.gm_bytes / kernel.gm_floor_us, unit.operations / kernel.gm_bytes
    ridge, bottom, top = peak / bandwidth, reached / _ROOM, peak * _ROOM
    left, right = bottom / bandwidth, max(ridge, intensity) * _ROOM

    def across(value: float) -> float:
        return math.log(value / left) / math.log(right / left)

    def down(value: float) -> float:
        return math.log(top / value) / math.log(top / bottom)

    under = (down(peak), 1 - down(peak))
    rate = tr("{operations} operations a second", operations=_scaled(reached))
    levels = [Bar(0, 1, _scaled(each), down(each), 0) for each in _decades(bottom * 1.3, top / 1.8)]
    marks = [
        Mark("MTE2 slope", tr("limited by bandwidth"), [Bar(0, across(ridge), "", *under)]),
        Mark(f"{pipe} roof", tr("limited by compute"), [Bar(across(ridge), 1 - across(ridge), "", *under)]),
        Mark("level", "", levels),
        Mark("dot", rate, [Bar(across(intensity), 0, top=down(reached), height=0)]),
    ]
    ticks = [(round(100 * across(each), 1), Label(f"{each:g}", "")) for each in _decades(left, right / 1.5)]
    facts = {"intensity": f"{intensity:.3g}", "role": role_of(pipe), "ridge": f"{ridge:.3g}"}
    caption = (
        tr(
            "Roofline: {intensity} {role} operations for each byte is below {ridge}, so bandwidth sets the limit.",
            **facts,
        )
        if intensity < ridge
        else tr(
            "Roofline: {intensity} {role} operations for each byte is above {ridge}, so compute sets the limit.",
            **facts,
        )
    )
    reach = tr("It reaches {rate}, of {most}.", rate=rate, most=_scaled(min(peak, intensity * bandwidth)))
    legend = [("MTE2 roof", tr("bandwidth")), (f"{pipe} roof", tr("compute")), ("dot", tr("this kernel"))]
    track = Track(tr("operations a second"), marks, lines=7, ticks=ticks)
    return Picture(
        sentences(caption, reach), [track], [tr("Across: operations for each byte of global memory.")], legend=legend
    )


def _decades(low: float, high: float) -> list[float]:
    first, last = math.ceil(math.log10(low)), math.floor(math.log10(high))
    return [10.0**power for power in range(first, last + 1, 1 + max(0, last - first) // 4)]


def _scaled(value: float) -> str:
    """'4.19 M'."""
    rounded = float(f"{value:.3g}")
    power = min(len(_PREFIXES) - 1, max(0, int(math.log10(max(1, rounded)) // 3)))
    return f"{rounded / 1000**power:.3g} {_PREFIXES[power]}".rstrip()
