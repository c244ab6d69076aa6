"""What the profiles of a kernel's launches say together. Times are estimates, as the average of the working cores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from hub_kernel_ext.records.finding import Phrase, Place
from hub_kernel_ext.records.profile import Means, Profile, ProfiledCall, ProfiledWait
from hub_kernel_ext.records.run import Launch


@dataclass
class _Placed:
    kernel: str
    place: Place | None  # None in library code
    call: str  # the costliest, if the line has several
    pipe: str
    cube: bool  # the kind of core

    @property
    def file(self) -> str | None:
        return self.place.file if self.place else None

    @property
    def line(self) -> int | None:
        return self.place.line if self.place else None


@dataclass
class Line(_Placed):
    """One source line's work on one pipe."""

    busy_us: float = 0
    waited_us: float = 0  # for which the pipe stood still before it
    issue_us: float = 0  # of the scalar unit, to hand it to its pipe
    conflict_us: float = 0  # of `busy_us`, lost to bank conflicts
    count: int = 0  # instructions, over all cores
    bytes: int = 0  # to or from global memory, over all cores


@dataclass
class Wait(_Placed):
    """One reason for which a line's pipe stood still."""

    through: Means
    name: str  # of the queue or the flag
    sync_call: str
    sync_place: Place | None
    cause_call: str  # that had to end first. Empty if that was the start of a core
    cause_place: Place | None
    cause_pipe: str
    waited_us: float = field(default=0, compare=False)
    count: int = field(default=0, compare=False)


@dataclass
class Unit:
    cores: int
    operations: int = 0
    floor_us: float = 0


@dataclass
class KernelAnalysis:
    name: str
    sources: Mapping[str, str] = field(repr=False)
    launches: int = 0
    estimated_us: float = 0
    floor_us: float = 0
    start_up_us: float = 0
    gm_bytes: int = 0  # that must cross to or from global memory
    bytes_written: int = 0
    gm_floor_us: float = 0
    bandwidth_floor_us: float = 0
    compute_floor_us: float = 0
    has_threads: bool = field(default=False, repr=False)
    units: dict[str, Unit] = field(default_factory=dict, repr=False)  # by pipe
    latest: Profile | None = field(default=None, repr=False)
    _lines: dict[object, Line] = field(default_factory=dict, repr=False)
    _waits: dict[object, Wait] = field(default_factory=dict, repr=False)

    @property
    def lines(self) -> list[Line]:
        """In the order of the source."""
        return sorted(self._lines.values(), key=lambda each: (each.place is None, each.file, each.line, -each.busy_us))

    @property
    def waits(self) -> list[Wait]:
        """The longest first."""
        return sorted(self._waits.values(), key=lambda each: -each.waited_us)

    def add(self, launch: Launch, profile: Profile) -> None:
        self.launches, self.latest = self.launches + 1, profile
        self.estimated_us += launch.estimated_us or 0
        self.start_up_us += profile.start_up_us
        self.has_threads |= bool(launch.trace and launch.trace.threads)
        self._add_floors(profile)
        for call in sorted(profile.calls, key=lambda each: -each.busy):
            self._add_call(call, profile)

    def _add_floors(self, profile: Profile) -> None:
        gm_bytes = profile.bytes_read + profile.bytes_written_back
        through_gm = gm_bytes / profile.gm_bytes_per_us
        bandwidth, compute = max(through_gm, profile.bytes_written / profile.store_bytes_per_us), 0.0
        for work in profile.units:
            unit, floor = (
                self.units.setdefault(work.pipe, Unit(work.cores)),
                work.cycles / work.cores / profile.megahertz,
            )
            unit.operations, unit.floor_us = unit.operations + work.operations, unit.floor_us + floor
            compute = max(compute, floor)
        self.gm_bytes += gm_bytes
        self.bytes_written += profile.bytes_written
        self.gm_floor_us += through_gm
        self.bandwidth_floor_us += bandwidth
        self.compute_floor_us += compute
        self.floor_us += max(bandwidth, compute)

    def _add_call(self, call: ProfiledCall, profile: Profile) -> None:
        cores = profile.cube_cores if call.cube else profile.vector_cores
        if not cores or not (call.count or call.issuing or call.waits):
            return
        per_cycle, placed = (
            1 / (cores * profile.megahertz),
            (self.name, call.place, str(call.call), call.pipe, call.cube),
        )
        line = self._lines.setdefault((call.place or str(call.call), call.pipe, call.cube), Line(*placed))
        own, handed = (call.issuing, 0) if call.pipe == "S" else (0, call.issuing)
        line.busy_us += (call.busy + own) * per_cycle
        line.issue_us += handed * per_cycle
        line.conflict_us += call.conflicts * per_cycle
        line.count, line.bytes = line.count + call.count, line.bytes + call.bytes
        for each in call.waits:
            cause = None if each.cause is None else profile.calls[each.cause]
            caused = (str(cause.call), cause.place, cause.pipe) if cause else ("", None, "")
            why = (each.through, _name_of(each, call.pipe), str(each.call), each.place)
            wait = self._waits.setdefault((placed, why, caused), Wait(*placed, *why, *caused))
            wait.waited_us, wait.count = wait.waited_us + each.cycles * per_cycle, wait.count + each.count
            line.waited_us += each.cycles * per_cycle


def _name_of(wait: ProfiledWait, pipe: str) -> str:
    if wait.through == "flag":
        return f"{wait.source}_{pipe} {wait.event}"
    name: str | Phrase | int = wait.event if wait.event >= 0 else wait.queue
    return str(name)


def add_launches(kernels: list[KernelAnalysis], launches: Iterable[Launch], sources: Mapping[str, str]) -> None:
    """A kernel of the same name in another source is another kernel."""
    for launch in launches:
        if launch.profile:
            known = next((each for each in kernels if (each.name, each.sources) == (launch.kernel, sources)), None)
            if known is None:
                kernels.append(known := KernelAnalysis(launch.kernel, sources))
            known.add(launch, launch.profile)
