"""The simulator as a back end: the host's C++ compiler, our headers and our ACL library."""

import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from ascendc_sim.build import Simulator
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.limits import limits
from hub_kernel_ext.progress import show_progress
from hub_kernel_ext.toolchain import rewrite, template_libraries, variables
from hub_kernel_ext.toolchain.backend import Backend, Target
from hub_kernel_ext.toolchain.cache import store
from hub_kernel_ext.toolchain.chips import SIMULATED_CHIPS, simulated_soc
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources
from hub_kernel_ext.toolchain.tools import run_tool

_LANGUAGE, _KERNEL, _PROGRAM = "ascendc_sim/language.h", "kernel_operator.h", "ascendc_sim/program_prelude.h"
_SLOW_HEADERS = {"algorithm", "cmath", "fstream", "iomanip", "iostream", "iterator", "random", "string", "vector"}
_DEVICE_STACK_BYTES = 32768
_HOW_TO_GET_ONE = (
    "Install g++ 11 or later (`sudo apt install g++`, `sudo dnf install gcc-c++`, or "
    "`conda env create -f environment.yml`), or name a compiler in the CXX environment variable."
)


def _find_compiler() -> str:
    chosen = os.environ.get("CXX")
    for name in [chosen] if chosen else ["g++", "clang++"]:
        if found := shutil.which(name):
            return os.path.abspath(found)
    cause = f"CXX names {chosen!r}, which was not found" if chosen else "no g++ or clang++ was found"
    raise UsageError(f"The simulator needs a C++ compiler, and {cause}. {_HOW_TO_GET_ONE}")


def _build_step(command: Sequence[str]) -> None:
    succeeded, output = run_tool(command)
    if not succeeded:
        raise UsageError(f"{command[0]} could not build the simulator. {_HOW_TO_GET_ONE}\n{output[:3000]}")


@cache
def _simulator(compiler: str) -> Simulator:
    return Simulator(compiler, store, _build_step, show_progress)


class SimulatedBackend(Backend):
    name = "sim"

    def __init__(self, soc: str) -> None:
        self.soc = simulated_soc(soc)
        self.simulator = _simulator(_find_compiler())
        self.toolkit = f"the built-in simulator, compiled by {self.simulator.compiler}"
        self.fingerprint = self.simulator.fingerprint

    def library_folders(self) -> Sequence[Path]:
        return template_libraries.own_folders()

    def edits(self, file: SourceFile, sources: Sources) -> Iterable[Edit]:
        return rewrite.simulator_edits(file.text, rewrite.deduced_cores(sources))

    def optional_edits(self, sources: Sources) -> Mapping[str, Sequence[Edit]]:
        types = variables.Types.of(sources)
        return {file.name: variables.watching_edits(file.text, types) for file in sources.learner_files}

    def spell_launch(self, kernel: str, configuration: str, arguments: str) -> str:
        return rewrite.launch_expression(kernel, configuration, arguments)

    def command(self, target: Target, sources: Sources, flags: Sequence[str], main: str, output: str) -> list[str]:
        simulator = self.simulator
        linking = simulator.link_flags()
        if simulator.is_clang:
            plain_messages = ["-fno-caret-diagnostics"]
        else:
            # A unique symbol would keep the value it had in the first version of a cell that the worker loaded.
            plain_messages = ["-fno-diagnostics-show-caret", "-fdiagnostics-column-unit=byte", "-fno-gnu-unique"]
        return [
            simulator.compiler,
            *simulator.cell_flags,
            *plain_messages,
            f"-Wframe-larger-than={_DEVICE_STACK_BYTES}",
            *("-include", self.prelude(sources, flags), "-x", "c++", main, "-x", "none", *flags),
            f"-I{simulator.include()}",
            *(["-pie"] if target is Target.PROGRAM else ["-shared", "-Wl,-Bsymbolic"]),
            *(["-Wl,-z,defs"] if target is Target.KERNELS else []),
            # Not -pthread: it defines a macro, and g++ then silently ignores the precompiled header.
            *("-o", output, *linking, "-lpthread"),
        ]

    def prelude(self, sources: Sources, flags: Sequence[str]) -> str:
        """The largest precompiled header that hides no missing `#include "kernel_operator.h"`."""
        configures_headers = sources.mentions("ASCENDC_DUMP") or any("ASCENDC_DUMP" in flag for flag in flags)
        if configures_headers or _KERNEL not in sources.outside_includes:
            return _LANGUAGE
        return str(self.simulator.precompiled(_PROGRAM if sources.outside_includes & _SLOW_HEADERS else _KERNEL))

    def acl_library(self) -> Path:
        return self.simulator.library()

    def environment(self) -> dict[str, str]:
        chip = SIMULATED_CHIPS[self.soc]._asdict()
        settings = {**chip, "soc": self.soc, "device_bytes": limits().device_bytes}
        return {**os.environ, **{f"ASCENDC_SIM_{name.upper()}": str(value) for name, value in settings.items()}}

    def prepare(self) -> None:
        self.simulator.library()
        for header in (_KERNEL, _PROGRAM):
            self.simulator.precompiled(header)
