"""Turns Ascend C into C++ for the simulator. Every edit stays on its line."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

from ascendc_sim.chips import Family
from hub_kernel_ext.toolchain.outline import Function, outline_of
from hub_kernel_ext.toolchain.sources import Edit, Sources
from hub_kernel_ext.toolchain.tokens import Token, joined, match_brackets

_DEVICE_NAMES = {"printf": "AscendC::printf", "assert": "ascendc_assert"}
_BEFORE_A_CALL = {"return", "else", "do"}
_VECTOR_ONLY, _CUBE_ONLY = {"__vector__", "KERNEL_TYPE_AIV_ONLY"}, {"__cube__", "KERNEL_TYPE_AIC_ONLY"}
# Bounds the search around each `<<<`, so that broken source costs linear time.
_LONGEST_LAUNCH = 200


def launch_expression(kernel: str, configuration: str, arguments: str) -> str:
    return f"(::ascendc_sim::LaunchRequest({configuration}), {kernel}({arguments}))"


def deduced_type(sources: Sources) -> str:
    """For a kernel that states no type, whose cores the device compiler chooses by the instructions that it uses."""
    if not sources.mentions("REGIST_MATMUL_OBJ", "MatmulImpl", "Mmad", "Fixpipe"):
        return "__vector__"
    is_served = sources.mentions("REGIST_MATMUL_OBJ") and not sources.mentions("ASCENDC_CUBE_ONLY")
    is_mixed = is_served or sources.mentions("VECIN", "VECOUT", "VECCALC", "CrossCoreWaitFlag")
    return "KERNEL_TYPE_MIX_AIC_1_2" if is_mixed else "__cube__"


@lru_cache(maxsize=64)
def simulator_edits(text: str, family: Family, default_type: str) -> tuple[Edit, ...]:
    outline = outline_of(text)
    edits: list[Edit] = []
    for tokens in (outline.code, *outline.directives):
        edits += _launches(tokens)
    for function in outline.functions:
        edits += _library_calls(function)
        if function.is_kernel:
            edits += _kernel(function, family, default_type)
    # Only broken source makes edits overlap, and the compiler will refuse it either way.
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return tuple(kept)


def _blank(token: Token) -> Edit:
    return Edit(token.start, token.end, " " * len(token.text))


def _launches(tokens: list[Token]) -> Iterator[Edit]:
    starts = [at for at, token in enumerate(tokens) if token.text == "<<<" and at and tokens[at - 1].text != "operator"]
    partners = match_brackets(tokens) if starts else {}
    closes = sorted(at - 3 for at in partners if [token.text for token in tokens[at - 3 : at + 1]] == [*">>>("])
    for at in starts:
        close = closes[following] if (following := bisect(closes, at)) < len(closes) else None
        if close is None or close - at > _LONGEST_LAUNCH or (callee := _start_of_callee(tokens, at)) is None:
            continue
        configuration = joined(tokens[at + 1 : close])
        yield Edit(tokens[callee].start, tokens[callee].start, f"(::ascendc_sim::LaunchRequest({configuration}), ")
        yield from map(_blank, tokens[at : close + 3])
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
            elif at < 2 or tokens[at - 2].kind != "name" or tokens[at - 2].text in _BEFORE_A_CALL:
                return at - 1
        at -= 1
    return None


def _kernel(kernel: Function, family: Family, default_type: str) -> Iterator[Edit]:
    # With C linkage, a kernel named `exp` would collide with the C library's function.
    for first, second in zip(kernel.head, kernel.head[1:], strict=False):
        if (first.text, second.text) == ("extern", '"C"'):
            yield from (_blank(first), _blank(second))
    if not kernel.body:
        return
    names = [
        parameter.name.text for parameter in kernel.parameters if parameter.name and not _is_pack(parameter.tokens)
    ]
    arguments = ", ".join(f'{{"{name}", {name}}}' for name in names)
    site = f"{{__FILE__, {kernel.name.line}}}"
    words = {token.text for token in kernel.head + kernel.body}
    only = ", ".join(str(bool(words & each)).lower() for each in (_VECTOR_ONLY, _CUBE_ONLY))
    info = f'{{"{kernel.name.text}", {_cores(kernel, family, default_type)}, {site}, {only}}}'
    opening, closing = kernel.body[0], kernel.body[-1]
    yield Edit(opening.end, opening.end, f" ::ascendc_sim::enter_kernel({info}, {{{arguments}}}, [=]() mutable {{")
    yield Edit(closing.start, closing.start, "}); ")


def _is_pack(tokens: list[Token]) -> bool:
    return any(token.text == "..." for token in tokens)


def _cores(kernel: Function, family: Family, default_type: str) -> str:
    texts = [token.text for token in kernel.head]
    if "__mix__" in texts and ")" in texts[(at := texts.index("__mix__")) :]:
        return joined(kernel.head[at + 2 : texts.index(")", at)])
    blocks = family.design.blocks
    stated = next((token.text for token in kernel.head + kernel.body if token.text in blocks), default_type)
    return ", ".join(map(str, blocks[stated]))


def _library_calls(function: Function) -> Iterator[Edit]:
    """A bare `printf` or `assert` means the device's in a kernel and the C library's on the host."""
    for before, token, after in zip(function.body, function.body[1:], function.body[2:], strict=False):
        if token.text in _DEVICE_NAMES and after.text == "(" and before.text not in ("::", ".", "->"):
            if function.is_device:
                yield Edit(token.start, token.end, _DEVICE_NAMES[token.text])
            elif token.text == "printf":
                yield Edit(token.start, token.end, " ::printf")
