"""One core's calls, as the simulator records them for `step`. Addresses count bytes."""

from typing import Literal

from msgspec import Struct

from hub_kernel_ext.records.finding import Phrase, Place

BufferState = Literal["free", "held", "queued", "retired"]


class Layout(Struct, frozen=True):
    """How a matrix lies in an operand: in blocks of columns, and in bands of 16 rows."""

    rows: int
    columns: int
    row_pitch: int
    band_pitch: int
    block_columns: int
    block_pitch: int
    is_transposed: bool = False  # its rows are the columns of the matrix that is meant


class Operand(Struct, frozen=True):
    buffer: int  # 0: global memory
    tensor: str | Phrase
    writes: bool
    element: int
    begin: int
    end: int
    type_name: str  # in C++; empty for a struct, a packed type or global memory
    array: str = ""  # that its elements came from, one after another
    layout: Layout | None = None


class Patch(Struct, frozen=True):
    """A stretch of on-chip memory. At `offset` in the window are its contents, then a 1 for each written byte."""

    memory: str
    address: int
    bytes: int
    offset: int


class Register(Struct, frozen=True):
    """One that a call of a vector function names. It lies in the window as a patch does; a mask has a byte a bit."""

    argument: int  # from 0. A mask that is returned comes after the last
    is_mask: bool
    writes: bool
    type_name: str
    element: int
    address: int
    offset: int
    bytes: int


class Step(Struct, frozen=True):
    call: str | Phrase
    place: Place | None
    pipe: str
    to: str  # the pipe that a flag is for
    buffer: int  # that a queue call moved to `state`
    state: BufferState
    operands: list[Operand]
    patches: list[Patch] = []
    registers: list[Register] = []


class SteppedBuffer(Struct, frozen=True):
    name: str | Phrase
    copy: int
    position: str
    bytes: int
    queue: bool
    memory: str = ""
    address: int = 0
    made: int = 0  # after so many steps
    ended: int = 0
    # When the window begins.
    state: BufferState = "free"
    moved: int = 0
    latest_write: Operand | None = None


class StepOrigin(Struct, frozen=True):
    place: Place | None
    is_instruction: bool


class Steps(Struct, frozen=True):
    """A window of the calls, after the `first`. Buffers are numbered from 1.

    A file beside it holds the origin of each of `indexed` calls, the step of each of `tiles`, and the window's bytes.
    """

    total: int
    buffers: list[SteppedBuffer]
    calls: list[Step]
    first: int = 0
    memories: list[Patch] = []  # when the window begins
    origins: list[StepOrigin] = []
    indexed: int = 0
    tiles: int = 0
    window_bytes: int = 0
