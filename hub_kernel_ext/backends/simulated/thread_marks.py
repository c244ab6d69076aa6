"""Puts into the code of threads what the compiler's hooks do not tell: its loops, its arithmetic, what is volatile.

By the turns of their loops the lanes of a warp find each other again, and a thread that spins gives way.
"""

import math
import re
from collections.abc import Iterator

from ascendc_front_end.model import Function, Reading, Span
from hub_kernel_ext.backends.simulated.launches import blank
from hub_kernel_ext.toolchain.sources import Edit, SourceFile
from hub_kernel_ext.toolchain.tokens import Token, match_brackets

_SIMT = "::ascendc_sim::simt::"
_LOOP_PRAGMAS = {"unroll", "nounroll", "loop", "GCC", "clang"}
# As simt/marks.h lists them.
_RENAMED = {
    *("expf", "exp2f", "exp10f", "sqrtf", "powf", "lrintf", "llrintf", "lroundf", "llroundf", "ilogbf"),
    *("jnf", "ynf", "sincosf", "modff", "frexpf", "remquof", "clock"),
}
_ATOMIC = re.compile(r"asc_atomic_\w+|Atomic[A-Z]\w+")
# A shift is two tokens, and so are the brackets of a cast.
_OPERATIONS = {
    **dict.fromkeys(["+", "-", "*", "&", "|", "^", "~", "!", "?", "[", "==", "!=", "&&", "||", "++", "--"], 1.0),
    **dict.fromkeys(["+=", "-=", "*=", "&=", "|=", "^="], 1.0),
    **dict.fromkeys(["<", ">"], 0.5),
}
_DIVISIONS = {"/", "%", "/=", "%="}
_LONG_OPERATION = 16
_LONG_FUNCTION = re.compile(
    r"(?:h2?)?(?:r?sqrt|r?cbrt|exp|log|pow|a?sin|a?cos|a?tan|erf|[lt]gamma|fmod)\w*", re.IGNORECASE
)
_CONSTANT_NAME = re.compile(r"[A-Z][A-Z_\d]+|k[A-Z]\w*|warpSize|sizeof")


def bound_of(function: Function) -> str:
    return f"({function.most_threads})" if function.most_threads else f"{_SIMT}kUsualThreads"


def marking_edits(function: Function, body: list[Token], file: SourceFile, reading: Reading) -> Iterator[Edit]:
    """Of those at one place, the outermost comes first."""
    assert function.body is not None
    span, marker = function.body, _Marker(body)
    entry = f" {_SIMT}enter_function<{bound_of(function)}>();" * function.starts_threads
    yield _after(body[0], f"{entry} {_work(marker.stretch(1, len(body) - 1))};")
    yield from (edit for _, edit in sorted(marker.edits, key=lambda each: each[0]))
    yield from _volatile_edits(span, reading)
    own = {each.name for each in reading.device.functions}
    for before, token, after in zip(body, body[1:], body[2:], strict=False):
        if token.text in _RENAMED and token.text not in own and after.text == "(" and before.text not in (".", "->"):
            yield Edit(token.start, token.end, f"ascendc_sim_{token.text}")
    # They must stand right before their loop.
    for directive in file.tokens.directives:
        words = [token.text for token in directive[1:3]]
        if span.start < directive[0].start < span.end and words[:1] == ["pragma"] and words[-1] in _LOOP_PRAGMAS:
            yield from map(blank, directive)


def _volatile_edits(body: Span, reading: Reading) -> Iterator[Edit]:
    inside = (each for each in reading.volatile_accesses if body.holds(each[0].file, each[0].start))
    for span, writes in sorted(inside, key=lambda each: -each[0].end):
        yield Edit(span.start, span.start, f" {_SIMT}volatile_{'place' if writes else 'value'}(")
        yield Edit(span.end, span.end, ")")


def _after(token: Token, text: str) -> Edit:
    return Edit(token.end, token.end, text)


def _work(operations: float) -> str:
    return f"{_SIMT}work({math.ceil(operations)})"


class _Marker:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._partners = tokens, match_brackets(tokens)
        self._texts = [token.text for token in tokens] + [";"] * 3
        self.edits: list[tuple[int, Edit]] = []  # each with its rank among those at its place

    def stretch(self, first: int, end: int) -> float:
        """Marks the branches and loops in it, and gives the operations outside those."""
        at, operations, texts = first, 0.0, self._texts
        while at < end:
            opening = at + 1 + (texts[at + 1] == "constexpr")
            close = self._partners.get(opening) if texts[opening] == "(" else None
            if texts[at] == "if" and close:
                operations += 1 + self.stretch(opening, close)
                at = self._branch(close + 1, end)
            elif texts[at] == "else" and texts[at + 1] != "if":
                at = self._branch(at + 1, end)
            elif texts[at] in ("for", "while") and close:
                at = self._loop(at, close, end)
            elif texts[at] == "do":
                at = self._do_loop(at, end)
            else:
                if at == first or texts[at - 1] in ("{", "}", ";"):
                    self._statement(at)
                operations += self._operations_at(at)
                at += 1
        return operations

    def _before(self, at: int, rank: int, text: str) -> None:
        start = self._tokens[min(at, len(self._tokens) - 1)].start
        self.edits.append((rank, Edit(start, start, f" {text} ")))

    def _branch(self, first: int, limit: int) -> int:
        end = self._end_of_statement(first, limit)
        if operations := self.stretch(first, end):
            self._before(first, 0, f"if ({_work(operations)}, false) {{}} else")
        return end

    def _loop(self, at: int, close: int, limit: int) -> int:
        end, semicolons = self._end_of_statement(close + 1, limit), self._semicolons(at + 2, close)
        is_while = self._texts[at] == "while"
        test = semicolons[0] + 1 if semicolons else at + 2
        if not (is_while or len(semicolons) == 2) or self._declares(test):
            self._before(close + 1, 0, f"if ({_SIMT}turn(), false) {{}} else")
        else:
            self._before(test, 0, f"{_SIMT}turn()," + " true" * (self._texts[test] == ";"))
        self._open_loop(at, sum(map(self._operations_at, range(test, close))) + self.stretch(close + 1, end))
        return end

    def _do_loop(self, at: int, limit: int) -> int:
        tail = self._end_of_statement(at + 1, limit)
        end = self._partners.get(tail + 1, tail - 1) + 1
        self._before(at + 1, 0, f"if ({_SIMT}turn(), false) {{}} else")
        self._open_loop(at, self.stretch(at + 1, tail) + sum(map(self._operations_at, range(tail, end))))
        return end

    def _open_loop(self, at: int, operations: float) -> None:
        self._before(at, 1, f"if ({_SIMT}Loop asc_loop{at}({math.ceil(operations) + 1}); false) {{}} else")

    def _statement(self, first: int) -> None:
        at = first
        while self._texts[at + 1] == "::":
            at += 2
        close = self._partners.get(at + 1)
        if close and _ATOMIC.fullmatch(self._texts[at]) and self._texts[close + 1] == ";":
            self._before(first, 2, f"{_SIMT}drop_result(),")

    def _declares(self, at: int) -> bool:
        """Whether the condition that begins here declares a variable."""
        first = at
        while at < len(self._tokens) and (self._tokens[at].kind == "name" or self._texts[at] in ("*", "&", "::")):
            at += 1
        return self._texts[at] in ("=", "{") and at > first + 1 and self._tokens[first].kind == "name"

    def _semicolons(self, at: int, end: int) -> list[int]:
        found = []
        while at < end:
            found += [at] * (self._texts[at] == ";")
            at = self._partners.get(at, at) + 1
        return found

    def _end_of_statement(self, at: int, limit: int) -> int:
        texts = self._texts
        while at < limit:
            close = self._partners.get(at + 1 + (texts[at + 1] == "constexpr"))
            if texts[at] in ("for", "while", "switch") and close:
                at = close + 1
            elif texts[at] == "if" and close:
                if texts[at := self._end_of_statement(close + 1, limit)] != "else":
                    return at
                at += 1
            elif texts[at] == "do":
                at = self._end_of_statement(at + 1, limit) + 1
            elif texts[at] == "{":
                return min(self._partners.get(at, limit) + 1, limit)
            else:
                break
        while at < limit and texts[at] != ";":
            at = self._partners.get(at, at) + 1
        return min(at + 1, limit)

    def _operations_at(self, at: int) -> float:
        text, following = self._texts[at], self._texts[at + 1]
        if text in _DIVISIONS:
            return 2 if following[0].isdigit() or _CONSTANT_NAME.fullmatch(following) else _LONG_OPERATION
        if following == "(" and _LONG_FUNCTION.fullmatch(text):
            return _LONG_OPERATION
        return _OPERATIONS.get(text, 0)
