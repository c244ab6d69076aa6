"""What a back end is: a way to compile, and an ACL library to run on. Other code never asks which one it has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.records.finding import Finding, Phrase
from hub_kernel_ext.records.run import Abilities
from hub_kernel_ext.toolchain.additions import Additions, Language, Target
from hub_kernel_ext.toolchain.operator_definition import Definition
from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources


class Compilation(NamedTuple):
    """Compiles and links the staged file `main`."""

    sources: Sources
    target: Target
    language: Language
    flags: Sequence[str]  # they come after `main`, so they may name libraries
    main: str
    output: str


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

    @abstractmethod
    def library_folders(self) -> Sequence[Path]:
        """Include folders whose files are staged like the learner's, but are never named in a finding."""

    def edits(self, file: SourceFile, sources: Sources) -> Iterable[Edit]:
        """What this compiler needs changed in a file of Ascend C."""
        return ()

    def optional_edits(self, sources: Sources) -> Mapping[str, Sequence[Edit]]:
        """By file name: changes that add checks. They are left out if the source does not compile with them."""
        return {}

    def spell_launch(self, kernel: str, configuration: str, arguments: str) -> str:
        return f"{kernel}<<<{configuration}>>>({arguments})"

    @abstractmethod
    def command(self, compilation: Compilation) -> list[str]: ...

    def planned_command(self, compilation: Compilation) -> list[str]:
        """The same, for a cache key: the files that it names need not be ready."""
        return self.command(compilation)

    def faults_before_compiling(self, sources: Sources) -> list[Finding]:
        return []

    @abstractmethod
    def faults_of_failure(self, output: str, sources: Sources) -> list[Finding]:
        """Why the compiler failed: at least one finding."""

    @abstractmethod
    def faults_after_compiling(self, output: str, sources: Sources) -> list[Finding]:
        """What the compiler let through, and a device does not allow."""

    @abstractmethod
    def acl_library(self) -> Path: ...

    @abstractmethod
    def environment(self) -> dict[str, str]:
        """For a program and the worker."""

    def compiler_environment(self) -> dict[str, str]:
        return self.environment()

    def prepare(self, *languages: Language) -> None:  # noqa: B027
        """Does now the one-off work that a first build would wait for. Default: of Ascend C."""
