"""Has the front end judge a source, and then compiles it for the simulator."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from ascendc_front_end.model import Reading
from hub_kernel_ext.backends import template_libraries
from hub_kernel_ext.backends.chips import chip_for, simulated_chip
from hub_kernel_ext.backends.diagnostics import Explainer
from hub_kernel_ext.backends.simulated import compiling, launches, preludes
from hub_kernel_ext.backends.simulated.operators import SimulatedOperators
from hub_kernel_ext.backends.simulated.reader import Reader
from hub_kernel_ext.backends.simulated.toolkit import toolkit_for
from hub_kernel_ext.backends.simulated.torch import SimulatedTorch
from hub_kernel_ext.base.cache import digest, digest_of_code
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.run import Abilities
from hub_kernel_ext.toolchain.additions import Language
from hub_kernel_ext.toolchain.backend import Backend, Compilation, Question, Runner, Surroundings
from hub_kernel_ext.toolchain.operator_definition import OPERATOR_HOST_STANDARD
from hub_kernel_ext.toolchain.sources import SourceFile


class SimulatedBackend(Backend):
    name = "sim"
    abilities = Abilities(reports=True, tracks_writes=True)

    def __init__(self, soc: str, release: str | None = None, *, is_default: bool = False) -> None:
        """`is_default`: nobody asked for this chip."""
        chip, self._is_default = simulated_chip(soc), is_default
        self.tools, self.release = toolkit_for(chip, release), release
        self.soc, self.family, self.architecture = chip.name, chip.family, chip.family.architecture
        self.toolkit = tr("the built-in simulator, compiled by {compiler}", compiler=self.tools.simulator.compiler)
        self._reader = Reader(self.tools, self.family.design.software.macros)
        self.fingerprint = digest(self._reader.fingerprint, digest_of_code(Path(__file__).parents[1]))
        self.operators, self.torch = SimulatedOperators(self, self.tools), SimulatedTorch(self, self.tools)

    def for_project(self, units: Sequence[str]) -> Backend:
        return SimulatedBackend(chip_for(units), self.release) if self._is_default else self

    def library_folders(self) -> Sequence[Path]:
        return template_libraries.own_folders()

    def read(self, question: Question) -> Reading:
        return self._reader.read(question)

    def spell_launch(self, kernel: str, configuration: str, arguments: str) -> str:
        return launches.launch_expression(kernel, configuration, arguments)

    def as_if_at(self, file: SourceFile, line: int) -> str:
        return file.line_directive(line)

    def planned_command(self, compilation: Compilation) -> list[str]:
        return compiling.command(compilation, self.tools.unbuilt)

    def compile(self, compilation: Compilation, around: Surroundings, read: Callable[[], Reading], run: Runner) -> None:
        explainer = Explainer(compilation.sources, self.family, has_gaps=True)
        if compilation.language is Language.OPERATOR_HOST:
            succeeded, output = run(compiling.plain_step(compilation, around, self.tools))
            if not succeeded:
                raise CompileError(explainer.of_failure(output))
            return
        reading = read()
        if (findings := explainer.of_reading(reading)) and (reading.messages or not compilation.allows_faults):
            raise CompileError(findings)
        steps = compiling.Steps(compilation, around, reading, self.tools)
        for step in steps.for_device():
            succeeded, output = run(step)
            if succeeded:
                break
        if succeeded and (findings := explainer.of_warnings(output, reading)):
            raise CompileError(findings)
        if succeeded and (host_step := steps.for_host()):
            succeeded, output = run(host_step)
        if not succeeded:
            raise CompileError(explainer.of_failure(output, reading))

    def acl_library(self) -> Path:
        return self.tools.library()

    def environment(self) -> dict[str, str]:
        return {**os.environ, **self.tools.environment(), "ASCENDC_SIM_DEVICE_BYTES": str(limits().device_bytes)}

    def compiler_environment(self) -> dict[str, str]:
        return dict(os.environ)

    def prepare(self, *languages: Language) -> None:
        self.tools.library()
        if Language.OPERATOR_HOST in languages:
            self.tools.own_header(preludes.OPERATOR_HOST, f"-std={OPERATOR_HOST_STANDARD}")
        if Language.ASCENDC in languages or not languages:
            for header in (preludes.KERNEL, preludes.PROGRAM):
                self.tools.own_header(header)
                self._reader.prepare([header])
            self._reader.prepare([preludes.LANGUAGE])
