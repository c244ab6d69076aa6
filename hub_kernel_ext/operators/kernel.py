"""Builds a project's kernel for the simulator: one library for each combination of dtypes and each tiling key."""

import re
from dataclasses import dataclass, replace

from ascendc_front_end.model import Kernel
from hub_kernel_ext.backends.chips import family_of
from hub_kernel_ext.operators import keys
from hub_kernel_ext.operators.hints import unset_fields
from hub_kernel_ext.operators.host import Host
from hub_kernel_ext.operators.tiling_data import kernel_structs, layout_of
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import Finding, make_finding
from hub_kernel_ext.runs.kernel import exports_of
from hub_kernel_ext.runtime.signature import CType
from hub_kernel_ext.toolchain.additions import Additions, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.dtypes import DTYPES, FORMATS, kernel_type
from hub_kernel_ext.toolchain.operator_definition import Definition
from hub_kernel_ext.toolchain.sources import Sources

_STRUCT_EXPORT = "struct "


@dataclass
class KernelSource:
    definition: Definition
    host: Host
    sources: Sources
    options: Options

    def build(self, combination: int, key: int) -> Build:
        """Raises NoSuchKernel or CompileError."""
        stated, name = keys.kernel_type_for(self.definition, self.sources, key), self.definition.kernel_name
        arguments = ", ".join(keys.template_arguments(self.definition, key).values())
        generated = Additions(prologue=self._macros(combination, key) + self._tiling_structs(), is_device_only=True)
        build = Build(self.sources, Target.KERNELS, self.options, generated, {name: [arguments]})
        kernel = next(
            (each for each in build.reading.device.kernels if each.name == name and each.template != []), None
        )
        # Broken source cannot be read for sure, so its own errors come first.
        if all(each.instance for each in build.reading.messages):
            self._check(kernel)
        if kernel is not None:
            stated = stated or kernel.cores_by_key.get(key) or kernel.cores
            build = replace(build, additions=replace(generated, epilogue=self._entry(kernel, arguments, stated)))
        build.product()
        return build

    def warnings(self, build: Build) -> list[Finding]:
        return [*build.warnings(), *unset_fields(self._default_struct or "", self.host, self.sources)]

    def layout(self, build: Build, key: int, struct_name: str, size: int) -> CType | None:
        """That of the tiling data which the host sent, if the kernel or the host names its struct."""
        classes, op_type = self.host.tiling_classes, self.definition.type
        layouts = {
            each["name"]: layout_of(each) for name in (f"{op_type}_{key}", op_type) if (each := classes.get(name))
        }
        for name, types in exports_of(build).items():
            if name.startswith(_STRUCT_EXPORT):
                layouts[name.removeprefix(_STRUCT_EXPORT).rpartition("::")[2]] = types[0]
        named = layouts.get(struct_name.rpartition("::")[2])
        return next((each for each in (named, *layouts.values()) if each and each.size == size), None)

    def _check(self, kernel: Kernel | None) -> None:
        definition = self.definition
        names = [*(tensor.name for tensor in definition.tensors), "workspace", "tiling"]
        if kernel is None:
            place = self.host.build.sources.place(definition.file, definition.line)
            finding = make_finding(
                "compile-error.kernel-missing", place, file=self.sources.main.name, name=definition.kernel_name
            )
            raise CompileError([finding])
        place = self.sources.place_at(kernel.spot)
        if (has := len(kernel.parameters)) != len(names):
            finding = make_finding(
                "compile-error.kernel-signature", place, has=has, passes=len(names), names=", ".join(names)
            )
            raise CompileError([finding])
        template, declared = kernel.template or [], len(definition.template_parameters)
        if not sum(not each.has_default for each in template) <= declared <= len(template):
            finding = make_finding("compile-error.kernel-template", place, has=len(template), declared=declared)
            raise CompileError([finding])

    def _macros(self, combination: int, key: int) -> str:
        macros: dict[str, object] = {"TILING_KEY_VAR": f"{key}UL"}
        for tensor in self.definition.tensors:
            name = re.sub(r"\W", "_", tensor.name.upper())
            macros[f"DTYPE_{name}"] = kernel_type(tensor.dtypes[combination])
            macros[f"ORIG_DTYPE_{name}"] = tensor.dtypes[combination]
            macros[f"FORMAT_{name}"] = tensor.formats[combination]
        # What ORIG_DTYPE_X and FORMAT_X are compared with, also in an #if.
        constants = {f"DT_{each.host}": each.number for each in DTYPES.values()}
        constants |= {f"FORMAT_{name}": number for name, number in FORMATS.items()}
        tested = {name for file in self.sources.files for name in re.findall(r"(?<![\w:])(?:DT|FORMAT)_\w+", file.text)}
        macros |= {name: number for name, number in constants.items() if name in tested}
        if default := self._default_struct:
            macros["ASC_DEFAULT_TILING"] = default
        defines = "".join(f"#undef {name}\n#define {name} {value}\n" for name, value in macros.items())
        return f'#include "ascendc_sim/tiling_macros.h"\n#include "graph/types.h"\n{defines}'

    def _registered_structs(self, *macros: str) -> list[str]:
        return [call[-1] for call in keys.macro_calls(self.sources, *macros) if call]

    @property
    def _default_struct(self) -> str | None:
        if registered := self._registered_structs("REGISTER_TILING_DEFAULT"):
            # Several, in the branches of an #if or of a template, each serve their own scope.
            return registered[0] if len(set(registered)) == 1 else None
        if described := self.host.tiling_classes.get(self.definition.type):
            return str(described["name"])
        uses = (
            (file, token)
            for file in self.sources.files
            for token in file.tokens.code
            if token.text == "GET_TILING_DATA"
        )
        if use := next(uses, None):
            place = self.sources.place(use[0].name, use[1].line)
            raise CompileError([make_finding("compile-error.no-tiling-struct", place, operator=self.definition.type)])
        return None

    def _tiling_structs(self) -> str:
        if self.sources.mentions("REGISTER_TILING_DEFAULT", "REGISTER_NONE_TILING") or not self.host.tiling_classes:
            return ""
        structs = kernel_structs(self.host.tiling_classes.values(), self.host.build.sources)
        return f'#include "kernel_tiling/kernel_tiling.h"\n{structs}'

    def _entry(self, kernel: Kernel, template_arguments: str, stated_cores: str) -> str:
        callee = kernel.name + (f"<{template_arguments}>" if kernel.template else "")
        cubes, vectors = family_of(self.options.backend.soc).design.cores_of_block(stated_cores) or (0, 0)
        cores = f"{cubes}, {vectors}, {str(not stated_cores.startswith('KERNEL_TYPE_MIX')).lower()}"
        arguments = ", ".join(f"AscAddress{{addresses[{number}]}}" for number in range(len(kernel.parameters)))
        # The compiler describes the registered structs. One in a template's scope cannot be named from here.
        own_names = {each.name for each in kernel.template or ()}
        registered = self._registered_structs("REGISTER_TILING_DEFAULT", "REGISTER_TILING_FOR_TILINGKEY")
        structs = [name for name in dict.fromkeys(registered) if own_names.isdisjoint(re.findall(r"\w+", name))]
        exports = " ".join(
            f'static ::ascendc_hub::Export asc_struct{number}("{_STRUCT_EXPORT}{name}", '
            f"+[](::ascendc_hub::Shape, void*, {name}) {{}}, ::ascendc_hub::Indices<0>());"
            for number, name in enumerate(structs)
        )
        return (
            f"{self.sources.files[kernel.spot.file].line_directive(kernel.spot.line)}"
            "struct AscAddress { uint8_t* at; template <typename T> operator T*() const { return (T*)at; } }; "
            'extern "C" void ascendc_sim_operator_entry(uint32_t blocks, void* stream, ::ascendc_sim::Site site, '
            f"uint8_t* const* addresses) {{ ::ascendc_sim::LaunchRequest(blocks, 0, stream, site).on_cores({cores}), "
            f"::{callee}({arguments}); }} {exports}\n"
        )
