"""Compiles with bisheng, and runs on CANN's ACL library."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ascendc_front_end.model import Reading
from hub_kernel_ext.backends import template_libraries
from hub_kernel_ext.backends.chips import DEFAULT_SOC, SIMULATED_CHIPS, family_of, simulated_chip
from hub_kernel_ext.backends.compiler_output import under_own_names
from hub_kernel_ext.backends.diagnostics import Explainer
from hub_kernel_ext.backends.npu.cann import Cann
from hub_kernel_ext.backends.npu.operators import NpuOperators
from hub_kernel_ext.backends.npu.torch import NpuTorch
from hub_kernel_ext.backends.routes import DevicePolicy
from hub_kernel_ext.backends.simulated.reader import Reader
from hub_kernel_ext.backends.simulated.toolkit import toolkit_for
from hub_kernel_ext.base.cache import digest, digest_of_code
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.run import Abilities
from hub_kernel_ext.toolchain import simt
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.backend import MAIN, Backend, Compilation, Question, Runner, Step, Surroundings

_LIBRARIES = ("-ltiling_api", "-lregister", "-lplatform", "-lgraph_base", "-lm", "-ldl")


class NpuBackend(Backend):
    name = "npu"
    abilities = Abilities(measures=True, has_own_memory=True, stops_kernels=True)

    def __init__(
        self, cann: Cann, soc: str, release: str | None, policy: DevicePolicy, package: Path | None = None
    ) -> None:
        family, status = family_of(soc), cann.compiler.stat()
        self.family, self.release, self.policy = family, release, policy
        self.cann, self.soc, self.architecture = cann, soc, family.architecture
        self.toolkit = tr("CANN in {home}", home=cann.home)
        toolchain = (cann.home.resolve(), cann.compiler, status.st_size, status.st_mtime_ns)
        self.fingerprint = digest(toolchain, soc, family.text, digest_of_code(Path(__file__).parents[1]), package)
        self.operators = NpuOperators(cann, soc, self.fingerprint, self._with_package)
        self.torch = NpuTorch(cann)

    def library_folders(self) -> Sequence[Path]:
        return template_libraries.device_folders()

    def read(self, question: Question) -> Reading:
        """Only for the kernels and their parameters. What is a mistake is for bisheng to say."""
        relatives = (each for each in SIMULATED_CHIPS.values() if each.family == self.family)
        chip = SIMULATED_CHIPS.get(self.soc) or next(relatives, None) or simulated_chip(DEFAULT_SOC)
        is_alike = chip.family == self.family
        macros = chip.family.design.software.macros if is_alike else {"__NPU_ARCH__": int(self.architecture[-4:])}
        return Reader(toolkit_for(chip, self.release), macros).read(question)

    def planned_command(self, compilation: Compilation) -> list[str]:
        template_libraries.check_vendor_libraries(compilation.sources, self.soc)
        return [
            *(str(self.cann.compiler), *compilation.first_flags, "-x", "asc", f"--npu-arch={self.architecture}"),
            *simt.flags_for(compilation.sources, self.architecture),
            *("-std=c++17", "-O2", *([] if compilation.target is Target.PROGRAM else ["-fPIC", "-shared"])),
            *(MAIN, "-o", compilation.output, *compilation.flags),
            *(f"-L{self.cann.home / 'lib64'}", *_LIBRARIES),
        ]

    def compile(self, compilation: Compilation, around: Surroundings, read: Callable[[], Reading], run: Runner) -> None:
        # With no `#line`: CANN 8.5 finds a kernel by its physical file and line.
        sources = compilation.sources
        files = {sources.staged_name(at): file.staged(under_own_name=False) for at, file in enumerate(sources.files)}
        succeeded, output = run(Step(around.staged(sources) | files, self.planned_command(compilation)))
        if not succeeded:
            explainer = Explainer(sources, self.family, has_gaps=False)
            raise CompileError(explainer.of_failure(under_own_names(output, sources)))
        if compilation.target is Target.KERNELS and not all(each.is_sound for each in read().device.kernels):
            raise CompileError(Explainer(sources, self.family, has_gaps=True).of_reading(read()))

    def acl_library(self) -> Path:
        return self.cann.acl_library

    def environment(self) -> dict[str, str]:
        return self.cann.environment()

    def _with_package(self, vendor: Path) -> Backend:
        """With what the package's set_env.bash sets. A process reads that once, so it gets a new worker."""
        variables, before = dict(self.cann.variables), self.environment()
        for name, path in (("ASCEND_CUSTOM_OPP_PATH", vendor), ("LD_LIBRARY_PATH", vendor / "op_api/lib")):
            variables[name] = os.pathsep.join(filter(None, [str(path), before.get(name)]))
        return NpuBackend(replace(self.cann, variables=variables), self.soc, self.release, self.policy, vendor)
