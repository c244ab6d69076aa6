"""The record of one launch or program: the value that learners see, check and compare."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hub_kernel_ext.errors import KernelError, Mismatch, UsageError
from hub_kernel_ext.findings import Finding
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.arrays import Array, as_array
from hub_kernel_ext.runtime.changes import Changes
from hub_kernel_ext.runtime.comparison import Comparison, compare_arrays
from hub_kernel_ext.toolchain.sources import Sources

if TYPE_CHECKING:
    from hub_kernel_ext.runtime.kernel import Kernel
    from hub_kernel_ext.toolchain.build import Build
    from hub_kernel_ext.views.page import View


@dataclass
class Launch:
    kernel: str
    blocks: int
    estimated_us: float | None = None
    trace: dict[str, Any] | None = field(default=None, repr=False)
    written: list[int] = field(default_factory=list)  # the device addresses of the allocations it wrote to
    activity: dict[str, Any] = field(default_factory=dict, repr=False)  # the kinds of work that it did


@dataclass
class Inputs:
    """A copy of what a launch was given, and what its arrays were then expected to hold."""

    arguments: Arguments
    expected: dict[str, Array] = field(default_factory=dict)


@dataclass(repr=False, eq=False)
class Run:
    """What a launch or a program did. It displays as the result view."""

    backend: str
    soc: str
    sources: Sources
    findings: list[Finding] = field(default_factory=list)
    stdout: str = ""
    launches: list[Launch] = field(default_factory=list)
    measured_us: float | None = None
    exit_status: int = 0
    comparisons: list[Comparison] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    _host_seconds: float = 0  # spent inside the launch
    _changes: Changes | None = None  # unknown for a program and for a PyTorch operator
    _device_writes: dict[int, list[list[int]]] = field(default_factory=dict)  # as the simulator reported them
    _copied_bytes: int = 0  # by ACL's copies, inside the call
    _is_evidence: bool = False  # it is shown below an exercise's verdict
    _outdated: str = ""  # why the kernel is not the learner's latest
    _replay: Callable[[dict[str, str]], "Run"] | None = None
    _inputs: Callable[[], Inputs | None] = lambda: None
    _launched: "tuple[Kernel, int] | None" = None
    _program: "tuple[Build, Sequence[str], Path | None] | None" = None

    @property
    def estimated_us(self) -> float | None:
        """The simulator's estimate of the time on a device, over all launches."""
        estimates = [launch.estimated_us for launch in self.launches if launch.estimated_us is not None]
        return sum(estimates) if estimates else None

    @property
    def bytes_moved(self) -> int | None:
        """What the simulator saw the kernels read from and write to global memory, over all launches."""
        traces = [launch.trace for launch in self.launches if launch.trace]
        moved = (tensor["bytes_read"] + tensor["bytes_written"] for trace in traces for tensor in trace["tensors"])
        return sum(moved) if traces else None

    @property
    def failed(self) -> bool:
        has_errors = any(finding.is_error for finding in self.findings)
        return has_errors or self.exit_status != 0 or not all(each.passed for each in self.comparisons)

    def expect(
        self, actual: Any, expected: Any, rtol: float | None = None, atol: float | None = None, *, partial: bool = False
    ) -> "Run":
        """Raises Mismatch unless the arrays agree. The tolerances default by the dtype of `actual`.

        Elements that the launch never wrote prove nothing, and get a warning, unless `partial` says that it is meant.
        """
        changes = self._changes
        comparison = compare_arrays(changes.name_of(actual) if changes else None, actual, expected, rtol, atol)
        warning = changes.check(actual) if changes else None
        # A rerun cell checks the same array again, but no pass replaces a failure.
        same_array = (each for each in self.comparisons if each.name and each.name == comparison.name)
        repeated = [each for each in same_array if each.passed or not comparison.passed]
        self.comparisons = [*(each for each in self.comparisons if each not in repeated), comparison]
        self.findings[:] = [each for each in self.findings if all(each is not old.warning for old in repeated)]
        if comparison.name and (inputs := self._inputs()):
            inputs.expected[comparison.name] = as_array(expected).copy()
        if not comparison.passed:
            raise Mismatch(comparison.summary(), self)
        if warning and not (partial and warning.code != "unwritten-output.overwritten"):
            comparison.warning = warning
            self.findings += [warning] * all(each.message != warning.message for each in self.findings)
        return self

    def replay(self, **settings: object) -> "Run":
        """The same run again, with more of the simulator's settings. It leaves the learner's arrays alone."""
        if self._replay is None:
            raise UsageError("This run cannot be repeated.")
        return self._replay({f"ASCENDC_SIM_{name.upper()}": str(value) for name, value in settings.items()})

    def _kept_inputs(self) -> Inputs:
        if (inputs := self._inputs()) is None:
            raise UsageError("This run's arrays were too large or too old to keep. Launch it again on under 4 MB.")
        return inputs

    def export(self, folder: str | PathLike[str]) -> Path:
        """Writes this launch, once `expect` has checked it, as a standalone CANN project."""
        from hub_kernel_ext.hardware.standalone import export_project

        return export_project(self, Path(folder))

    def profile(self) -> "Run":
        """On an NPU, runs it again under `msprof op`, and shows each pipe's measured time beside its estimate."""
        from hub_kernel_ext.hardware.profiler import profile

        return profile(self)

    def view(self, *names: str, core: int | None = None) -> "View":
        """The result view with these of its pictures open: "result", "tiling", "memory", "timeline". Default: all.

        `core` picks the core whose timeline is drawn.
        """
        from hub_kernel_ext.views.page import PANELS, View, run_bundle

        return View(run_bundle(self, names or PANELS, core))

    def save_trace(self, path: str | PathLike[str]) -> Path:
        """Writes the estimated timeline as a Chrome trace, which Perfetto opens."""
        from hub_kernel_ext.views.chrome_trace import save_trace

        return save_trace(self, Path(path))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from hub_kernel_ext import views

        return views.run_bundle(self)

    def __repr__(self) -> str:
        return self._repr_mimebundle_()["text/plain"]


_observers: ContextVar[tuple[list[Run], ...]] = ContextVar("observers", default=())


@contextmanager
def observing_runs() -> Iterator[list[Run]]:
    """Collects every run that finishes inside the block, whether or not it fails."""
    runs: list[Run] = []
    token = _observers.set((*_observers.get(), runs))
    try:
        yield runs
    finally:
        _observers.reset(token)


def finish(run: Run) -> Run:
    """Hands a run to the learner, or raises it as a KernelError."""
    for runs in _observers.get():
        runs.append(run)
    if run.failed:
        raise KernelError(run)
    return run
