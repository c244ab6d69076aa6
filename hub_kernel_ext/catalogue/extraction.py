"""Lets Babel extract the words of the catalogue and of the API manual, so that one .po file holds a whole language."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from hub_kernel_ext.base.rewording import messages_of, with_comments

# The rest of a kind's file is code.
_NOT_WORDS = {"severity", "options", "wrong", "right"}
# The rest of the manual's files is names and code.
_MANUALS_WORDS = {"title", "summary", "returns", "pipe", "rules", "forms", "parameters", "dtype_parts", "entries"}


def extract(file: BinaryIO, *_keywords: object, **_options: object) -> Iterator[tuple[int, None, str, list[str]]]:
    folder, table = Path(file.name).parent, tomllib.load(file)
    if folder.name == "manual":
        yield from ((0, None, text, ["manual"]) for text in _manual_texts(table, ""))
    elif folder.name == "examples":
        yield from _comments(each["code"] for each in table.values())
    else:
        texts = ((key, text) for key, text in _texts(table, "") if text and not key.endswith(".severity"))
        yield from ((0, None, text, [key]) for key, text in texts if key not in _NOT_WORDS)
        yield from _comments(table.get(key, "") for key in ("wrong", "right"))


def _comments(sources: Iterable[str]) -> Iterator[tuple[int, None, str, list[str]]]:
    return ((0, None, text, ["comment"]) for source in sources for text in messages_of(partial(with_comments, source)))


def _texts(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _texts(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _manual_texts(value: Any, key: str) -> Iterator[str]:
    if isinstance(value, str):
        yield from [value] * (key in _MANUALS_WORDS)
    elif isinstance(value, list):
        # A parameter's text is followed by its unit and its range.
        for each in value[:1] if key == "parameters" else value:
            yield from _manual_texts(each, key)
    else:
        has_names_as_keys = key in ("forms", "parameters", "dtype_parts", "entries")
        for name, each in value.items():
            is_entry = key == "entries" and isinstance(each, dict)
            yield from _manual_texts(each, "" if is_entry else key if has_names_as_keys else name)
