"""What the manual lets a vector function take, return and call."""

from collections.abc import Callable, Iterator

from clang.cindex import Cursor, CursorKind, TypeKind

from ascendc_front_end.functions import Callee
from ascendc_front_end.library import FUNCTIONS, Node, kind_of, lib, type_kind

VECTOR_FUNCTION, _HELPER = "__simd_vf__", "__simd_callee__"
STARTERS = {"asc_vf_call", "VF_CALL"}
_NO_RESULT = {TypeKind.VOID, TypeKind.AUTO, TypeKind.UNEXPOSED, TypeKind.DEPENDENT}
_GLOBAL_MEMORY = 21  # its address space
# The headers whose calls only the core's own scalar unit can issue.
_OF_THE_CORE = tuple(f"ascendc_sim/{name}.h" for name in ("copy", "elementwise", "pipe", "sync", "tensor"))


def signature_faults(function: Callee, children: list[Cursor], is_member: bool) -> Iterator[tuple[str, Cursor]]:
    cursor = function.cursor
    if type_kind(cursor.result_type.get_canonical()) not in _NO_RESULT:
        yield "vector-function-result", cursor
    if is_member and function.kind is CursorKind.CXX_METHOD and not cursor.is_static_method():
        yield "vector-function-member", cursor
    for each in (each for each in children if kind_of(each) is CursorKind.PARM_DECL):
        own = each.type.get_canonical()
        is_global = type_kind(own) is TypeKind.POINTER and own.get_pointee().get_address_space() == _GLOBAL_MEMORY
        if is_global or type_kind(own) is TypeKind.LVALUEREFERENCE:
            yield "vector-function-parameter", each


def call_fault(caller: Callee, callee: Callee, api_path: Callable[[Cursor], str | None]) -> str | None:
    if VECTOR_FUNCTION not in caller.marks and _HELPER not in caller.marks:
        return None
    if (api_header := api_path(callee.cursor)) is not None:
        is_issued = api_header in _OF_THE_CORE and "Site)" in callee.cursor.type.spelling
        return "vector-function-api" if is_issued else None
    is_allowed = _HELPER in callee.marks or callee.side != "device" or callee.is_constexpr or callee.is_generated
    return None if is_allowed else "vector-function-call"


def started_by(starter: Node) -> list[Callee]:
    """The function in the angle brackets. None where several have its name."""
    argument = next((each for each in starter.children if each.kind is CursorKind.DECL_REF_EXPR), None)
    named = argument.cursor.referenced if argument else None
    if named is not None and kind_of(named) is CursorKind.OVERLOADED_DECL_REF:
        is_alone = lib.clang_getNumOverloadedDecls(named) == 1
        named = Cursor.from_result(lib.clang_getOverloadedDecl(named, 0), named) if is_alone else None
    return [Callee(named)] if named is not None and kind_of(named) in FUNCTIONS else []
