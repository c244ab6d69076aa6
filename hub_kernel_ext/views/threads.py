"""The tiling view's picture of threads: how the accesses of a warp fall into lines of memory, or into banks."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple

from hub_kernel_ext.base.words import labelled, sentences, tr, trc, trn
from hub_kernel_ext.records.finding import Place
from hub_kernel_ext.records.trace import ThreadPlace, Threads
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track
from hub_kernel_ext.views.trace import Traced
from hub_kernel_ext.views.words import LONGEST_NAME, merged, numbered, numbers, runs_of, shortened

LANES, LINE_BYTES, BANKS, BANK_BYTES = 32, 128, 32, 8
MOST_ACCESSES = 12
WASTEFUL = 1.5  # times the lines or passes that would do
LEAST_ACTIVE = 0.75  # of the lanes
_THINNEST = 0.005
_MOST_BARS = 40  # of the bytes in one track


class Access(NamedTuple):
    """All that one line of source does to one array in one way."""

    place: Place | None
    parts: list[ThreadPlace]

    @property
    def busiest(self) -> ThreadPlace:
        return max(self.parts, key=lambda each: (each.passes / each.requests, len(each.sample)))

    @property
    def passes(self) -> int:
        return sum(each.passes for each in self.parts)

    @property
    def is_wasteful(self) -> bool:
        is_scattered = 2 * sum(each.scattered for each in self.parts) >= sum(each.requests for each in self.parts)
        return is_scattered and self.passes >= WASTEFUL * sum(each.least for each in self.parts)

    @property
    def name(self) -> str:
        return shortened(str(self.busiest.name), LONGEST_NAME) or tr("memory")

    @property
    def where(self) -> str:
        return shortened(str(self.place), LONGEST_NAME) if self.place else tr("library code")

    @property
    def way(self) -> str:
        if self.busiest.atomic:
            return trc("a tensor", "updated")
        return trc("a tensor", "written") if self.busiest.writes else trc("a tensor", "read")

    @property
    def verdict(self) -> str:
        each = round(self.passes / sum(part.requests for part in self.parts), 1)
        facts, count = {"number": f"{each:g}"}, 1 if each == 1 else 2
        if self.busiest.shared:
            cost = trn("{number} pass", "{number} passes", count, **facts)
            return tr("{cost}, bank conflicts", cost=cost) if self.is_wasteful else tr("{cost}, no conflict", cost=cost)
        cost = trn("{number} cache line", "{number} cache lines", count, **facts)
        return tr("{cost}, scattered", cost=cost) if self.is_wasteful else tr("{cost}, coalesced", cost=cost)


def threads_picture(trace: Traced) -> Picture | None:
    if (threads := trace.record.threads) is None:
        return None
    accesses = _accesses(trace, threads)
    shown = _costliest(accesses)
    pieces = [_pieces(each.busiest) for each in shown]
    width = max((box + 1 for each in pieces for box, _, _ in each), default=1)
    picture = Picture(sentences(_shape(threads), tr("Each track shows what one warp takes for one access.")))
    picture.tracks = [_track(access, own, width) for access, own in zip(shown, pieces, strict=True)]
    picture.remarks = _remarks(trace, threads, accesses)
    picture.legend = [
        ("in", trc("a tensor", "read")),
        ("out", trc("a tensor", "written")),
        ("S", tr("taken, not used")),
    ]
    kinds = {each.busiest.shared for each in shown}
    picture.legend += [("", tr("A cache line is 128 bytes of global memory."))] * (False in kinds)
    picture.legend += [("", tr("A pass takes one word from each bank of shared memory."))] * (True in kinds)
    return picture


def threads_text(trace: Traced) -> list[str]:
    if (threads := trace.record.threads) is None:
        return []
    accesses = _accesses(trace, threads)
    lines = (
        tr("{place}, `{name}` {way}: {verdict}", place=each.where, name=each.name, way=each.way, verdict=each.verdict)
        for each in _costliest(accesses)
    )
    return [
        sentences(_shape(threads), tr("For each access, a warp takes:")),
        *lines,
        *_remarks(trace, threads, accesses),
    ]


def _accesses(trace: Traced, threads: Threads) -> list[Access]:
    grouped: dict[object, Access] = {}
    for each in threads.places:
        if each.name is not None and each.sample:
            place = trace.record.origins[each.origin].place
            key = (place, str(each.name), each.shared, each.writes, each.atomic)
            grouped.setdefault(key, Access(place, [])).parts.append(each)
    return list(grouped.values())


def _costliest(accesses: list[Access]) -> list[Access]:
    """In the order of the source."""
    chosen = sorted(accesses, key=lambda each: -each.passes)[:MOST_ACCESSES]
    return sorted(chosen, key=lambda each: (each.place.line if each.place else 0, each.busiest.writes))


def _shape(threads: Threads) -> str:
    return trn(
        "A block has {shape} threads, in {count} warp.",
        "A block has {shape} threads, in {count} warps of 32.",
        -(-math.prod(threads.shape) // LANES),
        shape=" × ".join(map(str, threads.shape)),
    )


def _pieces(place: ThreadPlace) -> list[tuple[int, int, int]]:
    """The bytes that the sample wants: each stretch with its line or pass, and its begin and end in that."""
    unit = BANK_BYTES if place.shared else LINE_BYTES
    wanted: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for begin, end in merged((offset, offset + min(place.element, LINE_BYTES)) for _, offset in place.sample):
        for number in range(begin // unit, -(-end // unit)):
            wanted[number].append((max(0, begin - number * unit), min(unit, end - number * unit)))
    by_box: dict[int, list[tuple[int, int]]] = defaultdict(list)
    taken: Counter[int] = Counter()
    for number, stretches in wanted.items():
        bank = number % BANKS if place.shared else 0
        by_box[taken[bank]] += ((bank * unit + begin, bank * unit + end) for begin, end in stretches)
        taken[bank] += 1
    return [(box, *stretch) for box, stretches in by_box.items() for stretch in merged(stretches)]


def _track(access: Access, pieces: list[tuple[int, int, int]], width: int) -> Track:
    place, boxes = access.busiest, max(box for box, _, _ in pieces) + 1
    size = BANKS * BANK_BYTES if place.shared else LINE_BYTES
    bars = [
        Bar((box + begin / size) / width, max(_THINNEST, (end - begin) / size / width))
        for box, begin, end in pieces[:_MOST_BARS]
    ]
    threads = {thread for thread, _ in place.sample}
    if len(bars) == 1:
        bars = [bars[0]._replace(text=numbered("thread", threads), ending=numbers(runs_of(threads)))]
    tooltip = tr(
        "{threads} of block {block}: {elements}",
        threads=numbered("thread", threads),
        block=place.block,
        elements=numbered("element", {offset // place.element for _, offset in place.sample}),
    )
    marks = [
        Mark("S", tooltip, [Bar(0, boxes / width, parts=boxes)]),
        Mark("out" if place.writes else "in", tooltip, bars),
    ]
    return Track(labelled(access.where, access.name), marks, access.verdict, access.way)


def _remarks(trace: Traced, threads: Threads, accesses: list[Access]) -> list[str]:
    remarks = []
    wasteful = {each.busiest.shared for each in accesses if each.is_wasteful}
    if False in wasteful:
        remarks.append(tr("An access coalesces when neighbouring threads take neighbouring elements."))
    if True in wasteful:
        remarks.append(tr("Words that lie a multiple of 256 bytes apart share a bank. Pad each row by 8 bytes."))
    turns = LANES * sum(each.requests for each in threads.places)
    if turns and (share := sum(each.lanes for each in threads.places) / turns) < LEAST_ACTIVE:
        idlest = max(threads.places, key=lambda each: LANES * each.requests - each.lanes)
        where = Access(trace.record.origins[idlest.origin].place, []).where
        remarks.append(
            tr("Only {share:.0%} of a warp's lanes work at a time; most wait at {place}.", share=share, place=where)
        )
    if (hidden := len(accesses) - MOST_ACCESSES) > 0:
        remarks.append(trn("Not shown: {count} more access.", "Not shown: {count} more accesses.", hidden))
    return remarks
