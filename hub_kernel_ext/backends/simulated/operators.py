"""The aclnn interface on the simulator: of a project's operators, and of our own built-in ones."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ascendc_sim.build import STAND_INS
from hub_kernel_ext.backends.chips import compute_unit
from hub_kernel_ext.backends.simulated.toolkit import Toolkit
from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.base.paths import KERNELS
from hub_kernel_ext.records.finding import Phrase, phrase
from hub_kernel_ext.toolchain.additions import Additions, Target
from hub_kernel_ext.toolchain.backend import Backend, OperatorSupport, Package
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.operator_definition import Definition, Tensor
from hub_kernel_ext.toolchain.sources import SourceFile, Sources


@dataclass
class SimulatedOperators(OperatorSupport):
    backend: Backend
    tools: Toolkit

    builds_on_demand = True
    links_several_packages = True

    def package(self, folder: Path, cells: Mapping[str, SourceFile], definitions: Sequence[Definition]) -> Package:
        """It depends on the signatures alone, so most edits leave it, and the programs linked with it, as they are."""
        # A kernel is compiled during its call, whose time limit should not pay for this.
        self.tools.own_header("kernel_operator.h")
        headers = {f"aclnn_{each.name}.h": each.header for each in definitions}

        def write(into: Path) -> None:
            # The vendor's operator repositories install them in aclnnop.
            (into / "aclnnop").mkdir()
            for name, text in headers.items():
                (into / name).write_text(text)
                (into / "aclnnop" / name).write_text(f'#include "../{name}"\n')

        text = '#include "ascendc_sim/operator_api.h"\n' + "".join(map(functions_of, definitions))
        sources = Sources(SourceFile("op_api", text, Path(os.devnull), is_library=True))
        library = Build(sources, Target.LIBRARY, Options(self.backend)).product()
        return Package(store(f"aclnn-interface-{digest(headers)}", write), library, self.backend)

    def built_ins(self) -> list[Path]:
        main = replace(SourceFile.of_path(STAND_INS / "aclnn.cpp"), is_library=True)
        additions = Additions(flags=self.tools.simulator.warning_flags)
        return [Build(Sources(main, libraries=[KERNELS]), Target.LIBRARY, Options(self.backend), additions).product()]

    def link_flags(self, libraries: Sequence[Path]) -> list[str]:
        return list(map(str, libraries))

    def remarks(self, definition: Definition) -> list[Phrase]:
        family, chips = self.tools.chip.family, definition.chips
        if not chips or definition.is_for(unit := compute_unit(self.backend.soc)):
            return []
        if any(map(definition.is_for, family.operator_names)):
            return [phrase("other-models", operator=definition.type, soc=self.backend.soc, unit=unit)]
        return [phrase("other-chips", operator=definition.type, chips=", ".join(chips), family=family.title)]


def functions_of(definition: Definition) -> str:
    """The two phases, in C++. Parameters are numbered, since a name may be a C++ keyword."""
    declared, values, name = [], {}, definition.type
    for number, each in enumerate(definition.parameters):
        declared.append(f"{each.type} p{number}, ")
        values[isinstance(each.of, Tensor), each.of.name] = f"p{number}" if each.type.endswith("*") else f"&p{number}"
    in_order = (each for part in (definition.inputs, definition.attributes, definition.outputs) for each in part)
    arguments = ", ".join(values.get((isinstance(each, Tensor), each.name), "nullptr") for each in in_order)
    return f"""
extern "C" aclnnStatus aclnn{name}GetWorkspaceSize({"".join(declared)}uint64_t* size, aclOpExecutor** executor) {{
  const void* const arguments[] = {{{arguments}}};
  return ascendc_sim::plan_operator("{name}", ASC_CALLED_FROM, arguments, size, executor);
}}
extern "C" {definition.second_signature} {{
  return ascendc_sim::run_call("aclnn{name}", ASC_CALLED_FROM, workspace, workspaceSize, executor, stream);
}}
"""
