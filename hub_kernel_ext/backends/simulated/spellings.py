"""The edits that need no types, and without which no C++ compiler can read Ascend C."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hub_kernel_ext.backends.simulated.launches import BEFORE_A_CALL, blank, launch_edits
from hub_kernel_ext.backends.simulated.preludes import includes_kernel_api
from hub_kernel_ext.backends.simulated.vector_functions import format_edits
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources
from hub_kernel_ext.toolchain.tokens import Token, match_brackets, tokens_of

_SIDED_NAMES = ("printf", "assert")
_HEADERS_WITH_PRINTF = (
    *("kernel_operator", "lib/", "adv_api/mat", "tikicpulib.h", "utils/debug/"),
    *("simt_api/asc_simt.h", "simt_api/common_functions.h"),
)
_LONGEST_HEAD, _LONGEST_CONDITION = 24, 200
_SIDE_LIST = re.compile(r"(\[ (?:host , aicore|aicore , host|aicore) \]) ?(\S*)")


@lru_cache(maxsize=64)
def plain_edits(text: str) -> tuple[Edit, ...]:
    tokens = tokens_of(text)
    rules = [rule for name, rule in _RULES.items() if name in tokens.names]
    return tuple(edit for each in (tokens.code, *tokens.directives) for rule in rules for edit in rule(each))


def _linkage_edits(tokens: list[Token]) -> Iterator[Edit]:
    """With C linkage, a kernel named `exp` would collide with the C library's function."""
    for at, token in enumerate(tokens):
        if token.text == '"C"' and at and tokens[at - 1].text == "extern":
            head = [each.text for each in tokens[at : at + _LONGEST_HEAD]]
            if "__global__" in head and {";", "{"}.isdisjoint(head[: head.index("__global__")]):
                yield from (blank(tokens[at - 1]), blank(token))


def _side_list_edits(tokens: list[Token]) -> Iterator[Edit]:
    """`[aicore]` and `[host, aicore]` are what the qualifiers stand for."""
    for at, token in enumerate(tokens):
        if token.text == "[" and (found := _SIDE_LIST.match(" ".join(each.text for each in tokens[at : at + 6]))):
            last = at + found[1].count(" ")
            ends_a_macro = last == len(tokens) - 1 and tokens[at - 1].end < token.start
            if ends_a_macro or "host" in found[1] or found[2].isidentifier():
                # Not the qualifiers themselves: this may be their definition.
                yield Edit(
                    token.start, token.end, ' ASC_MARK("__host__")' * ("host" in found[1]) + ' ASC_MARK("__aicore__") '
                )
                yield from map(blank, tokens[at + 1 : last + 1])


def _core_type_edits(tokens: list[Token]) -> Iterator[Edit]:
    """A device builds once for each kind of core. The simulator builds once, and so decides as it runs."""
    for opening, closing in match_brackets(tokens).items():
        is_condition = opening > 1 and (tokens[opening - 2].text, tokens[opening - 1].text) == ("if", "constexpr")
        if is_condition and any(
            token.text == "g_coreType" for token in tokens[opening : min(closing, opening + _LONGEST_CONDITION)]
        ):
            yield blank(tokens[opening - 1])


def _bfloat16_edits(tokens: list[Token]) -> Iterator[Edit]:
    """To the device compiler the two are one type."""
    return (Edit(token.start, token.end, "bfloat16_t") for token in tokens if token.text == "__bf16")


# By a token without which they have nothing to do.
_RULES = {
    "<<<": launch_edits,
    '"C"': _linkage_edits,
    "aicore": _side_list_edits,
    "g_coreType": _core_type_edits,
    "__bf16": _bfloat16_edits,
    "__ubuf__": format_edits,
}


def sided_calls(file: SourceFile, sources: Sources) -> list[Token]:
    """A bare `printf` or `assert` means the device's in a kernel, and the C library's on the host."""
    if not (sources.includes_from(*_HEADERS_WITH_PRINTF) or includes_kernel_api(sources)):
        return []
    own = {token.text for each in sources.files for token, is_call in _uses(each.text) if not is_call}
    return [token for token, _ in _uses(file.text) if token.text not in own]


@lru_cache(maxsize=64)
def _uses(text: str) -> list[tuple[Token, bool]]:
    """Each with whether it is a call. The others declare or define the name."""
    tokens, found = tokens_of(text), []
    for each in (tokens.code, *tokens.directives) if not tokens.names.isdisjoint(_SIDED_NAMES) else ():
        for at, (before, token, after) in enumerate(zip(each, each[1:], each[2:], strict=False)):
            if token.text in _SIDED_NAMES and after.text == "(" and before.text not in ("::", ".", "->"):
                starts_a_macro = at == 2 and each[1].text == "define"
                found.append((token, before.kind != "name" or before.text in BEFORE_A_CALL or starts_a_macro))
    return found
