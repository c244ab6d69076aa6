"""Has the front end judge a source, and then compiles it for the simulator."""

import os
import re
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
from hub_kernel_ext.toolchain.additions import Language, Target
from hub_kernel_ext.toolchain.backend import Backend, Compilation, Question, Runner, Surroundings
from hub_kernel_ext.toolchain.operator_definition import OPERATOR_HOST_STANDARD
from hub_kernel_ext.toolchain.sources import SourceFile

# Of a member that takes the name of a type. The front end has accepted it, as the device compiler does.
_ONLY_GCC_REFUSES = re.compile("changes meaning of")
_IS_NOT_LINKED = re.compile("undefined (reference|symbol)")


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
        if compilation.target is Target.LIBRARY:
            self.tools.complete()
        if compilation.language is Language.OPERATOR_HOST:
            succeeded, output = run(compiling.plain_step(compilation, around, self.tools))
            if not succeeded:
                raise CompileError(explainer.of_failure(output))
            return
        reading, on_cube = read(), self._cube_reading(compilation.question)
        for each in filter(None, (reading, on_cube)):
            if (findings := explainer.of_reading(each)) and (each.messages or not compilation.allows_faults):
                raise CompileError(findings)
        # Only the link of a single program, or of a single library of kernels, tells of all that is missing.
        if on_cube or reading.sides_differ or reading.threads:
            self.tools.complete()
        if on_cube:
            _build(compiling.Steps(compilation, around, on_cube, self.tools, is_cube_pass=True), explainer, run)
        _build(compiling.Steps(compilation, around, reading, self.tools, on_cube=on_cube), explainer, run)

    def _cube_reading(self, question: Question) -> Reading | None:
        """None unless the source can tell the two kinds of core apart as it is compiled."""
        software = self.family.design.software
        if not question.sources.mentions(*software.on_cube_cores, *software.on_cube_cores.values()):
            return None
        macros = {software.on_cube_cores.get(name, name): value for name, value in software.macros.items()}
        return Reader(self.tools, macros).read(question)

    def acl_library(self) -> Path:
        return self.tools.library()

    def environment(self) -> dict[str, str]:
        chosen = limits()
        settings = {"ASCENDC_SIM_DEVICE_BYTES": str(chosen.device_bytes), "ASCENDC_SIM_THREADS": str(chosen.threads)}
        return {**os.environ, **self.tools.environment(), **settings}

    def compiler_environment(self) -> dict[str, str]:
        return dict(os.environ)

    def prepare(self, *languages: Language) -> None:
        if languages:
            self.tools.complete()
        self.tools.library()
        if Language.OPERATOR_HOST in languages:
            self.tools.own_header(preludes.OPERATOR_HOST, f"-std={OPERATOR_HOST_STANDARD}")
        if Language.ASCENDC in languages or not languages:
            for header in (preludes.KERNEL, preludes.PROGRAM):
                self.tools.own_header(header)
                self._reader.prepare([header])
            self._reader.prepare([preludes.LANGUAGE])


def _build(steps: compiling.Steps, explainer: Explainer, run: Runner) -> None:
    for step in steps.for_device():
        succeeded, output = run(step)
        if not succeeded and steps.tools.is_partial and _IS_NOT_LINKED.search(output):
            steps.tools.complete()
            _build(steps, explainer, run)
            return
        if not succeeded and _ONLY_GCC_REFUSES.search(output):
            succeeded, output = run(step._replace(command=[*step.command, "-fpermissive"]))
        if succeeded:
            break
    if succeeded and (findings := explainer.of_warnings(output, steps.reading)):
        raise CompileError(findings)
    if succeeded and (host_step := steps.for_host()):
        succeeded, output = run(host_step)
    if not succeeded:
        raise CompileError(explainer.of_failure(output, steps.reading))
