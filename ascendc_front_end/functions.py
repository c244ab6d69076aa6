"""Where a function may run."""

import re
from functools import cached_property

from clang.cindex import Cursor, CursorKind

from ascendc_front_end.library import declaration_text, kind_of
from ascendc_front_end.model import Side

# The marks that language.h turns the qualifiers into.
KERNEL, _DEVICE, _HOST, _CORES = "__global__", "__aicore__", "__host__", "cores:"
SIMT_FUNCTION, SIMT_CALLEE, _THREADS = "__simt_vf__", "__simt_callee__", "threads:"


def marks_of(cursor: Cursor) -> list[str]:
    children = cursor.get_children() if kind_of(cursor) is CursorKind.FUNCTION_TEMPLATE or cursor.has_attrs() else ()
    return [each.spelling for each in children if kind_of(each) is CursorKind.ANNOTATE_ATTR]


class Callee:
    """A function or a template of one. Its qualifiers may stand on any of its declarations."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor, self.kind = cursor, kind_of(cursor)
        self.name: str = cursor.spelling.partition("<")[0] if self.is_special else cursor.spelling

    @property
    def is_special(self) -> bool:
        return self.kind in (CursorKind.CONSTRUCTOR, CursorKind.DESTRUCTOR)

    @cached_property
    def definition(self) -> Cursor | None:
        found: Cursor | None = self.cursor.get_definition()
        return found

    @cached_property
    def marks(self) -> list[str]:
        return marks_of(self.definition or self.cursor) or marks_of(self.cursor.canonical)

    @property
    def is_kernel(self) -> bool:
        return KERNEL in self.marks

    @property
    def side(self) -> Side:
        if not (self.is_kernel or _DEVICE in self.marks):
            return "host"
        return "both" if _HOST in self.marks else "device"

    @property
    def cores(self) -> str:
        return next((mark.removeprefix(_CORES) for mark in self.marks if mark.startswith(_CORES)), "")

    @property
    def most_threads(self) -> str:
        return next((mark.removeprefix(_THREADS) for mark in self.marks if mark.startswith(_THREADS)), "")

    @cached_property
    def _head(self) -> str:
        # libclang has no query for `constexpr`.
        return declaration_text(self.cursor).rpartition(f"{self.name}(")[0] or declaration_text(self.cursor)

    @property
    def is_constexpr(self) -> bool:
        return re.search(r"\bconst(?:expr|eval)\b", self._head) is not None

    @property
    def deduces_result(self) -> bool:
        return re.search(r"\bauto\b", self._head) is not None or "auto" in self.cursor.result_type.spelling

    @cached_property
    def is_lambda(self) -> bool:
        return self.kind is not CursorKind.FUNCTION_DECL and "(lambda" in self.cursor.semantic_parent.type.spelling

    @cached_property
    def is_generated(self) -> bool:
        """The compiler writes it, for whichever side calls it."""
        return self.kind is not CursorKind.FUNCTION_DECL and bool(self.cursor.is_default_method())
