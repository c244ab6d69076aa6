"""Builds a project's op_host folder against the simulator's headers, and asks the result what it defines."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.operators.calls import ask_worker
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.toolchain.additions import Additions, Language, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.operator_definition import Definition
from hub_kernel_ext.toolchain.sources import SourceFile, Sources


@dataclass
class Host:
    build: Build
    definitions: list[Definition]
    tiling_classes: dict[str, Any]  # by the name they were registered under


def build_host(files: Sequence[SourceFile], options: Options) -> Host:
    """`options` are those of a back end that reports."""

    def library(sources: Sources, *flags: str) -> Build:
        return Build(sources, Target.LIBRARY, options, Additions(flags=flags), language=Language.OPERATOR_HOST)

    parts = [options.sources_of(file) for file in files]
    if len(parts) == 1:
        sources, objects = parts[0], []
    else:
        # Files are compiled apart, so an edit rebuilds one of them, and their static names cannot collide.
        objects = [library(part, "-c").product() for part in parts]
        sources = Sources(SourceFile("op_host", "", files[0].folder, is_library=True))
        sources.adopt(*parts)
    build = library(sources, *map(str, objects), "-Wl,-z,defs")
    product = build.product()

    def describe(folder: Path) -> None:
        job = Job.of(build)
        with recording(job, run := job.new_record()) as worker:
            description = ask_worker(worker, "describe", str(product), seconds=job.seconds)
        if run.failed:
            raise CompileError(run.findings)
        (folder / "operators.json").write_text(description)

    described = json.loads((store(f"operators-{digest(product)}", describe) / "operators.json").read_text())
    return Host(build, list(map(Definition.from_json, described["operators"])), described["tiling_classes"])
