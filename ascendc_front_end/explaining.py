"""What a name in the source means. Half-typed code leaves it out of clang's tree, so completion is asked too."""

import re
from collections.abc import Iterator
from itertools import islice
from textwrap import dedent

from clang.cindex import AccessSpecifier, Cursor, CursorKind, SourceLocation, TypeKind

from ascendc_front_end.candidates import Candidate, Candidates, name_kind, opening_of
from ascendc_front_end.library import CLASSES, FUNCTIONS, kind_of, type_kind
from ascendc_front_end.model import Explain, Form, Meaning, Read
from ascendc_front_end.offering import Sieve
from ascendc_front_end.spelling import as_in_cann
from ascendc_front_end.unit import Text, Unit, path_of

_MOST_USES, _MOST_LINES, _MOST_COMMENT_LINES = 300, 24, 30
_VARIABLES = (CursorKind.VAR_DECL, CursorKind.PARM_DECL, CursorKind.FIELD_DECL)
_TEMPLATE_PARAMETERS = (CursorKind.TEMPLATE_TYPE_PARAMETER, CursorKind.TEMPLATE_NON_TYPE_PARAMETER)
_SCOPES = {*CLASSES, CursorKind.ENUM_DECL, CursorKind.NAMESPACE}
_NAMESPACES = {"", "AscendC", "matmul", "built_ins", "tiling", "ge", "gert", "ops", "matmul_tiling", "platform_ascendc"}
_TRAILING_COMMENT = re.compile(r"[^\n]*?(\s*(?://[^\n]*|/\*[^\n]*\*/))")


def explain(request: Explain) -> list[Meaning | None]:
    explainer = _Explainer(request.source)
    return [explainer.meaning(offset, name) for offset, name in request.names]


def _comment_above(text: str, offset: int) -> str:
    """Only where the declaration starts its line."""
    *lines, start = text[:offset].split("\n")[-_MOST_COMMENT_LINES:]
    taken, is_in_block = list[str](), False
    for line in [] if start.strip() else reversed(lines):
        words = line.strip()
        is_in_block = is_in_block or (words.endswith("*/") and words.find("/*") <= 0)
        if not (is_in_block or words.startswith("//")):
            break
        taken.append(f"{line}\n")
        is_in_block = is_in_block and "/*" not in words
    return "".join(reversed(taken)) + ("" if start.strip() else start)


def _scope_name(cursor: Cursor) -> str:
    parent = cursor.semantic_parent
    return str(parent.spelling) if parent is not None and kind_of(parent) in _SCOPES else ""


def _typed_name(variable: Cursor) -> str:
    return as_in_cann(f"{variable.type.spelling} {variable.spelling}".strip())


def _parameters(declared: Cursor) -> list[str]:
    """Of a function. Of a class: its longest constructor's, or else its public fields."""
    children = list(declared.get_children())
    if kind_of(declared) not in CLASSES:
        named = (each for each in children if kind_of(each) is CursorKind.PARM_DECL)
        return [_typed_name(each) for each in named if "ascendc_sim::" not in each.type.spelling]
    public = [each for each in children if each.access_specifier is AccessSpecifier.PUBLIC]
    made = (_parameters(each) for each in public if kind_of(each) is CursorKind.CONSTRUCTOR)
    return max(made, key=len, default=[]) or _fields(declared)


def _fields(declared: Cursor) -> list[str]:
    fields = (each for each in declared.get_children() if kind_of(each) is CursorKind.FIELD_DECL)
    public = (each for each in fields if each.access_specifier is AccessSpecifier.PUBLIC)
    return [_typed_name(each) for each in public if not each.spelling.endswith("_")]


class _Explainer:
    def __init__(self, source: Read) -> None:
        self._source, self._texts = source, list(map(Text, source.files))
        self._own_files = [index for index, file in enumerate(source.files) if not file.is_library]
        self._sieve = Sieve(source, [self._texts[index].own for index in self._own_files])
        self._unit = Unit(source, self._texts, opening_of(source), [])

    def meaning(self, offset: int, name: str) -> Meaning | None:
        if macro := self._own_macro(name):
            return macro
        declared = self._referenced(0, offset, name)
        if declared is not None and self._unit.learners_spot(declared.location):
            return self._own([declared])
        found = Candidates(self._source, self._texts, offset)
        candidates = [each for each in found.named(name.__eq__) if self._sieve.passes(each, found.container)]
        if declared is None and (own := self._own_among(candidates, offset, name)):
            return self._own(own)
        if not (candidates := [each for each in candidates if each.kind != "keyword"]):
            return None
        meaning = self._of_candidates(candidates, found.container)
        if declared is not None and kind_of(declared) in CLASSES and _fields(declared):
            meaning.forms = self._api_class(declared).forms
        return meaning

    def _cursor_at(self, file: int, offset: int) -> Cursor | None:
        parsed = self._unit.parsed
        handle = parsed.get_file(path_of(self._source.files[file]))
        location = SourceLocation.from_position(parsed, handle, *self._texts[file].locate(offset))
        return Cursor.from_location(parsed, location)

    def _referenced(self, file: int, offset: int, name: str) -> Cursor | None:
        cursor = self._cursor_at(file, offset)
        declared = None if cursor is None else cursor.referenced
        if declared is not None and kind_of(declared) is CursorKind.CONSTRUCTOR:
            declared = declared.semantic_parent
        is_it = declared is not None and kind_of(declared).is_declaration() and declared.spelling == name
        return declared if is_it else None

    def _own_declarations(self, name: str) -> Iterator[tuple[int, int, Cursor]]:
        for file in self._own_files:
            for use in islice(re.finditer(rf"\b{re.escape(name)}\b", self._texts[file].own), _MOST_USES):
                declared = self._referenced(file, use.start(), name)
                spot = None if declared is None else self._unit.spot(declared.location)
                if spot and (spot.file, spot.offset) == (file, use.start()):
                    yield file, use.start(), declared

    def _own_among(self, candidates: list[Candidate], offset: int, name: str) -> list[Cursor]:
        wanted = {(each.kind, each.scope.rpartition("::")[2]) for each in candidates}
        alike = [
            (file, start, each)
            for file, start, each in (self._own_declarations(name) if wanted else ())
            if (name_kind(kind_of(each)), _scope_name(each)) in wanted
        ]
        # The nearest local variable hides the others.
        before = [each for file, start, each in alike if file == 0 and start < offset and kind_of(each) in _VARIABLES]
        return before[-1:] or [each for _, _, each in alike]

    def _own_macro(self, name: str) -> Meaning | None:
        definition = re.compile(rf"#[ \t]*define[ \t]+{re.escape(name)}\b(?:\(([^)]*)\))?(?:\\ *\n|[^\n])*")
        for text in (self._texts[file].own for file in self._own_files):
            if found := definition.search(text):
                parameters = [each.strip() for each in found[1].split(",")] if found[1] else []
                form = Form(dedent(_comment_above(text, found.start()) + found[0].rstrip()), parameters)
                return Meaning(name, "macro", [form], is_own=True)
        return None

    def _own(self, declarations: list[Cursor]) -> Meaning:
        first = declarations[0]
        meaning = Meaning(first.spelling, name_kind(kind_of(first)), list(map(self._as_written, declarations)), True)
        if kind_of(first) in _VARIABLES:
            meaning.of_type = self._class_of(first)
        return meaning

    def _as_written(self, declared: Cursor) -> Form:
        kind, children = kind_of(declared), list(declared.get_children())
        if (span := self._unit.span(declared.extent)) is None:
            return Form(declared.spelling)
        text = self._texts[span.file].own
        written = text[span.start : span.end]
        bodies = (self._unit.span(each.extent) for each in children if kind_of(each) is CursorKind.COMPOUND_STMT)
        if kind in FUNCTIONS and (body := next(filter(None, bodies), None)):
            written = text[span.start : body.start].rstrip()
        elif written.count("\n") > _MOST_LINES:
            written = written.partition("{")[0].rstrip()
        elif kind is not CursorKind.PARM_DECL and (comment := _TRAILING_COMMENT.match(text, span.end)):
            written += comment[1]
        written = dedent(_comment_above(text, span.start) + written)
        if kind in _VARIABLES and re.search(r"\bauto\b", text[span.start : span.end]):
            deduced = _typed_name(declared)
            written += "" if re.search(r"\bauto\b", deduced) else f"\n// {deduced}"
        template = [self._unit.written(each) for each in children if kind_of(each) in _TEMPLATE_PARAMETERS]
        return Form(written.rstrip(), _parameters(declared), template)

    def _class_of(self, variable: Cursor) -> Meaning | None:
        of = variable.type.get_canonical()
        while type_kind(of) in (TypeKind.LVALUEREFERENCE, TypeKind.RVALUEREFERENCE, TypeKind.POINTER):
            of = of.get_pointee()
        declared = of.get_declaration()
        if declared is None or kind_of(declared) not in CLASSES:
            return None
        # An instance lists no members.
        declared = declared.specialized_template or declared
        if self._unit.learners_spot(declared.location):
            return self._own([declared])
        is_api = self._unit.api_path(declared) and _scope_name(declared) != "ascendc_sim"
        return self._api_class(declared) if is_api else None

    @staticmethod
    def _api_class(declared: Cursor) -> Meaning:
        fields = "".join(f"  {each};\n" for each in _fields(declared))
        text = f"struct {declared.spelling} {{\n{fields}}}" if fields else f"class {declared.spelling}"
        return Meaning(declared.spelling, "class", [Form(text, _parameters(declared))])

    @staticmethod
    def _of_candidates(candidates: list[Candidate], container: str) -> Meaning:
        first = min(candidates, key=lambda each: (each.cursor_kind is CursorKind.CONSTRUCTOR, each.priority))
        forms = {each.form.text: each.form for each in candidates if each.form}
        scope = first.scope.rpartition("::")[2]
        owners = [] if scope in _NAMESPACES else list(dict.fromkeys(filter(None, [container, scope])))
        return Meaning(first.name, first.kind, sorted(forms.values(), key=lambda form: len(form.text)), owners=owners)
