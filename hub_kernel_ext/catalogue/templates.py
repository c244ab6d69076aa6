"""Fills the catalogue's templates. `{size}` and `{size:,}` are as in Python; `{size:,byte}` adds the noun."""

from collections.abc import Callable, Iterator, Mapping
from string import Formatter

from hub_kernel_ext.base.words import joined, listed, translated, trc, trn

_NOUNS: dict[str, Callable[[int, str], str]] = {
    "block": lambda count, number: trn("{number} block", "{number} blocks", count, number=number),
    "buffer": lambda count, number: trn("{number} buffer", "{number} buffers", count, number=number),
    "byte": lambda count, number: trn("{number} byte", "{number} bytes", count, number=number),
    "core": lambda count, number: trn("{number} core", "{number} cores", count, number=number),
    "element": lambda count, number: trn("{number} element", "{number} elements", count, number=number),
}


def filled(template: str, values: Mapping[str, object]) -> str:
    """In the learner's language. Raises KeyError if a value is missing."""
    parts = Formatter().parse(translated(template))
    return joined(
        piece
        for text, name, form, _ in parts
        for piece in (text, "" if name is None else _formatted(values[name], form or ""))
    )


def severity_name(severity: str) -> str:
    return trc("severity", "error") if severity == "error" else trc("severity", "warning")


def placeholders(template: str) -> Iterator[str]:
    return (name for _, name, _, _ in Formatter().parse(template) if name is not None)


def opening_placeholder(template: str) -> str | None:
    """None if it begins with words of its own."""
    return next((None if text else name for text, name, _, _ in Formatter().parse(translated(template))), None)


def _formatted(value: object, form: str) -> str:
    if isinstance(value, list):
        return listed(value)
    if (noun := form.removeprefix(",")) in _NOUNS and isinstance(value, int):
        return _NOUNS[noun](value, format(value, form.removesuffix(noun)))
    return format(value, form)
