"""What surrounds the cursor in C++ that may be half typed: the word, and the calls that are still open."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from hub_kernel_ext.toolchain.tokens import Token, tokenize

_CLOSED_COMMENT = re.compile(r"//(?:\\\n|[^\n])*+\n|/\*.*?\*/", re.DOTALL)
_CLOSED_STRING = re.compile(r"""\w*(?:R"(\w*)\(.*\)\1"|(?<!R)(["'])(?:\\.|(?!\2)[^\\])*+\2)""", re.DOTALL)
_OPENERS = {")": "(", "]": "[", "}": "{"}
_NOT_CALLS = re.compile(r"(?:if|for|while|switch|return|sizeof|alignof|decltype|constexpr|template|\w+_cast)$")
_BEFORE_A_BODY = {"else", "do", "try", "const", "noexcept", "override"}
_HEADS = {"class", "struct", "union", "enum", "namespace"}
_LONGEST_HEAD = 200


class Call(NamedTuple):
    callee: Token
    argument: int  # from 0
    bracket: str  # "(", "{", "<" or "<<<"


@dataclass
class _Bracket:
    at: int
    text: str
    commas: int = 0


class Cursor:
    def __init__(self, text: str, offset: int) -> None:
        self.text, self.offset = text, offset
        self.code, directives = tokenize(text)
        lists = [self.code, *directives]
        starts = [max((each.start for each in tokens if each.start < offset), default=-1) for tokens in lists]
        latest = lists[starts.index(max(starts))]
        self._last = next((each for each in reversed(latest) if each.start < offset), None)
        gap = text[self._last.end : offset] if self._last else ""
        # A directive is a source of its own, which ends with its line.
        self._tokens = self.code if re.search(r"(?<!\\)\n", gap) else latest
        self._before = [each for each in self._tokens if each.start < offset]

    @property
    def is_in_code(self) -> bool:
        """Not in a comment, a string or the name of an included file."""
        last = self._last
        if last and last.kind == "string" and self.offset <= last.end:
            return self.offset == last.end and _CLOSED_STRING.fullmatch(last.text) is not None
        gap = _CLOSED_COMMENT.sub("", self.text[last.end if last else 0 : self.offset])
        is_include = self._tokens is not self.code and [each.text for each in self._before[1:2]] == ["include"]
        return not (is_include or "//" in gap or "/*" in gap)

    @property
    def is_in_literal(self) -> bool:
        return self._last is not None and self._last.kind in ("number", "string") and self.offset <= self._last.end

    @cached_property
    def word_start(self) -> int:
        last = self._last
        return last.start if last and last.kind == "name" and self.offset <= last.end else self.offset

    @property
    def prefix(self) -> str:
        return self.text[self.word_start : self.offset]

    @cached_property
    def name(self) -> Token | None:
        """The whole name that the cursor touches."""
        names = (each for each in self._tokens if each.kind == "name")
        return next((each for each in names if each.start <= self.offset <= each.end), None)

    def qualifier(self, start: int) -> list[str]:
        """What leads up to the name at `start`: `["q", "."]`, or `["AscendC", "::", "HardEvent", "::"]`."""
        texts = [each.text for each in self._tokens if each.start < start][-_LONGEST_HEAD:]
        if texts[-1:] == ["template"]:
            texts.pop()
        count = 0
        while count < len(texts) and texts[-1 - count] in (".", "->", "::"):
            count += 2
        return texts[-count:] if count else []

    def is_called(self, name: Token) -> bool:
        at = self._tokens.index(name) + 1
        following = self._tokens[at].text if at < len(self._tokens) else ""
        return following in ("(", "{", "<<<") or (following == "<" and self._opens_template(at))

    def calls(self) -> list[Call]:
        """The innermost first, up to the statement that holds them."""
        calls = []
        for bracket in reversed(self._open_brackets()):
            if bracket.text == "{" and self._opens_body(bracket.at):
                break
            if bracket.text != "[" and (callee := self._callee(bracket.at)):
                calls.append(Call(callee, bracket.commas, bracket.text))
        return calls

    @property
    def open_launch(self) -> Token | None:
        """The `<<<` whose configuration the cursor is in."""
        return next((self._before[each.at] for each in self._open_brackets() if each.text == "<<<"), None)

    def _open_brackets(self) -> list[_Bracket]:
        tokens, stack = self._before, list[_Bracket]()
        for at, text in enumerate(each.text for each in tokens):
            top = stack[-1].text if stack else ""
            if text in ("(", "[", "{", "<<<") or (text == "<" and self._opens_template(at)):
                stack.append(_Bracket(at, text))
            elif text == "," and stack:
                stack[-1].commas += 1
            elif (top == "<" and text in (">", "&&", "||")) or (top == "<<<" and self._ends_launch(at)):
                stack.pop()
            elif text in _OPENERS or text == ";":
                # What was left open inside it ends here too. The `;` of a `for` ends no call.
                wanted = _OPENERS.get(text, "{")
                while stack and stack[-1].text not in (wanted, "{") and not self._is_for(stack[-1], text):
                    stack.pop()
                if text != ";" and stack and stack[-1].text == wanted:
                    stack.pop()
        return stack

    def _ends_launch(self, at: int) -> bool:
        return [each.text for each in self._tokens[at - 2 : at + 1]] == [*">>>"]

    def _is_for(self, bracket: _Bracket, text: str) -> bool:
        return text == ";" and self._tokens[bracket.at - 1].text == "for"

    def _opens_template(self, at: int) -> bool:
        """A guess, by the way that names are spelled and declared."""
        name, bracket = self._tokens[max(at - 1, 0)], self._tokens[at]
        if name.kind != "name" or self.text[bracket.end : bracket.end + 1] in ("<", "="):
            return False
        is_api = name.text[0].isupper() and not name.text.isupper() and name.end == bracket.start
        is_qualified = at > 2 and self._tokens[at - 3].text == "std"
        return is_api or is_qualified or name.text.endswith("_cast") or name.text in self._own_templates

    @cached_property
    def _own_templates(self) -> set[str]:
        return set(re.findall(r"\btemplate\s*<[^;{}]{0,300}?>[^;{}(]{0,200}?\b(?!__)(\w+)\s*[({]", self.text))

    def _opens_body(self, at: int) -> bool:
        before = self._tokens[at - 1] if at else None
        while before and before.text == "{":
            at -= 1
            before = self._tokens[at - 1] if at else None
        if before is None or before.text in (")", ";", "}", ":", "]", *_BEFORE_A_BODY) or before.kind == "string":
            return True
        for token in reversed(self._tokens[max(0, at - _LONGEST_HEAD) : at]):
            if token.text in (";", "{", "}", "(", "=", *_HEADS):
                return token.text in _HEADS
        return False

    def _callee(self, bracket: int) -> Token | None:
        tokens, at = self._tokens, bracket - 1
        if tokens[bracket].text == "{" and at > 0 and tokens[at].text == "=":
            at -= 1
        # Back over a launch's configuration and over template arguments.
        depth = 0
        while at >= max(0, bracket - _LONGEST_HEAD) and (depth > 0 or tokens[at].text == ">"):
            if tokens[at].text in (";", "{", "}"):
                return None
            depth += {">": 1, "<": -1, "<<<": -3}.get(tokens[at].text, 0)
            at -= 1
        is_name = at >= 0 and depth == 0 and tokens[at].kind == "name"
        return tokens[at] if is_name and not _NOT_CALLS.match(tokens[at].text) else None
