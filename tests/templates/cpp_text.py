"""Spells Python values for the programs that the tests write."""

from collections.abc import Iterable


def braces(values: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, values)) + "}"
