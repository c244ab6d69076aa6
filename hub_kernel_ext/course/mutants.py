"""Makes small changes to a source, each a slip that a learner might make. The same source gives the same changes."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hub_kernel_ext.course.code_layout import CodeLayout
from hub_kernel_ext.toolchain.sources import Edit

_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0|[1-9]\d*)([uUlL]*)")
_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][+-]?\d+)?)([fF]?)")
_WHOLE_NUMBER_TYPE = re.compile(r"u?int(32_t|64_t)?|size_t|unsigned|long")
_OTHER_BOUNDS = {"<": ("<=", "+ 1 <"), "<=": ("<",), ">": (">=", "- 1 >"), ">=": (">",)}
_OTHER_OPERATOR = {"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "==": "!=", "!=": "==", "&&": "||", "||": "&&"}
_PAIRS = [("min", "max"), ("Min", "Max"), ("Mins", "Maxs"), ("ReduceMin", "ReduceMax"), ("Add", "Sub"), ("Mul", "Div")]
_OTHER_FUNCTION = {**dict(_PAIRS), **{b: a for a, b in _PAIRS}, "Adds": "Muls", "Muls": "Adds", "ceil": "floor"}
_OTHER_WORD = {"true": "false", "false": "true", "CAST_RINT": "CAST_FLOOR", "CAST_ROUND": "CAST_RINT"}
_AS_IF_ALONE = {"GetBlockIdx": "0", "GetBlockNum": "1"}


class Mutant(NamedTuple):
    name: str  # the changed line, as in `for (int i = 0; i «< → <=» n; ++i) {`
    line: int
    source: str


def mutants_of(source: str) -> list[Mutant]:
    layout, seen, mutants = CodeLayout(source), Counter[str](), []
    kinds = (_bounds, _counts, _dropped_statements, _constants, _operators, _operands, _words)
    for edit in sorted(edit for kind in kinds for edit in kind(layout)):
        seen[name := _name(source, edit)] += 1
        changed = source[: edit.start] + edit.text + source[edit.end :]
        line = source.count("\n", 0, edit.start) + 1
        mutants.append(Mutant(name if seen[name] == 1 else f"{name} #{seen[name]}", line, changed))
    return mutants


def _name(source: str, edit: Edit) -> str:
    """It has no line number, so that it outlives an edit elsewhere."""
    before, after = source[: edit.start].rpartition("\n")[2], source[edit.end :].partition("\n")[0]
    return " ".join(f"{before}«{source[edit.start : edit.end]} → {edit.text}»{after.partition('//')[0]}".split())


def _replacing(layout: CodeLayout, first: int, text: str, last: int | None = None) -> Edit:
    return Edit(layout.code[first].start, layout.code[first if last is None else last].end, text)


def _bounds(layout: CodeLayout) -> Iterator[Edit]:
    for first, last, operator in layout.binary_operators():
        yield from (_replacing(layout, first, other, last) for other in _OTHER_BOUNDS.get(operator, ()))


def _operators(layout: CodeLayout) -> Iterator[Edit]:
    for first, last, operator in layout.binary_operators():
        if operator in _OTHER_OPERATOR:
            yield _replacing(layout, first, _OTHER_OPERATOR[operator], last)


def _counts(layout: CodeLayout) -> Iterator[Edit]:
    for at in layout.variable_arguments():
        if _WHOLE_NUMBER_TYPE.fullmatch(layout.variables_at(at)[layout.text(at)]):
            yield _replacing(layout, at, f"{layout.text(at)} - 1")


def _operands(layout: CodeLayout) -> Iterator[Edit]:
    for at in layout.variable_arguments():
        name, types = layout.text(at), layout.variables_at(at)
        if alike := [other for other in types if other != name and types[other] == types[name] != "auto"]:
            yield _replacing(layout, at, alike[-1])


def _dropped_statements(layout: CodeLayout) -> Iterator[Edit]:
    for first, last in layout.statements():
        yield _replacing(layout, first, ";", last)


def _constants(layout: CodeLayout) -> Iterator[Edit]:
    for at in layout.expressions:
        if found := _INTEGER.fullmatch(layout.text(at)):
            # Downwards, since a buffer or a limit that is larger is seldom wrong.
            yield _replacing(layout, at, f"{abs(int(found[1], 0) - 1)}{found[2]}")
        elif found := _FLOAT.fullmatch(layout.text(at)):
            yield _replacing(layout, at, f"{0.99 * float(found[1]) or 0.001:#.3g}{found[2]}")


def _words(layout: CodeLayout) -> Iterator[Edit]:
    for at in layout.expressions:
        word, is_called = layout.text(at), layout.text(at + 1) == "("
        if other := (_OTHER_FUNCTION if is_called else _OTHER_WORD).get(word):
            yield _replacing(layout, at, other)
        elif word in _AS_IF_ALONE and is_called:
            yield _replacing(layout, at - 2 * (layout.text(at - 1) == "::"), _AS_IF_ALONE[word], at + 2)
