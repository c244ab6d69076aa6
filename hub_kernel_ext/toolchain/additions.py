"""What a build is for, and what we add to the learner's source to make it so."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from hub_kernel_ext.records.finding import Finding


class Target(Enum):
    PROGRAM = auto()
    KERNELS = auto()  # a shared library, with the glue that Python launches through
    LIBRARY = auto()


class Language(Enum):
    ASCENDC = auto()
    OPERATOR_HOST = auto()  # plain C++, with headers of its own


class Service(Protocol):
    """Something that the product asks this process for while it runs."""

    def serving(self) -> AbstractContextManager[Mapping[str, str]]:
        """Surrounds a run, and gives the variables by which the run finds it."""

    def take_warnings(self) -> list[Finding]:
        """Those of what it has built for the run."""


@dataclass(frozen=True, kw_only=True)
class Additions:
    prologue: str = ""  # before the main file
    epilogue: str = ""  # after it. The front end does not read this.
    is_device_only: bool = False  # no host code is built from the source
    flags: Sequence[str] = ()  # part of the key as text, so a path must change with its content
    first_flags: Sequence[str] = ()  # the same, for what must come before the back end's own flags
    needs: Sequence[Callable[[], object]] = ()  # each makes a cache entry that the flags name, if it has been dropped
    service: Service | None = None
