"""The registers and masks of a vector function after one of its steps, named as its source names them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.steps import Register, Step
from hub_kernel_ext.runtime.arrays import dtype_named
from hub_kernel_ext.toolchain.tokens import Token, match_brackets, split_list, tokens_of
from hub_kernel_ext.widgets.stepping.contents import Masked
from hub_kernel_ext.widgets.stepping.recording import Window

START = "asc_vf_call"


@dataclass
class Lanes:
    name: str
    record: Register
    values: Masked  # of a mask, a 1 for each enabled lane


def registers_after(window: Window, step: int) -> tuple[list[Lanes], list[Lanes]]:
    """All that the running function has used, and those of this step in the order of its arguments."""
    calls = window.steps.calls[: step - window.steps.first]
    if not calls[-1].registers:
        return [], []
    first = next((at for at in range(len(calls) - 1, -1, -1) if calls[at].call == START), 0)
    known: dict[str, Lanes] = {}
    own: list[Lanes] = []
    for call in calls[first:]:
        arguments, result = _names_in(call, window)
        own = []
        for record in call.registers:
            is_named = record.argument < len(arguments)
            name = arguments[record.argument] if is_named else result or tr("unnamed")
            # A helper has names of its own for its caller's registers.
            aliases = [each.name for each in known.values() if is_named and each.record.address == record.address]
            for alias in set(aliases) - {name}:
                del known[alias]
            # A call on masks alone does not know how wide their lanes are.
            like = known.get(name if not own else own[0].name) if all(each.is_mask for each in call.registers) else None
            lanes = like.values.size if like and is_named and record.element == 1 else 0
            known[name] = Lanes(name, record, _values_of(record, window, lanes))
            own.append(known[name])
    return list(known.values()), sorted(own, key=lambda each: each.record.argument)


def _values_of(record: Register, window: Window, lanes: int) -> Masked:
    data, written = window.data[record.offset : record.offset + 2 * record.bytes].reshape(2, -1)
    if record.is_mask:
        spacing = record.bytes // lanes if lanes else record.element
        return np.ma.masked_array(data[::spacing], written[::spacing] == 0)
    try:
        dtype = dtype_named("float32" if record.type_name == "float" else record.type_name.removesuffix("_t"))
    except TypeError:
        dtype = np.dtype(np.void)
    if dtype.itemsize != record.element:
        dtype = np.dtype(f"u{record.element}")
    return np.ma.masked_array(data.copy().view(dtype), ~written.reshape(-1, record.element).all(axis=1))


def _names_in(call: Step, window: Window) -> tuple[list[str], str]:
    if not call.registers or call.place is None:
        return [], ""
    return _names_at(window.run.sources[call.place.file], call.place.line, str(call.call).rpartition("::")[2])


@lru_cache(maxsize=1024)
def _names_at(source: str, line: int, call: str) -> tuple[list[str], str]:
    """The arguments of a call on this line, and the variable that gets its result. Nothing if a macro hides them."""
    tokens = [each for each in tokens_of(source).code if abs(each.line - line) <= 4]
    partners = match_brackets(tokens)
    for at in (at for at, each in enumerate(tokens) if each.text == call):
        opening = next(
            (i for i in range(at, len(tokens)) if tokens[i].text == "(" and tokens[i - 1].text in (call, ">")), -1
        )
        if opening in partners and tokens[at].line <= line <= tokens[partners[opening]].line:
            while at > 1 and tokens[at - 1].text == "::":
                at -= 2
            result = tokens[at - 2].text if at > 1 and tokens[at - 1].text == "=" else ""
            arguments = split_list(tokens[opening + 1 : partners[opening]])
            return [_without_casts(each) for each in arguments if each], result
    return [], ""


def _without_casts(tokens: list[Token]) -> str:
    partners = match_brackets(tokens)
    if tokens[0].text == "(" and 0 < partners.get(0, 0) < len(tokens) - 1:
        return _without_casts(tokens[partners[0] + 1 :])
    if tokens[0].text.endswith("_cast") and (
        opening := next((i for i, j in partners.items() if j == len(tokens) - 1), 0)
    ):
        return _without_casts(tokens[opening + 1 : -1])
    return "".join(each.text for each in tokens)
