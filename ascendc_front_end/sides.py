"""Follows calls from each function, through templates, and finds what its side cannot do."""

import re
from collections.abc import Iterator
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from ascendc_front_end import scalars
from ascendc_front_end.bodies import Body, parts_of, special_member
from ascendc_front_end.declarations import Declarations, namespaces_of
from ascendc_front_end.functions import Callee, marks_of
from ascendc_front_end.library import CLASSES, FUNCTIONS, Node, kind_of, lib, type_kind
from ascendc_front_end.model import Fault, Spot
from ascendc_front_end.spelling import for_people
from ascendc_front_end.vector_functions import STARTERS, VECTOR_FUNCTION, call_fault, started_by

_KEYWORDS = {
    CursorKind.CXX_NEW_EXPR: ("heap", "new"),
    CursorKind.CXX_DELETE_EXPR: ("heap", "delete"),
    CursorKind.CXX_THROW_EXPR: ("exception", "throw"),
    CursorKind.CXX_TRY_STMT: ("exception", "try"),
    CursorKind.CXX_TYPEID_EXPR: ("run-time-type", "typeid"),
    CursorKind.CXX_DYNAMIC_CAST_EXPR: ("run-time-type", "dynamic_cast"),
}
_PLACEMENT_NEW = re.compile(r"(?:::\s*)?new\s*\((?!\s*std::nothrow)")
_HEAP = {"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free"}
# The device compiler has its own of these, or may have.
_ON_BOTH_SIDES = {"abs", "max", "min", "memcpy", "memmove", "memset", "printf", "sqrt", "__assert_fail"}
_MATHS_HEADERS = ("/cmath", "/math.h", "/mathcalls.h")
_HOST_API = ("acl/", "aclnn", "exe_graph/", "graph/", "register/", "tiling/")
_BUILT_INS = "/built_ins.h"
_DEVICE_API = ("ascendc_sim/", "lib/")
# AscendC::Std has these, and the simulator takes them from the standard library.
_TUPLES = {"tuple", "make_tuple", "tie", "forward_as_tuple"}
_STAND_INS = {"either_printf", "either_assert"}
# Through these a kernel reaches the function that is their template argument.
_STARTERS = {"asc_vf_call", "VF_CALL", "call_threads"}


class _Walk:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations, self.unit = declarations, declarations.unit
        self.faults: list[Fault] = []
        self.bodies: dict[Cursor, Body] = {}
        self.library_calls: set[Spot] = set()
        self._callees: dict[Cursor, Callee] = {}
        self._waiting: list[Callee] = []

    def run(self, roots: list[Callee]) -> None:
        self._waiting = roots[::-1]
        while self._waiting:
            function = self._waiting.pop()
            if function.definition is not None and function.definition not in self.bodies:
                self.bodies[function.definition] = body = Body(function.definition)
                self._visit(function, function.definition, body)

    def _visit(self, function: Callee, caller: Cursor, body: Body) -> None:
        raise NotImplementedError

    def _calls(self, body: Body) -> Iterator[tuple[Node, Callee]]:
        for node, used in body.references:
            if kind_of(used) in FUNCTIONS:
                if (callee := self._callees.get(used)) is None:
                    callee = self._callees[used] = Callee(used)
                if callee.name not in _STAND_INS:
                    yield node, callee
                elif node.kind is CursorKind.DECL_REF_EXPR:
                    self.library_calls.update(filter(None, [self.unit.spot(node.cursor.location, spelled=True)]))

    def _is_written_here(self, cursor: Cursor) -> bool:
        return self.unit.api_path(cursor) is None and not cursor.location.is_in_system_header

    def _fault(self, rule: str, at: Cursor, name: str) -> None:
        if spot := self.unit.learners_spot(at.location):
            self.faults.append(Fault(rule, spot, name))


class DeviceWalk(_Walk):
    def __init__(self, declarations: Declarations, roots: list[Callee]) -> None:
        super().__init__(declarations)
        self.built_ins: set[str] = set()
        self.shares_host_state = False
        self.misplaced: set[Spot | None] = set()  # the host functions that kernels call
        self.calls: dict[Cursor, dict[Cursor, Cursor]] = {}  # by caller and callee, the first call
        self._exempt: set[Cursor] = set()
        self._implied: set[tuple[Cursor, Cursor, CursorKind]] = set()
        self.run(roots)
        self._find_recursion()

    def built_ins_of_templates(self) -> set[str]:
        """The host's compiler looks such a name up even if nothing instantiates the template."""
        patterns = (each.definition for each in self.declarations.templates if each.side == "device")
        callees = (callee for each in patterns if each is not None for _, callee in self._calls(Body(each)))
        return {each.name for each in callees if (self.unit.api_path(each.cursor) or "").endswith(_BUILT_INS)}

    def reached_from(self, function: Cursor) -> list[Body]:
        found, waiting = {function: None}, [function]
        while waiting:
            waiting += (fresh := [each for each in self.calls.get(waiting.pop(), ()) if each not in found])
            found |= dict.fromkeys(fresh)
        return [self.bodies[each] for each in found if each in self.bodies]

    def _visit(self, function: Callee, caller: Cursor, body: Body) -> None:
        known = len(self.faults)
        self.shares_host_state |= any(self._is_static_variable(used) for _, used in body.references)
        for node, callee in self._calls(body):
            self._call(caller, callee, node.cursor)
            if rule := call_fault(function, callee, self.unit.api_path):
                self._fault(rule, node.cursor, callee.name)
            elif callee.name in STARTERS and node.kind is CursorKind.DECL_REF_EXPR:
                self._start_vector_function(caller, callee, node)
        for node, record in body.objects():
            self._implicit_call(caller, record, CursorKind.DESTRUCTOR, node.cursor)
        if function.is_special:
            self._members(caller, function.cursor.semantic_parent, function.kind, caller, body.initialised_members())
        # These are also evaluated while compiling, or on the host, where the rules do not hold.
        if function.side == "both" or (function.is_constexpr and not function.is_lambda):
            self._exempt.add(caller)
            del self.faults[known:]
        elif self.unit.learners_spot(caller.location):
            self._judge(body)

    def _start_vector_function(self, caller: Cursor, starter: Callee, name: Node) -> None:
        """It is a template argument. Of a template, libclang gives only the pattern."""
        if self.unit.api_path(starter.cursor) != "ascendc_sim/vector_functions.h":
            return
        for started in started_by(name):
            if starter.name == "asc_vf_call" and VECTOR_FUNCTION not in started.marks:
                self._fault("vector-function-entry", name.cursor, started.name)
            if started.kind is not CursorKind.FUNCTION_TEMPLATE:
                self._call(caller, started, name.cursor)
            elif started.definition is not None:
                for node, callee in self._calls(Body(started.definition)):
                    if rule := call_fault(started, callee, self.unit.api_path):
                        self._fault(rule, node.cursor, callee.name)

    def _judge(self, body: Body) -> None:
        for node in body.nodes:
            if node.kind is CursorKind.DECL_STMT:
                for declared in node.children:
                    self.declarations.note_type(declared.cursor)
            elif node.kind in _KEYWORDS:
                if not _PLACEMENT_NEW.match(self.unit.written(node.cursor)):
                    self._fault(_KEYWORDS[node.kind][0], node.cursor, _KEYWORDS[node.kind][1])
            elif found := scalars.fault_of(node):
                rule, named = found
                is_cast = rule == "address-space-cast"
                name = for_people(named.cursor.type.spelling) if is_cast else self.unit.written(named.cursor)
                self._fault(rule, named.cursor, name)
        for node, used in body.references:
            if self._is_in_host_memory(used):
                is_standard = used.location.is_in_system_header
                rule, name = ("standard-library", _standard_name(used)) if is_standard else ("global-variable", "")
                self._fault(rule, node.cursor, name or used.spelling)
        for before, node in zip(body.all_nodes, body.all_nodes[1:], strict=False):
            if before.kind is CursorKind.NAMESPACE_REF and before.cursor.spelling == "std":
                named = before.parent if node.kind is not CursorKind.TEMPLATE_REF and before.parent else node
                if named.cursor.spelling in _TUPLES:
                    self._fault("standard-library", named.cursor, f"std::{named.cursor.spelling}")

    def _is_static_variable(self, used: Cursor) -> bool:
        if kind_of(used) is not CursorKind.VAR_DECL or lib.clang_Cursor_hasVarDeclGlobalStorage(used) != 1:
            return False
        return not (_held_type(used).is_const_qualified() or self.unit.api_path(used))

    def _is_in_host_memory(self, variable: Cursor) -> bool:
        if not self._is_static_variable(variable) or kind_of(variable.semantic_parent) in FUNCTIONS:
            return False
        return not (_held_type(variable).get_address_space() or marks_of(variable))

    def _call(self, caller: Cursor, callee: Callee, at: Cursor) -> None:
        cursor = callee.cursor
        if (header := self.unit.api_path(cursor)) is not None:
            if header.startswith(_HOST_API) and not (callee.is_generated or callee.is_constexpr):
                self._fault("host-api", at, callee.name)
            elif header.endswith(_BUILT_INS):
                self.built_ins.add(callee.name)
            elif callee.name in _STARTERS and callee.definition is not None:
                self.calls.setdefault(caller, {}).setdefault(callee.definition, at)
                self._waiting.append(callee)
        elif callee.name.startswith(("__builtin_", "__atomic_", "__sync_")):
            return
        elif not self._is_written_here(cursor):
            self._library_call(callee, at)
        elif callee.is_generated:
            if callee.kind is CursorKind.CONSTRUCTOR and cursor.is_default_constructor():
                self._members(caller, cursor.semantic_parent, callee.kind, at, set())
        elif callee.side != "host" or callee.is_lambda or callee.is_constexpr:
            if callee.definition is not None:
                self.calls.setdefault(caller, {}).setdefault(callee.definition, at)
                self._waiting.append(callee)
        elif not self._has_device_overload(callee):
            self.misplaced.add(self.unit.spot((callee.definition or cursor).location))
            self._fault("host-call", at, callee.name)

    def _has_device_overload(self, callee: Callee) -> bool:
        """The device compiler would not consider the host's, and so might find that one."""
        return callee.kind is CursorKind.FUNCTION_DECL and (
            callee.name in _ON_BOTH_SIDES or self.declarations.sides.get(callee.name, {"host"}) != {"host"}
        )

    def _library_call(self, callee: Callee, at: Cursor) -> None:
        header = self.unit.path(callee.cursor.location)
        if callee.name in _ON_BOTH_SIDES or header.endswith("/tuple"):
            return
        if header.endswith(_MATHS_HEADERS):
            self._fault("scalar-maths", at, callee.name)
        elif callee.name in _HEAP:
            self._fault("heap", at, callee.name)
        elif not (callee.is_constexpr or (callee.is_generated and callee.cursor.semantic_parent.type.is_pod())):
            is_trivial = callee.is_generated and callee.kind is CursorKind.DESTRUCTOR
            if not is_trivial:
                self._fault("standard-library", at, _standard_name(callee.cursor))

    def _members(self, caller: Cursor, record: Cursor, kind: CursorKind, at: Cursor, named: set[str]) -> None:
        """What a constructor or a destructor does unasked."""
        if kind_of(record) is CursorKind.UNION_DECL:
            return
        for part, inner in parts_of(record):
            is_field = kind_of(part) is CursorKind.FIELD_DECL
            if kind is CursorKind.CONSTRUCTOR:
                if (part if is_field or inner is None else inner).spelling in named:
                    continue
                if is_field and _has_default_value(part):
                    for node, callee in self._calls(body := Body(part)):
                        self._call(caller, callee, node.cursor)
                    self._judge(body)
                    continue
            if inner is not None:
                self._implicit_call(caller, inner, kind, at)

    def _implicit_call(self, caller: Cursor, record: Cursor, kind: CursorKind, at: Cursor) -> None:
        if (caller, record, kind) in self._implied or self.unit.api_path(record) is not None:
            return
        self._implied.add((caller, record, kind))
        member = special_member(record, kind)
        if member is not None and not (member.is_generated and self._is_written_here(record)):
            self._call(caller, member, at)
        elif self._is_written_here(record) and (member is not None or kind is CursorKind.DESTRUCTOR):
            self._members(caller, record, kind, at, set())

    def _find_recursion(self) -> None:
        graph = {caller: list(calls) for caller, calls in self.calls.items() if caller not in self._exempt}
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            callee, caller = error.args[1][:2]
            self._fault("recursion", self.calls[caller][callee], callee.spelling)


class HostWalk(_Walk):
    def __init__(self, declarations: Declarations) -> None:
        super().__init__(declarations)
        self.launched: list[Cursor] = []
        self.culprits: dict[Fault, Spot | None] = {}  # the function that each fault is in
        self.run([each for each in declarations.roots if each.side == "host" and self._is_of_learner(each)])

    def _is_of_learner(self, function: Callee) -> bool:
        return self.unit.learners_spot(function.cursor.location) is not None

    def _is_only_on_the_device(self, callee: Callee) -> bool:
        has_overload = callee.kind is CursorKind.FUNCTION_DECL and self.declarations.sides.get(callee.name) != {
            "device"
        }
        return callee.side == "device" and not (callee.is_constexpr or callee.is_generated or has_overload)

    def _visit(self, function: Callee, caller: Cursor, body: Body) -> None:
        known = len(self.faults)
        for node, callee in self._calls(body):
            if (header := self.unit.api_path(callee.cursor)) is not None:
                if header.startswith(_DEVICE_API) and _needs_a_core(callee):
                    self._fault("outside-kernel", node.cursor, callee.name)
            elif not self._is_written_here(callee.cursor):
                continue
            elif callee.is_kernel:
                self.launched.append(callee.cursor)
            elif callee.side == "host":
                self._waiting.append(callee)
            elif self._is_only_on_the_device(callee):
                self._fault("device-call", node.cursor, callee.name)
        if function.is_constexpr or function.is_lambda:
            del self.faults[known:]
        self.culprits |= dict.fromkeys(self.faults[known:], self.unit.spot(caller.location))


def _held_type(variable: Cursor) -> Type:
    held = variable.type.get_canonical()
    return held.get_pointee() if type_kind(held) is TypeKind.LVALUEREFERENCE else held


def _needs_a_core(callee: Callee) -> bool:
    """Only the calls that a core carries out are told their line."""
    return namespaces_of(callee.cursor) == ["AscendC"] and "Site)" in callee.cursor.type.spelling


def _has_default_value(field: Cursor) -> bool:
    with suppress(IndexError):
        last = list(field.get_children())[-1]
        is_value = kind_of(last).is_expression() and last.extent.start.offset >= field.location.offset
        return bool(is_value and not field.is_bitfield() and type_kind(field.type) is not TypeKind.CONSTANTARRAY)
    return False


def _standard_name(cursor: Cursor) -> str:
    """A member goes by its class."""
    while kind_of(cursor.semantic_parent) in CLASSES:
        cursor = cursor.semantic_parent
    namespaces = [name for name in namespaces_of(cursor) if not name.startswith("_")]
    return "::".join([*namespaces, cursor.spelling.replace("basic_", "")])
