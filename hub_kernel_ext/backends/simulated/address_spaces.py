"""Pointers to global memory that lose their `__gm__`. A host compiler sees no address spaces, so this reads tokens."""

from collections.abc import Iterator
from functools import cached_property

from hub_kernel_ext.backends.simulated.device_scope import Program
from hub_kernel_ext.toolchain.outline import Function
from hub_kernel_ext.toolchain.tokens import Token

_LONGEST_TYPE = 8
_NAMED_CASTS = {"reinterpret_cast", "static_cast", "const_cast"}
_ENDS_A_DECLARATOR = {"=", ";", ",", ")"}
_STILL_THE_POINTER = {")", ",", ";", "+", "-"}
_NOT_A_TYPE = {"return", "else", "sizeof", "case", "do"}


class Pointers:
    """The pointers of one device function. A type that may hide a qualifier is neither global nor plain."""

    def __init__(self, function: Function, program: Program) -> None:
        self._function, self._program = function, program
        self._texts = [*(token.text for token in function.body), *[""] * _LONGEST_TYPE]

    def lost_qualifiers(self) -> Iterator[tuple[Token, str]]:
        """Each place where a plain pointer type stands for global memory, and that type."""
        texts = self._texts
        for at, token in enumerate(self._function.body):
            if token.text == "SetGlobalBuffer" and texts[at + 1] == "(":
                words = self._type_of_pointer(at + 2)
                # The compiler may put a kernel's own parameters in global memory unasked.
                if self._function.is_kernel and texts[at + 2] in self._parameters:
                    continue
            elif token.text == "=" and (words := _declared_type(texts, at - 1)):
                if not self._is_global(self._type_of_pointer(at + 1)):
                    continue
            else:
                words, operand = self._cast_at(at)
                if not words or not self._is_global(self._type_of_pointer(operand)):
                    continue
            if self._is_plain(words):
                yield token, " ".join(words).replace(" *", "*").replace(" :: ", "::")

    @cached_property
    def _parameters(self) -> dict[str, list[str]]:
        named = ((each.name, [token.text for token in each.tokens]) for each in self._function.parameters)
        return {name.text: words[:-1] for name, words in named if name}

    @cached_property
    def _variables(self) -> dict[str, list[str]]:
        """The type of each parameter and local variable; empty where two declarations of a name differ."""
        types = dict(self._parameters)
        for at, token in enumerate(self._function.body):
            is_declared = token.kind == "name" and self._texts[at + 1] in _ENDS_A_DECLARATOR
            if is_declared and (words := _declared_type(self._texts, at)):
                types[token.text] = words if types.get(token.text, words) == words else []
        return types

    def _cast_at(self, at: int) -> tuple[list[str], int]:
        """The pointer type of a cast that starts here, and where its operand starts."""
        is_named = self._texts[at] in _NAMED_CASTS
        if not is_named and self._texts[at] != "(":
            return [], at
        end = start = at + 1 + is_named
        while end < start + _LONGEST_TYPE and _is_part_of_a_type(self._texts[end]):
            end += 1
        words = self._texts[start:end]
        is_cast = self._texts[end] == (">" if is_named else ")") and words[-1:] in (["*"], ["GM_ADDR"])
        return (words if is_cast else []), end + 1

    def _type_of_pointer(self, at: int) -> list[str]:
        """The type of an expression that is a cast or a variable, perhaps with an offset."""
        for start in range(at, min(at + 3, len(self._function.body))):
            if words := self._cast_at(start)[0]:
                return words
            if self._texts[start] != "(":
                is_whole = self._texts[start + 1] in _STILL_THE_POINTER
                return self._variables.get(self._texts[start], []) if is_whole else []
        return []

    @staticmethod
    def _is_global(words: list[str]) -> bool:
        return words == ["GM_ADDR"] or ("__gm__" in words and words.count("*") == 1 and words[-1] == "*")

    def _is_plain(self, words: list[str]) -> bool:
        hidden = any(word.startswith("__") or word in self._program.may_hide_a_space for word in words)
        return words[-1:] == ["*"] and words.count("*") == 1 and not hidden


def _is_part_of_a_type(text: str) -> bool:
    return text in ("*", "::") or (text.isidentifier() and text not in _NOT_A_TYPE)


def _declared_type(texts: list[str], name: int) -> list[str]:
    """The type before a name that begins a declaration. Empty for anything else, such as `*p` and `a = b * c`."""
    start = name
    while name - start < _LONGEST_TYPE and start > 0 and _is_part_of_a_type(texts[start - 1]):
        start -= 1
    begins_a_statement = texts[start - 1] in ("{", "}", ";") or texts[start - 2 : start] == ["for", "("]
    return (
        texts[start:name] if begins_a_statement and texts[start].isidentifier() and texts[name].isidentifier() else []
    )
