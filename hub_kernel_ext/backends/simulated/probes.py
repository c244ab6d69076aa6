"""Rewrites what C++ does silently in device code, so that the simulator sees it.

include/ascendc_sim/probes.h has the rest. Like those of variables.py, these edits are left out if they do not compile.
"""

import re
from collections.abc import Iterator

from hub_kernel_ext.toolchain.sources import Edit
from hub_kernel_ext.toolchain.tokens import Token, match_brackets

_NARROW_TYPES, _WIDE_TYPES = {"uint8_t", "uint16_t"}, {"int64_t", "uint64_t", "size_t"}
_NARROW_FIELD = re.compile(
    r"block(Count|Len)|repeatTimes|[ndm]Value|(left|right)Padding|[mn]Size|(src|dst)\w*(Stride|Gap|DValue|RepeatSize)"
)
_PARAMETERS = re.compile(r"(DataCopy(Ext)?|\w+Repeat|Nd2Nz|GatherMask|Mmad)Params|\w+Params(Full|V220)")
_COPY_FIELDS = ("blockCount", "blockLen", "srcStride", "dstStride")
_ASSERTIONS = {"ASSERT", "ASCENDC_ASSERT"}
_ENDS_A_STATEMENT = {";", "{", "}", ")", "else"}


def probing_edits(body: list[Token]) -> Iterator[Edit]:
    return _Body(body).edits()


class _Body:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.partners = tokens, match_brackets(tokens)
        self.texts = [token.text for token in tokens] + [";"] * 6

    def edits(self) -> Iterator[Edit]:
        texts = self.texts
        for at, token in enumerate(self.tokens):
            if token.text in _ASSERTIONS and texts[at - 1] in _ENDS_A_STATEMENT:
                if texts[self.partners.get(at + 1, at) + 1] == ";":
                    yield Edit(token.start, token.end, f"ASC_CHECKED_{token.text}")
            elif token.text == "=" and texts[at - 2] in (".", "->") and _NARROW_FIELD.fullmatch(texts[at - 1]):
                yield from self._fitting(at + 1, self._end_of_value(at + 1), texts[at - 1], converts=True)
            elif token.text == "*" and self._is_widened_late(at):
                yield from self._around(at - 1, at, "::ascendc_sim::factor(", ")")
            elif token.text == "{" and texts[at - 1] in (",", "("):
                yield from self._arguments(at)
            elif token.kind == "name" and "Params" in token.text and _PARAMETERS.fullmatch(token.text):
                opening = at + 1 + (self.tokens[min(at + 1, len(self.tokens) - 1)].kind == "name")
                fields = _COPY_FIELDS if token.text.startswith("DataCopy") else ()
                yield from self._arguments(opening + (texts[opening : opening + 2] == ["=", "{"]), fields)

    def _end_of_value(self, at: int) -> int:
        while self.texts[at] not in (",", ";", ")", "}"):
            at = self.partners.get(at, at) + 1
        return at

    def _arguments(self, opening: int, fields: tuple[str, ...] = ()) -> Iterator[Edit]:
        """Of a struct of an instruction's parameters. In braces, only a cast can cut a value."""
        start, end, values = opening + 1, self.partners.get(opening, opening), []
        while start < end:
            values.append((start, stop := self._end_of_value(start)))
            start = stop + 1
        for (start, stop), field in (
            zip(values, (*fields, *[""] * len(values)), strict=False) if len(values) > 2 else ()
        ):
            is_whole = "<" not in self.texts[start:stop]
            yield from self._fitting(start, stop, field, converts=self.texts[opening] == "(" and is_whole)

    def _fitting(self, start: int, stop: int, field: str, *, converts: bool) -> Iterator[Edit]:
        texts = self.texts
        if texts[start : start + 2] == ["static_cast", "<"] and texts[start + 2] in _NARROW_TYPES:
            inner = start + 4
        elif texts[start] == "(" and texts[start + 1] in _NARROW_TYPES and texts[start + 2] == ")":
            inner = start + 3
        elif texts[start] in _NARROW_TYPES:
            inner = start + 1
        else:
            inner = None
        if inner is not None and (self.partners.get(inner) == stop - 1 or inner == stop - 1):
            start, converts = inner, True
        if converts and any(each.kind == "name" for each in self.tokens[start:stop]):
            yield from self._around(start, stop, "(::ascendc_sim::fitting(", f', "{field}"))')

    def _is_widened_late(self, at: int) -> bool:
        """Whether this is a product of two names that begins an index, or is given to a 64-bit integer."""
        texts = self.texts
        if at < 5 or at + 1 >= len(self.tokens) or not self.tokens[at - 1].kind == self.tokens[at + 1].kind == "name":
            return False
        is_cast = texts[at - 2] == "(" and texts[at - 3] in (">", ")") and texts[at - 4] in _WIDE_TYPES
        return is_cast or texts[at - 2] == "[" or (texts[at - 2] == "=" and texts[at - 4] in _WIDE_TYPES)

    def _around(self, start: int, stop: int, before: str, after: str) -> Iterator[Edit]:
        yield Edit(self.tokens[start].start, self.tokens[start].start, before)
        yield Edit(self.tokens[stop - 1].end, self.tokens[stop - 1].end, after)
