"""What an AI Core's scalar unit cannot compute. Constants are exempt: the compiler folds them."""

from clang.cindex import BinaryOperator, CursorKind, TypeKind

from ascendc_front_end.bodies import CASTS
from ascendc_front_end.library import Node, constant
from ascendc_front_end.spelling import has_space

_UNSIGNED = {TypeKind.UCHAR, TypeKind.USHORT, TypeKind.UINT, TypeKind.ULONG, TypeKind.ULONGLONG}
_DOUBLE = {TypeKind.DOUBLE, TypeKind.LONGDOUBLE}
_FLOATING = {TypeKind.FLOAT, TypeKind.FLOAT16, TypeKind.BFLOAT16}
_NUMBERS = {*_UNSIGNED, *_DOUBLE, *_FLOATING, TypeKind.SCHAR, TypeKind.SHORT, TypeKind.INT, TypeKind.LONG}
_NUMBERS |= {TypeKind.LONGLONG, TypeKind.CHAR_S, TypeKind.CHAR_U, TypeKind.BOOL}
_OPERATORS = {CursorKind.BINARY_OPERATOR, CursorKind.COMPOUND_ASSIGNMENT_OPERATOR}
_COPIES = {BinaryOperator.Assign, BinaryOperator.Comma}
_WRAPPERS = {CursorKind.UNEXPOSED_EXPR, CursorKind.PAREN_EXPR, CursorKind.UNARY_OPERATOR}


def fault_of(node: Node) -> tuple[str, Node] | None:
    """The rule that this node breaks, and the node to name."""
    if node.kind in _OPERATORS and len(node.children) == 2:
        found = _operation(node)
    elif node.children and (node.kind in CASTS or node.kind is CursorKind.UNEXPOSED_EXPR):
        found = _conversion(node, node.children[-1])
    else:
        return None
    return found if found and constant(node.cursor) is None else None


def _operation(node: Node) -> tuple[str, Node] | None:
    operands = {each.number for each in node.children}
    if operands.isdisjoint(_DOUBLE) and node.number not in (TypeKind.FLOAT16, TypeKind.BFLOAT16):
        return None
    if node.cursor.binary_operator in _COPIES:
        return None
    if operands.isdisjoint(_DOUBLE):
        return "half-arithmetic" if node.number is TypeKind.FLOAT16 else "bfloat16-scalar", node
    return _double(node, node.children)


def _double(node: Node, operands: list[Node]) -> tuple[str, Node]:
    """Blames a literal, if an `f` after it is all that is missing."""
    waiting, literals = list(operands), []
    while waiting:
        operand = waiting.pop()
        if operand.number not in _DOUBLE:
            continue
        if operand.kind is CursorKind.FLOATING_LITERAL:
            literals.append(operand)
        elif operand.kind in _WRAPPERS or operand.kind in _OPERATORS or operand.kind is CursorKind.CONDITIONAL_OPERATOR:
            waiting += operand.children
        else:
            return "double", node
    return ("double-literal", literals[-1]) if literals else ("double", node)


def _conversion(node: Node, operand: Node) -> tuple[str, Node] | None:
    target = node.number
    if target is TypeKind.POINTER and node.kind is CursorKind.CSTYLE_CAST_EXPR:
        return ("address-space-cast", node) if _loses_space(node, operand) else None
    if target not in _NUMBERS or (source := operand.number) is target or source not in _NUMBERS:
        return None
    if source in _DOUBLE or target in _DOUBLE:
        return None if _is_choice_of_constants(operand) else _double(node, [operand])
    if source is TypeKind.BFLOAT16:
        return "bfloat16-scalar", node
    is_mixed = (source in _UNSIGNED and target in _FLOATING) or (source in _FLOATING and target in _UNSIGNED)
    return ("unsigned-cast", operand) if is_mixed and not _balances_operands(node) else None


def _is_choice_of_constants(node: Node) -> bool:
    """`up ? 1.0 : 0.0` computes nothing in double."""
    while node.kind is CursorKind.PAREN_EXPR:
        node = node.children[0]
    if node.kind is CursorKind.CONDITIONAL_OPERATOR:
        return all(map(_is_choice_of_constants, node.children[1:]))
    return constant(node.cursor) is not None


def _balances_operands(conversion: Node) -> bool:
    """Shipped operators divide a float by an unsigned count, so the compiler must take that."""
    parent = conversion.parent
    if conversion.kind in CASTS or parent is None:
        return False
    is_operator = parent.kind in _OPERATORS and parent.cursor.binary_operator not in _COPIES
    return is_operator or parent.kind is CursorKind.CONDITIONAL_OPERATOR


def _loses_space(cast: Node, operand: Node) -> bool:
    """clang lets a C cast do this, though no other."""
    if operand.number is not TypeKind.POINTER:
        return False
    target, source = (each.cursor.type.get_canonical().get_pointee() for each in (cast, operand))
    return bool(source.get_address_space()) and not has_space(target.spelling)
