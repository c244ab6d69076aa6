"""Gives a kernel's `__ubuf__` arrays a place in the Unified Buffer, in place of the stack. Likewise for the cube."""

from collections.abc import Iterator

from hub_kernel_ext.toolchain.sources import Edit
from hub_kernel_ext.toolchain.tokens import Token, match_brackets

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


def ub_array_edits(body: list[Token]) -> Iterator[Edit]:
    starts = [at for at, token in enumerate(body) if token.text in POSITIONS and body[at - 1].text in ("{", "}", ";")]
    partners = match_brackets(body) if starts else {}
    for at in starts:
        position = f"AscendC::TPosition::{POSITIONS[body[at].text]}"
        while at + 1 < len(body) and (body[at + 1].kind == "name" or body[at + 1].text in _IN_A_TYPE):
            at += 1
        while body[at].kind == "name" and at + 1 in partners and body[at + 1].text == "[":
            name = body[at]
            while at + 1 in partners and body[at + 1].text == "[":
                at = partners[at + 1]
            if at + 2 >= len(body) or body[at + 1].text not in (",", ";"):
                break
            yield Edit(name.start, name.end, f"(&{name.text})")
            yield Edit(body[at].end, body[at].end, f" = ::ascendc_sim::ArrayOnChip({position}, {name.start})")
            at += 2 if body[at + 1].text == "," else 1
