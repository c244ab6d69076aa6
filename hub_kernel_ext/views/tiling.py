"""The tiling view: which core and tile read and wrote each part of each tensor."""

from collections import defaultdict
from typing import NamedTuple

from hub_kernel_ext.base.words import clauses, labelled, tr, tr_later, trc, trn
from hub_kernel_ext.records.trace import Span, Sweep
from hub_kernel_ext.views.footprint import Footprint
from hub_kernel_ext.views.matrix import Rectangle, rectangles_of, region
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track, ticks
from hub_kernel_ext.views.trace import Traced
from hub_kernel_ext.views.words import merged, numbered, numbers, runs_of, spans

MOST_TENSORS = 8
MOST_BLOCKS = 96  # in a track
MOST_BLOCKS_IN_ALL = 400
MOST_FAULT_MARKS = 48
MOST_LEVELS = 8
LEGEND = {
    "gap": tr_later("written by no core"),
    "clash": tr_later("written by several cores"),
    "past": tr_later("outside the tensor"),
}


class Block(NamedTuple):
    begin: int
    end: int
    tile_bytes: int = 0  # 0: not divided
    tiles: Span | None = None
    solid: bool = True  # otherwise only some of its bytes were touched


def tiling_picture(trace: Traced) -> Picture | None:
    touched = [each for each in trace.footprints if (each.sweeps or each.is_output) and each.bytes]
    if not touched:
        return None
    shown = touched[:MOST_TENSORS]
    picture = Picture(tr("Which core reads and writes each part of each tensor. Thin lines divide the tiles."))
    if shown[0].doer == "block":
        picture.caption = tr("Which block of threads reads and writes each part of each array.")
    most = min(MOST_BLOCKS, MOST_BLOCKS_IN_ALL // len(shown))
    all_strips = True
    for footprint in shown:
        for writes in (False, True):
            width = next((sweep.pitch for sweep in footprint.of_side(writes) if sweep.rows > 1), 0)
            matrix = matrix_track(footprint, writes, width, most)
            all_strips &= matrix is None
            picture.tracks += filter(None, [matrix or strip_track(footprint, writes, most)])
        picture.remarks += _remarks(footprint)
    if len(touched) > len(shown):
        picture.remarks.append(
            trn("Not shown: {count} more tensor.", "Not shown: {count} more tensors.", len(touched) - len(shown))
        )
    scales = {tuple(edge / footprint.element for edge in footprint.extent) for footprint in shown}
    if all_strips and len(scales) == 1:
        low, high = scales.pop()
        picture.tracks[-1].ticks = ticks(low, high, least_step=1)
    picture.legend = legend_of(picture.tracks)
    return picture


def legend_of(tracks: list[Track]) -> list[tuple[str, str]]:
    looks = {mark.look for track in tracks for mark in track.marks}
    return [(look, tr(meaning)) for look, meaning in LEGEND.items() if look in looks]


def strip_track(footprint: Footprint, writes: bool, most: int = MOST_BLOCKS) -> Track | None:
    """The tensor as one row. Blocks that overlap are stacked."""
    sweeps = footprint.of_side(writes)
    if not (footprint.is_output if writes else sweeps):
        return None
    low, high = footprint.extent
    blocks = (_exact_blocks(sweeps, most) or _coarse_blocks(sweeps, most)) if sweeps else {}
    levels = _levels(list(blocks))
    depth = max(levels.values(), default=0) + 1
    track = _track(footprint, writes, str(footprint.bytes // footprint.element), max(1, 0.75 * depth))

    def bar(begin: int, end: int) -> Bar:
        begin, end = (max(low, min(edge, high)) for edge in (begin, end))
        return Bar((begin - low) / (high - low), (end - begin) / (high - low))

    for block, level in levels.items():
        cores = blocks[block]
        left, width, *_ = bar(block.begin, block.end)
        parts = width * (high - low) / block.tile_bytes if block.tile_bytes else 1
        tiles = [spans("tile", [block.tiles])] if block.tiles and footprint.doer == "core" else []
        who = clauses([numbered(footprint.doer, cores), *tiles])
        where = region([block[:2]], element=footprint.element)
        where = where if block.solid else tr("parts of {region}", region=where)
        look = _shade(writes, cores) + ("" if block.solid else " sparse")
        placed = _labelled(Bar(left, width, top=level / depth, height=1 / depth, parts=parts), footprint, cores)
        track.marks.append(Mark(look, labelled(who, where), [placed]))
    for fault, ranges in _faults(footprint, writes).items():
        gap = (high - low) / 400
        while len(ranges) > MOST_FAULT_MARKS:
            ranges, gap = merged(ranges, gap), gap * 2
        for span in ranges:
            track.marks.append(
                Mark(fault, labelled(region([span], 0, footprint.element), tr(LEGEND[fault])), [bar(*span)])
            )
    return track


def matrix_track(footprint: Footprint, writes: bool, width: int, most: int = MOST_BLOCKS) -> Track | None:
    """The tensor as rows of `width` bytes, if its accesses are rectangles and few enough to draw."""
    faults = _faults(footprint, writes)
    if width <= 0 or footprint.bytes % width or faults["past"]:
        return None
    tiles = _rectangles(footprint.of_side(writes), width, most)
    faulty = [(fault, each) for fault, ranges in faults.items() for each in rectangles_of(ranges, width)]
    if not tiles or len(faulty) > MOST_FAULT_MARKS:
        return None
    height = footprint.bytes // width
    lines = min(6, max(2, 0.75 * len({tile.row for tile in tiles})))
    track = _track(footprint, writes, f"{height} × {width // footprint.element}", lines)

    def bar(at: Rectangle, cores: set[int] | None = None) -> Bar:
        box = Bar(at.column / width, at.columns / width, top=at.row / height, height=at.rows / height)
        return _labelled(box, footprint, cores) if cores and lines * at.rows / height >= 0.6 else box

    for tile, cores in tiles.items():
        tooltip = labelled(numbered(footprint.doer, cores), tile.words(footprint.element))
        track.marks.append(Mark(f"{_shade(writes, cores)} boxed", tooltip, [bar(tile, cores)]))
    track.marks += (
        Mark(fault, labelled(at.words(footprint.element), tr(LEGEND[fault])), [bar(at)]) for fault, at in faulty
    )
    return track


def _labelled(bar: Bar, footprint: Footprint, cores: set[int]) -> Bar:
    return bar._replace(text=numbered(footprint.doer, cores), ending=numbers(runs_of(cores)))


def _track(footprint: Footprint, writes: bool, size: str, lines: float) -> Track:
    return Track(footprint.name, [], size, trc("a tensor", "written") if writes else trc("a tensor", "read"), lines)


def _faults(footprint: Footprint, writes: bool) -> dict[str, list[Span]]:
    faults = {"past": footprint.outside(writes)}
    return faults | {"gap": footprint.gaps, "clash": footprint.overlaps} if writes else faults


def _exact_blocks(sweeps: list[Sweep], most: int) -> dict[Block, set[int]]:
    """The stretches to draw, each with the cores that touched it. Empty if there are too many."""
    by_core: dict[int, list[Block]] = defaultdict(list)
    for sweep in sweeps:
        own = by_core[sweep.core]
        for block in _blocks_of(sweep, most):
            own.append(_with_tail(own.pop(), block) if own and _is_tail(own[-1], block) else block)
        if len(own) > 4 * most:
            return {}
    blocks: dict[Block, set[int]] = defaultdict(set)
    for core, own in by_core.items():
        for block in own:
            blocks[block].add(core)
    return blocks if len(blocks) <= most else {}


def _blocks_of(sweep: Sweep, most: int) -> list[Block]:
    tiles = (sweep.first_tile, sweep.last_tile + 1)
    if sweep.is_dense:
        divided = sweep.repeats == 1 or (abs(sweep.step) == sweep.row_bytes and sweep.tile_step > 0)
        return [Block(*sweep.hull, sweep.row_bytes if divided else 0, tiles)]
    if sweep.scattered or sweep.repeats * sweep.rows > most:
        return [Block(*sweep.hull, 0, tiles, solid=False)]
    return [
        Block(begin, begin + sweep.row_bytes, 0, (tile, tile + 1))
        for repeat in range(sweep.repeats)
        for tile in [sweep.first_tile + repeat * sweep.tile_step]
        for begin in (sweep.begin + repeat * sweep.step + row * sweep.pitch for row in range(sweep.rows))
    ]


def _is_tail(body: Block, tail: Block) -> bool:
    whole_tiles = body.tile_bytes > 0 and (body.end - body.begin) % body.tile_bytes == 0
    return whole_tiles and body.end == tail.begin and tail.end - tail.begin == tail.tile_bytes <= body.tile_bytes


def _with_tail(body: Block, tail: Block) -> Block:
    return body._replace(end=tail.end, tiles=body.tiles and tail.tiles and (body.tiles[0], tail.tiles[1]))


def _coarse_blocks(sweeps: list[Sweep], most: int) -> dict[Block, set[int]]:
    """A block for each core, or for each group of neighbouring cores."""
    by_core: dict[int, list[Sweep]] = defaultdict(list)
    for sweep in sweeps:
        by_core[sweep.core].append(sweep)
    cores = sorted(by_core)
    size = -(-len(cores) // most)
    blocks: dict[Block, set[int]] = defaultdict(set)
    for first in range(0, len(cores), size):
        own = [sweep for core in cores[first : first + size] for sweep in by_core[core]]
        hulls = merged(sweep.hull for sweep in own)
        solid = len(hulls) == 1 and all(sweep.is_dense for sweep in own)
        blocks[Block(hulls[0][0], hulls[-1][1], solid=solid)].update(cores[first : first + size])
    return blocks


def _levels(blocks: list[Block]) -> dict[Block, int]:
    reached: list[int] = []
    levels = {}
    for block in sorted(blocks, key=lambda block: block[:2]):
        level = next((level for level, end in enumerate(reached) if end <= block.begin), len(reached))
        if level == len(reached) < MOST_LEVELS:
            reached.append(block.end)
        levels[block] = level = min(level, MOST_LEVELS - 1)
        reached[level] = max(reached[level], block.end)
    return levels


def _rectangles(sweeps: list[Sweep], width: int, most: int) -> dict[Rectangle, set[int]]:
    """Empty unless all the accesses fit rows of this width."""
    rectangles: dict[Rectangle, set[int]] = defaultdict(set)
    if any(sweep.scattered for sweep in sweeps):
        return {}
    if sum(1 if sweep.is_dense else sweep.repeats for sweep in sweeps) > 16 * most:
        return {}
    for sweep in sweeps:
        begins = (sweep.begin + repeat * sweep.step for repeat in range(sweep.repeats))
        if sweep.is_dense:
            pieces = rectangles_of([sweep.hull], width)
        elif sweep.rows == 1:
            pieces = [piece for begin in begins for piece in rectangles_of([(begin, begin + sweep.row_bytes)], width)]
        else:
            pieces = [Rectangle(*divmod(begin, width), sweep.rows, sweep.row_bytes) for begin in begins]
            if sweep.pitch != width or any(at.column + at.columns > width for at in pieces):
                return {}
        for piece in pieces:
            rectangles[piece].add(sweep.core)
    return rectangles if len(rectangles) <= most else {}


def _shade(writes: bool, cores: set[int]) -> str:
    return ("out" if writes else "in") + (" odd" if min(cores) % 2 else "")


def _remarks(footprint: Footprint) -> list[str]:
    written = footprint.of_side(writes=True)
    width = max(0, next((sweep.pitch for sweep in written if sweep.rows > 1), 0))
    name, element = footprint.name, footprint.element
    remarks = []
    if footprint.is_output and footprint.gaps:
        remarks.append(
            tr("`{name}`: no core wrote {region}.", name=name, region=region(footprint.gaps, width, element))
        )
    if shared := footprint.overlaps:
        remarks.append(tr("`{name}`: several cores wrote {region}.", name=name, region=region(shared, width, element)))
    if outside := merged(footprint.outside(False) + footprint.outside(True)):
        reach = region(outside, element=element)
        remarks.append(tr("`{name}`: the kernel reached outside, to {region}.", name=name, region=reach))
    if not footprint.complete:
        remarks.append(tr("Only the first accesses to `{name}` are drawn.", name=name))
    return remarks
