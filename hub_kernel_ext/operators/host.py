"""Builds a project's op_host folder against the simulator's headers, and asks the result what it defines."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from hub_kernel_ext.backends.chips import compute_unit
from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.operators.calls import ask_worker
from hub_kernel_ext.operators.host_standard import MODERN_STANDARD
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import Finding, make_finding
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.toolchain.additions import Additions, Language, Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.operator_definition import Definition
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

_BEFORE_MODERN = ("11", "14", "1y")


@dataclass
class Host:
    build: Build
    definitions: list[Definition]
    tiling_classes: dict[str, Any]  # by the name they were registered under


class HostFile(NamedTuple):
    source: SourceFile
    standard: str  # as `-std=` takes it
    is_optional: bool  # it is left out if it does not compile


def build_host(files: Sequence[HostFile], options: Options, *, strict: bool) -> Host:
    """`options` are those of a back end that reports. Unless `strict`, a file may need more than its standard."""

    def library(sources: Sources, standard: str, *flags: str) -> Build:
        additions = Additions(flags=[f"-std={standard}", *flags])
        build = Build(sources, Target.LIBRARY, options, additions, language=Language.OPERATOR_HOST)
        try:
            build.product()
        except CompileError as error:
            if not standard.endswith(_BEFORE_MODERN):
                raise
            # If this fails too, its errors are the plainer ones. If not, the standard was the cause.
            build = library(sources, MODERN_STANDARD, *flags)
            if strict:
                raise CompileError([_too_modern(error.findings[0], standard)]) from None
        return build

    if len(files) == 1:
        build = library(options.sources_of(files[0].source), files[0].standard, "-Wl,-z,defs")
    else:
        # Files are compiled apart, so an edit rebuilds one of them, and their static names cannot collide.
        parts = []
        for file in files:
            with suppress(*[CompileError] * file.is_optional):
                parts.append(library(options.sources_of(file.source), file.standard, "-c"))
        for shared in _sources_of_shared_headers([part.sources for part in parts], options.include_folders):
            with suppress(CompileError):
                parts.append(library(options.sources_of(SourceFile.of_path(shared)), MODERN_STANDARD, "-c"))
        sources = Sources(SourceFile("op_host", "", files[0].source.folder, is_library=True))
        sources.adopt(*(part.sources for part in parts))
        build = library(sources, files[0].standard, *(str(part.product()) for part in parts), "-Wl,-z,defs")
    product = build.product()

    def describe(folder: Path) -> None:
        job = Job.of(build)
        with recording(job, run := job.new_record()) as worker:
            description = ask_worker(worker, "describe", str(product), seconds=job.seconds)
        if run.failed:
            raise CompileError(run.findings)
        (folder / "operators.json").write_text(description)

    # A definition may differ by chip.
    key = f"operators-{digest(product, compute_unit(options.backend.soc))}"
    described = json.loads((store(key, describe) / "operators.json").read_text())
    return Host(build, list(map(Definition.from_json, described["operators"])), described["tiling_classes"])


def _sources_of_shared_headers(parts: Sequence[Sources], folders: Sequence[Path]) -> list[Path]:
    """A repository keeps the source of include/a/b.h in src/a/b.cpp, and links it with every operator."""
    headers = dict.fromkeys(Path(file.name).resolve() for part in parts for file in part.learner_files[1:])
    roots = [folder.resolve() for folder in folders]
    sources = (
        (root.parent / "src" / header.relative_to(root)).with_suffix(".cpp")
        for header in headers
        for root in roots
        if header.is_relative_to(root)
    )
    return list(filter(Path.is_file, dict.fromkeys(sources)))


def _too_modern(error: Finding, standard: str) -> Finding:
    text = error.values.get("text") or error.message
    return make_finding("compile-error.host-standard", error.place, standard=standard, text=text)
