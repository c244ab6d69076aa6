"""Compiles for the simulator, and applies the device compiler's rules that a host compiler lacks."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hub_kernel_ext.backends import diagnostics, template_libraries
from hub_kernel_ext.backends.chips import simulated_chip
from hub_kernel_ext.backends.simulated import device_rules, rewrite, variables
from hub_kernel_ext.backends.simulated.operators import SimulatedOperators
from hub_kernel_ext.backends.simulated.toolkit import Toolkit, toolkit_for
from hub_kernel_ext.backends.simulated.torch import SimulatedTorch
from hub_kernel_ext.base.cache import digest, digest_of_code
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import Abilities
from hub_kernel_ext.toolchain.additions import Language, Target
from hub_kernel_ext.toolchain.backend import Backend, Compilation
from hub_kernel_ext.toolchain.operator_definition import OPERATOR_HOST_STANDARD
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources

_LANGUAGE, _KERNEL, _PROGRAM = "ascendc_sim/language.h", "kernel_operator.h", "ascendc_sim/program_prelude.h"
_OPERATOR_HOST = "ascendc_sim/operator_host_prelude.h"
_SLOW_HEADERS = {"algorithm", "cmath", "fstream", "iomanip", "iostream", "iterator", "random", "string", "vector"}


class SimulatedBackend(Backend):
    name = "sim"
    abilities = Abilities(reports=True, tracks_writes=True)

    def __init__(self, soc: str, release: str | None = None) -> None:
        chip = simulated_chip(soc)
        self.tools, self.release = toolkit_for(chip, release), release
        self.soc, self.family, self.architecture = chip.name, chip.family, chip.family.architecture
        self.toolkit = tr("the built-in simulator, compiled by {compiler}", compiler=self.tools.simulator.compiler)
        self.fingerprint = digest(self.tools.fingerprint, digest_of_code(Path(__file__).parents[1]))
        self.operators, self.torch = SimulatedOperators(self, self.tools), SimulatedTorch(self, self.tools)

    def library_folders(self) -> Sequence[Path]:
        return template_libraries.own_folders()

    def edits(self, file: SourceFile, sources: Sources) -> Iterable[Edit]:
        return rewrite.simulator_edits(file.text, self.family, rewrite.deduced_type(sources))

    def optional_edits(self, sources: Sources) -> Mapping[str, Sequence[Edit]]:
        types = variables.Types.of(sources)
        return {file.name: variables.watching_edits(file.text, types) for file in sources.learner_files}

    def spell_launch(self, kernel: str, configuration: str, arguments: str) -> str:
        return rewrite.launch_expression(kernel, configuration, arguments)

    def command(self, compilation: Compilation) -> list[str]:
        return self._command(compilation, self.tools)

    def planned_command(self, compilation: Compilation) -> list[str]:
        return self._command(compilation, self.tools.unbuilt)

    def _command(self, compilation: Compilation, tools: Toolkit) -> list[str]:
        simulator, target = tools.simulator, compilation.target
        linking = tools.link_flags()
        if simulator.is_clang:
            plain_messages = ["-fno-caret-diagnostics"]
        else:
            # A unique symbol would keep the value it had in the first version of a cell that the worker loaded.
            plain_messages = ["-fno-diagnostics-show-caret", "-fdiagnostics-column-unit=byte", "-fno-gnu-unique"]
        return [
            simulator.compiler,
            *simulator.cell_flags,
            *plain_messages,
            f"-Wframe-larger-than={self.family.design.software.stack_bytes}",
            *("-include", _prelude(compilation, tools)),
            *("-x", "c++", compilation.main, "-x", "none", *compilation.flags),
            f"-I{tools.include()}",
            *(["-pie"] if target is Target.PROGRAM else ["-shared", "-Wl,-Bsymbolic"]),
            *(["-Wl,-z,defs"] if target is Target.KERNELS else []),
            # Not -pthread: it defines a macro, and g++ then silently ignores the precompiled header.
            *("-o", compilation.output, *linking, "-lpthread"),
        ]

    def faults_before_compiling(self, sources: Sources) -> list[Finding]:
        return device_rules.signature_findings(sources)

    def faults_of_failure(self, output: str, sources: Sources) -> list[Finding]:
        return diagnostics.errors_in(output, sources, self.family, has_gaps=True)

    def faults_after_compiling(self, output: str, sources: Sources) -> list[Finding]:
        return diagnostics.device_errors_in(output, sources, self.family) or device_rules.body_findings(sources)

    def acl_library(self) -> Path:
        return self.tools.library()

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.tools.environment(), "ASCENDC_SIM_DEVICE_BYTES": str(limits().device_bytes)}

    def compiler_environment(self) -> dict[str, str]:
        return dict(os.environ)

    def prepare(self, *languages: Language) -> None:
        self.tools.library()
        for language in languages or [Language.ASCENDC]:
            if language is Language.OPERATOR_HOST:
                self.tools.own_header(_OPERATOR_HOST, f"-std={OPERATOR_HOST_STANDARD}")
            else:
                self.tools.own_header(_KERNEL)
                self.tools.own_header(_PROGRAM)


def _prelude(compilation: Compilation, tools: Toolkit) -> str:
    """The largest precompiled header that hides no missing `#include "kernel_operator.h"`."""
    if compilation.language is Language.OPERATOR_HOST:
        standard = (flag for flag in compilation.flags if flag.startswith("-std="))
        return str(tools.own_header(_OPERATOR_HOST, *standard))
    sources, flags = compilation.sources, compilation.flags
    configures_headers = sources.mentions("ASCENDC_DUMP") or any("ASCENDC_DUMP" in flag for flag in flags)
    if configures_headers or _KERNEL not in sources.outside_includes:
        return _LANGUAGE
    return str(tools.own_header(_PROGRAM if sources.outside_includes & _SLOW_HEADERS else _KERNEL))
