"""Turns a compiler's errors into findings on the learner's own lines, with the advice that suits each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ascendc_front_end.model import Function, Message, Reading
from ascendc_sim import coverage
from ascendc_sim.chips import Family, family_with_header
from hub_kernel_ext.backends import simt_names
from hub_kernel_ext.backends.compiler_output import messages_in
from hub_kernel_ext.backends.punctuation import with_punctuation_named
from hub_kernel_ext.records.finding import Finding, Phrase, Place, Value, make_finding, phrase
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.tokens import match_brackets

_MOST_ERRORS, _MOST_CANDIDATES = 3, 8
_LONGEST_MESSAGE = 400
_OTHER_CHIP = "unsupported.other-chip"
_MARKED = re.compile(r"ascendc:(?P<code>[a-z-]+\.[a-z0-9-]+) ?(?P<values>[^\"\[]*)")
_UNKNOWN_NAME = re.compile(
    r"'(?:AscendC::)?(\w+)' (?:is not a member|was not declared|has not been declared|in namespace|does not name)"
    r"|(?:member named|template named|type named|undeclared identifier|unknown type name|no arguments to) '(\w+)'"
)
_UNKNOWN_NAMESPACE = re.compile(r"\bnamespace\b(?:\s*\w+\s*=)?.*?(\w+)\s*;")
_CORE_TEST = re.compile(r"[(!&|=]\s*ASCEND_IS_(AI[CV])\b")
_MISSING_HEADER = re.compile(r"(.+): No such file or directory|'(.+)' file not found")
_UNDEFINED_SYMBOL = re.compile(r"undefined (?:reference to [`']|symbol: )([^'\n]+)")
_LARGE_FRAME = re.compile(r"frame size (?:of |\()(\d+)")
_CHECKED_TYPES = re.compile(r"(?:kIsOneOf|kCastExists)<([^,>]+)>?, ([^,>]+)")
# The likeliest causes first.
_WHY_NO_MATCH = (
    "deduced conflicting types",
    "could not match",
    "cannot convert",
    "no known conversion",
    "mismatched types",
    r"\d+\w\w argument .* would lose",
    "'this' argument",
    "couldn't infer",
    "invalid explicitly-specified",
)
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
    "global-operand": r"\Ano matching function for call to '(?!\w*Copy|Dump|Load|Fixpipe)\w+(\(|':).*GlobalTensor",
    "syntax": r"\A(expected|extraneous|missing terminating|unterminated)",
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
        "complex32": ["AscendC::Complex<half"],
        "complex64": ["AscendC::Complex<float"],
        "uint64_t": ["unsigned long", "long unsigned int"],
    }.items()
    for spelling in spellings
}


@dataclass(frozen=True)
class Explainer:
    sources: Sources
    family: Family
    has_gaps: bool  # the source was judged against our headers, which lack some of CANN's

    def of_reading(self, reading: Reading) -> list[Finding]:
        """What the front end found. The rules are about a program, so they apply only once there is one."""
        if reading.messages:
            # All that comes after a missing header follows from it.
            ends = (at + 1 for at, each in enumerate(reading.messages) if _MISSING_HEADER.match(each.text))
            findings = _first_on_each_line(map(self._of_message, reading.messages[: next(ends, None)]))
            return with_punctuation_named(findings, self.sources)
        lifted = self.family.design.software.lifted_rules
        places = ((fault, self.sources.place_at(fault.spot)) for fault in reading.faults if fault.rule not in lifted)
        return [make_finding(f"unsupported.{fault.rule}", place, name=fault.name) for fault, place in places]

    def of_failure(self, output: str, accepted: Reading | None = None) -> list[Finding]:
        """At least one finding. `accepted`: the front end's reading, if it saw no mistake."""
        findings = []
        for message in (each for each in messages_in(output) if each.level == "error"):
            place = message.place(self.sources)
            finding = self._finding(message.text, message.notes, place)
            if accepted and place and finding.code == "compile-error.message" and message.places[0][0] == place.file:
                function = self._function_at(accepted, place)
                if function is None or function.side == "device":
                    finding = make_finding("not-simulated.host-compiler", place, **finding.values)
            findings.append(finding)
            if len(findings) > 10 * _MOST_ERRORS:
                break
        if findings:
            return with_punctuation_named(_first_on_each_line(findings), self.sources)
        if symbol := _UNDEFINED_SYMBOL.search(output):
            name, files = symbol[1].partition("(")[0].rpartition("::")[2], self.sources.learner_files
            uses = [(file.name, token.line) for file in files for token in file.tokens.code if token.text == name]
            return [
                make_finding("compile-error.link", self.sources.place(*uses[-1]) if uses else None, symbol=symbol[1])
            ]
        text = output.strip()[-_LONGEST_MESSAGE:]
        return [make_finding("compile-error.message", text=text or phrase("compiler-failed"))]

    def of_warnings(self, output: str, reading: Reading) -> list[Finding]:
        """Those about what the host allows and the device does not, where they fall in device code."""
        findings = []
        for message in (each for each in messages_in(output) if each.level == "warning"):
            frame, place = _LARGE_FRAME.search(message.text), self.sources.place(*message.places[0])
            function = self._function_at(reading, place) if place and (frame or _MARKED.search(message.text)) else None
            if function and function.side != "host" and frame:
                place = self.sources.place_at(function.spot)
                findings.append(make_finding("unsupported.stack-frame", place, bytes=int(frame[1])))
            elif function and function.side != "host":
                findings.append(self._finding(message.text, message.notes, place))
        return _first_on_each_line(findings)

    def _function_at(self, reading: Reading, place: Place) -> Function | None:
        index, file = next(each for each in enumerate(self.sources.files) if each[1].name == place.file)
        start = sum(len(line) + 1 for line in file.text.split("\n")[: place.line - 1])
        end = start + len(file.text[start:].partition("\n")[0])
        here = (each for each in reading.device.functions if each.span.file == index)
        return next((each for each in here if each.span.start <= end and start < each.span.end), None)

    def _of_message(self, message: Message) -> Finding:
        place = self.sources.place_at(message.spot)
        if place is None:
            return self._unfinished()
        named = message.text == "expected namespace name" and _UNKNOWN_NAMESPACE.search(place.text)
        if named and (other := coverage.family_with_name(named[1], self.family)):
            return self._of_other_chip(named[1], other, place)
        if message.homes and not message.candidates:
            home = min(message.homes, key=lambda each: (not each.startswith("AscendC::"), len(each)))
            namespace, _, name = home.rpartition("::")
            case = "enumerator" if "::" in namespace else "namespace"
            return make_finding(f"compile-error.{case}", place, name=name, namespace=namespace)
        if (test := _CORE_TEST.search(place.text)) and message.text.startswith("expected"):
            return make_finding("compile-error.core-test", place, kind=test[1])
        finding = self._finding(message.text, message.notes, place)
        if finding.kind != "compile-error" or "text" not in finding.values:
            return finding
        if message.instance:
            why = next((note.rpartition("ignored: ")[2] for note in message.notes if "ignored: " in note), message.text)
            return make_finding("compile-error.instance", place, instance=message.instance, text=why)
        if message.is_about_spaces:
            finding = make_finding("unsupported.address-space", place, **finding.values)
        if message.candidates:
            finding.values["text"] = _with_candidates(finding.values["text"], message, place, self.family)
        return finding

    def _unfinished(self) -> Finding:
        main = self.sources.main
        code, partners = main.tokens.code, match_brackets(main.tokens.code)
        unclosed = [token for at, token in enumerate(code) if token.text in ("{", "(", "[") and at not in partners]
        place = next((self.sources.place(main.name, token.line) for token in reversed(unclosed or code)), None)
        if unclosed:
            return make_finding("compile-error.unclosed", place, bracket=unclosed[-1].text)
        return make_finding("compile-error.unfinished", place)

    def _finding(self, text: str, notes: Sequence[str], place: Place | None) -> Finding:
        family = self.family
        if marked := _MARKED.search(text):
            values = dict(pair.strip().split("=", 1) for pair in marked["values"].split(";") if "=" in pair)
            if types := _CHECKED_TYPES.search(" ".join([text, *notes])):
                first, second = (_TYPE_NAMES.get(name, _NOISE.sub("", name)) for name in types.groups())
                values |= {"dtype": first, "from": first, "to": second}
            if values.get("dtype") in family.design.dtypes.not_simulated.get(values.get("call", ""), "").split():
                return make_finding("not-simulated.dtype", place, call=values["call"], dtype=values["dtype"])
            advice = self._dtype_advice(marked["code"], values)
            return make_finding(marked["code"], place, **{**_UNKNOWN_TYPES, "chip": family.name, **values, **advice})
        if symbol := _UNDEFINED_SYMBOL.search(text):
            return make_finding("compile-error.link", place, symbol=symbol[1])
        if self.has_gaps and (unknown := _UNKNOWN_NAME.search(text)):
            name = unknown[1] or unknown[2]
            if of_simt := simt_names.finding_for(name, self.sources, family.architecture, place):
                return of_simt
            if other := coverage.family_with_name(name, family):
                return self._of_other_chip(name, other, place)
            if code := coverage.code_for_missing_name(name, family, has_suggestion="did you mean" in text):
                return make_finding(code, place, name=name, chip=family.name)
        if header := _MISSING_HEADER.match(text):
            name = header[1] or header[2]
            if self.has_gaps and (other := family_with_header(name)) and other is not family:
                return self._of_other_chip(name, other, place)
            if self.has_gaps and coverage.is_cann_header(name):
                return make_finding("not-simulated.header", place, name=name)
            if name.startswith("aclnn_"):
                return make_finding("compile-error.operator-header", place, name=name)
        if "no matching" in text:
            reasons = (re.search(f"(?:{start}).*", note) for start in _WHY_NO_MATCH for note in notes)
            text += next((f": {found[0]}" for found in reasons if found), "")
        text = _NOISE.sub("", _ECHOED_EXPRESSION.sub("", text))[:_LONGEST_MESSAGE]
        evidence = "\n".join([text, *(_NOISE.sub("", note) for note in notes)])
        case = next((case for case, pattern in _COMMON_SLIPS.items() if re.search(pattern, evidence)), "message")
        return make_finding(f"compile-error.{case}", place, text=text)

    def _of_other_chip(self, name: str, other: Family, place: Place | None) -> Finding:
        return make_finding(_OTHER_CHIP, place, name=name, chip=self.family.name, owner=other.name, soc=other.soc)

    def _dtype_advice(self, code: str, values: dict[str, str]) -> dict[str, Value]:
        if code == "unsupported.cast-pair":
            call, dtypes, usual = "Cast", f"{values.get('to')}({values.get('from')})", phrase("pairs-by-chip")
        elif code == "unsupported.dtype":
            call, dtypes, usual = values["call"], values.get("dtype", ""), phrase("types-by-chip", call=values["call"])
        else:
            return {}
        other = coverage.family_with_dtypes(call, dtypes, self.family)
        return {"advice": phrase("types-elsewhere", owner=other.name, soc=other.soc) if other else usual}


def _with_candidates(text: Value, message: Message, place: Place, family: Family) -> Phrase:
    # Imported here, so that only a failed build waits for the manual.
    from hub_kernel_ext.backends.manual.advice import with_forms

    if len(message.homes) == 1 and (explained := with_forms(text, message.homes[0], place.text, family.architecture)):
        return explained
    shown = message.candidates[:_MOST_CANDIDATES] + ["..."] * (len(message.candidates) > _MOST_CANDIDATES)
    return phrase("with-candidates", text=text, signatures="".join(f"\n  {each}" for each in shown))


def _first_on_each_line(findings: Iterable[Finding]) -> list[Finding]:
    by_line: dict[object, Finding] = {}
    for finding in findings:
        if (finding.place or not by_line) and len(by_line) < _MOST_ERRORS:
            by_line.setdefault((finding.file, finding.line), finding)
    # What follows from the wrong chip, or from a gap in the simulator, is no further mistake of the learner's.
    shown = list(by_line.values())
    elsewhere = [each for each in shown if each.code == _OTHER_CHIP]
    return elsewhere[:1] or [each for each in shown if each.kind == "not-simulated"] or shown
