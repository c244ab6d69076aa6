"""Marks where vector functions begin, and tells an address register which loops it counts."""

from collections.abc import Iterator

from hub_kernel_ext.backends.simulated.launches import blank
from hub_kernel_ext.toolchain.sources import Edit
from hub_kernel_ext.toolchain.tokens import Token, Tokens, match_brackets, split_list

_SCOPE = " ::ascendc_sim::VectorScope asc_scope; if (!asc_scope.runs) return;"
_LOOP_OFFSETS = {f"asc_{call}_reg_b{bits}" for call in ("update_addr", "create_iter") for bits in (8, 16, 32)}


def vector_function_edits(file: Tokens) -> Iterator[Edit]:
    for tokens in (file.code, *file.directives):
        if "__simd_vf__" in file.names:
            yield from _scope_edits(tokens)
        if not file.names.isdisjoint(_LOOP_OFFSETS):
            yield from _loop_offset_edits(tokens)


def format_edits(tokens: list[Token]) -> Iterator[Edit]:
    """In a vector function, the text of a format is in the Unified Buffer. Here it stays where literals are."""
    for at, token in enumerate(tokens):
        words = tokens[at + 1 : at + 7] if token.text == "__ubuf__" else []
        if (
            len(words) == 6
            and {each.text for each in words[:3]} == {"const", "char", "*"}
            and words[5].kind == "string"
        ):
            yield blank(token)


def _scope_edits(tokens: list[Token]) -> Iterator[Edit]:
    partners = match_brackets(tokens)
    for start in (at for at, token in enumerate(tokens) if token.text == "__simd_vf__"):
        at = start
        while at < len(tokens) and tokens[at].text not in ("{", ";"):
            at = partners.get(at, at) + 1
        if at < len(tokens) and tokens[at].text == "{":
            yield Edit(tokens[at].start, tokens[at].end, "{" + _SCOPE)


def _loop_offset_edits(tokens: list[Token]) -> Iterator[Edit]:
    """The arguments are strides, one for each loop around the call. The hardware knows the turns."""
    partners = match_brackets(tokens)
    loops = []  # the variable of each, and where its body begins and ends
    for at, token in enumerate(tokens):
        if token.text == "for" and (body := partners.get(at + 1, at) + 1) in partners:
            head = [each.text for each in tokens[at + 2 : body]]
            if "=" in head:
                loops.append((head[head.index("=") - 1], body, partners[body]))
        elif token.text in _LOOP_OFFSETS and at + 1 in partners:
            strides = len(split_list(tokens[at + 2 : partners[at + 1]]))
            names = [name for name, first, last in loops if first < at < last][-strides:]
            if len(names) == strides:
                turns = ", ".join(f"int64_t({name})" for name in names)
                yield Edit(tokens[at + 1].start, tokens[at + 1].end, f"(::ascendc_sim::simd::Turns{{{{{turns}}}}}, ")
