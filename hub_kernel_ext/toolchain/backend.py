"""What a back end is: a way to compile, and an ACL library to run on. All else is shared."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path

from hub_kernel_ext.toolchain.sources import Edit, SourceFile, Sources


class Target(Enum):
    PROGRAM = auto()
    KERNELS = auto()  # a shared library, with the glue that Python launches through
    LIBRARY = auto()


class Backend(ABC):
    name: str
    soc: str
    toolkit: str  # in words, for %ascendc_info
    fingerprint: str  # changes whenever the same source would build differently

    def library_folders(self) -> Sequence[Path]:
        """Include folders whose files are staged like the learner's, but are never named in a finding."""
        return ()

    def edits(self, file: SourceFile, sources: Sources) -> Iterable[Edit]:
        """What this compiler needs changed in a source file."""
        return ()

    def optional_edits(self, sources: Sources) -> Mapping[str, Sequence[Edit]]:
        """By file name: changes that add checks. They are left out if the source does not compile with them."""
        return {}

    def spell_launch(self, kernel: str, configuration: str, arguments: str) -> str:
        return f"{kernel}<<<{configuration}>>>({arguments})"

    @abstractmethod
    def command(self, target: Target, sources: Sources, flags: Sequence[str], main: str, output: str) -> list[str]:
        """Compiles and links the staged file `main`. `flags` come after it, so they may name libraries."""

    @abstractmethod
    def acl_library(self) -> Path: ...

    @abstractmethod
    def environment(self) -> dict[str, str]:
        """For the compiler, a program and the worker."""

    def prepare(self) -> None:  # noqa: B027
        """Does now the one-off work that a first build would wait for."""
