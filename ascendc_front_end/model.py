"""What the front end is asked, and what it answers. Places are in the learner's own text."""

from typing import Literal

from msgspec import Struct

Side = Literal["device", "host", "both"]
# What threads run: the kernels themselves, the SIMT functions that SIMD kernels call, or nothing.
Threads = Literal["kernels", "functions"] | None


class File(Struct, frozen=True):
    name: str  # by which the other files include it
    text: bytes
    edits: list[tuple[int, int, str]]  # in order, by character. None adds or removes a line.
    is_library: bool


class Read(Struct, tag=True):
    files: list[File]  # the first includes the others
    flags: list[str]
    api_folder: str  # of the simulator's headers
    prologue: str
    device_macros: dict[str, int | None]  # the host's pass has none of them
    has_host_pass: bool
    instances: dict[str, list[str]]  # template arguments, by the kernel's name
    is_device_only: bool = False  # no host code is built, so a mistake in it does not count
    threads: Threads = None


class Precompile(Struct, tag=True):
    header: str
    flags: list[str]
    output: str


class Outline(Struct, tag=True):
    header: str
    flags: list[str]
    root: str  # the folder of the headers that may change
    library: str  # stripped, so that it names only what it exports
    output: str


class Complete(Struct, tag=True):
    """Answered by the `Name`s that may stand at a character of the first file, the likeliest first."""

    source: Read
    offset: int
    prefix: str  # what is typed from there on. Its case does not matter.


class Explain(Struct, tag=True):
    """Answered by a `Meaning` or None for each name, which starts at that character of the first file."""

    source: Read
    names: list[tuple[int, str]]


Request = Read | Precompile | Outline | Complete | Explain
NameKind = Literal["function", "class", "namespace", "property", "instance", "constant", "macro", "keyword"]


class Form(Struct):
    """One overload, without what only the simulator needs."""

    text: str
    parameters: list[str] = []
    template_parameters: list[str] = []


class Name(Struct):
    text: str
    kind: NameKind
    scope: str = ""  # qualified. Empty for a global or a local name.
    signature: str = ""


class Meaning(Struct):
    name: str
    kind: NameKind
    forms: list[Form]  # of the learner's own name: its declarations as written, with their comments
    is_own: bool = False
    owners: list[str] = []  # unqualified: the class of the object, then the class or enum that declares it
    of_type: "Meaning | None" = None  # a variable's class


class Spot(Struct, frozen=True, order=True):
    """`file` is an index. The others count characters; lines and columns from 1."""

    file: int
    offset: int
    line: int
    column: int


class Span(Struct, frozen=True, order=True):
    file: int
    start: int
    end: int

    def holds(self, file: int, offset: int) -> bool:
        return file == self.file and self.start <= offset < self.end


class Function(Struct):
    """A definition. The span of one that a macro makes is the macro's use."""

    name: str
    spot: Spot
    span: Span
    body: Span | None  # with its braces, where they are written in place
    side: Side
    is_kernel: bool
    is_member: bool
    is_constexpr: bool
    deduces_result: bool
    is_for_threads: bool = False
    starts_threads: bool = False  # it is a SIMT function
    most_threads: str = ""  # the expression in its __launch_bounds__


class Parameter(Struct):
    name: str  # empty if it has none
    declaration: str  # for people
    host_type: str  # as the host's code spells it
    is_pack: bool


class TemplateParameter(Struct):
    name: str
    has_default: bool


class Kernel(Struct):
    name: str
    spot: Spot
    namespaces: list[str]  # an unnamed one is ""
    parameters: list[Parameter]
    template: list[TemplateParameter] | None  # empty for an explicit specialisation
    opening: Spot | None  # where the body's brace is spelled, which may be in a macro's definition
    end: Spot  # after the body, or after the use of the macro that ends it
    is_sound: bool  # the types of its parameters are known
    is_local: bool  # other translation units cannot name it
    cores: str  # the mark or the KERNEL_TYPE that it states, the arguments of __mix__, or nothing
    cores_by_key: dict[int, str] = {}
    api_names: list[str] = []  # that its code reaches, if it states no cores
    instances: dict[str, list[Parameter]] = {}  # those that were asked for


class Record(Struct):
    name: str
    fields: list[str]
    has_constructor: bool
    has_bit_fields: bool


class Pass(Struct):
    """The program as one of the device compiler's two passes sees it."""

    functions: list[Function] = []
    kernels: list[Kernel] = []
    records: list[Record] = []
    type_names: set[str] = set()  # the learner's
    skipped: list[Span] = []  # by the preprocessor


class Message(Struct):
    """An error of clang's."""

    text: str
    spot: Spot | None  # the nearest place in the learner's files
    notes: list[str]
    candidates: list[str]
    is_about_spaces: bool
    instance: str = ""  # the one that was asked for and does not exist
    homes: list[str] = []  # the API's qualified names for a name that was not found, or a call that fits no overload


class Fault(Struct, frozen=True):
    """What clang accepts, and the device compiler does not. `rule` is a case of the catalogue's `unsupported`."""

    rule: str
    spot: Spot
    name: str


class Reading(Struct):
    device: Pass
    host: Pass | None = None  # only where it can tell more
    sides_differ: bool = False  # the passes see other code, also outside device functions
    messages: list[Message] = []
    faults: list[Fault] = []
    found_by_arguments: list[str] = []  # templates that are called by a name which is not in scope
    built_ins: list[str] = []  # the device compiler's own functions that kernels call
    device_only_calls: list[Spot] = []  # where a printf or an assert that only the device reaches is spelled
    shares_host_state: bool = False  # device code reaches a static variable or the C library, of which the host has one
    unbuilt: list[Span] = []  # the bodies of host functions that must be left out of a build for the device alone
    threads: Threads = None
    volatile_accesses: list[tuple[Span, bool]] = []  # of threads, each with whether it writes

    @property
    def has_main(self) -> bool:
        return any(each.name == "main" and not each.is_member for each in (self.host or self.device).functions)

    @property
    def hidden_from_the_host(self) -> set[str]:
        """The kernels that exist only under a macro of the device's pass."""
        return {each.name for each in self.device.kernels} - {each.name for each in (self.host or self.device).kernels}
