"""Launches one kernel. If that is built for a device, its twin for the simulator is built when first needed."""

from collections.abc import Callable
from functools import partial

from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.runs.routing import routed_launch, twin_build
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.entries import Entry, KernelCall, Shape
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.launching import run_on_device
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.runtime.shortcuts import Shortcuts
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.build import Build


class Launcher:
    def __init__(self, entry: Entry, find: Callable[[Build, Entry], Entry]) -> None:
        self._entry, self._find = entry, find
        self._twin: Entry | CompileError | None = None  # a failed build is not in the cache, so it is kept here
        self._has_failed = False
        self._shortcuts = Shortcuts()

    def launch(self, shape: Shape, arguments: Arguments) -> Outcome:
        """Returns the run, failed or not."""
        backend = self._entry.build.options.backend
        outcome = routed_launch(backend, arguments, partial(self._launch_on, shape), is_suspect=self._has_failed)
        self._has_failed |= outcome.record.has_errors
        return outcome

    def _launch_on(self, shape: Shape, backend: Backend, arguments: Arguments) -> Outcome:
        entry = self._entry if backend is self._entry.build.options.backend else self._twin_on(backend)
        call = KernelCall(entry, entry.build.product(), shape)
        shortcuts = None if backend.abilities.has_own_memory else self._shortcuts
        return run_on_device(Job.of(entry.build), arguments, call, shortcuts=shortcuts)

    def _twin_on(self, backend: Backend) -> Entry:
        if self._twin is None:
            try:
                self._twin = self._find(twin_build(self._entry.build, backend), self._entry)
            except CompileError as error:
                self._twin = error
        if isinstance(self._twin, CompileError):
            self._has_failed = True
            raise CompileError(self._twin.findings)
        return self._twin
