"""One build: read the sources, and compile them unless the cache has the result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ascendc_front_end.model import Reading
from hub_kernel_ext.base.cache import digest, digest_of_code, store
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import Finding, as_allowed, make_finding
from hub_kernel_ext.toolchain import glue
from hub_kernel_ext.toolchain.additions import Additions, Language, Target
from hub_kernel_ext.toolchain.backend import WITHOUT_AUTO_SYNC, Backend, Compilation, Question, Step, Surroundings
from hub_kernel_ext.toolchain.sources import SourceFile, Sources
from hub_kernel_ext.toolchain.tools import run_tool

_PRODUCT = "product"


@dataclass(frozen=True)
class Options:
    """What the learner chose, on the magic's line or the command's."""

    backend: Backend
    defines: Sequence[str] = ()
    include_folders: Sequence[Path] = ()
    timeout: float | None = None
    operators: Sequence[Path] = ()  # the projects whose aclnn functions the source may call
    auto_sync: bool | None = None  # None leaves it to a project's CMake files, and else to the compiler
    allowed: frozenset[str] = frozenset()  # the kinds of error that are shown as warnings
    is_graded: bool = False  # faults that are otherwise tolerated are errors

    def sources_of(self, main: SourceFile, *libraries: Path) -> Sources:
        for folder in self.include_folders:
            if not folder.is_dir():
                raise UsageError(tr("-I {folder}: there is no such folder.", folder=folder))
        return Sources(
            main, [folder.absolute() for folder in self.include_folders], [*self.backend.library_folders(), *libraries]
        )


@dataclass
class Build:
    sources: Sources
    target: Target
    options: Options
    additions: Additions = field(default_factory=Additions)
    instances: glue.Instances = field(default_factory=dict)
    language: Language = Language.ASCENDC

    @cached_property
    def reading(self) -> Reading:
        """What the front end makes of the source."""
        return self.options.backend.read(self._question)

    @cached_property
    def key(self) -> str:
        backend, additions = self.options.backend, self.additions
        tools = (backend.fingerprint, digest_of_code(Path(__file__).parent), glue.HEADER, cache_folder())
        added = (additions.prologue, additions.epilogue, additions.is_device_only, self.instances, self.target)
        command = backend.planned_command(self._compilation)
        return f"build-{digest(tools, command, self.sources.identity, added, self._allows_faults)}"

    def warnings(self) -> list[Finding]:
        """The rules of the language that the source breaks, where that did not stop the build."""
        faults = self.reading.faults if self._allows_faults else ()
        found = (
            make_finding(f"unsupported.{each.rule}", self.sources.place_at(each.spot), name=each.name)
            for each in faults
        )
        return list(map(as_allowed, found))

    def product(self) -> Path:
        """The program or library, built again if the cache has dropped it. Raises CompileError."""
        for make in self.additions.needs:
            make()
        product = store(self.key, self._compile) / _PRODUCT
        self.options.backend.acl_library()
        return product

    @property
    def _allows_faults(self) -> bool:
        return self.language is Language.ASCENDC and "unsupported" in self.options.allowed

    @property
    def _flags(self) -> list[str]:
        options, sources = self.options, self.sources
        flags = [*(f"-D{define}" for define in options.defines), *self.additions.flags]
        if options.auto_sync is False and self.language is Language.ASCENDC:
            flags.append(WITHOUT_AUTO_SYNC)
        if None in sources.outside_includes:
            # What a macro includes is not staged, so the compiler must find it.
            flags += [f"-I{folder.absolute()}" for folder in (sources.main.folder, *options.include_folders)]
        return flags

    @property
    def _question(self) -> Question:
        additions, flags = self.additions, [*self.additions.first_flags, *self._flags]
        return Question(self.sources, flags, additions.prologue, self.instances, additions.is_device_only)

    @property
    def _compilation(self) -> Compilation:
        flags = self.additions.first_flags, self._flags
        return Compilation(
            self.sources, self.target, self.language, *flags, _PRODUCT, self._question, self._allows_faults
        )

    def _surroundings(self) -> Surroundings:
        before, after = self.additions.prologue, self.additions.epilogue
        if self.target is not Target.KERNELS:
            return Surroundings(before, after)
        exports = (
            "" if self.additions.is_device_only else glue.exports(self.sources, self.reading, self.options.backend)
        )
        return Surroundings(glue.OPENING + before, after + exports + glue.fields(self.reading), glue.FILES)

    def _compile(self, folder: Path) -> None:
        backend = self.options.backend

        def run(step: Step) -> tuple[bool, str]:
            for name, content in step.files.items():
                (folder / name).parent.mkdir(exist_ok=True)
                (folder / name).write_bytes(content)
            return run_tool(step.command, {**backend.compiler_environment(), "PWD": str(folder)}, folder)

        backend.compile(self._compilation, self._surroundings(), lambda: self.reading, run)
