"""All that is known of one launch or program. Views, grading and export read it, and change nothing."""

from typing import Any, Literal

from msgspec import Struct

from hub_kernel_ext.records.comparison import Comparison
from hub_kernel_ext.records.finding import Finding, Phrase
from hub_kernel_ext.records.profile import Profile
from hub_kernel_ext.records.trace import Trace


class Abilities(Struct, frozen=True, kw_only=True):
    """What a back end can do. Other code asks this, and never for its name."""

    reports: bool = False  # each launch's mistakes, activity, trace and estimated time
    tracks_writes: bool = False  # it knows which bytes were written, and which never were
    measures: bool = False  # its times are a real device's, which a profiler can split by pipe
    has_own_memory: bool = False  # otherwise device memory is that of the process
    stops_kernels: bool = False  # at the time limit, by itself


class Activity(Struct, frozen=True):
    """The kinds of work that a launch did, and how evenly its cores shared it."""

    calls: list[str]
    inputs: list[str]  # the arrays that it read before it wrote them
    data_bytes: int  # the most that it touched of one array
    vector_instructions: int
    cube_instructions: int
    scalar_accesses: int
    scalar_bytes: int
    starts_uninitialised: bool
    ends_without_barrier: bool
    output_bytes: int
    most_output_bytes: int  # of one core
    output_cores: int


class Launch(Struct):
    kernel: str
    blocks: int
    estimated_us: float | None = None
    written: list[int] = []  # the device addresses of the allocations it wrote to
    activity: Activity | None = None
    trace: Trace | None = None
    threads: int = 1  # of the host, that simulated it
    profile: Profile | None = None
    read: list[int] = []  # the device addresses of the allocations that it read
    # Of a SIMT kernel, each with up to three extents.
    grid: list[int] = []
    block_shape: list[int] = []

    @property
    def brackets(self) -> str:
        """As Python spells the launch."""
        parts = (tuple(each) if len(each) > 1 else each[0] for each in (self.grid, self.block_shape) if each)
        return str(list(parts) or [self.blocks])

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in ("kernel", "blocks", "estimated_us", "written"))
        return f"Launch({', '.join(shown)})"


class Unchecked(Struct, frozen=True):
    """An array with written elements that no `expect` has looked at."""

    name: str
    remaining: int | None  # how many, if others of its elements were checked


class TilingChoice(Struct, frozen=True):
    fields: dict[str, Any] | list[int] | None  # None if no struct of the data's size is registered
    data: bytes
    key: int
    template: dict[str, str]  # the arguments that the key stands for
    blocks: int
    system_workspace_bytes: int


class OperatorCall(Struct, frozen=True):
    workspace_bytes: int | None = None
    tiling: TilingChoice | None = None
    remarks: list[Phrase] = []


class PipeTime(Struct, frozen=True):
    pipe: str | None  # None: the whole task
    cube: bool
    measured_us: float
    estimated_us: float | None


CheckState = Literal["passed", "held-back", "device-lacks", "not-simulated", "too-large", "reads-input", "turned-off"]


class Check(Struct, frozen=True):
    """How the simulator took part in a run that was meant for a device."""

    state: CheckState
    soc: str = ""  # that it simulated
    detail: str = ""  # why it could not, or why the device could not


class RunRecord(Struct, eq=False, kw_only=True):
    backend: str
    soc: str
    abilities: Abilities
    sources: dict[str, str] = {}  # the learner's files, by the names that places give
    findings: list[Finding] = []
    stdout: str = ""
    exit_status: int = 0
    launches: list[Launch] = []
    measured_us: float | None = None
    timed_launches: int = 0  # whose median that is; 0 if it is of one launch with no warm-up
    check: Check | None = None
    host_seconds: float = 0  # spent inside the launch
    written_bytes: int = 0  # of the learner's arrays, each counted once; 0 if unknown
    copied_bytes: int = 0  # by ACL's copies, inside the call
    comparisons: list[Comparison] = []
    unchecked: list[Unchecked] = []  # in the order of the parameters
    outdated: Phrase | None = None  # why the kernel is not the learner's latest
    operator: OperatorCall | None = None
    pipe_times: list[PipeTime] = []
    is_evidence: bool = False  # it is shown below an exercise's verdict

    @property
    def estimated_us(self) -> float | None:
        """The simulator's estimate of the time on a device, over all launches."""
        estimates = [launch.estimated_us for launch in self.launches if launch.estimated_us is not None]
        return sum(estimates) if estimates else None

    @property
    def bytes_moved(self) -> int | None:
        """What the simulator saw the kernels read from and write to global memory, over all launches."""
        moved = [launch.trace.bytes_moved for launch in self.launches if launch.trace]
        return sum(moved) if moved else None

    @property
    def has_errors(self) -> bool:
        return any(finding.is_error for finding in self.findings)

    @property
    def failed(self) -> bool:
        return self.has_errors or self.exit_status != 0 or not all(each.passed for each in self.comparisons)
