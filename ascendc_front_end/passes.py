"""Reads a source as the device compiler does: once for the device, and where that can differ, once for the host."""

from typing import NamedTuple

from clang.cindex import Cursor, CursorKind

from ascendc_front_end.cores import note_cores
from ascendc_front_end.declarations import Declarations, parameters_of
from ascendc_front_end.functions import Callee
from ascendc_front_end.library import FUNCTIONS, kind_of, tree_of
from ascendc_front_end.messages import Messages
from ascendc_front_end.model import Fault, Kernel, Pass, Read, Reading, Span
from ascendc_front_end.sides import DeviceWalk, HostWalk
from ascendc_front_end.spelling import template_arguments
from ascendc_front_end.threads import ThreadRules
from ascendc_front_end.unit import Text, Unit, defining

_MOST_FAULTS = 3
_WITHOUT_SPACES = "#undef ASC_SPACE\n#define ASC_SPACE(number)\n"


class _Instance(NamedTuple):
    namespaces: tuple[str, ...]
    name: str
    arguments: str
    is_asked_for: bool

    def line(self, number: int) -> str:
        opening = "".join(f"namespace {name} {{ " for name in self.namespaces)
        use = f"void asc_instance{number}() {{ static_cast<void>(&{self.name}<{self.arguments}>); }}"
        return opening + use + " }" * len(self.namespaces)


def read(request: Read) -> Reading:
    texts = list(map(Text, request.files))
    host = _host_pass(request, texts) if request.has_host_pass else None
    on_host = HostWalk(host) if host else None
    device, instances = _device_pass(request, texts, host, on_host)
    on_host = on_host or HostWalk(device)
    made = _made_instances(device, instances)
    on_device = DeviceWalk(device, [each for each in device.roots if each.side == "device"] + made)
    for function in (*device.roots, *made):
        if function.is_kernel and (kernel := device.kernel_of(function.cursor)):
            note_cores(kernel, on_device.reached_from(function.definition), device.unit)

    reading = Reading(device.found, host.found if host else None, threads=request.threads)
    if request.threads:
        rules = ThreadRules(on_device)
        on_device.faults, reading.volatile_accesses = rules.faults(), rules.volatile_accesses()
    templates = {each.name: each.spot for each in device.found.kernels if each.template}
    asked = {
        line: (f"{each.name}<{each.arguments}>", templates[each.name])
        for line, each in enumerate(instances)
        if each.is_asked_for and each.name in templates
    }
    for declarations in filter(None, (device, host)):
        messages = Messages(declarations, is_host_pass=declarations is host)
        reading.found_by_arguments = sorted({*reading.found_by_arguments, *messages.found_by_arguments()})
        reading.messages = reading.messages or messages.errors(asked if declarations is device else {})
        reading.unbuilt += sorted(messages.unbuilt)
    # A helper that lacks its qualifier is named where the kernel calls it, and not for all that it does.
    of_host = [fault for fault, function in on_host.culprits.items() if function not in on_device.misplaced]
    reading.faults = _first_on_each_line(
        device.faults + on_device.faults or ([] if request.is_device_only else of_host)
    )
    reading.built_ins = sorted(on_device.built_ins | on_device.built_ins_of_templates())
    reading.device_only_calls = sorted(on_device.library_calls - on_host.library_calls)
    calls_the_c_library = bool(on_device.library_calls & on_host.library_calls)
    reading.shares_host_state = on_device.shares_host_state or calls_the_c_library or bool(reading.faults)
    reading.sides_differ = host is not None and _skipped_by(host.found) != _skipped_by(device.found)
    return reading


def _host_pass(request: Read, texts: list[Text]) -> Declarations:
    opening = defining(dict.fromkeys(request.device_macros)) + _WITHOUT_SPACES + request.prologue
    return Declarations(Unit(request, texts, opening, []))


def _device_pass(
    request: Read, texts: list[Text], host: Declarations | None, on_host: HostWalk | None
) -> tuple[Declarations, list[_Instance]]:
    """A launch passes plain pointers, which only the host's pass takes. So that pass says which instances exist."""
    launched = [
        _Instance(tuple(kernel.namespaces), kernel.name, template_arguments(each), False)
        for each in (on_host.launched if on_host else ())
        if host and (kernel := host.kernel_of(each)) and kernel.template
    ]

    def instances_among(kernels: list[Kernel]) -> list[_Instance]:
        homes = {each.name: tuple(each.namespaces) for each in kernels if each.template}
        asked = ((name, text) for name, texts in request.instances.items() for text in texts)
        return [*(_Instance(homes.get(name, ()), name, text, True) for name, text in asked), *dict.fromkeys(launched)]

    def parsed(instances: list[_Instance]) -> Declarations:
        lines = [each.line(number) for number, each in enumerate(instances)]
        return Declarations(Unit(request, texts, defining(request.device_macros) + request.prologue, lines))

    device = parsed(guessed := instances_among(host.found.kernels if host else []))
    instances = instances_among(device.found.kernels)
    return (device if instances == guessed else parsed(instances)), instances


def _made_instances(device: Declarations, instances: list[_Instance]) -> list[Callee]:
    made = []
    for line, declared in device.closing.items():
        if line < len(instances) and (function := _named_function(declared)) and (kernel := device.kernel_of(function)):
            made.append(Callee(function))
            template = device.kernel_of(function.specialized_template or function) or kernel
            if instances[line].is_asked_for:
                template.instances[instances[line].arguments] = parameters_of(made[-1].definition or function)
    return made


def _named_function(declared: Cursor) -> Cursor | None:
    used = (node.cursor.referenced for node in tree_of(declared) if node.kind is CursorKind.DECL_REF_EXPR)
    return next((each for each in used if each is not None and kind_of(each) in FUNCTIONS), None)


def _first_on_each_line(faults: list[Fault]) -> list[Fault]:
    by_line: dict[tuple[int, int], Fault] = {}
    for fault in faults:
        by_line.setdefault((fault.spot.file, fault.spot.line), fault)
    return [by_line[line] for line in sorted(by_line)[:_MOST_FAULTS]]


def _skipped_by(found: Pass) -> list[Span]:
    """Outside device functions."""
    bodies = [each.body for each in found.functions if each.side == "device" and each.body]
    return [span for span in found.skipped if not any(body.holds(span.file, span.start) for body in bodies)]
