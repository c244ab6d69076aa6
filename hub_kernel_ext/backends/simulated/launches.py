"""Turns `kernel<<<...>>>(...)` into C++. Every edit stays on its line."""

from bisect import bisect
from collections.abc import Iterator

from hub_kernel_ext.toolchain.sources import Edit
from hub_kernel_ext.toolchain.tokens import Token, joined, match_brackets

BEFORE_A_CALL = {"return", "else", "do"}
# Bounds the search around each `<<<`, so that broken source costs linear time.
_LONGEST_LAUNCH = 200


def launch_expression(kernel: str, configuration: str, arguments: str) -> str:
    return f"(::ascendc_sim::LaunchRequest({configuration}), {kernel}({arguments}))"


def blank(token: Token) -> Edit:
    return Edit(token.start, token.end, "".join(each if each == "\n" else " " for each in token.text))


def launch_edits(tokens: list[Token]) -> Iterator[Edit]:
    starts = [at for at, token in enumerate(tokens) if token.text == "<<<" and at and tokens[at - 1].text != "operator"]
    partners = match_brackets(tokens) if starts else {}
    closes = sorted(at - 3 for at in partners if [token.text for token in tokens[at - 3 : at + 1]] == [*">>>("])
    for at in starts:
        close = closes[following] if (following := bisect(closes, at)) < len(closes) else None
        if close is None or close - at > _LONGEST_LAUNCH or (callee := _start_of_callee(tokens, at)) is None:
            continue
        configuration = joined(tokens[at + 1 : close])
        yield Edit(tokens[callee].start, tokens[callee].start, f"(::ascendc_sim::LaunchRequest({configuration}), ")
        yield from map(blank, tokens[at : close + 3])
        end = tokens[partners[close + 3]].end
        yield Edit(end, end, ")")


def _start_of_callee(tokens: list[Token], launch: int) -> int | None:
    at, depth = launch - 1, 0
    while at >= max(0, launch - _LONGEST_LAUNCH):
        text = tokens[at].text
        depth += (text in (">", ")")) - (text in ("<", "("))
        before = [token.text for token in tokens[max(0, at - 3) : at]]
        if depth == 0 and text == "(":
            return at
        if depth == 0 and tokens[at].kind == "name":
            if before[-2:] == ["#", "#"]:
                at -= 2
            elif before[-1:] != ["::"]:
                return at
            elif at < 2 or tokens[at - 2].kind != "name" or tokens[at - 2].text in BEFORE_A_CALL:
                return at - 1
        at -= 1
    return None
