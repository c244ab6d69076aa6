"""The code that a function runs: its nodes, and the functions that it calls, also those that nobody wrote."""

from collections.abc import Iterator
from functools import cached_property

from clang.cindex import Cursor, CursorKind, Type, TypeKind

from ascendc_front_end.functions import Callee
from ascendc_front_end.library import FUNCTIONS, Node, initialiser, kind_of, tree_of, type_kind

CASTS = {
    CursorKind.CSTYLE_CAST_EXPR,
    CursorKind.CXX_STATIC_CAST_EXPR,
    CursorKind.CXX_FUNCTIONAL_CAST_EXPR,
    CursorKind.CXX_REINTERPRET_CAST_EXPR,
    CursorKind.CXX_CONST_CAST_EXPR,
}
_NEVER_RUN = {
    CursorKind.CXX_UNARY_EXPR,  # sizeof, alignof and noexcept
    CursorKind.DECL_REF_EXPR,  # its children are template arguments
    CursorKind.PARM_DECL,
    CursorKind.STATIC_ASSERT,
    CursorKind.TYPE_ALIAS_DECL,
    CursorKind.TYPEDEF_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_DECL,
    CursorKind.ENUM_DECL,
}
_DECLARATORS = {CursorKind.VAR_DECL, CursorKind.FIELD_DECL}


class Body:
    def __init__(self, definition: Cursor) -> None:
        self.all_nodes = tree_of(definition)

    @cached_property
    def nodes(self) -> list[Node]:
        """Those that are evaluated, in the order of the source."""
        root, found = self.all_nodes[0], []
        is_plain = root.kind in FUNCTIONS and root.kind is not CursorKind.CONSTRUCTOR
        waiting = root.children[-1:] if is_plain else _evaluated_children(root)[::-1]
        while waiting:
            found.append(node := waiting.pop())
            if node.children and node.kind not in _NEVER_RUN:
                waiting += _evaluated_children(node)[::-1]
        return found

    @cached_property
    def references(self) -> list[tuple[Node, Cursor]]:
        """Each use of a function or a variable. A call comes before the name in it."""
        users = (CursorKind.CALL_EXPR, CursorKind.DECL_REF_EXPR, CursorKind.MEMBER_REF_EXPR)
        uses = ((node, node.cursor.referenced) for node in self.nodes if node.kind in users)
        return [(node, used) for node, used in uses if used is not None]

    def objects(self) -> Iterator[tuple[Node, Cursor]]:
        """The class of each local variable that has one."""
        for node in self.nodes:
            if node.kind is CursorKind.VAR_DECL and node.number in (TypeKind.RECORD, TypeKind.CONSTANTARRAY):
                yield from ((node, record) for record in filter(None, [record_of(node.cursor.type)]))

    def initialised_members(self) -> set[str]:
        """Of a constructor: the fields and the bases that its list names."""
        named = (CursorKind.MEMBER_REF, CursorKind.TYPE_REF, CursorKind.TEMPLATE_REF)
        listed = (each.cursor.referenced for each in self.all_nodes[0].children if each.kind in named)
        return {each.spelling for each in listed if each is not None}


def _evaluated_children(node: Node) -> list[Node]:
    """The others are parts of a type, such as a `decltype`."""
    if node.kind is CursorKind.VAR_DECL and initialiser(node.cursor) is None:
        return []
    if node.kind in CASTS or node.kind in _DECLARATORS:
        return node.children[-1:]
    return node.children[:1] if node.kind is CursorKind.MEMBER_REF_EXPR else node.children


def record_of(of: Type) -> Cursor | None:
    of = of.get_canonical()
    while type_kind(of) is TypeKind.CONSTANTARRAY:
        of = of.element_type
    return of.get_declaration() if type_kind(of) is TypeKind.RECORD else None


def parts_of(record: Cursor) -> Iterator[tuple[Cursor, Cursor | None]]:
    """Each field and base, and its class if it has one."""
    for each in (*record.type.get_bases(), *record.type.get_fields()):
        yield each, record_of(each.type)


def special_member(record: Cursor, kind: CursorKind) -> Callee | None:
    """The default constructor or the destructor. None if the compiler has not even had to declare it."""
    methods = (each for each in record.type.get_methods() if kind_of(each) is kind)
    found = next((each for each in methods if kind is CursorKind.DESTRUCTOR or each.is_default_constructor()), None)
    return None if found is None else Callee(found)
