"""The result view: actual against expected, where the wrong elements lie, and who wrote them."""

import math
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from hub_kernel_ext.base.words import capitalised, sentences, tr, tr_later, trc, trn
from hub_kernel_ext.records.comparison import Comparison
from hub_kernel_ext.records.trace import Span
from hub_kernel_ext.views.digits import number, told_apart
from hub_kernel_ext.views.footprint import Footprint
from hub_kernel_ext.views.matrix import region
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track, ticks
from hub_kernel_ext.views.tiling import legend_of, matrix_track, strip_track
from hub_kernel_ext.views.trace import Traced
from hub_kernel_ext.views.words import numbered

MOST_SAMPLES = 5
MOST_CELLS = 300
LEVELS = {"right": tr_later("right"), "some": tr_later("partly wrong"), "wrong": tr_later("wrong")}


def result_picture(comparison: Comparison, trace: Traced | None) -> Picture:
    picture = Picture(remarks=[] if comparison.passed else explanation(comparison, trace))
    if comparison.size:
        picture.tracks.append(_error_track(comparison))
        picture.table = [(tr("element"), tr("actual"), tr("expected")), *_sample_rows(comparison)]
    looks = {mark.look for track in picture.tracks for mark in track.marks}
    footprint = _footprint_of(comparison, trace)
    if footprint and not comparison.passed:
        width = _columns(comparison) * footprint.bytes // comparison.size
        writers = matrix_track(footprint, True, width) if width else strip_track(footprint, True)
        if writers:
            picture.tracks[0].lines = writers.lines if width else 1
            picture.tracks.insert(0, writers)
    if not comparison.passed:
        picture.legend = [(look, tr(meaning)) for look, meaning in LEVELS.items() if look in looks]
        picture.legend += legend_of(picture.tracks)
    picture.legend.append(("", f"rtol {comparison.rtol:g}, atol {comparison.atol:g}"))
    return picture


def summary(comparison: Comparison) -> str:
    array, size = f"`{comparison.name}`" if comparison.name else tr("the result"), comparison.size
    if size == 0:
        return tr("There are no elements of {array} to check.", array=array)
    if comparison.passed:
        return trn("The one element of {array} matches.", "All {count:,} elements of {array} match.", size, array=array)
    if size == 1:
        return tr("The one element of {array} is wrong.", array=array)
    return trn(
        "{count:,} of {size:,} elements of {array} is wrong.",
        "{count:,} of {size:,} elements of {array} are wrong.",
        comparison.wrong_count,
        size=size,
        array=array,
    )


def headline(comparison: Comparison) -> str:
    if comparison.largest_error == 0:
        return summary(comparison)
    finite = math.isfinite(comparison.largest_error)
    error = number(comparison.largest_error, 2 if comparison.passed else 4) if finite else tr("not finite")
    return sentences(summary(comparison), tr("The largest error is {error}.", error=error))


def result_text(comparison: Comparison, trace: Traced | None) -> list[str]:
    """Rounding errors differ from one processor to the next, so a passed comparison's are not part of its text."""
    if comparison.passed:
        return [summary(comparison)]
    samples = [
        tr("  {position} is {actual}, expected {expected}", position=position, actual=actual, expected=expected)
        for position, actual, expected in _sample_rows(comparison, 4)
    ]
    return [headline(comparison), sentences(*explanation(comparison, trace)), *samples]


def _sample_rows(comparison: Comparison, digits: int = 7) -> list[tuple[str, str, str]]:
    rows = []
    for sample in comparison.samples[:MOST_SAMPLES]:
        position = ", ".join(str(axis) for axis in np.unravel_index(sample.index, comparison.shape or (1,)))
        pair = [complex(*value) if isinstance(value, tuple) else value for value in (sample.actual, sample.expected)]
        texts = [number(value, digits) for value in pair] if comparison.passed else told_apart(pair, digits)
        rows.append((f"[{position}]", texts[0], texts[1]))
    return rows


def explanation(comparison: Comparison, trace: Traced | None) -> list[str]:
    """Says where the wrong elements lie, in terms of cores and tiles if the trace knows the tensor."""
    if not (wrong := comparison.wrong_ranges):
        return []
    whole = sum(end - begin for begin, end in wrong) == comparison.wrong_count
    if whole:
        where = tr("Wrong: {region}.", region=region(wrong, _columns(comparison)))
    else:
        where = tr("Wrong, among others: {region}.", region=region(wrong))
    footprint = _footprint_of(comparison, trace)
    if footprint is None:
        return [where]
    item = footprint.bytes // comparison.size
    gaps = [(begin // item, -(-end // item)) for begin, end in footprint.gaps]
    found = []
    if unwritten := _meeting(gaps, wrong):
        count, part = unwritten[-1][1] - unwritten[0][0], capitalised(region(unwritten, _columns(comparison)))
        found.append(trn("{region} was written by no core.", "{region} were written by no core.", count, region=part))
    if shared := _meeting([(begin // item, -(-end // item)) for begin, end in footprint.overlaps], wrong):
        found.append(tr("Several cores wrote {region}.", region=region(shared, _columns(comparison))))
    elif writers := _writers(footprint, [(begin * item, end * item) for begin, end in wrong]):
        found += [] if unwritten else [where]
        if not whole:
            found.append(tr("The first wrong elements are {where}.", where=writers))
        elif unwritten:
            found.append(tr("The other wrong elements are {where}.", where=writers))
        else:
            found.append(trn("It is {where}.", "They are {where}.", comparison.wrong_count, where=writers))
    return found or [where]


def _columns(comparison: Comparison) -> int:
    """0 unless the data is drawn as a matrix."""
    return comparison.shape[-1] if len(comparison.error_map) > 1 and comparison.shape[-1] > 1 else 0


def _footprint_of(comparison: Comparison, trace: Traced | None) -> Footprint | None:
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
    everyone = tr("every block") if footprint.doer == "block" else tr("every core")
    who = everyone if len(cores) == several > 1 else numbered(footprint.doer, cores)
    if not last_tiles[core].any():
        parts = 1 if len(cores) == several else len(cores)
        return trn("in the part written by {who}", "in the parts written by {who}", parts, who=who)
    if (tile == last_tiles[core]).all():
        return trn("all in {who}'s last tile", "all in the last tile of {who}", len(cores), who=who)
    if len(tiles) > 1:
        return tr("in {tiles} of {who}", tiles=numbered("tile", tiles), who=who)
    if tiles == [0]:
        return trn("all in {who}'s first tile", "all in the first tile of {who}", len(cores), who=who)
    return trn("all in {who}'s tile {tile}", "all in tile {tile} of {who}", len(cores), who=who, tile=tiles[0])


def _error_track(comparison: Comparison) -> Track:
    shares = np.asarray(comparison.error_map, np.float64)
    shares = shares if _columns(comparison) else shares.reshape(1, -1)
    while len(cells := _cells(shares)) > MOST_CELLS:
        shares = _halved(_halved(shares).T).T
    marks = [Mark(look, tr(meaning), [bar for at, bar in cells if at == look]) for look, meaning in LEVELS.items()]
    shape = " × ".join(map(str, comparison.shape))
    track = Track(
        comparison.name or tr("result"), [mark for mark in marks if mark.bars], shape, trc("a tensor", "checked")
    )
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
