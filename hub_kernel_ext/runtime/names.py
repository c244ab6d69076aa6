"""Finds the learner's own lines and names for the sites, buffers and allocations that the simulator reports."""

import re
from collections.abc import Iterator
from typing import Any

from hub_kernel_ext.records.finding import Phrase, Place, Value, phrase
from hub_kernel_ext.runtime.symbols import source_lines
from hub_kernel_ext.toolchain.sources import Sources

Json = dict[str, Any]

_LONGEST_DECLARATION = 500
_INIT_BUFFER = re.compile(r"InitBuffer\s*\(\s*(?:this\s*->\s*)?([^,]+?)\s*,")
_STATIC_TENSOR = re.compile(
    r"(\w+)\s*(?:=[^=]|\(\s*(?:AscendC::)?(?:T|Que)Position)|LocalTensor\s*<[^;()]*>\s*(\w+)\s*[({]"
)
_DECLARED = re.compile(r"(?:__ubuf__(?:[\w\s:<>]|\(\w+\))*?\s|\],\s*)(\w+)\s*(?=[\[;,])")
_ALLOCATED = re.compile(r"aclrtMalloc\s*\([^,&]*&\s*([^,()]+)|(\w+)\s*=[^=;]*GmAlloc")


class Names:
    def __init__(self, sources: Sources, records: list[Any]) -> None:
        """`records` holds every site that will be asked for, so that each module is read once."""
        self._sources = sources
        self._offsets: dict[str, set[int]] = {}
        for site in _sites(records):
            self._offsets.setdefault(site["module"], set()).add(site["offset"])
        self._lines: dict[str, dict[int, tuple[str, int]]] = {}

    def place(self, site: Json) -> Place | None:
        if module := site.get("module"):
            if module not in self._lines:
                self._lines[module] = source_lines(module, frozenset(self._offsets.get(module, ())))
            return self._sources.place(*self._lines[module].get(site["offset"], ("", 0)))
        return self._sources.place(site.get("file", ""), site.get("line", 0))

    def buffer(self, value: Json) -> Value:
        if "label" in value:
            return self.value(value["label"], [])
        site, sources = value["buffer"], self._sources
        place = self.place(site)
        text = place.text.rstrip() if place else sources.library_line(site.get("file", ""), site.get("line", 0))
        if place and text.endswith("("):
            text += "".join(sources.lines(place.file)[place.line : place.line + 1])
        text = text[:_LONGEST_DECLARATION]
        found = list((_STATIC_TENSOR if value["static"] else _INIT_BUFFER).finditer(text))
        if not found and "__ubuf__" in text and len(declared := list(_DECLARED.finditer(text))) == 1:
            found = declared
        if not found:
            return phrase("buffer-of-line", place=place) if place else phrase("library-buffer")
        return next(filter(None, found[min(value["ordinal"], len(found) - 1)].groups()))

    def value(self, sent: Value | Json, related: list[Place]) -> Value:
        """Adds the lines that it names to `related`."""
        if not isinstance(sent, dict):
            return sent
        if "term" in sent:
            return Phrase(sent["term"], self.values(sent.get("values", {}), related))
        if "buffer" in sent:
            return phrase("name", name=self.buffer(sent))
        if "allocation" in sent:
            return self._allocation(sent)
        if place := self.place(sent.get("at", sent)):
            related.append(place)
        where = place or phrase("library-line")
        return phrase("call-on-line", call=self.value(sent["call"], related), place=where) if "at" in sent else where

    def values(self, sent: Json, related: list[Place]) -> dict[str, Value]:
        return {name: self.value(value, related) for name, value in sent.items()}

    def _allocation(self, sent: Json) -> Phrase:
        if sent["name"]:
            return phrase("name", name=self.value(sent["name"], []))
        if (made := self.place(sent["allocation"])) is None:
            return phrase("unnamed-device-memory")
        if found := _ALLOCATED.search(made.text):
            return phrase("name", name=(found[1] or found[2]).strip())
        return phrase("allocated-on-line", place=made)


def plain_value(sent: Value | Json) -> Value:
    """A value that names nothing in the source."""
    if not isinstance(sent, dict):
        return sent
    return Phrase(sent["term"], {name: plain_value(value) for name, value in sent.get("values", {}).items()})


def _sites(value: Any) -> Iterator[Json]:
    if isinstance(value, dict) and "module" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _sites(inner)
