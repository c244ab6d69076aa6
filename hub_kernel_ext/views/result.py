"""The result view: actual against expected, where the wrong elements lie, and who wrote them."""

from __future__ import annotations

import math
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hub_kernel_ext.views.digits import number, told_apart
from hub_kernel_ext.views.footprint import Footprint
from hub_kernel_ext.views.matrix import region
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track, ticks
from hub_kernel_ext.views.tiling import legend_of, matrix_track, strip_track
from hub_kernel_ext.views.trace import Trace
from hub_kernel_ext.views.words import Span, numbered, sentence

if TYPE_CHECKING:
    from hub_kernel_ext.runtime.comparison import Comparison

MOST_SAMPLES = 5
MOST_CELLS = 300
LEVELS = {"right": "right", "some": "partly wrong", "wrong": "wrong"}


def result_picture(comparison: Comparison, trace: Trace | None) -> Picture:
    picture = Picture(remarks=[] if comparison.passed else explanation(comparison, trace))
    if comparison.size:
        picture.tracks.append(_error_track(comparison))
        picture.table = [("element", "actual", "expected"), *_sample_rows(comparison)]
    looks = {mark.look for track in picture.tracks for mark in track.marks}
    footprint = _footprint_of(comparison, trace)
    if footprint and not comparison.passed:
        width = _columns(comparison) * footprint.bytes // comparison.size
        writers = matrix_track(footprint, True, width) if width else strip_track(footprint, True)
        if writers:
            picture.tracks[0].lines = writers.lines if width else 1
            picture.tracks.insert(0, writers)
    if not comparison.passed:
        picture.legend = [(look, meaning) for look, meaning in LEVELS.items() if look in looks]
        picture.legend += legend_of(picture.tracks)
    picture.legend.append(("", f"rtol {comparison.rtol:g}, atol {comparison.atol:g}"))
    return picture


def headline(comparison: Comparison) -> str:
    if comparison.largest_error == 0:
        return comparison.summary()
    finite = math.isfinite(comparison.largest_error)
    error = number(comparison.largest_error, 2 if comparison.passed else 4) if finite else "not finite"
    return f"{comparison.summary()} The largest error is {error}."


def result_text(comparison: Comparison, trace: Trace | None) -> list[str]:
    """Rounding errors differ from one processor to the next, so a passed comparison's are not part of its text."""
    if comparison.passed:
        return [comparison.summary()]
    samples = [
        f"  {position} is {actual}, expected {expected}" for position, actual, expected in _sample_rows(comparison, 4)
    ]
    return [headline(comparison), " ".join(explanation(comparison, trace)), *samples]


def _sample_rows(comparison: Comparison, digits: int = 7) -> list[tuple[str, str, str]]:
    rows = []
    for index, actual, expected in comparison.samples[:MOST_SAMPLES]:
        position = ", ".join(str(axis) for axis in np.unravel_index(index, comparison.shape or (1,)))
        pair = [actual, expected]
        texts = [number(value, digits) for value in pair] if comparison.passed else told_apart(pair, digits)
        rows.append((f"[{position}]", texts[0], texts[1]))
    return rows


def explanation(comparison: Comparison, trace: Trace | None) -> list[str]:
    """Says where the wrong elements lie, in terms of cores and tiles if the trace knows the tensor."""
    wrong = [(int(begin), int(end)) for begin, end in comparison.wrong_ranges]
    if not wrong:
        return []
    whole = sum(end - begin for begin, end in wrong) == comparison.wrong_count
    where = sentence(f"{'wrong' if whole else 'wrong, among others'}: {region(wrong, _columns(comparison) * whole)}")
    footprint = _footprint_of(comparison, trace)
    if footprint is None:
        return [where]
    item = footprint.bytes // comparison.size
    gaps = [(begin // item, -(-end // item)) for begin, end in footprint.gaps]
    sentences = []
    if unwritten := _meeting(gaps, wrong):
        one = unwritten[-1][1] - unwritten[0][0] == 1
        sentences.append(
            sentence(f"{region(unwritten, _columns(comparison))} {'was' if one else 'were'} written by no core")
        )
    if shared := _meeting([(begin // item, -(-end // item)) for begin, end in footprint.overlaps], wrong):
        sentences.append(sentence(f"several cores wrote {region(shared, _columns(comparison))}"))
    elif writers := _writers(footprint, [(begin * item, end * item) for begin, end in wrong]):
        subject = (
            "the other wrong elements are" if unwritten else "it is" if comparison.wrong_count == 1 else "they are"
        )
        sentences += [] if unwritten else [where]
        sentences.append(sentence(f"{subject if whole else 'the first wrong elements are'} {writers}"))
    return sentences or [where]


def _columns(comparison: Comparison) -> int:
    """0 unless the data is drawn as a matrix."""
    return comparison.shape[-1] if len(comparison.error_map) > 1 and comparison.shape[-1] > 1 else 0


def _footprint_of(comparison: Comparison, trace: Trace | None) -> Footprint | None:
    for footprint in trace.footprints if trace and comparison.size else ():
        if comparison.name in (*footprint.names, footprint.name) and footprint.bytes % comparison.size == 0:
            return footprint if footprint.bytes else None
    return None


def _touching(begin: NDArray[np.int64], end: NDArray[np.int64], ranges: list[Span]) -> NDArray[np.bool_]:
    """For each range from `begin` to `end`: does it meet one of the sorted `ranges`?"""
    begins, ends = np.array(ranges).T
    touching: NDArray[np.bool_] = np.searchsorted(ends, begin, "right") < np.searchsorted(begins, end, "left")
    return touching


def _meeting(candidates: list[Span], ranges: list[Span]) -> list[Span]:
    if not candidates:
        return []
    begin, end = np.array(candidates).T
    return [span for span, meets in zip(candidates, _touching(begin, end, ranges), strict=True) if meets]


def _writers(footprint: Footprint, wrong: list[Span]) -> str:
    """'all in core 7's last tile'."""
    writes = footprint.writes
    if writes is None or not (guilty := _touching(writes.begin, writes.end, wrong)).any():
        return ""
    last_tiles = np.zeros(writes.core.max() + 1, np.int64)
    np.maximum.at(last_tiles, writes.core, writes.tile)
    core, tile = writes.core[guilty], writes.tile[guilty]
    cores, tiles = np.unique(core).tolist(), np.unique(tile).tolist()
    several = np.unique(writes.core).size
    who = "every core" if len(cores) == several > 1 else numbered("core", cores)
    if not last_tiles[core].any():
        return f"in the part{'s' * (1 < len(cores) < several)} written by {who}"
    if (tile == last_tiles[core]).all():
        which = "last tile"
    elif len(tiles) == 1:
        which = "first tile" if tiles == [0] else f"tile {tiles[0]}"
    else:
        return f"in {numbered('tile', tiles)} of {who}"
    return f"all in {who}'s {which}" if len(cores) == 1 else f"all in the {which} of {who}".replace("the tile", "tile")


def _error_track(comparison: Comparison) -> Track:
    shares = np.asarray(comparison.error_map, np.float64)
    shares = shares if _columns(comparison) else shares.reshape(1, -1)
    while len(cells := _cells(shares)) > MOST_CELLS:
        shares = _halved(_halved(shares).T).T
    marks = [Mark(look, meaning, [bar for at, bar in cells if at == look]) for look, meaning in LEVELS.items()]
    shape = " × ".join(map(str, comparison.shape))
    track = Track(comparison.name or "result", [mark for mark in marks if mark.bars], shape, "checked")
    if _columns(comparison):
        track.lines = 1 if comparison.passed else min(4, max(2, len(shares) / 3))
        track.ticks = ticks(0, comparison.shape[-1], least_step=1)
    else:
        track.ticks = ticks(0, comparison.size, least_step=1)
    return track


def _cells(shares: NDArray[np.float64]) -> list[tuple[str, Bar]]:
    """Rectangles of equal level: equal neighbouring rows are drawn once."""
    height, width = shares.shape
    looks, cells, top = list(LEVELS), [], 0
    for row, repeats in groupby(((shares > 0).astype(int) + (shares >= 0.999)).tolist()):
        rows, left = len(list(repeats)), 0
        for level, same in groupby(row):
            columns = len(list(same))
            cells.append((looks[level], Bar(left / width, columns / width, "", top / height, rows / height)))
            left += columns
        top += rows
    return cells


def _halved(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    even = np.concatenate([shares, shares[-1:]]) if len(shares) % 2 else shares
    return (even[::2] + even[1::2]) / 2
