"""Compiles with bisheng, and runs on CANN's ACL library."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hub_kernel_ext.backends import diagnostics, template_libraries
from hub_kernel_ext.backends.chips import family_of
from hub_kernel_ext.backends.npu.cann import Cann
from hub_kernel_ext.backends.npu.operators import NpuOperators
from hub_kernel_ext.backends.npu.torch import NpuTorch
from hub_kernel_ext.backends.routes import DevicePolicy
from hub_kernel_ext.base.cache import digest, digest_of_code
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import Abilities
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.backend import Backend, Compilation
from hub_kernel_ext.toolchain.sources import Sources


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

    def command(self, compilation: Compilation) -> list[str]:
        template_libraries.check_vendor_libraries(compilation.sources, self.soc)
        return [
            *(str(self.cann.compiler), "-x", "asc", f"--npu-arch={self.architecture}", "-std=c++17", "-O2"),
            *([] if compilation.target is Target.PROGRAM else ["-fPIC", "-shared"]),
            *(compilation.main, "-o", compilation.output, *compilation.flags),
            *(
                f"-L{self.cann.home / 'lib64'}",
                "-ltiling_api",
                "-lregister",
                "-lplatform",
                "-lgraph_base",
                "-lm",
                "-ldl",
            ),
        ]

    def faults_of_failure(self, output: str, sources: Sources) -> list[Finding]:
        return diagnostics.errors_in(output, sources, self.family, has_gaps=False)

    def faults_after_compiling(self, output: str, sources: Sources) -> list[Finding]:
        return diagnostics.device_errors_in(output, sources, self.family)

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
