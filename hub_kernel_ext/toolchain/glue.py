"""Adds to a kernel cell the host code through which Python launches its kernels."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from hub_kernel_ext.toolchain.outline import Function, Parameter
from hub_kernel_ext.toolchain.sources import Edit, Sources
from hub_kernel_ext.toolchain.tokens import joined

HEADER_NAME = "ascendc_hub_exports.h"
HEADER = Path(__file__).with_name("exports.h").read_bytes()

# Template arguments to build, by kernel name.
Instances = Mapping[str, Sequence[str]]
# Spells a launch from the kernel, its configuration and its arguments.
SpellLaunch = Callable[[str, str, str], str]


def exported_kernels(sources: Sources) -> list[Function]:
    """The kernels that Python can call. An export names its kernel by position in this list."""
    return [kernel for file in sources.learner_files for kernel in file.outline.kernels if _is_exportable(kernel)]


def _is_exportable(kernel: Function) -> bool:
    is_specialisation = kernel.template == []
    has_pack = any(token.text == "..." for parameter in kernel.parameters for token in parameter.tokens)
    return kernel.name.kind == "name" and not (kernel.is_member or is_specialisation or has_pack)


def parameter_names(kernel: Function) -> list[str]:
    return [_name(parameter, f"argument{number}") for number, parameter in enumerate(kernel.parameters, 1)]


def _name(parameter: Parameter, otherwise: str) -> str:
    return parameter.name.text if parameter.name else otherwise


def _declared(parameters: list[Parameter], names: list[str]) -> list[str]:
    return [
        joined(each.tokens) + ("" if each.name else f" {name}") for each, name in zip(parameters, names, strict=True)
    ]


def glue_edits(sources: Sources, instances: Instances, spell: SpellLaunch) -> dict[str, list[Edit]]:
    """By file name. A launcher follows its kernel at once, so it shares the kernel's namespace and `#if`."""
    numbers = {id(kernel): number for number, kernel in enumerate(exported_kernels(sources))}
    edits: dict[str, list[Edit]] = {}
    for file in sources.learner_files:
        for kernel in file.outline.kernels:
            if id(kernel) in numbers:
                code = " ".join(_launcher(kernel, numbers[id(kernel)], instances.get(kernel.name.text, ()), spell))
                last = kernel.body[-1]
                text = f'\n#line {kernel.name.line}\nextern "C++" {{ {code} }}\n#line {last.line}\n'
                edits.setdefault(file.name, []).append(Edit(last.end, last.end, text))
    return edits


def _launcher(kernel: Function, number: int, instances: Sequence[str], spell: SpellLaunch) -> Iterator[str]:
    names = parameter_names(kernel)
    launcher, callee = f"ascendc_hub_launch{number}", kernel.name.text
    if kernel.template:
        template_names = [_name(parameter, f"Unnamed{at}") for at, parameter in enumerate(kernel.template)]
        declared = _declared(kernel.template, template_names)
        packs = [f"{name}..." if "..." in text else name for name, text in zip(template_names, declared, strict=True)]
        callee += f"<{', '.join(packs)}>"
        defaults = [f" = {joined(parameter.default)}" if parameter.default else "" for parameter in kernel.template]
        yield f"template <{', '.join(map(str.__add__, declared, defaults))}>"
    parameters = ", ".join(
        ["uint32_t ascendc_hub_blocks", "void* ascendc_hub_stream", *_declared(kernel.parameters, names)]
    )
    launch = spell(callee, "ascendc_hub_blocks, nullptr, ascendc_hub_stream", ", ".join(names))
    yield f"static void {launcher}({parameters}) {{ {launch}; }}"
    indices = f"::ascendc_hub::Indices<{', '.join(map(str, range(len(names))))}>()"
    if not kernel.template:
        yield f'static ::ascendc_hub::Export ascendc_hub_export{number}("{number}", &{launcher}, {indices});'
        return
    # With no instance, the export only tells that the preprocessor kept this kernel.
    nothing = "+[](uint32_t, void*) {}, ::ascendc_hub::Indices<>()"
    yield f'static ::ascendc_hub::Export ascendc_hub_export{number}("{number}", {nothing});'
    for at, arguments in enumerate(instances):
        export = f'ascendc_hub_export{number}_{at}("{number}.{at}", &{launcher}<{arguments}>, {indices})'
        yield f"static ::ascendc_hub::Export {export};"


def epilogue(sources: Sources) -> bytes:
    """Lets the compiler find a struct's fields by trying the name of every field in the source."""
    fields = sorted({field for file in sources.files for field in file.outline.fields})
    probes = "".join(f"#ifndef {field}\nASCENDC_HUB_FIELD({field})\n#endif\n" for field in fields)
    calls = "".join(f"#ifndef {field}\ndescribe_{field}_<T>(note, 0);\n#endif\n" for field in fields)
    body = f"{probes}template <typename T> void describe_fields(Note note) {{\n{calls}}}"
    return f'#line 1 "{HEADER_NAME}"\nnamespace ascendc_hub {{ namespace {{\n{body}\n}} }}\n'.encode(errors="replace")
