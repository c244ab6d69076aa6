"""What the simulator recorded of one launch. Times are cycles, and addresses count bytes."""

from functools import cached_property
from itertools import islice
from typing import NamedTuple

import msgspec
from msgspec import Struct

from hub_kernel_ext.records.finding import Phrase, Place
from hub_kernel_ext.records.steps import Steps

Span = tuple[int, int]  # begin and end, the end excluded


class Origin(Struct, frozen=True):
    """A call in the source. It has no place if it is a library's."""

    call: str | Phrase
    place: Place | None


class Event(NamedTuple):
    """One instruction. The pipe stood waiting from `ready` to `start`."""

    pipe: str
    waited_for: str
    origin: int
    visit: int
    ready: int
    start: int
    end: int
    issued: int
    issuing: int  # the scalar unit's work just before `issued`


class Core(Struct, frozen=True, eq=False, dict=True):
    index: int
    cube: bool
    begin: int
    work_begins: int  # when its start-up is over
    end: int
    bandwidth: int  # cycles for which the cores together kept GM or L2 busy, whichever is more
    busy: dict[str, int]  # by pipe
    total: int  # instructions
    recorded: int  # the first of them, which `events` gives
    pipes: list[str]  # by the number that an event gives
    # JSON with a column for each field of Event. Most cores are never drawn, and as objects they take ten times more.
    packed_events: str

    def events(self, most: int | None = None) -> list[Event]:
        return list(map(Event._make, islice(zip(*self._columns, strict=True), most)))

    @property
    def work(self) -> int:
        return self.end - self.work_begins

    def share(self, pipe: str) -> float:
        """The part of the time after the start-up for which a pipe is busy."""
        start_up = self.work_begins - self.begin if pipe == "S" else 0
        return min(1, max(0, self.busy[pipe] - start_up) / max(1, self.work))

    @cached_property
    def _columns(self) -> list[list[int] | list[str]]:
        columns = msgspec.json.decode(self.packed_events, type=dict[str, list[int]])
        named = {name: [self.pipes[number] for number in columns[name]] for name in ("pipe", "waited_for")}
        return [named.get(name, columns[name]) for name in Event._fields]


class Sweep(Struct, frozen=True, gc=False):
    """`repeats` equal tiles of one core, `step` bytes apart: a tile loop. Each has `rows` rows, `pitch` apart."""

    core: int
    writes: bool
    atomic: bool
    first_tile: int
    begin: int
    row_bytes: int
    rows: int
    pitch: int
    repeats: int
    step: int
    tile_step: int
    scattered: bool = False  # threads touched only some of its bytes

    @property
    def last_tile(self) -> int:
        return self.first_tile + (self.repeats - 1) * self.tile_step

    @property
    def is_dense(self) -> bool:
        return not self.scattered and self.rows == 1 and (self.repeats == 1 or abs(self.step) <= self.row_bytes)

    @property
    def hull(self) -> Span:
        travel = (self.repeats - 1) * self.step
        reach = (self.rows - 1) * self.pitch + self.row_bytes
        return self.begin + min(0, travel), self.begin + max(0, travel) + reach


class Tensor(Struct, frozen=True):
    """An allocation in global memory."""

    name: str  # one array may be several arguments: "x/y"
    bytes: int
    element: int  # 0 if nothing touched it
    bytes_read: int
    bytes_written: int
    sweeps: list[Sweep]
    complete: bool  # otherwise only the first sweeps were recorded
    written_edges: list[int] | None = None  # begin, end, begin, ...; None if too scattered to record


class Buffer(Struct, frozen=True):
    name: str | Phrase
    copy: int  # which of its queue's buffers
    position: str
    memory: str
    capacity: int  # of that memory
    address: int
    bytes: int


class ThreadPlace(Struct, frozen=True):
    """What threads did at one place in the source. A request is one warp's turn there."""

    origin: int
    requests: int
    lanes: int  # that took part, over all requests
    name: str | Phrase | None = None  # of the array, if it is an access
    shared: bool = False
    writes: bool = False
    atomic: bool = False
    passes: int = 0  # 128-byte lines of global memory, or passes over the banks of shared memory
    least: int = 0  # that the same bytes would take side by side
    scattered: int = 0  # requests that took more, and had gaps
    # One request, of this block: each thread with its offset in the array.
    element: int = 0
    block: int = 0
    sample: list[tuple[int, int]] = []


class Threads(Struct, frozen=True):
    alone: bool  # the kernel is a SIMT kernel
    shape: list[int]  # of a block
    places: list[ThreadPlace]


class Trace(Struct, frozen=True):
    megahertz: float
    origins: list[Origin]
    busy_by_origin: list[int]  # over all cores
    cores: list[Core]  # the first wave
    tensors: list[Tensor]
    buffers: list[Buffer]
    steps: Steps | None = None
    threads: Threads | None = None

    @property
    def bytes_moved(self) -> int:
        return sum(tensor.bytes_read + tensor.bytes_written for tensor in self.tensors)
