"""The timeline view: what each pipe of a core does when, and what it waits for."""

from collections import defaultdict
from itertools import pairwise

from hub_kernel_ext.base.words import capitalised, tr, trc
from hub_kernel_ext.records.trace import Core, Event, Span
from hub_kernel_ext.views.bottleneck import bottleneck, pipe_name
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track, ticks
from hub_kernel_ext.views.trace import PIPE_ROLES, Traced, core_name, role_of
from hub_kernel_ext.views.words import merged, microseconds, numbered

MOST_INSTRUCTIONS = 120  # in one lane; more are joined, as are those of too many source lines
MOST_LINES = 32
JOINED_LINES = 6  # in the tooltip of joined instructions
MOST_BARS = 40  # of one joined mark
FULL_VIEW_EVENTS = 96  # a core with more instructions shows its first tiles only
MOST_EVENTS = 600
TILES_SHOWN = 8
LEAD_IN = 0.06  # of the width, for the end of the start-up
USUAL_PIPES = {False: ("S", "MTE2", "V", "MTE3"), True: ("S", "MTE2", "MTE1", "M", "FIX")}


def timeline_pictures(trace: Traced, index: int | None = None) -> list[Picture]:
    """On one time scale: the cores with this index, or else the slowest core and the one that is least like it."""
    kinds = _alike_cores(trace)
    if index is not None:
        shown = [[core] for core in trace.cores if core.index == index and core.recorded]
    else:
        other_half = [kind for kind in kinds if kind[0].cube != kinds[0][0].cube]
        shown = kinds[:1] + (other_half[:1] or kinds[1:][-1:])
    if not shown:
        return [] if index is None else [Picture(tr("No instruction of core {index} was recorded.", index=index))]
    cycles = max(readable_cycles(cores[0]) for cores in shown)
    pictures = [core_picture(trace, cores, cycles) for cores in shown]
    pictures[0].caption = bottleneck(trace)
    if index is None and (others := [core.index for kind in kinds if kind not in shown for core in kind]):
        pictures[-1].remarks.append(tr("For the others, use `view('timeline', core={core})`.", core=others[0]))
    if idle := [core.index for core in trace.cores if core.total == 0 and not core.cube]:
        pictures[-1].remarks.append(tr("Idle: {cores}.", cores=numbered("core", idle)))
    for picture in pictures[:-1]:
        picture.legend = []
    return pictures


def slowest_cores(trace: Traced) -> list[Core]:
    kinds = _alike_cores(trace)
    return kinds[0] if kinds else []


def _alike_cores(trace: Traced) -> list[list[Core]]:
    kinds: list[list[Core]] = []
    for core in sorted((core for core in trace.cores if core.recorded), key=lambda core: -core.work):
        for kind in kinds:
            if kind[0].cube == core.cube and kind[0].work <= 1.15 * core.work:
                kind.append(core)
                break
        else:
            kinds.append([core])
    for kind in kinds:
        slowest = kind[0].work
        kind.sort(key=lambda core: (core.work < 0.99 * slowest, core.index))
    return sorted(kinds, key=lambda kind: kind[0].cube != trace.slowest_core.cube)


def readable_cycles(core: Core) -> int:
    """How much of a core's work fits in a picture whose bars can still be told apart."""
    if core.total <= min(FULL_VIEW_EVENTS, core.recorded):
        return max(1, core.work)
    events = core.events(MOST_EVENTS)
    # The line that comes round least often, but does come round, marks the tiles.
    tile_ends: dict[int, int] = {}
    for event in events:
        if event.visit < TILES_SHOWN:
            tile_ends[event.origin] = event.end
    return max(1, min(max(tile_ends.values()), _known_until(core, events)) - core.work_begins)


def _known_until(core: Core, events: list[Event]) -> int:
    """No instruction beyond `events` starts on the busiest pipe before this time."""
    if len(events) == core.total:
        return core.end
    pipe = max({event.pipe for event in events}, key=lambda pipe: (core.share(pipe), pipe))
    return max(event.end for event in events if event.pipe == pipe)


def core_picture(
    trace: Traced, cores: list[Core], cycles: int, narrow: bool = False, begins: int | None = None
) -> Picture:
    """The first of `cores`, for `cycles` after `begins` or after its start-up."""
    core = cores[0]
    events = core.events(MOST_EVENTS)
    begins = core.work_begins if begins is None else begins
    window = (max(min(core.begin, begins), begins - round(LEAD_IN * cycles)), begins + cycles)
    picture = Picture(legend=[("wait", tr("waiting")), ("", tr("numbers count a line's visits"))])
    for pipe in PIPE_ROLES:
        if pipe in USUAL_PIPES[core.cube] or core.busy[pipe]:
            marks = _lane(trace, [event for event in events if event.pipe == pipe and event.ready < window[1]], window)
            if pipe == "S":
                marks = _scalar_chores(trace, core, events, window) + marks
            share = f"{core.share(pipe):.0%}"
            wide = Track(pipe, marks, tr("{share} busy", share=share), role_of(pipe))
            picture.tracks.append(Track(pipe, marks, share) if narrow else wide)
    picture.tracks[-1].ticks = ticks(window[0] / trace.megahertz, window[1] / trace.megahertz, " µs")
    picture.remarks.append(_about(trace, cores, min(window[1], _known_until(core, events))))
    return picture


def _about(trace: Traced, cores: list[Core], drawn_until: int) -> str:
    core = cores[0]
    who = capitalised(core_name(core.index, core.cube))
    if len(cores) > 1:
        who = tr("{core}, one of {count} alike,", core=who, count=len(cores))
    facts = {"core": who, "time": microseconds(core.work / trace.megahertz)}
    if core.work_begins < drawn_until < core.end:
        drawn = microseconds((drawn_until - core.work_begins) / trace.megahertz)
        return tr("{core} works for {time} after its start-up; the first {drawn} are drawn.", drawn=drawn, **facts)
    return tr("{core} works for {time} after its start-up.", **facts)


def _scalar_chores(trace: Traced, core: Core, events: list[Event], window: Span) -> list[Mark]:
    start_up = core.work_begins - core.begin
    issuing = merged(((event.issued - event.issuing, event.issued) for event in events if event.issuing), gap=1)
    own = [event for event in events if event.pipe == "S"]
    # Between its own work and its own instructions, the scalar unit can only be waiting.
    known = merged([(core.begin, core.work_begins), *issuing, *((event.ready, event.end) for event in own)], gap=2)
    stalls = [(before[1], after[0]) for before, after in pairwise(known)]
    label = trc("hands an instruction to its pipe", "issue")
    marks = [
        _joined("wait", tr("waits at a barrier or for a flag"), stalls, window),
        _joined(
            "S sparse",
            tr("start-up: {time}", time=microseconds(start_up / trace.megahertz)),
            [(core.begin, core.work_begins)],
            window,
        ),
        _joined("S", tr("issues instructions, queue calls and flags"), issuing, window, label),
    ]
    if len(events) < core.total:
        told = start_up + sum(event.issuing for event in events) + sum(event.end - event.start for event in own)
        rest = (known[-1][1], known[-1][1] + max(0, core.busy["S"] - told))
        marks.append(_joined("S sparse", tr("the rest of its work, not recorded in detail"), [rest], window))
    return [mark for mark in marks if mark.bars]


def _lane(trace: Traced, events: list[Event], window: Span) -> list[Mark]:
    waits: dict[str, list[Span]] = defaultdict(list)
    work: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    free = 0
    for event in events:
        if event.start > event.ready:
            waits[event.waited_for].append((event.ready, event.start))
        # Copies overlap the latency of the one before; a bar shows the time that its own copy adds.
        if (start := max(event.start, free)) < window[1]:
            work[event.origin].append((start, event.end, event.visit))
        free = max(free, event.end)
    marks = []
    for pipe, ranges in waits.items():
        cause = tr("a barrier or another core") if pipe == "ALL" else pipe_name(pipe)
        marks.append(_joined("wait", tr("waits for {cause}", cause=cause), ranges, window))
    if len(events) <= MOST_INSTRUCTIONS and len(work) <= MOST_LINES:
        for origin, visits in work.items():
            bars = [_bar(start, end, window, str(visit)) for start, end, visit in visits]
            marks.append(Mark(events[0].pipe, trace.source_line(origin), bars))
    elif work:
        lines = [trace.source_line(origin) for origin in list(work)[:JOINED_LINES]]
        if len(work) > JOINED_LINES:
            lines.append("…")
        busy = merged(((start, end) for visits in work.values() for start, end, _ in visits), gap=1)
        marks.append(_joined(events[0].pipe, "\n".join(lines), busy, window))
    return marks


def _joined(look: str, tooltip: str, ranges: list[Span], window: Span, text: str = "") -> Mark:
    """A bounded number of bars. They are striped if joining them has hidden gaps."""
    exact = ranges = [(begin, end) for begin, end in ranges if begin < window[1]]
    gap = (window[1] - window[0]) / 1000
    while len(ranges) > MOST_BARS:
        ranges, gap = merged(ranges, gap), gap * 2
    hides_gaps = sum(end - begin for begin, end in ranges) > 1.2 * sum(end - begin for begin, end in exact)
    look = f"{look} sparse" if hides_gaps and look != "wait" else look
    return Mark(look, tooltip, [_bar(begin, end, window, text) for begin, end in ranges])


def _bar(begin: int, end: int, window: Span, text: str = "") -> Bar:
    low, high = window
    begin = max(begin, low)
    return Bar((begin - low) / (high - low), max(0, min(end, high) - begin) / (high - low), text)
