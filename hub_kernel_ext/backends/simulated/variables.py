"""Rewrites the local variables of device code so that the simulator sees each access to them.

`int s;` becomes `int &&s = Bare<int>("s").value;`. Only a variable that can be unset or overrun is rewritten. A
rewrite that does not compile does no harm: the build then goes on without any.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ascendc_front_end.model import Pass
from hub_kernel_ext.toolchain.sources import Edit
from hub_kernel_ext.toolchain.tokens import Token, joined, match_brackets

_TYPE_WORDS = {"bool", "char", "short", "int", "long", "signed", "unsigned", "float"}
_NUMBER_TYPE = re.compile(r"u?int\d+_t|size_t|half|bfloat16_t|GM_ADDR|event_t|TEventID|DTYPE_\w+")
_QUALIFIERS = {"__gm__", "__ubuf__", "__cbuf__", "volatile"}
_OPENS_A_TYPE = {"struct", "class", "union", "enum"}
_LONGEST_TYPE = 64


@dataclass(frozen=True)
class Types:
    """The names that the learner's files give to types."""

    names: frozenset[str]
    with_constructor: frozenset[str]

    @classmethod
    def of(cls, found: Pass) -> "Types":
        # Setting a bit-field reads its neighbours, set or not.
        names = set() if any(each.has_bit_fields for each in found.records) else found.type_names
        return cls(frozenset(names), frozenset(names & {each.name for each in found.records if each.has_constructor}))


def _is_number_type(word: str) -> bool:
    return word in _TYPE_WORDS or _NUMBER_TYPE.fullmatch(word) is not None


def watching_edits(body: list[Token], types: Types) -> Iterator[Edit]:
    """None where there is a `decltype`, which would see a reference."""
    return iter(()) if any(token.text == "decltype" for token in body) else _Body(body, types).edits()


class _Body:
    def __init__(self, tokens: list[Token], types: Types) -> None:
        self.tokens, self.types = tokens, types
        self.texts = [token.text for token in tokens] + [";"] * 2
        self.partners = match_brackets(tokens)

    def edits(self) -> Iterator[Edit]:
        done = 0
        for at, (before, token) in enumerate(pairwise(self.tokens), 1):
            starts_statement = before.text in ("{", "}", ";") or self.texts[at - 2 : at] == ["for", "("]
            if at < done or not starts_statement:
                continue
            if token.text in _OPENS_A_TYPE:
                done = self._end_of(at, (";",))
            elif (found := self._type_at(at)) is not None:
                done = self._end_of(at, (";",))
                yield from self._declarators(at, *found, done)

    def _end_of(self, at: int, stops: tuple[str, ...]) -> int:
        while at < len(self.tokens) and self.texts[at] not in (*stops, ")", "}"):
            at = self.partners.get(at, at) + 1
        return at

    def _type_at(self, at: int) -> tuple[int, str] | None:
        """Where the type ends, and its own name, if it is one whose variables may be unset."""
        texts = self.texts
        while texts[at] in _QUALIFIERS:
            at += 1
        if texts[at] in _TYPE_WORDS:
            while texts[at] in _TYPE_WORDS:
                at += 1
            return at, texts[at - 1]
        while texts[at + 1] == "::":
            at += 2
        name, at = texts[at], at + 1
        if not (name in self.types.names or _is_number_type(name)):
            return None
        if texts[at] != "<":
            return at, name
        depth = 0
        for end in range(at, min(at + _LONGEST_TYPE, len(texts))):
            depth += (texts[end] == "<") - (texts[end] == ">")
            if depth == 0:
                return end + 1, name
        return None

    def _declarators(self, start: int, at: int, type_name: str, end: int) -> Iterator[Edit]:
        base = joined(self.tokens[start:at])
        while at < end:
            stop, name = self._end_of(at, (",", ";")), at
            while self.texts[name] == "*":
                name += 1
            if name >= stop or self.tokens[name].kind != "name":
                return
            has_constructor = name == at and type_name in self.types.with_constructor
            yield from self._declarator(base + "*" * (name - at), name, stop, has_constructor)
            # A comma may be part of an initialiser's template arguments.
            if "<" in self.texts[name:stop]:
                return
            at = stop + 1

    def _declarator(self, element: str, at: int, stop: int, has_constructor: bool) -> Iterator[Edit]:
        name, after = self.tokens[at], at + 1
        while self.texts[after] == "[" and self.partners.get(after, after) > after + 1:
            after = self.partners[after] + 1
        bounds, last = joined(self.tokens[at + 1 : after]), self.tokens[after - 1]
        if "__ubuf__" in element and "*" not in element:
            return
        whole = element + bounds
        opening = after + (self.texts[after] == "=")
        is_bracketed = self.partners.get(opening) == stop - 1
        initialised = f'Initialised<{whole}>{{{{"{name.text}", sizeof({whole}), '
        if after == stop:
            before, closing = f'Bare<{whole}>("{name.text}").value', ""
        elif bounds and is_bracketed and self.texts[opening] == "{":
            before, closing = f"{initialised}false}}, ", "}.value"
        elif has_constructor and is_bracketed and opening == after and self.texts[opening:stop] != ["(", ")"]:
            before, closing = f"{initialised}true}}, (::ascendc_sim::after_watch(), {whole}", ")}.value"
        else:
            return
        yield Edit(name.start, name.end, f"(&&{name.text})" if bounds else f"&&{name.text}")
        if opening > after:
            yield Edit(self.tokens[after].end, self.tokens[after].end, f" ::ascendc_sim::{before}")
        else:
            yield Edit(last.end, last.end, f" = ::ascendc_sim::{before}")
        if closing:
            yield Edit(self.tokens[stop - 1].end, self.tokens[stop - 1].end, closing)
