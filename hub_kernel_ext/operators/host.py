"""Builds a project's op_host folder against the simulator's headers, and asks the result what it defines."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hub_kernel_ext.errors import CompileError
from hub_kernel_ext.operators.calls import ask_worker
from hub_kernel_ext.operators.definition import Definition
from hub_kernel_ext.runtime.launching import recording, time_limit
from hub_kernel_ext.runtime.run import Run
from hub_kernel_ext.toolchain.backend import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.cache import digest, store
from hub_kernel_ext.toolchain.simulated import SimulatedBackend
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources

PRELUDE = "ascendc_sim/operator_host_prelude.h"


class _HostBackend(SimulatedBackend):
    """Host code is plain C++, with headers of its own."""

    def edits(self, file: SourceFile, sources: Sources) -> Iterable[Edit]:
        return ()

    def prelude(self, sources: Sources, flags: Sequence[str]) -> str:
        return str(self.simulator.precompiled(PRELUDE))


@dataclass
class Host:
    build: Build
    definitions: list[Definition]
    tiling_classes: dict[str, Any]  # by the name they were registered under


def build_host(files: Sequence[SourceFile], options: Options) -> Host:
    """`options` are those of a simulated back end."""
    compiling = replace(options, backend=_HostBackend(options.backend.soc))
    parts = [compiling.sources_of(file) for file in files]
    if len(parts) == 1:
        sources, objects = parts[0], []
    else:
        # Files are compiled apart, so an edit rebuilds one of them, and their static names cannot collide.
        objects = [Build(part, Target.LIBRARY, replace(compiling, flags=["-c"])).product() for part in parts]
        sources = Sources(SourceFile("op_host", "", files[0].folder, is_library=True))
        sources.adopt(*parts)
    build = Build(sources, Target.LIBRARY, replace(compiling, flags=[*map(str, objects), "-Wl,-z,defs"]))
    product = build.product()

    def describe(folder: Path) -> None:
        run = Run(options.backend.name, options.backend.soc, sources)
        with recording(build, run) as worker:
            description = ask_worker(worker, "describe", str(product), seconds=time_limit(build))
        if run.failed:
            raise CompileError(run.findings)
        (folder / "operators.json").write_text(description)

    described = json.loads((store(f"operators-{digest(product)}", describe) / "operators.json").read_text())
    return Host(build, list(map(Definition.from_json, described["operators"])), described["tiling_classes"])
