"""Numbers and lists, as the views say them."""

from collections.abc import Iterable, Sequence

Span = tuple[int, int]  # begin and end, the end excluded

LONGEST_NAME = 80
LONGEST_LINE = 200


def microseconds(value: float, decimals: int = 1) -> str:
    return f"{value:.{decimals}f} µs" if value == 0 or round(value, decimals) else f"{value:.1g} µs"


def byte_size(count: float) -> str:
    for unit, size in (("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10)):
        if count >= size:
            return f"{count / size:.4g} {unit}"
    return f"{count:.0f} B"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def spans(noun: str, ranges: Sequence[Span], most: int = 3) -> str:
    """'elements 3, 8 to 11 and 2 more ranges'."""
    items = [str(begin) if end - begin == 1 else f"{begin} to {end - 1}" for begin, end in ranges[:most]]
    if len(ranges) > most:
        items.append(counted(len(ranges) - most, "more range"))
    single = len(ranges) == 1 and ranges[0][1] - ranges[0][0] == 1
    return f"{noun}{'' if single else 's'} {listed(items)}"


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """'cores 0 to 6'."""
    return spans(noun, merged((number, number + 1) for number in numbers))


def merged(ranges: Iterable[Span], gap: float = 0) -> list[Span]:
    """Sorts ranges and joins those that are at most `gap` apart."""
    joined: list[Span] = []
    for begin, end in sorted(ranges):
        if joined and begin <= joined[-1][1] + gap:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((begin, end))
    return joined


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def shortened(text: str, most: int = LONGEST_LINE) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def excerpt(output: str, most: int = 12_000) -> str:
    """The start and the end of a long output."""
    output = output.rstrip("\n")
    if len(output) <= most:
        return output
    return f"{output[: most // 2]}\n… {len(output) - most} characters left out …\n{output[-most // 2 :]}"
