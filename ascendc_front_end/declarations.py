"""What the staged files declare: functions, kernels, records and the names of types."""

from collections.abc import Iterator

from clang.cindex import Cursor, CursorKind, LinkageKind, TypeKind

from ascendc_front_end import spelling
from ascendc_front_end.functions import SIMT_CALLEE, SIMT_FUNCTION, Callee
from ascendc_front_end.library import CLASSES, FUNCTIONS, declaration_text, kind_of, lib, skipped_ranges, type_kind
from ascendc_front_end.model import Fault, Function, Kernel, Parameter, Pass, Record, Spot, TemplateParameter
from ascendc_front_end.unit import Unit
from ascendc_front_end.vector_functions import VECTOR_FUNCTION, signature_faults

_SCOPES = {CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.FRIEND_DECL}
_TYPES = {
    *CLASSES,
    CursorKind.TYPEDEF_DECL,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPE_ALIAS_TEMPLATE_DECL,
    CursorKind.ENUM_DECL,
    CursorKind.TEMPLATE_TYPE_PARAMETER,
}
_TEMPLATE_PARAMETERS = {
    CursorKind.TEMPLATE_TYPE_PARAMETER,
    CursorKind.TEMPLATE_NON_TYPE_PARAMETER,
    CursorKind.TEMPLATE_TEMPLATE_PARAMETER,
}
_BODIES = {CursorKind.COMPOUND_STMT, CursorKind.CXX_TRY_STMT}
_REFERENCES = {TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE}
_NO_RESULT = {TypeKind.VOID, TypeKind.AUTO, TypeKind.UNEXPOSED, TypeKind.DEPENDENT}
_PREPROCESSOR = range(500, 600)


def parameters_of(function: Cursor) -> list[Parameter]:
    is_template = kind_of(function) is CursorKind.FUNCTION_TEMPLATE
    declared = function.get_children() if is_template else function.get_arguments()
    return [_parameter(each) for each in declared if kind_of(each) is CursorKind.PARM_DECL]


def _parameter(cursor: Cursor) -> Parameter:
    declared = spelling.for_people(cursor.type.spelling)
    # An array is passed as a pointer.
    is_array = type_kind(own := cursor.type.get_canonical()) in (TypeKind.CONSTANTARRAY, TypeKind.INCOMPLETEARRAY)
    host_type = f"{spelling.host_type(own.element_type)}*" if is_array else spelling.host_type(own)
    return Parameter(cursor.spelling, f"{declared} {cursor.spelling}".strip(), host_type, declared.endswith("..."))


def namespaces_of(cursor: Cursor) -> list[str]:
    names: list[str] = []
    while (cursor := cursor.semantic_parent) is not None:
        if kind_of(cursor) is CursorKind.NAMESPACE:
            names.insert(0, "" if cursor.is_anonymous() else cursor.spelling)
    return names


class Declarations:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.found = Pass(skipped=sorted(filter(None, map(unit.span, skipped_ranges(unit.parsed)))))
        self.faults: list[Fault] = []
        self.roots: list[Callee] = []  # the definitions that are no templates
        self.templates: list[Callee] = []  # the other definitions
        self.kernels: dict[Cursor, Kernel] = {}  # by first declaration
        self.sides: dict[str, set[str]] = {}  # on which a function of each name can be called
        self.closing: dict[int, Cursor] = {}  # what each of our own lines declares
        self._places: set[int] = set()
        self._read(unit.parsed.cursor, False)

    def _read(self, scope: Cursor, in_template: bool) -> None:
        for cursor in scope.get_children():
            if cursor._kind_id in _PREPROCESSOR:
                continue
            kind = kind_of(cursor)
            if not self.unit.is_staged(cursor):
                self._note_closing(cursor)
            elif kind in _SCOPES:
                self._read(cursor, in_template)
            elif kind in CLASSES:
                self._record(cursor, in_template or kind.name.startswith("CLASS_TEMPLATE"))
            elif kind in FUNCTIONS:
                self._function(Callee(cursor), in_template)
            self.note_type(cursor)

    def note_type(self, cursor: Cursor) -> None:
        """If it is one."""
        if kind_of(cursor) in _TYPES and cursor.spelling.isidentifier() and self.unit.learners_spot(cursor.location):
            self.found.type_names.add(cursor.spelling)

    def _note_closing(self, cursor: Cursor) -> None:
        if (line := self.unit.closing_line(cursor.location)) is not None and line >= 0:
            self.closing[line] = cursor

    def _record(self, cursor: Cursor, in_template: bool) -> None:
        if not cursor.is_definition():
            return
        members = list(cursor.get_children())
        fields = [each for each in members if kind_of(each) is CursorKind.FIELD_DECL]
        methods = [Callee(each) for each in members if kind_of(each) in FUNCTIONS]
        self.found.records.append(
            Record(
                cursor.spelling,
                [each.spelling for each in fields if each.spelling.isidentifier()],
                any(each.name.partition("<")[0] == cursor.spelling for each in methods),
                any(each.is_bitfield() for each in fields),
            )
        )
        self._read(cursor, in_template)
        self._virtuals(members, methods)

    def _virtuals(self, members: list[Cursor], methods: list[Callee]) -> None:
        on_device = [each.cursor for each in methods if each.side == "device"]
        bases = [each for each in members if kind_of(each) is CursorKind.CXX_BASE_SPECIFIER] if on_device else []
        virtual = [each for each in bases if each.is_virtual_base()]
        for each in virtual + [each for each in on_device if each.is_virtual_method()]:
            self._fault("virtual", each)

    def _fault(self, rule: str, cursor: Cursor) -> None:
        if spot := self.unit.learners_spot(cursor.location):
            self.faults.append(Fault(rule, spot, cursor.spelling))

    def _function(self, callee: Callee, in_template: bool) -> None:
        cursor, unit = callee.cursor, self.unit
        # libclang lists a template's instances too, each at the place of its pattern.
        if (place := cursor.location.int_data) in self._places:
            return
        self._places.add(place)
        self.sides.setdefault(callee.name, set()).add(callee.side)
        children = list(cursor.get_children())
        body = next((each for each in children if kind_of(each) in _BODIES), None)
        spot, span = unit.spot(cursor.location), unit.span(cursor.extent)
        if body is None or spot is None or span is None:
            return
        owner = cursor.semantic_parent
        is_member = kind_of(owner) in CLASSES
        opening = unit.spot(body.extent.start, spelled=True)
        in_place = unit.span(body.extent) if opening == unit.spot(body.extent.start) else None
        if in_place and not span.holds(in_place.file, in_place.start):
            in_place = None
        facts = (callee.side, callee.is_kernel, is_member, callee.is_constexpr, callee.deduces_result)
        threads = (SIMT_CALLEE in callee.marks, SIMT_FUNCTION in callee.marks, callee.most_threads)
        self.found.functions.append(Function(callee.name, spot, span, in_place, *facts, *threads))
        for each in children:
            self.note_type(each)
        if not (in_template or callee.kind is CursorKind.FUNCTION_TEMPLATE or _is_in_template(owner)):
            self.roots.append(callee)
        else:
            self.templates.append(callee)
        if VECTOR_FUNCTION in callee.marks:
            for rule, at in signature_faults(callee, children, is_member):
                self._fault(rule, at)
        if callee.is_kernel:
            self._check_signature(callee, children, is_member)
            if not is_member:
                self._kernel(callee, children, spot, opening, unit.spot(body.extent.end) or spot)

    def _check_signature(self, kernel: Callee, children: list[Cursor], is_member: bool) -> None:
        if is_member:
            self._fault("kernel-member", kernel.cursor)
        is_sound = not lib.clang_isInvalidDeclaration(kernel.cursor)
        if is_sound and type_kind(kernel.cursor.result_type.get_canonical()) not in _NO_RESULT:
            self._fault("kernel-result", kernel.cursor)
        for each in children:
            if kind_of(each) is CursorKind.PARM_DECL and type_kind(each.type.get_canonical()) in _REFERENCES:
                self._fault("kernel-reference", each)

    def _kernel(self, callee: Callee, children: list[Cursor], spot: Spot, opening: Spot | None, end: Spot) -> None:
        cursor = callee.cursor
        is_templated = callee.kind is CursorKind.FUNCTION_TEMPLATE or cursor.specialized_template is not None
        kernel = Kernel(
            callee.name,
            spot,
            namespaces_of(cursor),
            parameters_of(cursor),
            list(_template_parameters(children)) if is_templated else None,
            opening,
            end,
            not lib.clang_isInvalidDeclaration(cursor),
            cursor.linkage != LinkageKind.EXTERNAL,
            callee.cores,
        )
        self.found.kernels.append(kernel)
        self.kernels[cursor.canonical] = kernel

    def kernel_of(self, function: Cursor) -> Kernel | None:
        """The definition that this function or instance comes from."""
        candidates = (function, function.specialized_template)
        return next(filter(None, (self.kernels.get(each.canonical) for each in candidates if each is not None)), None)


def _is_in_template(owner: Cursor) -> bool:
    while kind_of(owner) in CLASSES:
        if kind_of(owner).name.startswith("CLASS_TEMPLATE"):
            return True
        owner = owner.semantic_parent
    return False


def _template_parameters(children: list[Cursor]) -> Iterator[TemplateParameter]:
    for each in children:
        if kind_of(each) in _TEMPLATE_PARAMETERS:
            text = declaration_text(each)
            yield TemplateParameter(each.spelling, " = " in text or "..." in text)
