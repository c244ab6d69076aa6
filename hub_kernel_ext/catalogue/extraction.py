"""Lets Babel extract the catalogue's words, so that one .po file holds a whole language."""

import tomllib
from collections.abc import Iterator
from typing import Any, BinaryIO

# The rest of a kind's file is code.
_NOT_WORDS = {"severity", "options", "wrong", "right"}


def extract(file: BinaryIO, *_keywords: object, **_options: object) -> Iterator[tuple[int, None, str, list[str]]]:
    for key, text in _texts(tomllib.load(file), ""):
        if text and key not in _NOT_WORDS:
            yield 0, None, text, [key]


def _texts(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _texts(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
