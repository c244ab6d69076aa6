"""One build: stage the sources, compile them unless the cache has the result, and explain a failure."""

import os
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hub_kernel_ext.base.cache import cache_folder, digest, digest_of_code, store
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.toolchain import glue
from hub_kernel_ext.toolchain.additions import Additions, Language, Target
from hub_kernel_ext.toolchain.backend import Backend, Compilation
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources
from hub_kernel_ext.toolchain.tools import run_tool

# The compiler looks for includes in these too.
_SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
_PRODUCT = "product"


@dataclass(frozen=True)
class Options:
    """What the learner chose, on the magic's line or the command's."""

    backend: Backend
    defines: Sequence[str] = ()
    include_folders: Sequence[Path] = ()
    timeout: float | None = None
    operators: Sequence[Path] = ()  # the projects whose aclnn functions the source may call

    def sources_of(self, main: SourceFile) -> Sources:
        for folder in self.include_folders:
            if not folder.is_dir():
                raise UsageError(tr("-I {folder}: there is no such folder.", folder=folder))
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
    additions: Additions = field(default_factory=Additions)
    instances: glue.Instances = field(default_factory=dict)
    language: Language = Language.ASCENDC

    @cached_property
    def key(self) -> str:
        searched = [folder for name in _SEARCH_VARIABLES for folder in os.environ.get(name, "").split(os.pathsep)]
        names = self.sources.outside_includes
        outside = (Path(folder, name) for folder in searched for name in names if folder and name)
        # What is not staged may change unseen, so the result cannot be reused.
        has_unknown_inputs = None in names or any(map(os.path.isfile, outside))
        tools = (self.options.backend.fingerprint, digest_of_code(Path(__file__).parent), cache_folder())
        command = self._command(self.options.backend.planned_command)
        return f"build-{digest(tools, command, self._staged, searched, has_unknown_inputs and uuid.uuid4())}"

    def product(self) -> Path:
        """The program or library, built again if the cache has dropped it. Raises CompileError."""
        product = store(self.key, self._compile) / _PRODUCT
        self.options.backend.acl_library()
        return product

    def _command(self, of_backend: Callable[[Compilation], list[str]]) -> list[str]:
        options, sources = self.options, self.sources
        flags = [*(f"-D{define}" for define in options.defines), *self.additions.flags]
        if None in sources.outside_includes:
            # What a macro includes is not staged, so the compiler must find it.
            flags += [f"-I{folder.absolute()}" for folder in (sources.main.folder, *options.include_folders)]
        compilation = Compilation(sources, self.target, self.language, flags, sources.staged_name(0), _PRODUCT)
        compiler, *arguments = of_backend(compilation)
        return [compiler, *self.additions.first_flags, *arguments]

    @cached_property
    def _optional(self) -> Mapping[str, Sequence[Edit]]:
        return self.options.backend.optional_edits(self.sources)

    @cached_property
    def _staged(self) -> dict[str, bytes]:
        return self._stage(self._optional)

    def _stage(self, optional: Mapping[str, Sequence[Edit]]) -> dict[str, bytes]:
        sources, has_glue = self.sources, self.target is Target.KERNELS
        added = glue.glue_edits(sources, self.instances, self.options.backend.spell_launch) if has_glue else {}
        staged = {
            sources.staged_name(index): file.staged(
                [*self._edits(file), *added.get(file.name, ()), *optional.get(file.name, ())]
            )
            for index, file in enumerate(sources.files)
        }
        if has_glue:
            main = sources.staged_name(0)
            staged[glue.HEADER_NAME] = glue.HEADER
            staged[main] = f'#include "{glue.HEADER_NAME}"\n'.encode() + staged[main] + glue.epilogue(sources)
        return staged

    def _edits(self, file: SourceFile) -> Iterator[Edit]:
        if file is self.sources.main and self.additions.prologue:
            yield Edit(0, 0, f"{self.additions.prologue}#line 1\n")
        if file is self.sources.main and self.additions.epilogue:
            yield Edit(len(file.text), len(file.text), f"\n\n{self.additions.epilogue}")
        if self.language is Language.ASCENDC:
            yield from self.options.backend.edits(file, self.sources)

    def _compile(self, folder: Path) -> None:
        backend, sources = self.options.backend, self.sources
        if findings := backend.faults_before_compiling(sources):
            raise CompileError(findings)
        succeeded, output = self._run_compiler(self._staged, folder)
        if not succeeded and any(self._optional.values()):
            succeeded, output = self._run_compiler(self._stage({}), folder)
        if not succeeded:
            raise CompileError(backend.faults_of_failure(output, sources))
        if findings := backend.faults_after_compiling(output, sources):
            raise CompileError(findings)

    def _run_compiler(self, staged: dict[str, bytes], folder: Path) -> tuple[bool, str]:
        for name, content in staged.items():
            (folder / name).write_bytes(content)
        backend = self.options.backend
        return run_tool(self._command(backend.command), {**backend.compiler_environment(), "PWD": str(folder)}, folder)
