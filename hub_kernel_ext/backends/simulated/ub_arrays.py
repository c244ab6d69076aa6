"""Gives a kernel's `__ubuf__` variables a place in the Unified Buffer, in place of the stack. Likewise for the cube."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ascendc_front_end.model import Span
from hub_kernel_ext.backends.simulated.launches import blank
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, string_literal, to_bytes
from hub_kernel_ext.toolchain.tokens import Token, joined, match_brackets

POSITIONS = {
    "__ubuf__": "VECCALC",
    "__cbuf__": "A1",
    "__ca__": "A2",
    "__cb__": "B2",
    "__cc__": "CO1",
    "__biasbuf__": "C2",
    "__fbuf__": "C2PIPE2GM",
}
_IN_A_TYPE = {"::", "<", ">"}
_STORAGE = {"static", "extern"}
_ALIGNMENTS = {"alignas", "__align__", "__attribute__"}
_OPENERS = {*POSITIONS, "volatile", *_STORAGE, *_ALIGNMENTS}


@dataclass
class _Declaration:
    alignment: str = "1"
    dropped: list[Token] = field(default_factory=list)  # what a reference cannot have
    declarators: list[tuple[Token, Token]] = field(default_factory=list)  # the name, and the last token


def ub_array_edits(body: list[Token]) -> Iterator[Edit]:
    for space, each in _declarations(body):
        yield from map(blank, each.dropped)
        position = f"AscendC::TPosition::{POSITIONS[space.text]}"
        for name, last in each.declarators:
            place = f"::ascendc_sim::ArrayOnChip({position}, {name.start}, {each.alignment})"
            yield Edit(name.start, name.end, f"(&{name.text})")
            yield Edit(last.end, last.end, f" = {place}.as<std::remove_reference_t<decltype({name.text})>>()")


def dynamic_arrays_of(file: SourceFile, bodies: list[Span]) -> dict[str, str]:
    """For each `extern __ubuf__` array outside these bodies, what gives a function that uses it the memory."""
    if not {"extern", "__ubuf__"} <= file.tokens.names:
        return {}
    declared = (each for _, each in _declarations(file.tokens.code) if "extern" in [word.text for word in each.dropped])
    names = (name for each in declared for name, _ in each.declarators)
    return {
        name.text: _binding(name, file) for name in names if not any(at.start < name.start < at.end for at in bodies)
    }


def _binding(name: Token, file: SourceFile) -> str:
    own, site = f"AscTypeOf_{name.text}", f"{{{string_literal(to_bytes(file.name))}, {name.line}}}"
    place = f"::ascendc_sim::ArrayOnChip(AscendC::TPosition::VECCALC, 0, 1, {site})"
    return f" using {own} = decltype({name.text}); {own}& {name.text} = {place}.as<{own}>();"


def binding_edits(body: list[Token], dynamic_arrays: dict[str, str]) -> Iterator[Edit]:
    """For those that the body uses, and does not declare."""
    own = {name.text for _, each in _declarations(body) for name, _ in each.declarators}
    for name in sorted(dynamic_arrays.keys() & {token.text for token in body} - own):
        yield Edit(body[0].end, body[0].end, dynamic_arrays[name])


def static_edits(code: list[Token]) -> Iterator[Edit]:
    """For clang, which allows no automatic variable in an address space."""
    for space, each in _declarations(code):
        if _STORAGE.isdisjoint(token.text for token in each.dropped):
            yield Edit(space.start, space.start, "static ")


def _declarations(tokens: list[Token]) -> Iterator[tuple[Token, _Declaration]]:
    """Each with the word for its memory."""
    starts = [
        at
        for at, token in enumerate(tokens)
        if token.text in _OPENERS and (not at or tokens[at - 1].text in ("{", "}", ";"))
    ]
    partners = match_brackets(tokens) if starts else {}
    texts = [token.text for token in tokens] + ["", ""] if starts else []
    for at in starts:
        found, space = _Declaration(), None
        while at < len(tokens):
            if texts[at] in _ALIGNMENTS and at + 1 in partners:
                at = _skip_alignment(tokens, at, partners[at + 1], found)
            elif texts[at + 1] in ("[", ",", ";"):
                break
            elif tokens[at].kind == "name" or texts[at] in _IN_A_TYPE:
                found.dropped += [tokens[at]] * (texts[at] in _STORAGE)
                space = tokens[at] if texts[at] in POSITIONS else space
                at += 1
            else:
                break
        while space and at < len(tokens) and tokens[at].kind == "name":
            name = tokens[at]
            while texts[at + 1] == "[" and at + 1 in partners:
                at = partners[at + 1]
            last, at = tokens[at], at + 1
            if texts[at] in _ALIGNMENTS and at + 1 in partners:
                at = _skip_alignment(tokens, at, partners[at + 1], found)
            if texts[at] in (",", ";"):
                found.declarators.append((name, last))
            at = at + 1 if texts[at] == "," else len(tokens)
        if space and found.declarators:
            yield space, found


def _skip_alignment(tokens: list[Token], first: int, last: int, found: _Declaration) -> int:
    found.dropped += tokens[first : last + 1]
    if tokens[first].text != "__attribute__":
        found.alignment = joined(tokens[first + 1 : last + 1])
    elif last > first + 5 and tokens[first + 3].text == "aligned":
        found.alignment = joined(tokens[first + 4 : last - 1])
    return last + 1
