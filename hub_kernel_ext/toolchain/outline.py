"""What a source file declares, read from its tokens: functions, kernels, struct fields and includes.

Broken source gives a partial outline and no error, because the compiler explains it better.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from hub_kernel_ext.toolchain.tokens import Token, match_brackets, split_list, tokenize

_NOT_A_FUNCTION_NAME = {"__attribute__", "__mix__", "__schedmode__", "alignas", "decltype", "noexcept", "throw"}
_TYPE_WORDS = {"auto", "bool", "char", "double", "float", "int", "long", "short", "signed", "unsigned", "void"}
_QUALIFIERS = {"const", "volatile", "struct", "class", "enum", "__gm__", "__kfc_workspace__", "__restrict__"}
_DEEPEST = 32
_INCLUDED = re.compile(r'"([^"\n]+)"|<([^>\n]+)>')


class Parameter(NamedTuple):
    tokens: list[Token]  # without a default value
    name: Token | None
    default: list[Token]


@dataclass
class Function:
    name: Token
    head: list[Token]  # all that comes before the name, but for the template parameters
    template: list[Parameter] | None
    parameters: list[Parameter]
    body: list[Token]  # with its braces; empty in a declaration
    is_member: bool
    namespaces: tuple[str, ...]

    @cached_property
    def is_kernel(self) -> bool:
        return any(token.text == "__global__" for token in self.head)

    @cached_property
    def is_device(self) -> bool:
        return self.is_kernel or any(token.text == "__aicore__" for token in self.head)


class Include(NamedTuple):
    name: str | None  # None where a macro gives it
    quoted: bool
    start: int
    end: int


@dataclass
class Outline:
    code: list[Token]
    directives: list[list[Token]]
    includes: list[Include] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    variables: list[list[Token]] = field(default_factory=list)  # other declarations outside classes
    fields: set[str] = field(default_factory=set)  # of all structs together

    @property
    def kernels(self) -> list[Function]:
        return [function for function in self.functions if function.is_kernel and function.body]

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(token.text for tokens in (self.code, *self.directives) for token in tokens)

    def device_function_at(self, line: int) -> Function | None:
        bodies = (function for function in self.functions if function.is_device and function.body)
        return next((function for function in bodies if function.name.line <= line <= function.body[-1].line), None)


@lru_cache(maxsize=64)
def outline_of(text: str) -> Outline:
    code, directives = tokenize(text)
    outline = Outline(*_live_branches(code, directives))
    for directive in outline.directives:
        if len(directive) > 2 and directive[1].text == "include":
            found = _INCLUDED.match(text, directive[2].start)
            name, end = (found[1] or found[2], found.end()) if found else (None, directive[-1].end)
            outline.includes.append(Include(name, bool(found and found[1]), directive[2].start, end))
    for directive in directives:
        for word, operand in zip(directive, directive[2:], strict=False):
            if word.text == "__has_include" and (found := _INCLUDED.match(text, operand.start)):
                outline.includes.append(Include(found[1] or found[2], bool(found[1]), *found.span()))
    _Reader(outline).read()
    outline.functions.sort(key=lambda function: function.name.start)
    return outline


def _live_branches(code: list[Token], directives: list[list[Token]]) -> tuple[list[Token], list[list[Token]]]:
    """Drops `#if 0`, and the alternatives to a branch that leaves a bracket open, so that brackets pair."""
    live_code: list[Token] = []
    live_directives: list[list[Token]] = []
    conditions: list[tuple[int, bool]] = []  # the bracket depth at the #if, and whether code was live there
    depth, live, position = 0, True, 0
    for directive in directives:
        while position < len(code) and code[position].start < directive[0].start:
            if live:
                live_code.append(code[position])
                depth += (code[position].text in ("{", "(")) - (code[position].text in ("}", ")"))
            position += 1
        word = directive[1].text if len(directive) > 1 else ""
        if word in ("if", "ifdef", "ifndef"):
            conditions.append((depth, live))
            live = live and [token.text for token in directive[1:]] != ["if", "0"]
        elif word in ("else", "elif") and conditions:
            live = conditions[-1][1] and depth == conditions[-1][0]
        elif word == "endif" and conditions:
            live = conditions.pop()[1]
        elif live:
            live_directives.append(directive)
    return live_code + (code[position:] if live else []), live_directives


def _parameter(tokens: list[Token], *, of_template: bool = False) -> Parameter:
    texts = [token.text for token in tokens]
    equals = texts.index("=") if "=" in texts else len(texts)
    tokens, default = tokens[:equals], tokens[equals + 1 :]
    words = [token for token in tokens if of_template or token.text not in _QUALIFIERS]
    while len(words) > 2 and words[-1].text == "]":
        words = words[: max((at for at, token in enumerate(words) if token.text == "["), default=0)]
    is_named = len(words) > 1 and words[-1].kind == "name" and words[-1].text not in _TYPE_WORDS
    return Parameter(tokens, words[-1] if is_named and words[-2].text != "::" else None, default)


@dataclass
class _Statement:
    """What has been seen, outside brackets, of the declaration being read."""

    start: int
    words: list[int] = field(default_factory=list)
    template: tuple[int, int] | None = None
    call: int | None = None  # the parenthesis that would open a function's parameters
    opens: str = ""  # "namespace", "class" or "enum"
    assigned: bool = False
    past_parameters: bool = False


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.code = outline, outline.code
        self.partners = match_brackets(self.code)
        self.scopes: list[tuple[int, int, bool, tuple[str, ...]]] = [(0, len(self.code), False, ())]

    def read(self) -> None:
        while self.scopes:
            begin, end, in_class, self.namespaces = self.scopes.pop()
            self._read_scope(begin, end, in_class)

    def _read_scope(self, at: int, end: int, in_class: bool) -> None:
        statement = _Statement(at)
        while at < end:
            text = self.code[at].text
            last = self.partners.get(at, at)
            if text == "template" and at + 1 < end and self.code[at + 1].text == "<":
                last = self._end_of_angles(at + 1, end)
                statement = _Statement(last + 1, template=(at + 2, last))
            elif text == ";":
                self._declaration(statement, at, in_class)
                statement = _Statement(at + 1)
            elif text == ":" and self.code[at - 1].text in ("public", "private", "protected"):
                statement = _Statement(at + 1)
            elif text == "{":
                if self._block(statement, at, self.partners.get(at, end), in_class):
                    statement = _Statement(last + 1)
                if at not in self.partners:
                    return
            else:
                self._note(statement, at)
            at = last + 1

    def _end_of_angles(self, at: int, end: int) -> int:
        depth = 0
        while at < end - 1:
            depth += (self.code[at].text == "<") - (self.code[at].text == ">")
            if depth == 0:
                break
            at = self.partners.get(at, at) + 1
        return min(at, end - 1)

    def _note(self, statement: _Statement, at: int) -> None:
        text = self.code[at].text
        before = [self.code[word].text for word in statement.words[-3:]]
        statement.words.append(at)
        if text == "(" and before and at in self.partners:
            if before[-1] not in _NOT_A_FUNCTION_NAME and not (statement.assigned or statement.past_parameters):
                statement.call, statement.opens = at, ""
        elif text in ("namespace", "enum") or (text in ("class", "struct", "union") and not statement.opens):
            statement.opens = text if text in ("namespace", "enum") else "class"
        elif text == "=" and "operator" not in before:
            statement.assigned = True
        elif text in (":", "->") and statement.call is not None:
            statement.past_parameters = True

    def _block(self, statement: _Statement, at: int, close: int, in_class: bool) -> bool:
        """Reads a pair of braces. True if they end the statement."""
        before = self.code[at - 1]
        if statement.assigned or statement.opens == "enum":
            return False
        if statement.opens or before.text in ('"C"', '"C++"'):
            texts = [token.text for token in self.code[statement.start : at]]
            named = ("".join(texts[texts.index("namespace") + 1 :]),) if statement.opens == "namespace" else ()
            self.scopes.append((at + 1, close, statement.opens == "class", self.namespaces[-_DEEPEST:] + named))
            return statement.opens != "class"
        initialises_member = statement.past_parameters and self.code[at - 2].text in (":", ",")
        if statement.call is None or initialises_member:
            return False
        self._function(statement, statement.call, self.code[at : close + 1] if at in self.partners else [], in_class)
        return True

    def _declaration(self, statement: _Statement, end: int, in_class: bool) -> None:
        if statement.call is not None and not statement.opens:
            self._function(statement, statement.call, [], in_class)
        elif in_class:
            self._fields([self.code[word] for word in statement.words if word not in self.partners])
        elif statement.words and not statement.opens:
            self.outline.variables.append(self.code[statement.start : end])

    def _fields(self, words: list[Token]) -> None:
        if not words or words[0].text in ("using", "typedef", "static", "friend", "template"):
            return
        for number, declarator in enumerate(split_list(words)):
            before_value = takewhile(lambda token: token.text not in ("=", ":"), declarator)
            names = [token.text for token in before_value if token.kind == "name" and token.text not in _QUALIFIERS]
            if len(names) > (number == 0) and names[-1] not in _TYPE_WORDS and names[-1] != "final":
                self.outline.fields.add(names[-1])

    def _function(self, statement: _Statement, call: int, body: list[Token], in_class: bool) -> None:
        name = call - 1
        if self.code[name].text == ">":
            name = max(
                (word - 1 for word in statement.words if word < call and self.code[word].text == "<"), default=name
            )
        listed = self.code[call + 1 : self.partners[call]]
        parameters = [] if [token.text for token in listed] == ["void"] else list(map(_parameter, split_list(listed)))
        template = None
        if statement.template:
            template = [
                _parameter(item, of_template=True) for item in split_list(self.code[slice(*statement.template)])
            ]
        head = self.code[statement.start : name]
        self.outline.functions.append(
            Function(self.code[name], head, template, parameters, body, in_class, self.namespaces)
        )
