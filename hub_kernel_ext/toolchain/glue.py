"""Adds to a kernel cell the host code through which Python launches its kernels."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ascendc_front_end.model import Kernel, Parameter, Reading
from hub_kernel_ext.toolchain import simt
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.sources import Sources

_HEADER_NAME = "ascendc_hub_exports.h"
HEADER = Path(__file__).with_name("exports.h").read_bytes()
FILES = {_HEADER_NAME: HEADER}
OPENING = f'#include "{_HEADER_NAME}"\n'

# Template arguments to build, by kernel name.
Instances = Mapping[str, Sequence[str]]


def exported_kernels(sources: Sources, reading: Reading) -> list[Kernel]:
    """The kernels that Python can call. An export names its kernel by position in this list."""
    own = (kernel for kernel in reading.device.kernels if not sources.files[kernel.spot.file].is_library)
    return [kernel for kernel in own if kernel.is_sound and kernel.template != []]


def parameter_names(parameters: Sequence[Parameter]) -> list[str]:
    """Those of a pack are numbered."""
    counts = Counter(each.name for each in parameters)
    return [
        each.name if each.name and counts[each.name] == 1 else f"{each.name or 'argument'}{number}"
        for number, each in enumerate(parameters, 1)
    ]


def exports(sources: Sources, reading: Reading, backend: Backend) -> str:
    lines, shape = [], [f"ascendc_hub_shape[{at}]" for at in range(7)]
    configuration = simt.configuration(
        sources, backend.architecture, ", ".join(shape[:3]), ", ".join(shape[3:6]), shape[6]
    )
    for number, kernel in enumerate(exported_kernels(sources, reading)):
        variants = [(str(number), kernel.name, kernel.parameters)] if kernel.template is None else []
        for at, (arguments, parameters) in enumerate(kernel.instances.items()):
            variants.append((f"{number}.{at}", f"{kernel.name}<{arguments}>", parameters))
        code = " ".join(line for variant in variants for line in _export(*variant, configuration, backend))
        opening = "".join(f"namespace {name} {{ " for name in kernel.namespaces)
        where = backend.as_if_at(sources.files[kernel.spot.file], kernel.spot.line)
        lines.append(f"{where}{opening}{code}{' }' * len(kernel.namespaces)}\n")
    return "".join(lines)


def _export(
    export: str, callee: str, parameters: list[Parameter], configuration: str, backend: Backend
) -> Iterator[str]:
    """The types are spelled out: on the host, CANN 8.5 gives a kernel's name to a stub with other parameters."""
    suffix, names = export.replace(".", "_"), [f"ascendc_hub_{at}" for at in range(len(parameters))]
    declared = [f"::ascendc_hub::Same<{each.host_type}> {name}" for each, name in zip(parameters, names, strict=True)]
    listed = ", ".join(["const uint32_t* ascendc_hub_shape", "void* ascendc_hub_stream", *declared])
    launch = backend.spell_launch(callee, f"{configuration}, ascendc_hub_stream", ", ".join(names))
    launcher = f"ascendc_hub_launch{suffix}"
    yield f"static void {launcher}({listed}) {{ {launch}; }}"
    indices = f"::ascendc_hub::Indices<{', '.join(map(str, range(len(names))))}>()"
    yield f'static ::ascendc_hub::Export ascendc_hub_export{suffix}("{export}", &{launcher}, {indices});'


def fields(reading: Reading) -> str:
    """The compiler that builds says where each field lies: CANN's own structs may differ from ours."""
    records = [record for found in (reading.device, reading.host) if found for record in found.records]
    names = sorted({name for record in records for name in record.fields})
    narrow = {name for record in records if record.has_bit_fields for name in record.fields}
    probes = "".join(f"#undef {name}\nASCENDC_HUB_FIELD({name})\n" for name in names)
    probes += "".join(f"ASCENDC_HUB_BIT_FIELD({name})\n" for name in sorted(narrow))
    calls = "".join(f"describe_{name}_<AscendcHubT, ascendc_hub_depth>(ascendc_hub_note, 0);\n" for name in names)
    head = "template <typename AscendcHubT, int ascendc_hub_depth> void describe_fields(Note ascendc_hub_note)"
    return f"namespace ascendc_hub {{ namespace {{\n{probes}{head} {{\n{calls}}}\n}} }}\n"
