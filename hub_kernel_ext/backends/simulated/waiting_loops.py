"""Finds the loops in which a core waits for another, by reading global memory again and again.

A run cannot show them: if the other core went first, the loop reads once, just as a race does.
"""

from collections.abc import Iterator, Sequence

from hub_kernel_ext.toolchain.sources import Edit
from hub_kernel_ext.toolchain.tokens import Token, match_brackets

# Without one of these, a core keeps seeing what its cache holds.
_FRESH_READS = {"DataCacheCleanAndInvalid", "dcci", "ReadGmByPassDCache", "DataCopy", "DataCopyPad", "copy_gm_to_ubuf"}
_STEPS = {"++", "--", "+=", "-=", "*=", "/="}
_COUNTING_CALLS = {"Iterate"}
_EXITS = {"break", "return"}
_LONGEST_LOOP = 400  # tokens. A longer one does real work.


def find(bodies: Sequence[tuple[str, list[Token]]]) -> list[list[Token]]:
    """For each function's name and body, the first token of each such loop."""
    candidates = [_has_open_loop(tokens) for _, tokens in bodies]
    if not any(candidates):
        return [[] for _ in bodies]
    fresh = _FRESH_READS | {name for name, tokens in bodies if any(each.text in _FRESH_READS for each in tokens)}
    pairs = zip(bodies, candidates, strict=True)
    return [list(_Body(tokens).waiting_loops(fresh)) if has_loop else [] for (_, tokens), has_loop in pairs]


def marking_edit(first: Token) -> Edit:
    return Edit(first.start, first.end, f"if (::ascendc_sim::WaitingLoop asc_waiting; false) {{}} else {first.text}")


def _has_open_loop(tokens: list[Token]) -> bool:
    return any(token.text in ("while", "break") for token in tokens) or "for(;" in "".join(each.text for each in tokens)


class _Body:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.partners = tokens, match_brackets(tokens)
        self.texts = [token.text for token in tokens] + [";"] * 3

    def waiting_loops(self, fresh: set[str]) -> Iterator[Token]:
        ends_a_do = set()
        for at, token in enumerate(self.tokens):
            if token.text == "do" and (last := self.partners.get(at + 1)) and last + 2 in self.partners:
                ends_a_do.add(last + 1)
                condition, end = range(last + 3, self.partners[last + 2]), self.partners[last + 2]
            elif token.text in ("while", "for") and at not in ends_a_do and (close := self.partners.get(at + 1)):
                marks = [each for each in range(at + 2, close) if self.texts[each] == ";"]
                if token.text == "for" and (len(marks) != 2 or marks[1] + 1 < close):
                    continue
                condition = range(marks[0] + 1, marks[1]) if token.text == "for" else range(at + 2, close)
                end = self._end_of_statement(close + 1)
            else:
                continue
            loop = range(at, end)
            if len(loop) <= _LONGEST_LOOP and not fresh.isdisjoint(self.texts[at:end]) and self._waits(loop, condition):
                yield token

    def _end_of_statement(self, at: int) -> int:
        return self.partners[at] if self.texts[at] == "{" and at in self.partners else self.texts.index(";", at)

    def _waits(self, loop: range, condition: range) -> bool:
        """Whether some way out depends on no counter of the loop."""
        stepped = _COUNTING_CALLS | {name for at in loop for name in self._stepped_at(at)}
        for test in (condition, *self._tests_before_exits(loop)):
            for clause in " ".join(self.texts[test.start : test.stop]).replace("||", "&&").split("&&"):
                words = set(clause.split()) - {"true", "1", "(", ")"}
                if words and words.isdisjoint(stepped):
                    return True
        return False

    def _stepped_at(self, at: int) -> Iterator[str]:
        texts = self.texts
        if texts[at] in _STEPS:
            yield texts[at - 1] if self.tokens[at - 1].kind == "name" else texts[at + 1]
        elif texts[at] == "=" and texts[at - 1] in texts[at + 1 : texts.index(";", at)]:
            yield texts[at - 1]

    def _tests_before_exits(self, loop: range) -> Iterator[range]:
        for at in loop:
            close = self.texts[at] == "if" and self.partners.get(at + 1)
            if close and not _EXITS.isdisjoint(self.texts[close + 1 : self._end_of_statement(close + 1)]):
                yield range(at + 2, close)
