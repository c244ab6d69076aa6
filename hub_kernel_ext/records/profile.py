"""Where one launch's estimated time goes. Times are cycles, summed over all cores, unless the name says otherwise."""

from typing import Literal

from msgspec import Struct

from hub_kernel_ext.records.finding import Phrase, Place

Means = Literal["queue", "flag", "mutex", "barrier", "cores", "compiler", "unit", "matmul"]


class ProfiledWait(Struct, frozen=True, omit_defaults=True):
    call: str | Phrase  # that makes the pipe wait
    place: Place | None
    through: Means
    cycles: int
    count: int
    cause: int | None = None  # the call that had to end first, by its index
    queue: str | Phrase = ""
    source: str = ""  # the pipe that sets the flag
    event: int = -1  # the flag's id


class ProfiledCall(Struct, frozen=True, omit_defaults=True):
    """One call in the source, on one pipe of one kind of core."""

    call: str | Phrase
    place: Place | None
    cube: bool
    pipe: str
    count: int  # 0 unless it is an instruction
    busy: int = 0
    issuing: int = 0  # the scalar unit's time for it
    conflicts: int = 0  # of `busy`
    bytes: int = 0  # to or from global memory
    waits: list[ProfiledWait] = []


class UnitWork(Struct, frozen=True):
    """What a computing unit was given, and the cycles for that with every lane at work and nothing in the way."""

    pipe: str
    cores: int  # of the chip
    operations: int
    cycles: int


class Profile(Struct, frozen=True):
    megahertz: float
    start_up_us: float  # until the last core begins its work
    vector_cores: int  # that worked, at one time
    cube_cores: int
    chip_vector_cores: int
    chip_cube_cores: int
    # Each byte counts once, however often it was moved.
    bytes_read: int
    bytes_written: int
    bytes_written_back: int  # the results for which L2 has no room
    gm_bytes_per_us: float
    store_bytes_per_us: float  # of all cores, into L2
    units: list[UnitWork]
    calls: list[ProfiledCall]
