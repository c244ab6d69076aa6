"""The contents of `complete_reply` and `inspect_reply` for a kernel cell."""

import logging
from argparse import ArgumentParser
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from hub_kernel_ext.base.errors import HubError
from hub_kernel_ext.editor import magic_line
from hub_kernel_ext.editor.background import Background
from hub_kernel_ext.editor.cell import Cell
from hub_kernel_ext.editor.completion import Offer, is_completable, offers, quick_offers
from hub_kernel_ext.editor.cursor import Cursor
from hub_kernel_ext.editor.help import bundle_of, help_at, quick_help
from hub_kernel_ext.editor.surroundings import Surroundings, chip_of

# JupyterLab drops a completion that takes a second. It waits for help.
_COMPLETION_SECONDS, _HELP_SECONDS = 0.8, 3
_TYPES = "_jupyter_types_experimental"

Reply = dict[str, Any]
_Result = TypeVar("_Result")


@dataclass
class Answers:
    parsers: Mapping[str, ArgumentParser]  # by the magic's name
    exercise_ids: Callable[[], Iterable[str]]
    file_of_exercise: Callable[[str], Path | None]
    complete_python: Callable[[str, int], Awaitable[Reply]]
    inspect_python: Callable[[str, int], Awaitable[Reply]]
    _background: Background = field(default_factory=Background)

    async def complete(self, code: str, offset: int) -> Reply:
        if (cell := Cell.of(code, self.parsers)) is None:
            return await self.complete_python(code, offset)
        if offset <= cell.name_end:
            typed = code[:offset].lstrip("\ufeff").lstrip()
            found_magics = [Offer(f"%%{name}", "magic") for name in self.parsers if f"%%{name}".startswith(typed)]
            return _completions(found_magics if typed else [], offset - len(typed), offset)
        if offset <= cell.line_end:
            return await self._complete_line(cell, offset)
        cursor = Cursor(cell.file_at(offset), offset)
        if not (cell.is_source and is_completable(cursor)):
            return _completions([], offset, offset)
        found = await self._in_time(offers, cell, cursor, _COMPLETION_SECONDS)
        reply = _completions(quick_offers(cursor) if found is None else found, cursor.word_start, offset)
        return _provisional(reply) if found is None else reply

    async def inspect(self, code: str, offset: int) -> Reply:
        if (cell := Cell.of(code, self.parsers)) is None:
            return await self.inspect_python(code, offset)
        if offset <= cell.line_end:
            return await self._inspect_line(cell, offset)
        cursor = Cursor(cell.file_at(offset), offset)
        if not (cell.is_source and cursor.is_in_code):
            return _help({})
        found = await self._in_time(help_at, cell, cursor, _HELP_SECONDS)
        if found is None:
            return _provisional(_help(bundle_of(quick_help(cursor, chip_of(cell)))))
        return _help(bundle_of(found))

    async def _complete_line(self, cell: Cell, offset: int) -> Reply:
        word = magic_line.word_at(cell, offset)
        if (start := magic_line.python_start(word)) is None:
            return _completions(magic_line.line_offers(cell, word, self.exercise_ids), word.start, offset)
        reply = await self.complete_python(cell.code[start:offset], offset - start)
        typed = (each for each in reply["metadata"].get(_TYPES, ()) if each["type"] not in ("magic", "path"))
        found = [Offer(each["text"], each["type"], each.get("signature", "")) for each in typed]
        return _completions(found, start + reply["cursor_start"], start + reply["cursor_end"])

    async def _inspect_line(self, cell: Cell, offset: int) -> Reply:
        if offset > cell.name_end:
            word = next((each for each in cell.words() if each.start <= offset <= each.end), None)
            if word and (start := magic_line.python_start(word)) is not None and start <= offset:
                reply = await self.inspect_python(cell.code[start : word.end].rstrip("\"'"), offset - start)
                if reply["found"]:
                    return reply
            if paragraphs := magic_line.option_help(cell, offset):
                return _help(bundle_of(paragraphs))
        magic = cell.code[: cell.name_end].strip("\ufeff").strip()
        return await self.inspect_python(magic, len(magic))

    async def _in_time(
        self, work: Callable[[Surroundings], _Result], cell: Cell, cursor: Cursor, seconds: float
    ) -> _Result | None:
        """None if the front end is not ready, or fails. A run of the cell says why, where it matters."""
        try:
            return await self._background.result_of(
                lambda: work(Surroundings(cell, cursor, self.file_of_exercise)), seconds
            )
        except (TimeoutError, HubError, OSError, ValueError):
            logging.getLogger(__name__).debug(work.__name__, exc_info=True)
            return None


def _completions(found: list[Offer], start: int, end: int) -> Reply:
    types = [
        {"start": start, "end": end, "text": each.text, "type": each.kind, "signature": each.signature}
        for each in found
    ]
    matches = [each.text for each in found]
    return {"status": "ok", "matches": matches, "cursor_start": start, "cursor_end": end, "metadata": {_TYPES: types}}


def _help(bundle: dict[str, str]) -> Reply:
    return {"status": "ok", "found": bool(bundle), "data": bundle, "metadata": {}}


def _provisional(reply: Reply) -> Reply:
    """Tells a client that asking again may give more."""
    return {**reply, "metadata": {**reply["metadata"], "ascendc_hub": {"provisional": True}}}
