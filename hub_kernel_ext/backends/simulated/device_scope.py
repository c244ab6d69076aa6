"""What the names in a kernel stand for, as far as the tokens alone make it certain."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby

from hub_kernel_ext.toolchain.outline import Function, Outline
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.tokens import Token, tokenize

UNSIGNED, FLOATING, DOUBLE, OTHER = "unsigned", "floating", "double", "other"
SCALAR_TYPES = {
    **dict.fromkeys(("uint8_t", "uint16_t", "uint32_t", "uint64_t", "size_t", "unsigned"), UNSIGNED),
    **dict.fromkeys(("float", "half"), FLOATING),
    "double": DOUBLE,
}
_NOT_A_TYPE = {"return", "else", "do", "case", "goto", "new", "delete", "throw", "sizeof", "struct", "class", "using"}
_NOT_A_HOST_VARIABLE = {"const", "constexpr", "using", "typedef", "friend", "template", "operator"}
_AFTER_A_DECLARATOR = {"=", ";", ",", ")", "(", "{", "[", ":"}


def _declarations(tokens: Sequence[Token]) -> Iterator[tuple[str, str]]:
    """Each name that may be declared here, with its class of type. Too many is safe: OTHER only silences a rule."""
    texts = ["", "", "", *(token.text for token in tokens), ";", ";", ";"]
    for at, token in enumerate(tokens, 3):
        before, after = texts[at - 1], texts[at + 1]
        if token.kind != "name" or after not in _AFTER_A_DECLARATOR or before in _NOT_A_TYPE:
            continue
        if before in SCALAR_TYPES and after not in ("(", "["):
            is_literal = texts[at - 2] == "const" and texts[at + 2][0].isdigit() and texts[at + 3] == ";"
            yield token.text, OTHER if is_literal or "constexpr" in texts[at - 3 : at] else SCALAR_TYPES[before]
        elif (
            before.isidentifier()
            or (before in (">", "*", "&", ",") and after in ("=", "{"))
            or (before in (">", "*", "&") and (texts[at - 2] in SCALAR_TYPES or texts[at - 2].endswith("_t")))
        ):
            yield token.text, OTHER


def _agreed_types(token_lists: Iterable[Sequence[Token]]) -> dict[str, str]:
    types: dict[str, str] = {}
    for tokens in token_lists:
        for name, kind in _declarations(tokens):
            types[name] = kind if types.get(name, kind) == kind else OTHER
    return types


def local_types(function: Function) -> dict[str, str]:
    """The class of type of each parameter and local variable."""
    parameters = {parameter.name.text: OTHER for parameter in function.parameters if parameter.name}
    constants = {parameter.name.text: OTHER for parameter in function.template or () if parameter.name}
    return parameters | _agreed_types([*(each.tokens for each in function.parameters), function.body]) | constants


def _outside_functions(outline: Outline) -> list[Token]:
    inside = {
        token.start
        for function in outline.functions
        for tokens in (function.body[1:], *(parameter.tokens for parameter in function.parameters))
        for token in tokens
    }
    return [token for token in outline.code if token.start not in inside]


class Conditionals:
    """The stretches of a file that an `#if` may remove. An include guard is not one."""

    def __init__(self, text: str) -> None:
        self._edges: list[int] = []
        _, directives = tokenize(text)
        words = [[token.text for token in directive[1:3]] for directive in directives]
        removable: list[bool] = []
        depth = 0
        for directive, own, following in zip(directives, words, [*words[1:], []], strict=False):
            was_inside = depth > 0
            if own[:1] in (["if"], ["ifdef"], ["ifndef"]):
                removable.append(own[0] != "ifndef" or following != ["define", *own[1:]])
                depth += removable[-1]
            elif own[:1] == ["endif"] and removable:
                depth -= removable.pop()
            if was_inside != (depth > 0):
                self._edges.append(directive[0].start)

    def __contains__(self, token: Token) -> bool:
        return bisect(self._edges, token.start) % 2 == 1


class Program:
    """The declarations of all the files of a build."""

    def __init__(self, sources: Sources) -> None:
        self._outlines = [file.outline for file in sources.files]
        directives = (directive for outline in self._outlines for directive in outline.directives)
        self.macros = {each[2].text for each in directives if len(each) > 2 and each[1].text == "define"}
        self.fields = {name for outline in self._outlines for name in outline.fields}
        self.overloads: dict[str, list[Function]] = defaultdict(list)
        for function in (function for outline in self._outlines for function in outline.functions):
            self.overloads[function.name.text].append(function)
        # "host" or "device", for the names that the source defines for one side only.
        self.sides = {
            name: self.side_of(functions[0])
            for name, functions in self.overloads.items()
            if any(each.body for each in functions) and len(set(map(self.side_of, functions))) == 1
        }

    @cached_property
    def field_types(self) -> dict[str, str]:
        return _agreed_types(map(_outside_functions, self._outlines))

    @cached_property
    def host_variables(self) -> set[str]:
        """The variables outside functions and classes that are neither constants nor placed on the device."""
        changeable: set[str] = set()
        others: set[str] = set()
        for tokens in (tokens for outline in self._outlines for tokens in outline.variables):
            texts = [token.text for token in tokens]
            head = texts[: next((at for at, text in enumerate(texts) if text in ("=", "[", "{", "(")), None)]
            if len(head) > 1 and head[-1].isidentifier():
                is_plain = not any(self._may_qualify(text) or text in _NOT_A_HOST_VARIABLE for text in head[:-1])
                (changeable if is_plain else others).add(head[-1])
        return changeable - others - self.fields

    @cached_property
    def may_hide_a_space(self) -> set[str]:
        """The macros and aliases that may stand for a type with an address space."""
        names = {"auto", "GM_ADDR", *self.macros}
        for outline in self._outlines:
            for _, tokens in groupby(outline.code, lambda token: token.text in (";", "{", "}")):
                words = {token.text for token in tokens}
                if words & {"using", "typedef"} and any(word.startswith("__") or word in names for word in words):
                    names |= words - set(SCALAR_TYPES) - {"*", "const"}
        return names

    @cached_property
    def named_on_device(self) -> set[str]:
        functions = (function for outline in self._outlines for function in outline.functions if function.is_device)
        return {token.text for function in functions for token in function.body}

    def side_of(self, function: Function) -> str | None:
        """None for a kernel, and for a function that may run on both sides."""
        words = {token.text for token in function.head} - {"__aicore__" if function.is_device else "__host__"}
        if "constexpr" in words or any(map(self._may_qualify, words)):
            return None
        return "device" if function.is_device else "host"

    def _may_qualify(self, word: str) -> bool:
        """Whether a word before a name may be a qualifier, or a macro that hides one."""
        return word in self.macros or word.startswith("__") or (word.isupper() and "_" in word)
