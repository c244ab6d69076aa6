"""Finds statements, operators and variables among a source's tokens. A wrong guess costs only a mutant."""

from collections.abc import Iterator
from typing import NamedTuple

from hub_kernel_ext.toolchain.tokens import match_brackets, tokens_of

_NOT_TYPES = {"return", "else", "new", "delete", "case", "goto", "using", "namespace", "struct", "class", "typename"}
_HEADS = {"if", "for", "while", "switch", "constexpr"}
_AFTER_A_DECLARED_NAME = {"=", ",", ";", ")", "{", "(", "[", ":"}
_AFTER_A_STATEMENT_S_NAME = {"(", ".", "->", "[", "=", "+=", "-=", "*=", "/=", "++", "--", "<<<"}


class _Variable(NamedTuple):
    name: str
    type: str
    scope: range  # of tokens


class CodeLayout:
    """Tokens are known by their index in `code`."""

    def __init__(self, source: str) -> None:
        tokens = tokens_of(source)
        self.code, self._closers = tokens.code, match_brackets(tokens.code)
        self._openers = {close: at for at, close in self._closers.items()}
        self._angles = {at: close for at in range(len(self.code)) if (close := self._end_of_template_arguments(at))}
        self._angle_openers = {close: at for at, close in self._angles.items()}
        in_angles = {at for first, last in self._angles.items() for at in range(first, last + 1)}
        bodies, variables = self._bodies_and_variables()
        self._in_bodies = {self.code[at] for each in bodies for at in each}
        live = self._in_bodies | {self.code[at] for each in variables for at in each}
        macros = {each[2].text for each in tokens.directives if len(each) > 2 and each[1].text == "define"}
        calls = [at for at, token in enumerate(self.code) if token.text in macros and at + 1 in self._closers]
        opaque = in_angles.union(*(range(at, self._closers[at + 1] + 1) for at in calls))
        self.expressions = [at for at, token in enumerate(self.code) if token in live and at not in opaque]
        self._variables = [each for at in range(len(self.code)) if at not in in_angles for each in self._declared(at)]

    def _bodies_and_variables(self) -> tuple[list[range], list[range]]:
        """Solutions are written plainly: a function's head has a parenthesis, and a variable's none before its `=`."""
        bodies, variables, scopes = [], [], [""]
        at = start = 0
        while at < len(self.code):
            text, last = self.text(at), self._closers.get(at, at)
            head = [self.text(each) for each in range(start, at)] if text in ("{", ";") else []
            is_call = "(" in (head[: head.index("=")] if "=" in head and head[0] != "template" else head)
            kind = next((word for word in head if word in ("namespace", "struct", "class", '"C"', "enum")), "")
            if text == "{" and is_call and self.text(last + 1) not in (",", "{"):
                bodies.append(range(at, last + 1))
            elif text == "{" and kind and kind != "enum":
                scopes.append(kind)
                last = at
            elif text == ";" and not (is_call or kind or scopes[-1] in ("struct", "class")):
                variables.append(range(start, at))
            elif text == "}":
                scopes = scopes[:-1] or [""]
            elif text != ";":
                at = last + 1
                continue
            at = start = last + 1
        return bodies, variables

    def text(self, at: int) -> str:
        return self.code[at].text if 0 <= at < len(self.code) else ""

    def binary_operators(self) -> Iterator[tuple[int, int, str]]:
        """Each one's first token, last token and text. Uneven spaces mark a pointer or a sign."""
        for at in self.expressions:
            last = at + (self.text(at) in ("<", ">") and self.text(at + 1) == "=")
            operator = "".join(map(self.text, range(at, last + 1)))
            starts_operand = self._is_word(last + 1) or self.text(last + 1) in ("(", "-", "!")
            ends_operand = self._is_word(at - 1) or self.text(at - 1) in (")", "]", "}")
            if starts_operand and ends_operand and self._touches(at - 1) == self._touches(last):
                yield at, last, operator

    def statements(self) -> Iterator[tuple[int, int]]:
        """The first and last token of each call, assignment and conditional return."""
        for at in self.expressions:
            is_guarded = self.text(at - 1) == "else" or self.text(self._openers.get(at - 1, 0) - 1) in _HEADS
            is_in_block = self.text(at - 1) in (";", "{", "}") and self.text(self._enclosing(at)) == "{"
            if self.code[at] not in self._in_bodies or not (is_guarded or is_in_block):
                continue
            after = self._after_name(at)
            acts = self._is_word(at) and self.text(at) not in _HEADS and self.text(after) in _AFTER_A_STATEMENT_S_NAME
            if (acts or (is_guarded and self.text(at) == "return")) and self.text(last := self._end_of(at)) == ";":
                yield at, last

    def variable_arguments(self) -> Iterator[int]:
        """Each variable that is a whole argument, beside others."""
        for at in self.expressions:
            before, after = self.text(at - 1), self.text(at + 1)
            is_whole = before in ("(", "{", ",") and after in (")", "}", ",") and "," in (before, after)
            if is_whole and self.text(at) in self.variables_at(at):
                yield at

    def variables_at(self, at: int) -> dict[str, str]:
        """The type of each variable in scope, the latest last."""
        return {each.name: each.type for each in self._variables if at in each.scope}

    def _is_word(self, at: int) -> bool:
        return 0 <= at < len(self.code) and self.code[at].kind in ("name", "number") and self.text(at) not in _NOT_TYPES

    def _touches(self, at: int) -> bool:
        return 0 <= at < len(self.code) - 1 and self.code[at].end == self.code[at + 1].start

    def _end_of_template_arguments(self, at: int) -> int | None:
        if self.text(at) != "<" or not (self._touches(at - 1) or self.text(at - 1) == "template"):
            return None
        depth = 0
        while self.text(at) not in ("", ";", ")", "]", "}", "?", "&&", "||"):
            if not (depth := depth + (self.text(at) == "<") - (self.text(at) == ">")):
                return at
            at = self._closers.get(at, at) + 1
        return None

    def _after_name(self, at: int) -> int:
        while self.text(at + 1) == "::":
            at += 2
        return self._angles.get(at + 1, at) + 1

    def _enclosing(self, at: int) -> int:
        return max((first for first, last in self._closers.items() if first < at < last), default=-1)

    def _end_of(self, at: int, also: str = "") -> int:
        """The next `;` or closing bracket at this depth."""
        while self.text(at) not in ("", ";", ")", "]", "}", also):
            at = self._closers.get(at, self._angles.get(at, at)) + 1
        return at

    def _declared(self, at: int) -> Iterator[_Variable]:
        """The variables of a declaration whose first name is here."""
        if self.code[at].kind != "name" or self.text(at + 1) not in _AFTER_A_DECLARED_NAME:
            return
        last = at - 1 - (self.text(at - 1) in ("*", "&") and self._touches(at - 2) and not self._touches(at - 1))
        first = self._angle_openers[last] - 1 if last in self._angle_openers else last
        opener = self._enclosing(at)
        if not self._is_word(first) or (self.text(at + 1) == "(" and self.code[at] not in self._in_bodies):
            return
        end, is_listed = self._closers.get(opener, len(self.code)), self.text(opener) == "("
        if is_listed:
            end = self._closers.get(end + 1) or self._end_of(end + 1)
        is_field = opener >= 0 and not is_listed and self.code[at] not in self._in_bodies
        declared_type = "".join(map(self.text, range(first, at)))
        while True:
            following = self._end_of(at, ",")
            own_type = f"{declared_type}[]" if self.text(at + 1) == "[" else declared_type
            yield _Variable(self.text(at), own_type, range(opener if is_field else following, end))
            if is_listed or self.text(following) != ",":
                return
            at = following + 1
