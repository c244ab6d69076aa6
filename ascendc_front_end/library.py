"""What libclang has and its Python bindings lack, and a quick way through a function's body."""

from ctypes import POINTER, Structure, byref, c_int, c_longlong, c_uint, c_void_p

from clang.cindex import (
    CodeCompletionResults,
    Cursor,
    CursorKind,
    PrintingPolicy,
    PrintingPolicyProperty,
    SourceLocation,
    SourceRange,
    TranslationUnit,
    Type,
    TypeKind,
    _CXString,
    c_object_p,
    conf,
    cursor_visit_callback,
)

_RECURSE = 2
_INTEGER_RESULT, _FLOAT_RESULT = 1, 2


class _Ranges(Structure):
    _fields_ = (("count", c_uint), ("ranges", POINTER(SourceRange)))


lib = conf.lib
for _name, _arguments, _result in (
    ("clang_Cursor_Evaluate", [Cursor], c_void_p),
    ("clang_Cursor_getVarDeclInitializer", [Cursor], Cursor),
    ("clang_Cursor_hasVarDeclGlobalStorage", [Cursor], c_int),
    ("clang_EvalResult_dispose", [c_void_p], None),
    ("clang_EvalResult_getAsLongLong", [c_void_p], c_longlong),
    ("clang_EvalResult_getKind", [c_void_p], c_int),
    ("clang_codeCompleteGetContainerUSR", [CodeCompletionResults], _CXString),
    ("clang_disposeSourceRangeList", [POINTER(_Ranges)], None),
    ("clang_getAllSkippedRanges", [TranslationUnit], POINTER(_Ranges)),
    ("clang_getCompletionParent", [c_object_p, c_void_p], _CXString),
    ("clang_getExpansionLocation", [SourceLocation, *[c_void_p] * 4], None),
    ("clang_getFileLocation", [SourceLocation, *[c_void_p] * 4], None),
    ("clang_getSpellingLocation", [SourceLocation, *[c_void_p] * 4], None),
    ("clang_isInvalidDeclaration", [Cursor], c_uint),
):
    getattr(lib, _name).argtypes, getattr(lib, _name).restype = _arguments, _result

FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.DESTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
    CursorKind.FUNCTION_TEMPLATE,
}
CLASSES = {
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_DECL,
    CursorKind.UNION_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
_CURSOR_KINDS = {kind.value: kind for kind in CursorKind}
_TYPE_KINDS = {kind.value: kind for kind in TypeKind}


def kind_of(cursor: Cursor) -> CursorKind:
    """The bindings raise for a kind that they do not list."""
    return _CURSOR_KINDS.get(cursor._kind_id, CursorKind.UNEXPOSED_DECL)


def kind_by_number(number: int) -> CursorKind:
    return _CURSOR_KINDS.get(number, CursorKind.UNEXPOSED_DECL)


def text_of(string: _CXString) -> str:
    return _CXString.from_result(string) or ""


def type_kind(of: Type) -> TypeKind:
    return _TYPE_KINDS.get(of._kind_id, TypeKind.UNEXPOSED)


class Node:
    """The bindings' own walk costs several calls for each node, which an edit cannot afford."""

    __slots__ = ("_number", "children", "cursor", "kind", "parent")

    def __init__(self, cursor: Cursor, parent: "Node | None") -> None:
        self.cursor, self.kind, self.parent = cursor, kind_of(cursor), parent
        self.children: list[Node] = []
        self._number: TypeKind | None = None

    @property
    def number(self) -> TypeKind:
        """The kind of its type, behind all aliases."""
        if self._number is None:
            self._number = type_kind(own := lib.clang_getCanonicalType(lib.clang_getCursorType(self.cursor)))
            if self._number is TypeKind.UNEXPOSED and own.spelling.endswith("__bf16"):
                self._number = TypeKind.BFLOAT16
        return self._number


def tree_of(cursor: Cursor) -> list[Node]:
    """Every node, parents first."""
    nodes = [Node(cursor, None)]
    path, unit = [(_identity(cursor), nodes[0])], cursor.translation_unit

    def visit(child: Cursor, parent: Cursor, _: object) -> int:
        wanted = _identity(parent)
        while len(path) > 1 and path[-1][0] != wanted:
            path.pop()
        child._tu = unit
        nodes.append(node := Node(child, path[-1][1]))
        path[-1][1].children.append(node)
        path.append((_identity(child), node))
        return _RECURSE

    lib.clang_visitChildren(cursor, cursor_visit_callback(visit), None)
    return nodes


def _identity(cursor: Cursor) -> tuple[int, int | None]:
    # A declaration is in the first word, and a statement or an expression in the second.
    kind = cursor._kind_id
    return kind, cursor.data[100 <= kind < 400]


def position(location: SourceLocation, *, spelled: bool = False) -> tuple[int, int, int]:
    """The file's handle, the line and the byte column. Inside a macro: of its use, unless `spelled`."""
    file, line, column = c_void_p(), c_uint(), c_uint()
    find = lib.clang_getSpellingLocation if spelled else lib.clang_getFileLocation
    find(location, byref(file), byref(line), byref(column), None)
    return file.value or 0, line.value, column.value


def constant(cursor: Cursor) -> int | bool | None:
    """An integer's value, True for a floating constant, and None for what is computed as the program runs."""
    if not (result := lib.clang_Cursor_Evaluate(cursor)):
        return None
    kind = lib.clang_EvalResult_getKind(result)
    value = lib.clang_EvalResult_getAsLongLong(result) if kind == _INTEGER_RESULT else kind == _FLOAT_RESULT or None
    lib.clang_EvalResult_dispose(result)
    return value


def initialiser(variable: Cursor) -> Cursor | None:
    return Cursor.from_result(lib.clang_Cursor_getVarDeclInitializer(variable), variable)


def skipped_ranges(unit: TranslationUnit) -> list[SourceRange]:
    found = lib.clang_getAllSkippedRanges(unit)
    ranges = [SourceRange.from_buffer_copy(each) for each in found.contents.ranges[: found.contents.count]]
    lib.clang_disposeSourceRangeList(found)
    return ranges


def declaration_text(cursor: Cursor) -> str:
    """Without a body or attributes."""
    policy = PrintingPolicy.create(cursor)
    for option in (PrintingPolicyProperty.TerseOutput, PrintingPolicyProperty.PolishForDeclaration):
        policy.set_property(option, 1)
    return str(cursor.pretty_printed(policy))
