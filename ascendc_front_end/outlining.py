"""Copies of a library's headers, without the bodies of those inline functions that have been compiled already."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Index, LinkageKind, TranslationUnit

from ascendc_front_end.model import Outline

_CLASSES = (CursorKind.CLASS_DECL, CursorKind.STRUCT_DECL)
_METHODS = (CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR, CursorKind.CONVERSION_FUNCTION)
_FUNCTIONS = (CursorKind.FUNCTION_DECL, *_METHODS)
_NEEDS_ITS_BODY = re.compile(rb"\b(?:constexpr|consteval|auto)\b|ALWAYS_INLINE")
_DIRECTIVE = re.compile(rb"^\s*#\s*(if|endif|define|undef|include)", re.MULTILINE)
_INITIALISERS = re.compile(rb"\)\s*(?:noexcept\s*)?(:)[^:]")


def outline(request: Outline) -> list[str]:
    """The headers that it has written."""
    unit = Index.create().parse(request.header, ["-x", "c++", *request.flags], options=TranslationUnit.PARSE_INCOMPLETE)
    symbols, by_file = set(Path(request.library).read_bytes().split(b"\0")), defaultdict(list)
    for function in _definitions(unit.cursor, request.root):
        # Without its body, a virtual function would decide which library has the class's table.
        if not function.is_virtual_method() and function.mangled_name.encode() in symbols:
            by_file[function.location.file.name].append(function)
    for name, functions in by_file.items():
        text = Path(name).read_bytes()
        for start, end in sorted({cut for each in functions if (cut := _cut(each, text))}, reverse=True):
            text = text[:start] + b";" + b"\n" * text.count(b"\n", start, end) + text[end:]
        copy = Path(request.output, Path(name).relative_to(request.root))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(text)
    return list(by_file)


def _definitions(scope: Cursor, root: str) -> Iterator[Cursor]:
    for each in scope.get_children():
        if each.location.file is None or not each.location.file.name.startswith(root):
            continue
        if each.kind is CursorKind.NAMESPACE or (each.kind in _CLASSES and each.get_num_template_arguments() < 0):
            yield from _definitions(each, root)
        elif each.kind in _FUNCTIONS and each.is_definition() and _is_public_and_plain(each):
            yield each


def _is_public_and_plain(function: Cursor) -> bool:
    """A member of a class template has the template for its parent."""
    is_plain = function.semantic_parent.kind in (CursorKind.NAMESPACE, *_CLASSES)
    return is_plain and function.linkage is LinkageKind.EXTERNAL


def _cut(function: Cursor, text: bytes) -> tuple[int, int] | None:
    """What a semicolon can take the place of."""
    parts = list(function.get_children())
    if not parts or parts[-1].kind is not CursorKind.COMPOUND_STMT:
        return None
    start, body, end = function.extent.start.offset, parts[-1].extent.start.offset, parts[-1].extent.end.offset
    is_from_macro = text[body : body + 1] != b"{" or text[end - 1 : end] != b"}"
    directives = _DIRECTIVE.findall(text, start, end)
    are_closed = directives == [b"if", b"endif"] * (len(directives) // 2)
    if is_from_macro or not are_closed or _NEEDS_ITS_BODY.search(text, start, body) or b"#" in text[start:body]:
        return None
    is_declared_elsewhere = function.semantic_parent.canonical != function.lexical_parent.canonical
    if is_declared_elsewhere and not text.startswith(b"template", start):
        return start, end
    parameters_end = max((each.extent.end.offset for each in function.get_arguments()), default=start)
    initialisers = function.kind is CursorKind.CONSTRUCTOR and _INITIALISERS.search(text, parameters_end, body)
    return initialisers.start(1) if initialisers else body, end
