"""Numbers with the digits that tell them apart, and no more: further ones differ from one processor to the next."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

Number = int | float | complex

MOST_WHOLE_DIGITS = 6  # a larger float may have an exponent
MOST_DECIMALS = 4  # of a microsecond: less than a cycle


def number(value: Number, digits: int, gap: float = math.inf) -> str:
    """With `digits` significant digits, or more if its whole part needs them or another value lies `gap` away."""
    if isinstance(value, int):
        return str(value)
    size = max((abs(part) for part in (value.real, value.imag) if math.isfinite(part)), default=0)
    if size:
        whole = _magnitude(size) + 1
        digits = max(digits, whole if whole <= MOST_WHOLE_DIGITS else 0)
        if gap < size:
            # The last digit is worth half the gap at most, so the two cannot be rounded to the same.
            digits = max(digits, whole - math.floor(math.log10(gap) - math.log10(2)))
    return f"{value:.{digits}g}"


def told_apart(values: Sequence[Number], digits: int) -> list[str]:
    """Values that differ get texts that differ."""
    gaps: dict[Number, float] = {}
    ordered = sorted({value for value in values if value == value}, key=lambda value: (value.real, value.imag))
    for pair in pairwise(ordered):
        gap = max(_distance(pair[0].real, pair[1].real), _distance(pair[0].imag, pair[1].imag))
        gaps |= {value: min(gap, gaps.get(value, gap)) for value in pair}
    return [number(value, digits, gaps.get(value, math.inf)) for value in values]


def decimals_apart(times: Sequence[float]) -> int:
    """The fewest decimals, from one, with which no two of these times look alike."""
    apart = [len({round(time, decimals) for time in times}) for decimals in range(1, MOST_DECIMALS + 1)]
    return 1 + apart.index(max(apart))


def _magnitude(size: float) -> int:
    return int(f"{size:.16e}".partition("e")[2])


def _distance(a: float, b: float) -> float:
    """Exact, also between a large integer and a float."""
    if a == b:
        return 0
    if not (math.isfinite(a) and math.isfinite(b) and math.isfinite(a - b)):
        return math.inf
    return float(abs(Fraction(a) - Fraction(b)))
