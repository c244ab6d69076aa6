"""One build: stage the sources, compile them unless the cache has the result, and explain a failure."""

import os
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from hub_kernel_ext.errors import CompileError, UsageError
from hub_kernel_ext.toolchain import device_rules, diagnostics, glue
from hub_kernel_ext.toolchain.backend import Backend, Target
from hub_kernel_ext.toolchain.cache import cache_folder, digest, store
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources
from hub_kernel_ext.toolchain.tools import run_tool

# The compiler looks for includes in these too.
_SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")


@cache
def _rules() -> str:
    """Of the code that judges a build, so that a new release does not trust what an old one accepted."""
    return digest([path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))])


@dataclass(frozen=True)
class Options:
    """How to build and run a source: what the magic and the command line both take."""

    backend: Backend
    defines: Sequence[str] = ()
    include_folders: Sequence[Path] = ()
    timeout: float | None = None
    flags: Sequence[str] = ()  # more for the compiler; part of the key as text, so a path must change with its content
    first_flags: Sequence[str] = ()  # the same, for what must come before the back end's own flags
    operators: Sequence[Path] = ()  # the projects whose aclnn functions the source may call
    # Surrounds each run with what it needs from this process, and gives the variables by which it finds that.
    serving: Callable[[], AbstractContextManager[Mapping[str, str]]] = lambda: nullcontext({})

    def sources_of(self, main: SourceFile) -> Sources:
        for folder in self.include_folders:
            if not folder.is_dir():
                raise UsageError(f"-I {folder}: there is no such folder.")
        return Sources(main, [folder.absolute() for folder in self.include_folders], self.backend.library_folders())


def target_of(sources: Sources) -> Target:
    functions = (function for file in sources.files for function in file.outline.functions)
    has_main = any(function.name.text == "main" and not function.is_member for function in functions)
    return Target.PROGRAM if has_main else Target.KERNELS


@dataclass
class Build:
    sources: Sources
    target: Target
    options: Options
    instances: glue.Instances = field(default_factory=dict)

    def __post_init__(self) -> None:
        options = self.options
        self._optional = options.backend.optional_edits(self.sources)
        self._staged = self._stage(self._optional)
        self._flags = [*(f"-D{define}" for define in options.defines), *options.flags]
        # What a macro includes is not staged, so the compiler must find it, and the result cannot be reused.
        unknown_inputs = None in self.sources.outside_includes
        if unknown_inputs:
            folders = (self.sources.main.folder, *options.include_folders)
            self._flags += [f"-I{folder.absolute()}" for folder in folders]
        searched = [folder for name in _SEARCH_VARIABLES for folder in os.environ.get(name, "").split(os.pathsep)]
        outside = (
            Path(folder, name) for folder in searched for name in self.sources.outside_includes if folder and name
        )
        unknown_inputs |= any(map(os.path.isfile, outside))
        inputs = (
            options.backend.fingerprint,
            _rules(),
            self.target,
            self._staged,
            self._flags,
            searched,
            cache_folder(),
        )
        self.key = f"build-{digest(inputs, unknown_inputs and uuid.uuid4(), *options.first_flags)}"

    def product(self) -> Path:
        """The program or library, built again if the cache has dropped it. Raises CompileError."""
        product = store(self.key, self._compile) / "product"
        self.options.backend.acl_library()
        return product

    def _stage(self, optional: Mapping[str, Sequence[Edit]]) -> dict[str, bytes]:
        backend, sources = self.options.backend, self.sources
        has_glue = self.target is Target.KERNELS
        added = glue.glue_edits(sources, self.instances, backend.spell_launch) if has_glue else {}
        staged = {
            sources.staged_name(index): file.staged(
                [*backend.edits(file, sources), *added.get(file.name, ()), *optional.get(file.name, ())]
            )
            for index, file in enumerate(sources.files)
        }
        if has_glue:
            main = sources.staged_name(0)
            staged[glue.HEADER_NAME] = glue.HEADER
            staged[main] = f'#include "{glue.HEADER_NAME}"\n'.encode() + staged[main] + glue.epilogue(sources)
        return staged

    def _compile(self, folder: Path) -> None:
        backend, sources = self.options.backend, self.sources
        simulated = backend.name == "sim"
        if simulated and (findings := device_rules.signature_findings(sources)):
            raise CompileError(findings)
        succeeded, output = self._run_compiler(self._staged, folder)
        if not succeeded and any(self._optional.values()):
            succeeded, output = self._run_compiler(self._stage({}), folder)
        if not succeeded:
            raise CompileError(diagnostics.errors_in(output, sources, simulated=simulated))
        if findings := diagnostics.device_errors_in(output, sources):
            raise CompileError(findings)
        if simulated and (findings := device_rules.body_findings(sources)):
            raise CompileError(findings)

    def _run_compiler(self, staged: dict[str, bytes], folder: Path) -> tuple[bool, str]:
        backend = self.options.backend
        for name, content in staged.items():
            (folder / name).write_bytes(content)
        command = backend.command(self.target, self.sources, self._flags, self.sources.staged_name(0), "product")
        command[1:1] = self.options.first_flags
        return run_tool(command, {**backend.environment(), "PWD": str(folder)}, folder)
