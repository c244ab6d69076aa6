"""Splits C++ into tokens. Any text can be split, in time linear in its length."""

import itertools
import re
from bisect import bisect
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<newline>\n)
      | (?P<skip>(?:[^\S\n]|\\\n)++ | //(?:\\\n|[^\n])*+ | /\*.*?(?:\*/|\Z))
      | (?P<string>(?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)
                  | (?:u8|[uUL])?(?:"(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'?))
      | (?P<number>\.?\d(?:[eEpP][+-]|'\w|[\w.])*+)
      | (?P<name>\w++)
      | (?P<symbol><<<|::|->|\.\.\.|[-+*/%&|^!=]=|&&|\|\||\+\+|--|.)""",
    re.VERBOSE | re.DOTALL,
)
_INCLUDED = re.compile(r'"([^"\n]+)"|<([^>\n]+)>')
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    kind: str  # "name", "number", "string" or "symbol"; each `>` stands alone
    text: str
    start: int
    line: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokenize(text: str) -> tuple[list[Token], list[list[Token]]]:
    """The tokens of the code, and those of each preprocessor directive from its `#` on."""
    code: list[Token] = []
    directives: list[list[Token]] = []
    into, line, line_is_empty = code, 1, True
    for match in _TOKEN.finditer(text):
        kind, piece = match.lastgroup, match.group()
        if kind == "newline":
            into, line_is_empty = code, True
        elif kind != "skip":
            if piece == "#" and line_is_empty:
                directives.append(into := [])
            into.append(Token(kind or "symbol", piece, match.start(), line))
            line_is_empty = False
        line += piece.count("\n")
    return code, directives


class Include(NamedTuple):
    name: str | None  # None where a macro gives it
    quoted: bool
    start: int
    end: int


@dataclass
class Tokens:
    """Of one file, without what is under `#if 0`. What they mean is for the front end to say."""

    code: list[Token]
    directives: list[list[Token]]
    includes: list[Include]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(token.text for tokens in (self.code, *self.directives) for token in tokens)


@lru_cache(maxsize=64)
def tokens_of(text: str) -> Tokens:
    code, directives = _without_if_0(*tokenize(text))
    includes = []
    for directive in directives:
        if len(directive) > 2 and directive[1].text == "include":
            found = _INCLUDED.match(text, directive[2].start)
            name, end = (found[1] or found[2], found.end()) if found else (None, directive[-1].end)
            includes.append(Include(name, bool(found and found[1]), directive[2].start, end))
        for word, operand in zip(directive, directive[2:], strict=False):
            if word.text == "__has_include" and (found := _INCLUDED.match(text, operand.start)):
                includes.append(Include(found[1] or found[2], bool(found[1]), *found.span()))
    return Tokens(code, directives, includes)


def _without_if_0(code: list[Token], directives: list[list[Token]]) -> tuple[list[Token], list[list[Token]]]:
    live_code: list[Token] = []
    live_directives: list[list[Token]] = []
    dead_depth = position = 0
    for directive in directives:
        end = bisect(code, directive[0].start, position, key=lambda token: token.start)
        live_code += [] if dead_depth else code[position:end]
        position, words = end, [token.text for token in directive[1:]]
        if not dead_depth:
            dead_depth = int(words == ["if", "0"])
        elif words[:1] in (["if"], ["ifdef"], ["ifndef"]):
            dead_depth += 1
        elif words[:1] == ["endif"] or (dead_depth == 1 and words[:1] in (["else"], ["elif"])):
            dead_depth -= 1
        live_directives += [] if dead_depth else [directive]
    return live_code + ([] if dead_depth else code[position:]), live_directives


def match_brackets(tokens: list[Token]) -> dict[int, int]:
    """For each opening bracket that is closed, the index of its partner."""
    partners: dict[int, int] = {}
    open_brackets: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in _CLOSERS:
            open_brackets.append(index)
        elif open_brackets and token.text == _CLOSERS[tokens[open_brackets[-1]].text]:
            partners[open_brackets.pop()] = index
    return partners


def split_list(tokens: list[Token]) -> list[list[Token]]:
    """Splits a list of parameters at the commas outside all brackets, angle brackets included."""
    items: list[list[Token]] = [[]]
    depth = angles = 0
    for token in tokens:
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if depth == 0:
            angles = max(0, angles + (token.text == "<") - (token.text == ">"))
        if token.text == "," and depth == angles == 0:
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def joined(tokens: list[Token]) -> str:
    """The tokens on one line, touching where they touched in the source."""
    gaps = ("" if before.end == token.start else " " for before, token in itertools.pairwise(tokens))
    return "".join(gap + token.text for gap, token in zip(["", *gaps], tokens, strict=False))
