"""Programs and PyTorch cells on a device. Their twins for the simulator must be linked with operators anew."""

from dataclasses import replace

from hub_kernel_ext.cells.building import Built, build_cell, linked
from hub_kernel_ext.runs.routing import routed, twin_build
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.runtime.program import Program
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.glue import Instances
from hub_kernel_ext.toolchain.sources import Sources

_READS_INPUT = ("stdin", "STDIN_FILENO", "cin", "scanf", "getchar")


def build_to_rehearse(sources: Sources, options: Options, instances: Instances | None = None) -> Built:
    """As `build_cell`, and the cell's PyTorch operators can be called on the simulator too."""
    built = build_cell(sources, options, instances)
    if extension := built.extension:
        extension.build_for = lambda backend: linked(twin_build(extension.build, backend))
    return built


def run_program(program: Program, *, capture: bool = True) -> Outcome:
    """Returns the run, failed or not. Without `capture`, the program has this process's input and output."""
    build = program.build

    def attempt(backend: Backend, is_rehearsal: bool) -> Outcome:
        if backend is build.options.backend:
            return program.run(capture=capture)
        twin = replace(program, build=linked(twin_build(build, backend)), is_rehearsal=is_rehearsal)
        return twin.run(capture=capture or is_rehearsal)

    reads_input = not capture and build.sources.mentions(*_READS_INPUT)
    return routed(build.options.backend, attempt, "reads-input" if reads_input else None)
