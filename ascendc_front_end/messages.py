"""clang's errors, with what a learner needs to mend them."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from clang.cindex import Cursor, CursorKind, Diagnostic, SourceLocation

from ascendc_front_end import spelling
from ascendc_front_end.declarations import Declarations, namespaces_of
from ascendc_front_end.library import CLASSES, FUNCTIONS, kind_of, position
from ascendc_front_end.model import Function, Message, Span, Spot

_MOST_MESSAGES, _MOST_NOTES = 8, 60
_ADL_TEMPLATE = "use of function template name with no prior declaration"
_UNKNOWN_NAME = re.compile(r"(?:no template named|undeclared identifier|unknown type name) '(\w+)'(?! in )")
_CALLED = re.compile(r"(?:call to|initialization of|cast from .* to) (?:member function )?'(?:[\w ]+::|const )*(\w+)")
_NAMES_A_CANDIDATE = re.compile(r"\Acandidate|declared here\Z|parameter 'site' here\Z")
_HIDDEN_TYPE = "ascendc_sim::Site"
_COUNTS = re.compile(r"(?<=arguments to function call), .*")
_QUOTED_POINTER = re.compile(r"'[^']*[*&][^']*'(?: \(aka '[^']*'\))?")
# The device compiler keeps string literals in global memory, and from CANN 9 has arrays in the Unified Buffer.
_LEGAL_ON_THE_DEVICE = re.compile(r"const char ?\[\d+\]|automatic variable qualified with an address space")
# The device compiler has these built in, so threads load and store them in any memory.
_SHORT_VECTORS = re.compile(
    r"\b(?:u?(?:char|short|int|long|longlong)[234]|float[234]|half2|\w+x2_t|(?:hifloat|fp)8\w*_t)\b"
)
_ON_THE_WAY = ("requested here", "required here", "in instantiation of", "in call to")
_INCLUDED = "in file included from"


class Messages:
    def __init__(self, declarations: Declarations, *, is_host_pass: bool) -> None:
        self._declarations, self._unit, self._is_host_pass = declarations, declarations.unit, is_host_pass
        self._diagnostics = list(self._unit.parsed.diagnostics)
        self.unbuilt: set[Span] = set()

    def found_by_arguments(self) -> set[str]:
        """C++17 has no such call. clang takes it, and g++ does not."""
        spots = (self._unit.spot(each.location, spelled=True) for each in self._diagnostics if self._is_adl(each))
        before = (self._unit.texts[spot.file].own[spot.offset : spot.offset + 200] for spot in spots if spot)
        return {found[0] for text in before if (found := re.match(r"\w+", text))}

    @staticmethod
    def _is_adl(diagnostic: Diagnostic) -> bool:
        return bool(diagnostic.severity == diagnostic.Warning and diagnostic.spelling.startswith(_ADL_TEMPLATE))

    def errors(self, asked: dict[int, tuple[str, Spot]]) -> list[Message]:
        """`asked`: the instances that the learner chose, by their line after the source."""
        errors = (self._message(each, asked) for each in self._diagnostics if each.severity >= each.Error)
        return list(islice(filter(None, errors), _MOST_MESSAGES))

    def _message(self, error: Diagnostic, asked: dict[int, tuple[str, Spot]]) -> Message | None:
        unit, notes = self._unit, list(islice(error.children, _MOST_NOTES))
        uses = (each for each in notes if any(words in each.spelling for words in _ON_THE_WAY))
        # The line that uses a header's template says more than the line that includes it.
        way = [error, *uses, *(each for each in notes if _INCLUDED in each.spelling)]
        spot = next(filter(None, (unit.learners_spot(each.location) for each in way)), None)
        texts, instance = [error.spelling, *(each.spelling for each in notes)], ""
        if spot is None:
            line = next((line for each in way if (line := unit.closing_line(each.location)) is not None), None)
            if line in asked:
                instance, spot = asked[line]
            elif line is None or not texts[0].startswith("expected") or self._is_host_pass:
                # Whatever it is, the other compiler will meet it too, or it is ours.
                return None
        elif self._is_excused(error, way, texts):
            return None
        candidates = self._candidates(texts[0], notes)
        signatures = dict.fromkeys(map(spelling.signature, candidates))
        # The counts and the types in these would give away the simulator's hidden parameter.
        texts[0] = "too many arguments to function call" if _HIDDEN_TYPE in texts[0] else _COUNTS.sub("", texts[0])
        return Message(
            spelling.for_people(texts[0]),
            spot,
            [spelling.for_people(each) for each in texts[1:] if _HIDDEN_TYPE not in each],
            [each for each in signatures if "= delete" not in each and "Untyped" not in each],
            any(map(_is_about_spaces, texts)),
            instance,
            self._homes_of_call(candidates) if candidates else self._homes(texts[0]),
        )

    def _is_excused(self, error: Diagnostic, way: list[Diagnostic], texts: list[str]) -> bool:
        inner = next(filter(None, (self._unit.spot(each.location) for each in way)))
        function, whole = self._function_at(inner), "\n".join(texts)
        is_on_device = function is not None and function.side == "device"
        if self._is_host_pass:
            return is_on_device or spelling.has_space(whole) or spelling.has_small_float(whole)
        if self._unit.request.is_device_only and function and function.body and _is_only_for_the_host(function):
            self.unbuilt.add(function.body)
            return True
        if function is None or not is_on_device:
            return spelling.has_space(whole) or spelling.has_small_float(whole)
        if not spelling.has_space(whole):
            return False
        if function.is_for_threads and _SHORT_VECTORS.search(whole):
            return True
        # Only the bodies of our own headers can fail where nothing is staged.
        is_ours = self._unit.api_path_of(error.location) is not None
        return is_ours or _LEGAL_ON_THE_DEVICE.search(whole) is not None or self._has_plain_pointers(function, texts)

    def _has_plain_pointers(self, function: Function, texts: list[str]) -> bool:
        """The device compiler puts what a kernel's own parameters point to in global memory, unasked."""
        kernels = (each for each in self._declarations.found.kernels if each.spot == function.spot)
        declared = (each.declaration for kernel in kernels for each in kernel.parameters)
        return any("*" in text and "__gm__" not in text for text in declared) and any(map(_is_about_spaces, texts))

    def _function_at(self, spot: Spot) -> Function | None:
        inside = [each for each in self._by_file.get(spot.file, ()) if each.span.holds(spot.file, spot.offset)]
        return next((each for each in inside if each.side == "device"), inside[0] if inside else None)

    @cached_property
    def _by_file(self) -> dict[int, list[Function]]:
        functions: dict[int, list[Function]] = {}
        for each in self._declarations.found.functions:
            functions.setdefault(each.span.file, []).append(each)
        return functions

    def _candidates(self, text: str, notes: list[Diagnostic]) -> list[Cursor]:
        places = {self._place(each.location) for each in notes if _NAMES_A_CANDIDATE.search(each.spelling)}
        if not (places and (text.startswith(("no matching", "too ")) or "ambiguous" in text or _HIDDEN_TYPE in text)):
            return []
        called = _CALLED.search(text)
        functions = (each for each in self._everything if kind_of(each) in FUNCTIONS)
        named = (each for each in functions if any(self._place(part.location) in places for part in _parts(each, text)))
        return [each for each in named if not called or each.spelling.partition("<")[0] == called[1]]

    def _homes_of_call(self, candidates: list[Cursor]) -> list[str]:
        """Empty if the learner has an overload of their own, which the manual would not show."""
        if not all(map(self._unit.api_path, candidates)):
            return []
        return sorted(set(map(_qualified, candidates)))

    def _place(self, location: SourceLocation) -> tuple[str, int, int]:
        return self._unit.path(location), *position(location)[1:]

    def _homes(self, text: str) -> list[str]:
        if not (unknown := _UNKNOWN_NAME.search(text)):
            return []
        named = (each for each in self._everything if each.spelling == unknown[1] and self._unit.api_path(each))
        return sorted({"::".join([*scope, unknown[1]]) for each in named if (scope := _public_scope(each))})

    @cached_property
    def _everything(self) -> list[Cursor]:
        """The declarations of the API and of the learner, with those of the precompiled header."""
        return list(self._declared_in(self._unit.everything()))

    def _declared_in(self, cursors: Iterator[Cursor]) -> Iterator[Cursor]:
        for cursor in cursors:
            kind = kind_of(cursor)
            if kind.is_declaration() and not cursor.location.is_in_system_header:
                yield cursor
                if kind in CLASSES or kind in (CursorKind.NAMESPACE, CursorKind.LINKAGE_SPEC, CursorKind.ENUM_DECL):
                    yield from self._declared_in(cursor.get_children())


def _is_only_for_the_host(function: Function) -> bool:
    return function.side == "host" and not (function.is_member or function.is_constexpr or function.deduces_result)


def _parts(function: Cursor, text: str) -> list[Cursor]:
    """Where a note about this function can point."""
    return [function, *function.get_arguments()] if _HIDDEN_TYPE in text else [function]


def _qualified(function: Cursor) -> str:
    """A member is named by its class alone."""
    owner = function.semantic_parent
    scope = [owner.spelling] if owner is not None and kind_of(owner) in CLASSES else namespaces_of(function)
    return "::".join([*scope, function.spelling.partition("<")[0]])


def _public_scope(cursor: Cursor) -> list[str]:
    """Empty for a member, and for what is the simulator's own."""
    owner, scope = cursor.semantic_parent, namespaces_of(cursor)
    if owner is None or kind_of(owner) in CLASSES or "ascendc_sim" in scope:
        return []
    return [*scope, owner.spelling] if kind_of(owner) is CursorKind.ENUM_DECL and owner.is_scoped_enum() else scope


def _is_about_spaces(text: str) -> bool:
    """Whether it tells of two types in different address spaces."""
    pointers = set(map(spelling.spaces_in, _QUOTED_POINTER.findall(text)))
    return "address space" in text or len(pointers) > 1 or ("cannot deduce" in text and spelling.has_space(text))
