"""Spells a call's overloads, in full and in short, and says what their parameters mean."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from ascendc_sim.manual.declarations import Form, Variable, declared, is_on
from ascendc_sim.manual.entries import Meaning
from hub_kernel_ext.backends.manual.topics import Topic, type_in

_SCRATCH = "sharedTmpBuffer"


class Parameter(NamedTuple):
    name: str
    variable: Variable
    meaning: Meaning | None  # None where the entry leaves it to the type's own
    type: Topic | None  # a struct or an enum


def forms_of(topic: Topic, architecture: str = "") -> list[Form]:
    """With the entry's names for the parameters that the header leaves without. A plain struct takes its fields."""
    declaration, names = topic.declaration, topic.entry.gathered("unnamed")
    forms = [each for each in declaration.forms if not architecture or is_on(architecture, each)]
    if declaration.kind == "class":
        forms = [each for each in forms if each.parameters]
        if not declaration.forms and declaration.fields:
            forms = [Form(tuple(replace(each, default="") for each in declaration.fields))]
        forms = [replace(each, template=declaration.template) for each in forms]
    named = (replace(form, parameters=tuple(_named(form.parameters, iter(names)))) for form in forms)
    is_member = topic.scope in declared()
    # A free call's plain forms come before those that need template arguments, which are the library's.
    return sorted(dict.fromkeys(named), key=lambda form: not is_member and name_in_a_call(topic, form) != topic.word)


def _named(parameters: Iterable[Variable], names: Iterator[str]) -> Iterator[Variable]:
    return (each if each.name else replace(each, name=next(names, "")) for each in parameters)


def template_head(template: Iterable[Variable]) -> str:
    return f"template <{listed}>" if (listed := ", ".join(map(str, template))) else ""


def declaration_of(topic: Topic, form: Form, name: str = "") -> str:
    """Without the template's head."""
    inside = ", ".join(map(str, form.parameters))
    brackets = "{}" if topic.declaration.kind == "class" and not topic.declaration.forms else "()"
    return f"{form.result} {name or topic.word}{brackets[0]}{inside}{brackets[1]}{' const' * form.is_const}".strip()


def name_in_a_call(topic: Topic, form: Form) -> str:
    """With the template arguments that no argument gives away."""
    needed = [at for at, each in enumerate(form.template) if not (each.default or _is_deduced(each, form))]
    if topic.declaration.kind == "class":
        needed = [at for at, each in enumerate(form.template) if not each.default]
    given = [each.name or each.type for each in form.template[: needed[-1] + 1]] if needed else []
    return topic.word + (f"<{', '.join(given)}>" if given else "")


def _is_deduced(parameter: Variable, form: Form) -> bool:
    return any(parameter.name in re.findall(r"\w+", each.type) for each in form.parameters)


def short_forms(topic: Topic, architecture: str = "") -> list[str]:
    """As a caller writes them, each once. Brackets hold what may be left out."""
    calls = [
        (name_in_a_call(topic, form), [_short(topic, each) for each in form.parameters])
        for form in forms_of(topic, architecture)
    ]
    spelled: dict[tuple[str, ...], list[str]] = {}
    for name, parameters in calls:
        if _SCRATCH not in parameters:
            spelled.setdefault((name, *parameters), parameters)
            continue
        without = [each for each in parameters if each != _SCRATCH]
        optional = [f"[{each}]" if each == _SCRATCH and (name, without) in calls else each for each in parameters]
        spelled[(name, *(without if optional != parameters else parameters))] = optional
    brackets = "{}" if topic.declaration.kind == "class" and topic.declaration.fields else "()"
    return [f"{key[0]}{brackets[0]}{', '.join(parameters)}{brackets[1]}" for key, parameters in spelled.items()]


def _short(topic: Topic, parameter: Variable) -> str:
    name = parameter.name + "[]" * ("[" in parameter.extent) + "..." * parameter.type.endswith("...")
    struct = type_in(parameter.type, topic)
    if struct and struct.declaration.kind == "class" and topic.declaration.kind != "class":
        name = f"{struct.word} {name}".strip()
    return f"[{name or parameter.type}]" if parameter.default else name or parameter.type


def parameters_of(topic: Topic) -> list[Parameter]:
    """Those of all its forms, then those of its templates. A type that an argument gives away needs no words."""
    if topic.declaration.kind == "constant":
        return []
    forms = forms_of(topic)
    given = [each for form in forms for each in form.parameters]
    # In the order of the constructor, with what it does not set last.
    order = list(dict.fromkeys(each.name for each in [*given, *topic.declaration.fields]))
    variables = [*sorted(topic.declaration.fields, key=lambda each: order.index(each.name)), *given]
    variables += topic.declaration.template
    variables += [each for form in forms for each in form.template if not _is_deduced(each, form)]
    found: dict[tuple[str, str], Parameter] = {}
    for each in variables:
        kind, meaning = type_in(each.type, topic), topic.entry.meaning_of(each.name)
        name = each.name or (kind.word if kind else each.type)
        found.setdefault((name, kind.name if kind and not meaning else ""), Parameter(name, each, meaning, kind))
    return list(found.values())


def alike(parameters: Iterable[Parameter]) -> Iterator[list[Parameter]]:
    """Neighbours that mean the same share a row."""
    runs = groupby(parameters, key=lambda each: (each.meaning or each.type, each.variable.default))
    return (list(run) for _, run in runs)


def structs_of(topic: Topic) -> list[Topic]:
    """The structs that it takes, each once."""
    kinds = (type_in(each.type, topic) for form in forms_of(topic) for each in form.parameters)
    return list(dict.fromkeys(each for each in kinds if each and each.declaration.kind == "class" and each != topic))
