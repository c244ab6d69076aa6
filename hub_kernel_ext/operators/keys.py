"""What a tiling key means to a kernel: its template arguments, its cores, and whether it has such a case at all."""

import re
from collections.abc import Iterator
from contextlib import suppress

from hub_kernel_ext.records.finding import Phrase, phrase
from hub_kernel_ext.toolchain.dtypes import kernel_type
from hub_kernel_ext.toolchain.operator_definition import Definition, TemplateParameter
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.tokens import joined, match_brackets, split_list

# In the order of KernelMetaType.
_KERNEL_TYPES = ("AIV_ONLY", "AIC_ONLY", "MIX_AIV_1_0", "MIX_AIC_1_0", "MIX_AIC_1_1", "MIX_AIC_1_2")


class NoSuchKernel(Exception):
    def __init__(self, why: Phrase) -> None:
        self.why = why


def macro_calls(sources: Sources, *names: str) -> Iterator[list[str]]:
    """The arguments of each use of these macros."""
    for file in sources.files:
        if any(name in file.text for name in names):
            for tokens in (file.tokens.code, *file.tokens.directives):
                partners = match_brackets(tokens)
                for at, token in enumerate(tokens):
                    if token.text in names and at + 1 in partners:
                        yield list(map(joined, split_list(tokens[at + 2 : partners[at + 1]])))


def _number(text: str, sources: Sources) -> int | None:
    """The value of a literal, or of a name that is defined as one."""
    defined = re.compile(
        rf"(?:#\s*define\s+{re.escape(text)}[ \t]+|\b{re.escape(text)}\s*=\s*)(\w+)\s*(?:;|//|$)", re.M
    )
    values = (
        {value for file in sources.files for value in defined.findall(file.text)} if text.isidentifier() else {text}
    )
    with suppress(ValueError):
        (value,) = values
        return int(value.rstrip("uUlL"), 0)
    return None


def branch_keys(sources: Sources) -> list[int]:
    """The keys that the kernel tests for. Empty if it tests none, or if they cannot all be read from its text."""
    keys = [
        _number(text, sources) for call in macro_calls(sources, "TILING_KEY_IS", "TILING_KEY_LIST") for text in call
    ]
    is_known = None not in keys and not any("TILING_KEY_VAR" in file.text for file in sources.files)
    return sorted({key for key in keys if key is not None}) if is_known else []


def template_values(definition: Definition, key: int) -> dict[str, int]:
    """Undoes the host's encode_tiling_key."""
    values = {}
    for name, kind, bits, declared in definition.template_parameters:
        key, stored = divmod(key, 1 << bits)
        if kind == "uint" and stored >= len(declared):
            raise NoSuchKernel(phrase("key-value-not-listed", name=name))
        values[name] = declared[stored] if kind == "uint" else stored
    if values and key:
        raise NoSuchKernel(phrase("key-too-wide"))
    return values


def template_arguments(definition: Definition, key: int) -> dict[str, str]:
    values = template_values(definition, key)
    return {
        name: kernel_type(values[name]) if kind == "dtype" else str(values[name])
        for name, kind, _, _ in definition.template_parameters
    }


def _selection(definition: Definition, key: int) -> list[TemplateParameter]:
    values = template_values(definition, key)
    for selection in definition.template_selections:
        chosen = (each for each in selection if each.name in values)
        if all(values[each.name] in each.values or min(each.values, default=0) < 0 for each in chosen):
            return selection
    described = ", ".join(f"{name} = {value}" for name, value in template_arguments(definition, key).items())
    raise NoSuchKernel(phrase("key-not-selected", arguments=described))


def kernel_type_for(definition: Definition, sources: Sources, key: int) -> str | None:
    """The KERNEL_TYPE that this key's template arguments ask for, if any. Raises NoSuchKernel."""
    if definition.template_parameters:
        values = template_values(definition, key)
        for each in _selection(definition, key):
            number = values.get(each.name, each.values[0] if each.values else -1)
            if each.kind == "kernel_type" and number in range(len(_KERNEL_TYPES)):
                return f"KERNEL_TYPE_{_KERNEL_TYPES[number]}"
        return None
    if (keys := branch_keys(sources)) and key not in keys:
        raise NoSuchKernel(phrase("key-has-no-branch", keys=", ".join(map(str, keys))))
    return None


def likely_key(definition: Definition, sources: Sources, combination: int) -> int:
    """A key that the kernel can be built for, before any call has chosen one."""
    if not definition.template_parameters:
        return next(iter(branch_keys(sources)), 0)
    bound = {}
    for name, kind, _, declared in definition.template_parameters:
        # ASCENDC_TPL_INPUT(i) is -1 - 2i, and ASCENDC_TPL_OUTPUT(i) is -2 - 2i.
        for index, is_output in [divmod(-1 - value, 2) for value in declared if value < 0][:1]:
            for tensor in (definition.outputs if is_output else definition.inputs)[index : index + 1]:
                bound[name] = (tensor.dtypes if kind == "dtype" else tensor.formats)[combination]
    selections = [{each.name: each.values for each in row} for row in definition.template_selections] or [{}]
    chosen = max(selections, key=lambda row: sum(value in row.get(name, ()) for name, value in bound.items()))
    key = 0
    for name, kind, bits, declared in reversed(definition.template_parameters):
        allowed = [value for value in chosen.get(name, declared) if value >= 0]
        value = bound[name] if name in bound and (not allowed or bound[name] in allowed) else next(iter(allowed), 0)
        key = key << bits | (declared.index(value) if kind == "uint" and value in declared else value)
    return key
