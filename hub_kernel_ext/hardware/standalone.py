"""Turns one launch into the files of a CANN project that needs nothing of ours."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.own_files import write_own_file
from hub_kernel_ext.base.templates import code_templates
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.arguments import Arguments, Operand, dense_bytes
from hub_kernel_ext.runtime.arrays import dtype_named, is_floating
from hub_kernel_ext.runtime.entries import Entry, KernelCall
from hub_kernel_ext.runtime.launching import LaunchRecipe
from hub_kernel_ext.runtime.outcome import Recipe
from hub_kernel_ext.runtime.signature import CType
from hub_kernel_ext.toolchain import simt
from hub_kernel_ext.toolchain.glue import parameter_names
from hub_kernel_ext.toolchain.sources import Sources

MAIN = "main.asc"
_QUALIFIERS = r"\Aconst |\b(?:const|__restrict)\Z"


def export_project(run: RunRecord, recipe: Recipe | None, folder: Path) -> Path:
    """A file there that we did not write is kept under another name."""
    files = project_files(run, recipe)
    if not any(path.endswith(".expected.bin") for path in files):
        raise UsageError(tr("The project needs a check. Call `expect` on one of the launch's arrays first."))
    for path, content in files.items():
        if kept := write_own_file(folder / path, content):
            print(tr("{path} had been edited, and is kept as {kept}.", path=folder / path, kept=kept))
    return folder


def project_files(run: RunRecord, recipe: Recipe | None) -> dict[str, bytes]:
    """By path. The check compares with what `expect` was given, never with what the kernel produced."""
    if not (isinstance(recipe, LaunchRecipe) and isinstance(recipe.call, KernelCall)):
        raise UsageError(tr("Only a kernel that was launched from Python can be exported."))
    kernel, kept = recipe.call.entry, recipe.kept.required_inputs()
    arguments, options = kept.arguments, kernel.build.options
    files = _source_files(kernel.build.sources)
    arrays = {operand.name: operand for operand in arguments.operands}
    files |= {f"data/{name}.bin": dense_bytes(operand.array).tobytes() for name, operand in arrays.items()}
    checks = [each for each in run.comparisons if each.name in kept.expected and each.size]
    for check in checks:
        expected = np.asarray(kept.expected[check.name or ""])
        wide = np.float64 if is_floating(dtype_named(check.dtype)) else check.dtype
        files[f"data/{check.name}.expected.bin"] = np.broadcast_to(expected, check.shape).astype(wide).tobytes()
    values = {
        "kernel": kernel.name + (f"<{kernel.instance}>" if kernel.declared.template else ""),
        "namespaces": kernel.declared.namespaces,
        "defines": [define.replace("=", " ", 1) if "=" in define else f"{define} 1" for define in options.defines],
        "statements": list(_statements(kernel, arguments)),
        "names": parameter_names(kernel.parameters),
        "configuration": _configuration(recipe.call),
        "flags": simt.flags_for(kernel.build.sources, options.backend.architecture),
        "checks": checks,
        "outputs": {each.name: region.operands[0].name for region in arguments.regions() for each in region.operands},
        "architecture": options.backend.architecture,
    }
    for name in (MAIN, "CMakeLists.txt", "check.py", "README.md"):
        files[name] = code_templates(__package__).get_template(f"{name}.jinja").render(values, tr=tr).encode()
    return files


def _configuration(call: KernelCall) -> str:
    build, shape = call.entry.build, call.shape
    grid, threads = (", ".join(map(str, each)) for each in (shape.grid, shape.threads))
    return simt.configuration(
        build.sources, build.options.backend.architecture, grid, threads, str(shape.dynamic_bytes)
    )


def _source_files(sources: Sources) -> dict[str, bytes]:
    """The learner's files in one folder, with their includes pointed at each other."""
    names: dict[str, str] = {}
    for index, file in enumerate(sources.files):
        name = "kernel.asc" if index == 0 else Path(file.name).name
        if not file.is_library:
            names[sources.staged_name(index)] = f"{index}_{name}" if name in (MAIN, *names.values()) else name
    files = {}
    for index, file in enumerate(sources.files):
        text = file.text
        for edit in reversed(file.edits):
            if target := names.get(edit.text.strip('"')):
                text = f'{text[: edit.start]}"{target}"{text[edit.end :]}'
        if not file.is_library:
            files[names[sources.staged_name(index)]] = f"{text.strip()}\n".encode(errors="surrogateescape")
    return files


def _statements(kernel: Entry, arguments: Arguments) -> Iterator[str]:
    pointers: dict[str, str] = {}
    for region in arguments.regions():
        (first, _), *others = region.parts()
        if any(offset or operand.array.nbytes != first.array.nbytes for operand, offset in others):
            raise UsageError(
                tr("`{name}` partly overlaps another array, which an exported project cannot repeat.", name=first.name)
            )
        pointers |= dict.fromkeys((operand.name for operand in region.operands), _load(first))
    declared = zip(parameter_names(kernel.parameters), kernel.parameters, strict=True)
    for (name, parameter), ctype, packed in zip(declared, kernel.types, arguments.values, strict=True):
        yield f"{re.sub(_QUALIFIERS, '', parameter.host_type).strip()} {name}{{}};"
        yield from _assignments(name, ctype, bytes(packed), pointers)


def _load(operand: Operand) -> str:
    return f'host::load("{operand.name}", {operand.array.nbytes})'


def _assignments(path: str, ctype: CType, packed: bytes, pointers: dict[str, str]) -> Iterator[str]:
    if ctype.bits:
        yield f"{path} = static_cast<decltype({path})>({ctype.bits_in(packed)});"
    elif ctype.dtype is not None:
        number = np.frombuffer(packed, ctype.dtype, 1)[0].item()
        spellings = {"inf": "INFINITY", "-inf": "-INFINITY", "nan": "NAN", "True": "true", "False": "false"}
        suffix = "ull" if ctype.dtype == np.uint64 else ""
        yield f"host::set({path}, {spellings.get(repr(number), f'{number!r}{suffix}')});"
    elif ctype.kind == "pointer":
        yield from [f"host::set({path}, {pointers[path]});"] if path in pointers else []
    elif ctype.element is not None:
        for index, start in enumerate(range(0, ctype.size, ctype.element.size)):
            yield from _assignments(f"{path}[{index}]", ctype.element, packed[start:], pointers)
    elif ctype.fields:
        for each in ctype.fields:
            yield from _assignments(f"{path}.{each.name}", each, packed[each.offset :], pointers)
    else:
        escaped = "".join(f"\\x{byte:02x}" for byte in packed[: ctype.size])
        yield f'std::memcpy(&{path}, "{escaped}", {ctype.size});'
