"""What running something needs to know, whatever it is."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, Self

from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.toolchain.additions import Service
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import Sources

# The device's own limit comes first, so that it is released before the worker is killed.
_DEVICE_GRACE_SECONDS = 5


class Job(NamedTuple):
    backend: Backend
    sources: Sources  # that its findings may name
    timeout: float | None = None
    service: Service | None = None
    allowed: frozenset[str] = frozenset()
    warnings: Sequence[Finding] = ()  # of the build
    is_graded: bool = False

    @classmethod
    def of(cls, build: Build) -> Self:
        return cls.under(build.options, build.sources, build.additions.service)._replace(warnings=build.warnings())

    @classmethod
    def under(cls, options: Options, sources: Sources, service: Service | None) -> Self:
        return cls(options.backend, sources, options.timeout, service, options.allowed, is_graded=options.is_graded)

    @property
    def seconds(self) -> float:
        return self.timeout or limits().run_seconds

    @property
    def patience(self) -> float:
        """How long to wait for the worker's answer to a call."""
        return self.seconds + (_DEVICE_GRACE_SECONDS if self.backend.abilities.stops_kernels else 0)

    def serving(self) -> AbstractContextManager[Mapping[str, str]]:
        return self.service.serving() if self.service else nullcontext({})

    def new_record(self) -> RunRecord:
        backend = self.backend
        return RunRecord(
            backend=backend.name,
            soc=backend.soc,
            abilities=backend.abilities,
            sources=self.sources.texts(),
            findings=[*self.sources.warnings(), *self.warnings],
        )
