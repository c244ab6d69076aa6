"""What clang would accept at a place in the source, before anything of the simulator's is hidden."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from clang.cindex import CursorKind

from ascendc_front_end.library import CLASSES, FUNCTIONS, kind_by_number, lib, text_of
from ascendc_front_end.model import Form, NameKind, Read
from ascendc_front_end.spelling import as_in_cann
from ascendc_front_end.unit import Text, defining, empty_unit, path_of, unsaved_files

# libclang's kinds of chunk, and of availability.
_OPTIONAL, _TYPED, _PLACEHOLDER, _LEFT_PARENTHESIS, _RESULT = 0, 1, 3, 6, 15
_USABLE = (0, 1)

_KINDS: dict[CursorKind, NameKind] = {
    **dict.fromkeys(FUNCTIONS, "function"),
    **dict.fromkeys((CursorKind.NAMESPACE, CursorKind.NAMESPACE_ALIAS), "namespace"),
    **dict.fromkeys((CursorKind.VAR_DECL, CursorKind.PARM_DECL, CursorKind.UNEXPOSED_DECL), "instance"),
    **dict.fromkeys((CursorKind.ENUM_CONSTANT_DECL, CursorKind.TEMPLATE_NON_TYPE_PARAMETER), "constant"),
    **dict.fromkeys((*CLASSES, CursorKind.CONSTRUCTOR), "class"),
    CursorKind.FIELD_DECL: "property",
    CursorKind.MACRO_DEFINITION: "macro",
    CursorKind.NOT_IMPLEMENTED: "keyword",
}
_CLASS_IN_USR = re.compile(r"@(?:S|U|E|ST>[^@]*)@(\w+)")
_HIDDEN_PARAMETER = re.compile(r"\bSite\b(?: \w+)?(?: =.*)?$")
_TEMPLATE_GUARD = re.compile(r"ascendc_sim::|enable_if|^typename(?: Used)?(?: =.*)?$")
# Only the simulator's own code can make these.
_INTERNAL_PARAMETER = re.compile(r"ascendc_sim::(?:Untyped|Fused)\b")
_UNTYPED_TENSOR = re.compile(r"ascendc_sim::(?:(Global)|Local|SitedTensor)\b")
_EITHER_TILING = re.compile(r"(?:ascendc_sim::)?Either< ?::(\w+),[^<>]*>")
_LIBRARY_NOISE = re.compile(r"\b(?:__restrict|_Nonnull|_Nullable)\b *|(?<![\w:])__(?=[a-z]\w*[^\W_]\b)")


def name_kind(kind: CursorKind) -> NameKind:
    return _KINDS.get(kind, "class")


def opening_of(source: Read) -> str:
    return defining(source.device_macros) + source.prologue


def _chunks(string: Any) -> Iterator[tuple[int, str]]:
    for at in range(lib.clang_getNumCompletionChunks(string)):
        if (kind := lib.clang_getCompletionChunkKind(string, at)) == _OPTIONAL:
            yield from _chunks(lib.clang_getCompletionChunkCompletionString(string, at))
        else:
            yield kind, text_of(lib.clang_getCompletionChunkText(string, at))


def _typed_text(string: Any) -> str:
    for at in range(lib.clang_getNumCompletionChunks(string)):
        if lib.clang_getCompletionChunkKind(string, at) == _TYPED:
            return text_of(lib.clang_getCompletionChunkText(string, at))
    return ""


def _shown(text: str) -> str:
    text = _UNTYPED_TENSOR.sub(lambda found: f"{found[1] or 'Local'}Tensor<T>", _LIBRARY_NOISE.sub("", text))
    return as_in_cann(_EITHER_TILING.sub(r"\1&", text)).strip()


class Candidate:
    """Its parts are read when asked for: there are thousands, and most are dropped by their name."""

    def __init__(self, name: str, result: Any) -> None:
        self.name, self.cursor_kind, self._string = name, kind_by_number(result.cursorKind), result.completionString
        self.kind = name_kind(self.cursor_kind)

    @cached_property
    def scope(self) -> str:
        return text_of(lib.clang_getCompletionParent(self._string, None))

    @property
    def is_accessible(self) -> bool:
        return lib.clang_getCompletionAvailability(self._string) in _USABLE

    @property
    def priority(self) -> int:
        """The smaller, the likelier."""
        return int(lib.clang_getCompletionPriority(self._string))

    @cached_property
    def form(self) -> Form | None:
        """None for an overload that is the simulator's own."""
        if self.kind == "keyword":
            return Form("")
        result, in_angles, in_parentheses = "", list[str](), None
        for kind, text in _chunks(self._string):
            if kind == _RESULT:
                result = _shown(text)
            elif kind == _LEFT_PARENTHESIS and in_parentheses is None:
                in_parentheses = list[str]()
            elif kind == _PLACEHOLDER:
                (in_angles if in_parentheses is None else in_parentheses).append(text)
        if any(map(_INTERNAL_PARAMETER.search, in_parentheses or ())):
            return None
        template = [_shown(each) for each in in_angles if not _TEMPLATE_GUARD.search(each)]
        parameters = [_shown(each) for each in in_parentheses or () if not _HIDDEN_PARAMETER.search(each)]
        text = f"{result} {self.name}".strip() + f"<{', '.join(template)}>" * bool(template)
        return Form(text + f"({', '.join(parameters)})" * (in_parentheses is not None), parameters, template)


class Candidates:
    """It owns the memory that each `Candidate` reads."""

    def __init__(self, source: Read, texts: list[Text], offset: int) -> None:
        unsaved = unsaved_files(source, texts, opening_of(source), [])
        line, column = texts[0].locate(offset)
        unit = empty_unit(tuple(source.flags))
        self._found = unit.codeComplete(
            path_of(source.files[0]), line, column, unsaved, include_macros=True, include_code_patterns=True
        )

    @cached_property
    def container(self) -> str:
        """The class before the `.` or `->`, unqualified."""
        usr = text_of(lib.clang_codeCompleteGetContainerUSR(self._found)) if self._found else ""
        found = _CLASS_IN_USR.search(usr)
        return found[1] if found else ""

    def named(self, is_wanted: Callable[[str], bool]) -> Iterator[Candidate]:
        results = self._found.results if self._found else None
        for result in results.results[: results.numResults] if results else ():
            if (name := _typed_text(result.completionString)).isidentifier() and is_wanted(name):
                yield Candidate(name, result)
