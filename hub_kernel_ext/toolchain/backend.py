"""What a back end is: a way to compile, and an ACL library to run on. Other code never asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ascendc_front_end.model import Reading
from hub_kernel_ext.records.finding import Phrase
from hub_kernel_ext.records.run import Abilities
from hub_kernel_ext.toolchain.additions import Additions, Language, Target
from hub_kernel_ext.toolchain.operator_definition import Definition
from hub_kernel_ext.toolchain.sources import SourceFile, Sources, to_bytes

MAIN = "main.asc"
WITHOUT_AUTO_SYNC = "--cce-auto-sync=off"  # bisheng's flag


class Question(NamedTuple):
    """For the front end."""

    sources: Sources
    flags: Sequence[str]  # the compiler's, of which it takes those that concern the source
    prologue: str
    instances: Mapping[str, Sequence[str]]  # template arguments, by the kernel's name
    is_device_only: bool


class Compilation(NamedTuple):
    sources: Sources
    target: Target
    language: Language
    first_flags: Sequence[str]  # they come before the back end's own
    flags: Sequence[str]  # they come after the source, so they may name libraries
    output: str
    question: Question
    allows_faults: bool = False  # against the rules that only the front end holds


class Surroundings(NamedTuple):
    """What is compiled before and after the learner's source."""

    before: str = ""
    after: str = ""
    files: Mapping[str, bytes] = {}  # that those include

    def staged(self, sources: Sources, folder: str = "") -> dict[str, bytes]:
        """With MAIN, which includes the source."""
        text = f'{self.before}#include "{sources.staged_name(0)}"\n{self.after}'
        return {folder + name: content for name, content in {MAIN: to_bytes(text), **self.files}.items()}


class Step(NamedTuple):
    """Files to write in the build's folder, and the command to run there."""

    files: Mapping[str, bytes]
    command: Sequence[str]


# Whether the step succeeded, and what it printed.
Runner = Callable[[Step], tuple[bool, str]]


class Package(NamedTuple):
    """What the caller of a project's operators links with."""

    include: Path
    library: Path
    backend: "Backend"  # on which the operators can be found


class OperatorSupport(ABC):
    builds_on_demand: bool  # a call asks for the kernel that it needs; otherwise the package holds them all
    links_several_packages: bool

    @abstractmethod
    def package(self, folder: Path, cells: Mapping[str, SourceFile], definitions: Sequence[Definition]) -> Package:
        """Of the project in this folder. `cells` stand in for files, by their path in it."""

    @abstractmethod
    def built_ins(self) -> list[Path]:
        """The libraries of aclnnAdd and its kin. One may need those before it."""

    @abstractmethod
    def link_flags(self, libraries: Sequence[Path]) -> list[str]:
        """For a source that calls the aclnn functions of these libraries."""

    def remarks(self, definition: Definition) -> list[Phrase]:
        """Where running it here proves less than a learner would think."""
        return []


class TorchSupport(ABC):
    @abstractmethod
    def additions(self, sources: Sources) -> Additions:
        """The headers and libraries of torch, torch_npu and, if the source uses it, AscendSiP."""

    @abstractmethod
    def device_library(self) -> Path | None:
        """What makes torch's `npu` device. None stands for torch_npu."""

    def prepare(self) -> None:  # noqa: B027
        """Does now the one-off work that a first build would wait for."""


class Backend(ABC):
    name: str  # only to be shown and stored
    abilities: Abilities
    soc: str
    architecture: str  # bisheng's --npu-arch
    toolkit: str  # in words, for %ascendc_info
    fingerprint: str  # of the toolchain and the chip: it changes whenever the same command would build differently
    operators: OperatorSupport
    torch: TorchSupport

    def for_project(self, units: Sequence[str]) -> "Backend":
        """For a project that names these chips, as AddConfig does. A chip that the learner chose stays."""
        return self

    @abstractmethod
    def library_folders(self) -> Sequence[Path]:
        """Include folders whose files are staged like the learner's, but are never named in a finding."""

    @abstractmethod
    def read(self, question: Question) -> Reading:
        """Raises CompileError only where the front end itself gives up."""

    def spell_launch(self, kernel: str, configuration: str, arguments: str) -> str:
        return f"{kernel}<<<{configuration}>>>({arguments})"

    def as_if_at(self, file: SourceFile, line: int) -> str:
        """What makes the compiler take the next line for this one of the learner's, if it is safe to."""
        return ""

    @abstractmethod
    def planned_command(self, compilation: Compilation) -> list[str]:
        """For a cache's key: the files that it names need not be ready."""

    @abstractmethod
    def compile(self, compilation: Compilation, around: Surroundings, read: Callable[[], Reading], run: Runner) -> None:
        """Makes the output. Raises CompileError."""

    @abstractmethod
    def acl_library(self) -> Path: ...

    @abstractmethod
    def environment(self) -> dict[str, str]:
        """For a program and the worker."""

    def compiler_environment(self) -> dict[str, str]:
        return self.environment()

    def prepare(self, *languages: Language) -> None:  # noqa: B027
        """Does now the one-off work that builds would wait for. Default: only what a first kernel needs."""
