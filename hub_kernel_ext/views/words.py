"""Numbers and lists, as the views say them."""

import math
from collections.abc import Callable, Iterable, Sequence

from hub_kernel_ext.base.words import listed, tr, trn
from hub_kernel_ext.records.trace import Span

LONGEST_NAME = 80
LONGEST_LINE = 200

_NOUNS: dict[str, Callable[[int, str], str]] = {
    "block": lambda count, which: trn("block {which}", "blocks {which}", count, which=which),
    "column": lambda count, which: trn("column {which}", "columns {which}", count, which=which),
    "core": lambda count, which: trn("core {which}", "cores {which}", count, which=which),
    "element": lambda count, which: trn("element {which}", "elements {which}", count, which=which),
    "row": lambda count, which: trn("row {which}", "rows {which}", count, which=which),
    "thread": lambda count, which: trn("thread {which}", "threads {which}", count, which=which),
    "tile": lambda count, which: trn("tile {which}", "tiles {which}", count, which=which),
}


def microseconds(value: float, decimals: int = 1) -> str:
    return f"{value:.{decimals}f} µs" if value == 0 or round(value, decimals) else f"{value:.1g} µs"


def brief_time(value: float) -> str:
    return f"{three_digits(value)} µs"


def three_digits(value: float) -> str:
    """Without an exponent, and with at most four decimals."""
    return f"{value:,.0f}" if value >= 100 or not value else f"{value:.{min(4, 2 - math.floor(math.log10(value)))}f}"


def byte_size(count: float) -> str:
    for unit, size in (("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10)):
        if count >= size:
            return f"{count / size:.4g} {unit}"
    return f"{count:.0f} B"


def numbers(ranges: Sequence[Span], most: int = 3) -> str:
    """'3, 8 to 11 and 2 more ranges'."""
    items = [
        str(begin) if end - begin == 1 else tr("{first} to {last}", first=begin, last=end - 1)
        for begin, end in ranges[:most]
    ]
    if len(ranges) > most:
        items.append(trn("{count} more range", "{count} more ranges", len(ranges) - most))
    return listed(items)


def spans(noun: str, ranges: Sequence[Span]) -> str:
    """'elements 3 and 8 to 11'."""
    return _NOUNS[noun](sum(end - begin for begin, end in ranges), numbers(ranges))


def runs_of(members: Iterable[int]) -> list[Span]:
    return merged((number, number + 1) for number in members)


def numbered(noun: str, members: Iterable[int]) -> str:
    """'cores 0 to 6'."""
    return spans(noun, runs_of(members))


def merged(ranges: Iterable[Span], gap: float = 0) -> list[Span]:
    """Sorts ranges and joins those that are at most `gap` apart."""
    joined: list[Span] = []
    for begin, end in sorted(ranges):
        if joined and begin <= joined[-1][1] + gap:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((begin, end))
    return joined


def shortened(text: str, most: int = LONGEST_LINE) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def excerpt(output: str, most: int = 12_000) -> str:
    """The start and the end of a long output."""
    output = output.rstrip("\n")
    if len(output) <= most:
        return output
    gap = trn("… {count} character left out …", "… {count} characters left out …", len(output) - most)
    return f"{output[: most // 2]}\n{gap}\n{output[-most // 2 :]}"
