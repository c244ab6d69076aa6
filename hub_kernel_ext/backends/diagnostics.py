"""Reads the messages of g++, clang++ and bisheng, and keeps what concerns the learner's own lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ascendc_sim import coverage
from ascendc_sim.chips import Family
from hub_kernel_ext.records.finding import Finding, Place, Value, make_finding, phrase
from hub_kernel_ext.toolchain import glue
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.tokens import match_brackets

_MOST_ERRORS = 3
_LONGEST_MESSAGE = 400
_MESSAGE = re.compile(
    r"(?:In file included from | +from )?(?P<file>.+?):(?P<line>\d+)(?::(?P<column>\d+))?[:,]"
    r"(?: (?:fatal )?(?P<level>error|warning|note): )?(?P<text>.*)"
)
_MARKED = re.compile(r"ascendc:(?P<code>[a-z-]+\.[a-z0-9-]+) ?(?P<values>[^\"\[]*)")
_UNKNOWN_NAME = re.compile(
    r"'(?:AscendC::)?(\w+)' (?:is not a member|was not declared|has not been declared|in namespace|does not name)"
    r"|(?:member named|template named|type named|undeclared identifier|unknown type name|no arguments to) '(\w+)'"
)
_UNQUALIFIED_NAME = re.compile(
    r"\A'(\w+)' (?:was not declared|has not been declared|does not name|is not a template)"
    r"|(?:no template named|undeclared identifier|unknown type name|no arguments to) '(\w+)'(?! in )"
)
_MISSING_HEADER = re.compile(r"(.+): No such file or directory|'(.+)' file not found")
_UNDEFINED_SYMBOL = re.compile(r"undefined (?:reference to [`']|symbol: )([^'\n]+)")
_LARGE_FRAME = re.compile(r"frame size (?:of |\()(\d+)")
_CHECKED_TYPES = re.compile(r"(?:kIsOneOf|kCastExists)<([^,<>]+), ([^,<>]+)")
_WHY_NO_MATCH = re.compile(r"(?:deduced conflicting types|cannot convert|no known conversion|mismatched types).*")
_NOISE = re.compile(
    r"AscendC::|ascendc_sim::|, (?:ascendc_sim::)?Site\b| \{aka '[^']*'\}| \[with [^\]]*\]| \[-[Wf][^\]]*\]"
)
_ECHOED_EXPRESSION = re.compile(r" in '[^']*'(?= \(operand types)")
# Messages whose cause is nearly always the same, by the catalogue case that gives the advice.
_COMMON_SLIPS = {
    "semicolon": r"\Aexpected (initializer before|';'|',' or ';')",
    "element-type": r"\Ano matching .*(AllocTensor|DeQue|Get)(\(\)|')",
    "init-buffer": r"\Ano matching .*InitBuffer",
    "tensor-as-value": r"\A(no match for 'operator|invalid operands|cannot convert|no viable conversion).*"
    r"Tensor<\w+>'.* '(const )?(int|float|double|half)'",
    "mixed-types": r"\Ano matching .*conflicting types",
    "global-operand": r"\Ano matching function for call to '(?!\w*Copy|Dump|Load|Fixpipe)\w+\(.*GlobalTensor",
}
_UNKNOWN_TYPES: dict[str, Value] = {
    "dtype": phrase("this-type"),
    "from": phrase("one-type"),
    "to": phrase("another"),
}
_TYPE_NAMES = {
    spelling: name
    for name, spellings in {
        "int8_t": ["signed char"],
        "uint8_t": ["unsigned char"],
        "int16_t": ["short", "short int"],
        "uint16_t": ["unsigned short", "short unsigned int"],
        "int32_t": ["int"],
        "uint32_t": ["unsigned int"],
        "int64_t": ["long", "long int"],
        "uint64_t": ["unsigned long", "long unsigned int"],
    }.items()
    for spelling in spellings
}


@dataclass
class _Message:
    level: str
    text: str
    places: list[tuple[str, int, int]]  # its own first, then the way there from the learner's code
    notes: list[str] = field(default_factory=list)

    def place(self, sources: Sources) -> Place | None:
        return next(filter(None, (sources.place(*place) for place in self.places)), None)


def _messages(output: str) -> Iterator[_Message]:
    message: _Message | None = None
    context: list[tuple[str, int, int]] = []
    for line in output.splitlines():
        if ": In " in line or ": At global scope" in line:
            context = []
        if not (found := _MESSAGE.match(line[:5000])):
            continue
        place = (found["file"], int(found["line"]), int(found["column"] or 0))
        if found["level"] is None:
            # g++ gives the way to an error before it, and clang in notes after it.
            context.append(place)
        elif found["level"] != "note":
            yield from filter(None, [message])
            message = _Message(found["level"], found["text"], [place, *context])
        elif message:
            message.notes.append(found["text"])
            if "in expansion of" in found["text"] or "requested here" in found["text"]:
                message.places.append(place)
    yield from filter(None, [message])


def errors_in(output: str, sources: Sources, family: Family, *, has_gaps: bool) -> list[Finding]:
    """Why a build failed: at least one finding, and at most one for a line. `has_gaps`: we lack some of CANN."""
    findings: dict[object, Finding] = {}
    for message in _messages(output):
        if message.level == "error" and len(findings) < _MOST_ERRORS:
            place = message.place(sources)
            if not place and not findings and message.places[0][0] == glue.HEADER_NAME:
                return [_unfinished(sources)]
            if place or not findings:
                finding = _missing_namespace(message, place, sources) or _finding(message, place, family, has_gaps)
                findings.setdefault(place and (place.file, place.line), finding)
    if findings:
        # What follows from a gap in the simulator is no mistake of the learner's.
        return [each for each in findings.values() if each.kind == "not-simulated"] or list(findings.values())
    if symbol := _UNDEFINED_SYMBOL.search(output):
        name = symbol[1].partition("(")[0].rpartition("::")[2]
        uses = ((file, token) for file in sources.learner_files for token in file.outline.code if token.text == name)
        place = next((sources.place(file.name, token.line) for file, token in reversed(list(uses))), None)
        return [make_finding("compile-error.link", place, symbol=symbol[1])]
    return [make_finding("compile-error.message", text=output.strip()[-_LONGEST_MESSAGE:] or phrase("compiler-failed"))]


def _missing_namespace(message: _Message, place: Place | None, sources: Sources) -> Finding | None:
    if not (place and (unknown := _UNQUALIFIED_NAME.search(message.text))):
        return None
    name = unknown[1] or unknown[2]
    is_suggested = any(f"'AscendC::{name}'" in text for text in (message.text, *message.notes))
    # A compiler does not always look in other namespaces.
    is_plausible = "kernel_operator.h" in sources.outside_includes and coverage.is_in_ascendc(name)
    return make_finding("compile-error.namespace", place, name=name) if is_suggested or is_plausible else None


def _unfinished(sources: Sources) -> Finding:
    """A cell that ends too early runs on into the code that the build adds, and fails there."""
    code = sources.main.outline.code
    partners = match_brackets(code)
    unclosed = [token for at, token in enumerate(code) if token.text in ("{", "(", "[") and at not in partners]
    place = next((sources.place(sources.main.name, token.line) for token in reversed(unclosed or code)), None)
    if unclosed:
        return make_finding("compile-error.unclosed", place, bracket=unclosed[-1].text)
    return make_finding("compile-error.unfinished", place)


def device_errors_in(output: str, sources: Sources, family: Family) -> list[Finding]:
    """Warnings about what the host allows and the device does not, where they fall in device code."""
    findings: dict[Place, Finding] = {}
    for message in _messages(output):
        frame = _LARGE_FRAME.search(message.text)
        if message.level != "warning" or not (frame or _MARKED.search(message.text)):
            continue
        name, line, _ = message.places[0]
        file = sources.file(name)
        function = file.outline.device_function_at(line) if file else None
        if function and (place := sources.place(name, function.name.line if frame else line)):
            finding = make_finding("unsupported.stack-frame", place, bytes=int(frame[1])) if frame else None
            findings.setdefault(place, finding or _finding(message, message.place(sources), family, True))
    return list(findings.values())[:_MOST_ERRORS]


def _finding(message: _Message, place: Place | None, family: Family, has_gaps: bool) -> Finding:
    if marked := _MARKED.search(message.text):
        values = dict(pair.strip().split("=", 1) for pair in marked["values"].split(";") if "=" in pair)
        if types := _CHECKED_TYPES.search(" ".join([message.text, *message.notes])):
            first, second = (_TYPE_NAMES.get(name, _NOISE.sub("", name)) for name in types.groups())
            values |= {"dtype": first, "from": first, "to": second}
        return make_finding(marked["code"], place, **{**_UNKNOWN_TYPES, "chip": family.name, **values})
    if symbol := _UNDEFINED_SYMBOL.search(message.text):
        return make_finding("compile-error.link", place, symbol=symbol[1])
    if has_gaps and (unknown := _UNKNOWN_NAME.search(message.text)):
        name = unknown[1] or unknown[2]
        if code := coverage.code_for_missing_name(name, family.design, has_suggestion="did you mean" in message.text):
            return make_finding(code, place, name=name, chip=family.name)
    if header := _MISSING_HEADER.match(message.text):
        name = header[1] or header[2]
        if has_gaps and coverage.is_cann_header(name):
            return make_finding("not-simulated.header", place, name=name)
        if name.startswith("aclnn_"):
            return make_finding("compile-error.operator-header", place, name=name)
    text = message.text
    if "no matching" in text:
        reasons = [found[0] for note in message.notes if (found := _WHY_NO_MATCH.search(note))]
        text += "".join(f": {reason}" for reason in sorted(reasons, key=lambda reason: "conflicting" not in reason)[:1])
    text = _NOISE.sub("", _ECHOED_EXPRESSION.sub("", text))[:_LONGEST_MESSAGE]
    evidence = "\n".join([text, *(_NOISE.sub("", note) for note in message.notes)])
    case = next((case for case, pattern in _COMMON_SLIPS.items() if re.search(pattern, evidence)), "message")
    return make_finding(f"compile-error.{case}", place, text=text)
