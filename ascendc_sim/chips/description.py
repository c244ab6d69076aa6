"""What the files in a chip's folder may say. src/machine/chip.cpp reads the same names."""

from typing import Literal

from msgspec import Struct

Pipe = Literal["S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"]
MemoryName = Literal["UB", "L1", "L0A", "L0B", "L0C", "BT", "FB", "L0A_MX", "L0B_MX"]


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Model(_Table, frozen=True):
    names: tuple[str, ...]  # as --soc takes them
    cube_cores: int
    vector_cores: int
    megahertz: int
    l2_mib: int


class Software(_Table, frozen=True):
    """What the compiler and the runtime do for this chip."""

    macros: dict[str, int]
    soc_version: str  # that GetSocVersion returns
    auto_sync: bool  # vector instructions wait for each other, and the scalar unit for every pipe, unasked
    stack_bytes: int
    print_buffer_bytes: int
    system_workspace_bytes: int
    vector_scratch_bytes: int  # at the end of UB, for the instructions that need some
    first_system_event: int
    shares_memory_with_host: bool = False  # a board, where the program runs on the chip's own CPU
    lifted_rules: tuple[str, ...] = ()  # of the front end, about what the scalar unit can compute
    on_cube_cores: dict[str, str] = {}  # the macros that cube cores have in place of some of those above


class Cores(_Table, frozen=True):
    coupled: bool  # one core has the cube and the vector unit. It counts as a vector core that has every memory
    cube_pipes: tuple[Pipe, ...]
    vector_pipes: tuple[Pipe, ...]
    has_registers: bool = False  # its vector unit computes in registers, and the calls on tensors are built on those


class Calls(_Table, frozen=True):
    """Instructions that the simulator has, by the names that findings give them."""

    absent: tuple[str, ...] = ()  # the manual and the toolkit agree that the chip lacks them
    unlisted: tuple[str, ...] = ()  # the manual does not list them for it, and yet they build


class Memory(_Table, frozen=True):
    bytes: int
    alignment: int
    core: Literal["cube", "vector"]  # the kind that has it
    positions: tuple[str, ...]
    reserved: int = 0  # bytes that GetCoreMemSize leaves out
    closed_to: tuple[Pipe, ...] = ()


class DataPath(_Table, frozen=True):
    fills: Pipe
    empties: Pipe
    # A memory or a position. Empty matches any.
    source: str = ""
    target: str = ""


class Queues(_Table, frozen=True):
    paths: tuple[DataPath, ...]


class DTypes(_Table, frozen=True):
    """By call, with white space between them."""

    single: dict[str, str]
    pairs: dict[str, str]
    not_simulated: dict[str, str] = {}  # that the chip takes too


class Design(_Table, frozen=True):
    """All that the simulator knows of a family."""

    name: str  # as findings call it
    models: tuple[Model, ...]
    software: Software
    cores: Cores
    blocks: dict[str, tuple[int, int]]
    memories: dict[MemoryName, Memory]
    queues: Queues
    cost: dict[str, float]
    cycles: dict[str, tuple[float, float]]
    dtypes: DTypes
    # Names in CANN's headers that ours lack.
    not_simulated: frozenset[str]
    of_other_chips: frozenset[str]
    calls: Calls = Calls()
    simt: dict[str, float] = {}  # the limits and the costs of threads. Empty on a chip that has none

    def cores_of_block(self, kernel_type: str) -> tuple[int, int] | None:
        return (0, 1) if self.cores.coupled else self.blocks.get(kernel_type)
