"""What a kernel's code says about the cores that it runs on."""

import re

from clang.cindex import CursorKind

from ascendc_front_end.bodies import Body
from ascendc_front_end.library import CLASSES, FUNCTIONS, Node, constant, kind_of
from ascendc_front_end.model import Kernel
from ascendc_front_end.unit import Unit


def note_cores(kernel: Kernel, bodies: list[Body], unit: Unit) -> None:
    """`bodies` are all that one instance of the kernel reaches."""
    for node, used in (each for body in bodies for each in body.references if each[0].kind is CursorKind.CALL_EXPR):
        if used.spelling == "default_kernel_type":
            kernel.cores = kernel.cores or _kernel_type(node.children[-1])
        elif used.spelling == "kernel_type_of_key" and (key := constant(node.children[-2].cursor)) is not None:
            kernel.cores_by_key.setdefault(key % 2**64, _kernel_type(node.children[-1]))
    if not kernel.cores:
        kernel.api_names = sorted({*kernel.api_names, *(name for body in bodies for name in _api_names(body, unit))})


def _kernel_type(argument: Node) -> str:
    value, names = constant(argument.cursor), argument.cursor.type.get_canonical().get_declaration().get_children()
    constants = (each for each in names if kind_of(each) is CursorKind.ENUM_CONSTANT_DECL)
    return next((each.spelling for each in constants if each.enum_value == value), "")


def _api_names(body: Body, unit: Unit) -> set[str]:
    """With the classes of methods, and their template arguments, such as a queue's position."""
    names = {
        node.cursor.spelling
        for node in body.all_nodes
        if node.kind is CursorKind.DECL_REF_EXPR and _is_enumerator(node)
    }
    for _, used in body.references:
        if kind_of(used) in FUNCTIONS and unit.api_path(used) is not None:
            owner = used.semantic_parent
            names.update([used.spelling, *re.findall(r"\w+", owner.displayname if kind_of(owner) in CLASSES else "")])
    return names


def _is_enumerator(node: Node) -> bool:
    used = node.cursor.referenced
    return used is not None and kind_of(used) is CursorKind.ENUM_CONSTANT_DECL
