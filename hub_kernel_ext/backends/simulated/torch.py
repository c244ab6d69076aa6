"""PyTorch extensions against our stand-ins for torch_npu and AscendSiP."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from ascendc_sim.build import STAND_INS
from hub_kernel_ext.backends.simulated import preludes
from hub_kernel_ext.backends.simulated.outlined_torch import outlined_torch
from hub_kernel_ext.backends.simulated.toolkit import Toolkit
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain.additions import Additions, Target
from hub_kernel_ext.toolchain.backend import Backend, TorchSupport
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile, Sources
from hub_kernel_ext.toolchain.torch import digest_of_headers, installed_torch, uses_asdsip

_INCLUDE = STAND_INS / "include"


@dataclass
class SimulatedTorch(TorchSupport):
    """A change to the simulator keeps the two slow builds, since neither reads its headers."""

    backend: Backend
    tools: Toolkit

    def additions(self, sources: Sources) -> Additions:
        declarations, definitions = outlined_torch(self.tools)
        flags = [
            *declarations,
            *installed_torch().compile_flags,
            f"-I{_INCLUDE}",
            f"-DASCENDC_SIM_STAND_INS={_version()}",
        ]
        flags += [*definitions, str(self.device_library()), "-pthread", "-Winvalid-pch"]
        # A module takes Python's own functions from the process that loads it.
        flags += [] if sources.mentions("PYBIND11_MODULE") else ["-Wl,-z,defs"]
        if sources.mentions("dlopen", "EXEC_NPU_CMD"):
            flags += ["-include", "operator_libraries.h", "-Wl,--wrap=dlopen,--no-as-needed", "-ldl"]
        header = partial(self._header, preludes.torch_headers(sources))
        needs: list[Callable[[], object]] = [partial(outlined_torch, self.tools), self.device_library, header]
        if uses_asdsip(sources):
            asdsip = self._asdsip()
            flags.append(str(asdsip.product()))
            needs.append(asdsip.product)
        # A compiler takes one precompiled header, and only as the first. torch's saves more than the simulator's.
        first_flags = ["-include", str(header()), "-include", "torch/library.h"]
        return Additions(flags=flags, first_flags=first_flags, needs=needs)

    def device_library(self) -> Path:
        torch, text = installed_torch(), (STAND_INS / "torch_device.cpp").read_text()
        arguments = [*torch.compile_flags, *self.tools.simulator.warning_flags, "-fPIC", "-shared", "-x", "c++"]
        arguments += ["input.h", *torch.link_flags, "-ldl", "-pthread", "-o", "device.so"]
        label = tr("Building the npu device for PyTorch, once")
        return self.tools.built_once(text, arguments, label, self._refusal(), torch.fingerprint) / "device.so"

    def prepare(self) -> None:
        self._header(preludes.TORCH)
        self.device_library()

    def _header(self, headers: Sequence[str]) -> Path:
        torch, label = installed_torch(), tr("Precompiling PyTorch's headers, once")
        flags = [*outlined_torch(self.tools)[0], *torch.compile_flags, "-pthread"]
        return self.tools.precompiled(headers, flags, label, self._refusal(), torch.fingerprint)

    def _asdsip(self) -> Build:
        main = replace(SourceFile.of_path(STAND_INS / "asdsip/api.cpp"), is_library=True)
        additions = Additions(flags=[*self.tools.simulator.warning_flags, str(self.device_library())])
        return Build(Sources(main, libraries=[_INCLUDE]), Target.LIBRARY, Options(self.backend), additions)

    def _refusal(self) -> str:
        compiler = self.tools.simulator.compiler
        return tr("{compiler} cannot compile against this PyTorch. 2.13 is known to work.", compiler=compiler)


@cache
def _version() -> str:
    return digest_of_headers(_INCLUDE)
