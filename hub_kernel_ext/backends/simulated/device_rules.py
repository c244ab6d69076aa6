"""What the device compiler forbids and a host compiler accepts.

The rules read tokens, not types. Each stays silent when it cannot be sure, and so do all of them under an `#if`.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise
from typing import NamedTuple

from ascendc_sim.coverage import is_declared
from hub_kernel_ext.backends.simulated.address_spaces import Pointers
from hub_kernel_ext.backends.simulated.device_scope import (
    DOUBLE,
    FLOATING,
    SCALAR_TYPES,
    UNSIGNED,
    Conditionals,
    Program,
    local_types,
)
from hub_kernel_ext.records.finding import Finding, make_finding
from hub_kernel_ext.toolchain.outline import Function, Outline
from hub_kernel_ext.toolchain.sources import SourceFile, Sources
from hub_kernel_ext.toolchain.tokens import Token, match_brackets

_MOST_FINDINGS = 3
_KEYWORDS = {
    **dict.fromkeys(("new", "delete"), "heap"),
    **dict.fromkeys(("throw", "try"), "exception"),
    **dict.fromkeys(("typeid", "dynamic_cast"), "run-time-type"),
}
_MATHS = ("exp", "log", "log2", "pow", "sin", "cos", "tan", "tanh")
_HOST_LIBRARY = {
    **dict.fromkeys(("malloc", "calloc", "realloc", "aligned_alloc", "free"), "heap"),
    **dict.fromkeys(("fopen", "fread", "fwrite", "fprintf", "puts", "rand"), "standard-library"),
    **{name + suffix: "scalar-maths" for name in _MATHS for suffix in ("", "f")},
}
_STANDARD_LIBRARY = {
    *("vector", "string", "map", "set", "unordered_map", "unordered_set", "list", "deque", "queue", "stack"),
    *("function", "tuple", "make_tuple", "unique_ptr", "shared_ptr", "make_unique", "make_shared"),
    *("cout", "cerr", "ifstream", "ofstream", "stringstream", "to_string"),
    *("sort", "stable_sort", "accumulate", "transform", "copy", "fill", "find", "reverse", "iota"),
}
_ONLY_IN_KERNELS = {"GetBlockIdx", "SetGlobalBuffer", "InitBuffer", "AllocTensor", "DeQue", "DataCopy", "DataCopyPad"}
_PLAIN_API_WORDS = {"min", "max", "abs", "sqrt", "printf", "assert"}
_RESULT_TYPES = {*SCALAR_TYPES, "int", "long", "bool", "int8_t", "int16_t", "int32_t", "int64_t", "*"}
_ARITHMETIC = {"+", "-", "*", "/", "+=", "-=", "*=", "/="}
_BEFORE_A_CALL = {"return", "else", "do"}
_CONTINUES_AN_OPERAND = {"(", "[", ".", "->", "::"}


class _Fault(NamedTuple):
    case: str
    token: Token
    name: str = ""


def signature_findings(sources: Sources) -> list[Finding]:
    """For before the build, where a wrong kernel signature would fail in code that the learner did not write."""
    kernels = ((file, kernel) for file in sources.learner_files for kernel in file.outline.kernels)
    return _findings(sources, [(file, fault) for file, kernel in kernels for fault in _signature_faults(kernel)])


def body_findings(sources: Sources) -> list[Finding]:
    """For source that has compiled."""
    program = Program(sources)
    faults: list[tuple[SourceFile, _Fault]] = []
    for file in sources.learner_files:
        bodies = [_Body(function, program) for function in file.outline.functions if function.body]
        found = [*_virtuals(file.outline), *_recursion(bodies), *(each for body in bodies for each in body.faults())]
        faults += [(file, fault) for fault in sorted(found, key=lambda fault: fault.token.start)]
    return _findings(sources, faults)


def _findings(sources: Sources, faults: Iterable[tuple[SourceFile, _Fault]]) -> list[Finding]:
    conditionals = cache(Conditionals)
    by_line: dict[tuple[str, int], _Fault] = {}
    for file, fault in faults:
        if fault.token not in conditionals(file.text):
            by_line.setdefault((file.name, fault.token.line), fault)
    return [
        make_finding(f"unsupported.{fault.case}", sources.place(*line), name=fault.name or fault.token.text)
        for line, fault in islice(by_line.items(), _MOST_FINDINGS)
    ]


def _signature_faults(kernel: Function) -> Iterator[_Fault]:
    if kernel.is_member:
        yield _Fault("kernel-member", kernel.name)
    if kernel.head[-1].text in _RESULT_TYPES:
        yield _Fault("kernel-result", kernel.name)
    for parameter in kernel.parameters:
        for before, token in pairwise(parameter.tokens):
            if token is parameter.name and before.text in ("&", "&&"):
                yield _Fault("kernel-reference", token)


def _virtuals(outline: Outline) -> Iterator[_Fault]:
    if "virtual" not in outline.names:
        return
    for function in outline.functions:
        if function.is_device:
            yield from (_Fault("virtual", token) for token in function.head if token.text == "virtual")
    code, partners = outline.code, match_brackets(outline.code)
    base = None
    for at, token in enumerate(code):
        if token.text == "virtual":
            base = token
        elif base and token.text in ("(", ";", "{"):
            members = code[at : partners.get(at, at)] if token.text == "{" else []
            if any(member.text == "__aicore__" for member in members):
                yield _Fault("virtual", base)
            base = None


def _recursion(bodies: list["_Body"]) -> Iterator[_Fault]:
    calls = {body.function.name.text: body.plain_calls() for body in bodies if body.has_one_meaning()}
    try:
        TopologicalSorter(calls).prepare()
    except CycleError as error:
        callee, caller = error.args[1][:2]
        yield _Fault("recursion", calls[caller][callee])


def _may_be_api(name: str) -> bool:
    """Whether a call of this name may mean a function of Ascend C, and not the source's own."""
    return name in _PLAIN_API_WORDS or (not (name.isalpha() and name.islower()) and is_declared(name))


def _is_meant_for_the_device(function: Function) -> bool:
    return any(token.text in _ONLY_IN_KERNELS for token in function.body)


class _Body:
    """One function, with the rules. Each rule looks at the name at one index of the body."""

    def __init__(self, function: Function, program: Program) -> None:
        self.function, self.program = function, program
        self.tokens = function.body
        # Padded, so that a rule can look around a token at either end.
        self.texts = [*(token.text for token in function.body), *[""] * 8]

    @cached_property
    def locals(self) -> dict[str, str]:
        return local_types(self.function)

    def faults(self) -> Iterator[_Fault]:
        function = self.function
        rules: list[Callable[[int], _Fault | None]] = []
        if function.is_device and not any(token.text in ("constexpr", "__host__") for token in function.head):
            rules = [self._keyword, self._host_call, self._host_variable, self._double, self._cast_fault]
            yield from (_Fault("address-space", *each) for each in Pointers(function, self.program).lost_qualifiers())
        elif self.program.side_of(function) == "host" and not _is_meant_for_the_device(function):
            rules = [self._device_call]
        for at, token in enumerate(self.tokens):
            if token.kind == "name":
                yield from filter(None, [rule(at) for rule in rules])

    def has_one_meaning(self) -> bool:
        """Whether a call of its name is surely a call of this very device function."""
        name = self.function.name.text
        if self.program.sides.get(name) != "device" or len(overloads := self.program.overloads[name]) > 2:
            return False
        return sum(bool(each.body) for each in overloads) == 1 and all(each.template is None for each in overloads)

    def plain_calls(self) -> dict[str, Token]:
        named = ((at, token) for at, token in enumerate(self.tokens) if token.text in self.program.sides)
        calls = (token for at, token in named if self._is_call(at) and not self._is_qualified(at))
        return {token.text: token for token in calls if not _may_be_api(token.text)}

    def _is_call(self, at: int) -> bool:
        text, before = self.texts[at], self.texts[at - 1]
        if self.texts[at + 1] != "(" or (before.isidentifier() and before not in _BEFORE_A_CALL):
            return False
        return text not in self.program.macros and (text not in self.locals or self._is_qualified(at))

    def _is_qualified(self, at: int) -> bool:
        return self.texts[at - 1] in (".", "::") or (self.texts[at - 1] == "->" and self.texts[at - 2] != "this")

    def _is_in(self, namespace: str, at: int) -> bool:
        return (self.texts[at - 2], self.texts[at - 1]) == (namespace, "::")

    def _keyword(self, at: int) -> _Fault | None:
        text, token = self.texts[at], self.tokens[at]
        # Placement new and a deleted function need no heap.
        if text in _KEYWORDS and (text, self.texts[at + 1]) not in (("new", "("), ("delete", ";")):
            return _Fault(_KEYWORDS[text], token)
        if text in _STANDARD_LIBRARY and self._is_in("std", at):
            return _Fault("standard-library", token, f"std::{text}")
        if text in _HOST_LIBRARY and self._is_call(at):
            is_own = self._is_qualified(at) or text in self.program.overloads or text in self.program.fields
            return _Fault(_HOST_LIBRARY[text], token) if self._is_in("std", at) or not is_own else None
        return None

    def _host_call(self, at: int) -> _Fault | None:
        name = self.texts[at]
        if self.program.sides.get(name) != "host" or self._is_in("std", at) or self._is_in("AscendC", at):
            return None
        overloads = self.program.overloads[name]
        if self.texts[at + 1].isidentifier() and self.texts[at + 2] == ";":
            is_at_fault = any(each.body and not each.parameters for each in overloads)
        elif not self._is_call(at) or any(not each.head for each in overloads):
            is_at_fault = False
        else:
            is_at_fault = any(map(_is_meant_for_the_device, overloads)) or not _may_be_api(name)
        return _Fault("host-call", self.tokens[at]) if is_at_fault else None

    def _device_call(self, at: int) -> _Fault | None:
        name = self.texts[at]
        if self.program.sides.get(name) != "device" or not self._is_call(at) or self._is_qualified(at):
            return None
        # A caller that the device uses lacks its own qualifier, and that is the fault to name.
        is_helper = self.function.is_member or self.function.name.text in self.program.named_on_device
        is_free = not any(each.is_member for each in self.program.overloads[name])
        return _Fault("device-call", self.tokens[at]) if is_free and not is_helper and not _may_be_api(name) else None

    def _host_variable(self, at: int) -> _Fault | None:
        name = self.texts[at]
        is_global = name in self.program.host_variables and name not in self.locals and not self._is_qualified(at)
        return _Fault("global-variable", self.tokens[at]) if is_global else None

    def _variable(self, start: int) -> tuple[str | None, int]:
        """The class of type of the variable or field `a.b.c` that starts here, and where it ends."""
        at = start
        while self.texts[at + 1] in (".", "->") and self.texts[at + 2].isidentifier():
            at += 2
        name = self.texts[at]
        if self.texts[at + 1] in _CONTINUES_AN_OPERAND or name in self.program.macros:
            return None, at + 1
        if at == start and name in self.locals:
            return self.locals[name], at + 1
        return self.program.field_types.get(name) if name in self.program.fields else None, at + 1

    def _is_double_literal(self, at: int) -> bool:
        text = self.texts[at].lower()
        is_number = 0 <= at < len(self.tokens) and self.tokens[at].kind == "number" and not text.startswith("0x")
        # After a parenthesis, the literal may be the operand of a cast.
        return is_number and ("." in text or "e" in text) and text[-1] in "0123456789." and self.texts[at - 1] != ")"

    def _double(self, at: int) -> _Fault | None:
        if self.texts[at - 1] in (".", "->", "::"):
            return None
        kind, end = self._variable(at)
        for operator, operand in ((at - 1, at - 2), (end, end + 1)):
            if kind == DOUBLE and self.texts[operator] in _ARITHMETIC:
                return _Fault("double", self.tokens[at])
            if kind == FLOATING and self.texts[operator] in _ARITHMETIC and self._is_double_literal(operand):
                return _Fault("double-literal", self.tokens[operand])
        return None

    def _cast_fault(self, at: int) -> _Fault | None:
        """Looks at a cast of one variable to the type named here."""
        if (target := SCALAR_TYPES.get(self.texts[at])) is None:
            return None
        before, after = self.texts[at - 1], self.texts[at + 1]
        if (self.texts[at - 2], before, after, self.texts[at + 2]) == ("static_cast", "<", ">", "("):
            start, is_bracketed = at + 3, True
        elif (before, after) == ("(", ")"):
            is_bracketed = self.texts[at + 2] == "("
            start = at + 2 + is_bracketed
        elif after == "(":
            start, is_bracketed = at + 2, True
        else:
            return None
        source, end = self._variable(start)
        if is_bracketed and self.texts[end] != ")":
            return None
        if {source, target} == {UNSIGNED, FLOATING}:
            return _Fault("unsigned-cast", self.tokens[at], "".join(self.texts[start:end]))
        return (
            _Fault("double", self.tokens[at]) if {source, target} in ({DOUBLE, FLOATING}, {DOUBLE, UNSIGNED}) else None
        )
