"""Which functions threads run, and how the rules for those differ from the scalar unit's."""

from collections.abc import Callable, Iterable, Iterator

from clang.cindex import BinaryOperator, Cursor, CursorKind, StorageClass, TypeKind

from ascendc_front_end.declarations import namespaces_of
from ascendc_front_end.functions import KERNEL, SIMT_CALLEE, SIMT_FUNCTION, marks_of
from ascendc_front_end.library import FUNCTIONS, Node, declaration_text, kind_of, type_kind
from ascendc_front_end.model import Fault, Span
from ascendc_front_end.sides import DeviceWalk
from ascendc_front_end.spelling import has_space

_ONLY_OF_THE_SCALAR_UNIT = {"half-arithmetic", "bfloat16-scalar", "unsigned-cast", "double", "double-literal"}
# Threads have the C library's maths on `float`, whose names end in an f, and these.
_FROM_THE_C_LIBRARY = {"isnan", "isinf", "isfinite", "signbit", "labs", "llabs", "clock"}
_ON_DOUBLE = {"erf", "modf"}
_BUILT_IN_VARIABLES = {"threadIdx", "blockIdx", "blockDim", "gridDim"}
_FOR_BOTH_MODELS = ("Get", "printf", "PRINTF", "Trap", "Assert", "asc_atomic_", "asc_dcci_")
_PLACES = {
    CursorKind.ARRAY_SUBSCRIPT_EXPR,
    CursorKind.UNARY_OPERATOR,
    CursorKind.MEMBER_REF_EXPR,
    CursorKind.DECL_REF_EXPR,
}
_AGGREGATES = {TypeKind.RECORD, TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY}


class ThreadRules:
    def __init__(self, walk: DeviceWalk) -> None:
        self._walk, self._unit = walk, walk.unit
        self._is_all = self._unit.request.threads == "kernels"
        marked = (each for each in walk.bodies if not {SIMT_FUNCTION, SIMT_CALLEE}.isdisjoint(marks_of(each)))
        self._for_threads = list(walk.bodies) if self._is_all else self._reached(marked, lambda _: True)
        spots = {self._unit.spot(each.location) for each in self._for_threads}
        self._functions = walk.declarations.found.functions
        for function in self._functions:
            is_reached = self._is_all or function.starts_threads or function.spot in spots
            function.is_for_threads |= is_reached and function.side != "host"

    def faults(self) -> list[Fault]:
        """Those of the walk that hold, and those of SIMT."""
        spans = [each.span for each in self._functions if each.is_for_threads]
        dynamic, kept = set(self._dynamic_arrays()), []
        for fault in self._walk.faults:
            if not any(span.holds(fault.spot.file, fault.spot.offset) for span in spans):
                kept.append(fault)
            elif not _is_allowed(fault, dynamic):
                kept.append(Fault("simt-maths", fault.spot, fault.name) if fault.rule == "scalar-maths" else fault)
        if not self._is_all:
            found = ((rule, self._unit.learners_spot(at.location), name) for rule, at, name in self._mix_ups())
            kept += (Fault(rule, spot, name) for rule, spot, name in found if spot)
        return kept

    def volatile_accesses(self) -> list[tuple[Span, bool]]:
        if not any("volatile" in text.own for text in self._unit.texts):
            return []
        found: dict[Span, bool] = {}
        for node in self._nodes():
            if _is_volatile(node) and (writes := _writes(node)) is not None and (span := self._written_at(node.cursor)):
                found[span] = writes
        return sorted(found.items())

    def _reached(self, roots: Iterable[Cursor], is_followed: Callable[[Cursor], bool]) -> list[Cursor]:
        found = dict.fromkeys(waiting := list(roots))
        while waiting:
            calls = self._walk.calls.get(waiting.pop(), ())
            waiting += (fresh := [each for each in calls if each not in found and is_followed(each)])
            found |= dict.fromkeys(fresh)
        return [each for each in found if each in self._walk.bodies]

    def _nodes(self) -> Iterator[Node]:
        return (node for function in self._for_threads for node in self._walk.bodies[function].nodes)

    def _dynamic_arrays(self) -> Iterator[str]:
        used = (each for function in self._for_threads for _, each in self._walk.bodies[function].references)
        arrays = (each for each in used if type_kind(each.type) is TypeKind.INCOMPLETEARRAY)
        return (each.spelling for each in arrays if each.storage_class == StorageClass.EXTERN)

    def _written_at(self, cursor: Cursor) -> Span | None:
        """None inside a macro."""
        ends = (cursor.extent.start, cursor.location, cursor.extent.end)
        is_in_place = all(self._unit.spot(each) == self._unit.spot(each, spelled=True) for each in ends)
        return self._unit.span(cursor.extent) if is_in_place else None

    def _mix_ups(self) -> Iterator[tuple[str, Cursor, str]]:
        """What belongs to one model and stands in the other's code."""
        bodies = self._walk.bodies
        kernels = (each for each in bodies if KERNEL in marks_of(each))
        for function in self._reached(kernels, lambda each: SIMT_FUNCTION not in marks_of(each)):
            for node, used in bodies[function].references:
                if used.spelling in _BUILT_IN_VARIABLES and namespaces_of(used) == ["ascendc_sim", "simt"]:
                    yield "outside-threads", node.cursor, used.spelling
                elif node.kind is CursorKind.CALL_EXPR and SIMT_FUNCTION in marks_of(used):
                    yield "simt-function-call", node.cursor, used.spelling
        for function in self._for_threads:
            marks = marks_of(function)
            if SIMT_FUNCTION in marks:
                pointers = filter(_lacks_space, function.get_arguments())
                yield from (("simt-pointer", each, each.spelling) for each in pointers)
            if SIMT_FUNCTION in marks or SIMT_CALLEE in marks:
                calls = ((node, used) for node, used in bodies[function].references if self._is_of_simd(used))
                yield from (("simd-in-threads", node.cursor, used.spelling) for node, used in calls)

    def _is_of_simd(self, used: Cursor) -> bool:
        if kind_of(used) not in FUNCTIONS or (header := self._unit.api_path(used)) is None:
            return False
        is_of_a_core = (namespaces_of(used) == ["AscendC"] or "c_api/" in header) and "Site)" in used.type.spelling
        return is_of_a_core and not used.spelling.startswith(_FOR_BOTH_MODELS)


def _is_allowed(fault: Fault, dynamic_arrays: set[str]) -> bool:
    if fault.rule == "scalar-maths" and fault.name.endswith("f") and fault.name not in _ON_DOUBLE:
        return True
    if fault.rule in ("scalar-maths", "standard-library"):
        return fault.name in _FROM_THE_C_LIBRARY
    return fault.rule in _ONLY_OF_THE_SCALAR_UNIT or (fault.rule == "global-variable" and fault.name in dynamic_arrays)


def _lacks_space(parameter: Cursor) -> bool:
    own = parameter.type.get_canonical()
    return type_kind(own) is TypeKind.POINTER and not has_space(own.spelling)


def _has_volatile_type(node: Node) -> bool:
    """Or may have: beside an address space libclang drops the word, so it is sought in what the node is made from."""
    own = node.cursor.type.get_canonical()
    if own.is_volatile_qualified() or not own.get_address_space():
        return bool(own.is_volatile_qualified())
    if (declared := node.cursor.referenced) is not None and "volatile" in declaration_text(declared):
        return True
    return any("volatile" in each.cursor.type.get_canonical().spelling for each in node.children)


def _is_volatile(node: Node) -> bool:
    if node.kind not in _PLACES or node.number in _AGGREGATES:
        return False
    if not _has_volatile_type(node):
        return False
    field = node.cursor.referenced if node.kind is CursorKind.MEMBER_REF_EXPR else None
    return field is None or not field.is_bitfield()


def _writes(node: Node) -> bool | None:
    """None if only its address is taken."""
    while node.parent and node.parent.kind is CursorKind.PAREN_EXPR:
        node = node.parent
    if (user := node.parent) is None:
        return None
    if user.kind is CursorKind.UNEXPOSED_EXPR:
        return None if _has_volatile_type(user) or user.cursor.type.get_canonical().get_address_space() else False
    if user.kind is CursorKind.UNARY_OPERATOR:
        return True if user.number is node.number else None
    assigns = user.kind is CursorKind.BINARY_OPERATOR and user.cursor.binary_operator is BinaryOperator.Assign
    return (
        True if (assigns or user.kind is CursorKind.COMPOUND_ASSIGNMENT_OPERATOR) and user.children[0] is node else None
    )
