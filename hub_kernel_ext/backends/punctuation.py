"""Names full-width punctuation in code, where a compiler speaks of stray bytes or of an unknown name."""

import re

from msgspec.structs import replace

from hub_kernel_ext.base.full_width import first_full_width
from hub_kernel_ext.records.finding import Finding, make_finding
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

_NOT_CODE = re.compile(
    r"""//.*|/\*(?s:.*?)\*/|R"(\w*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    r"|^[ \t]*#[ \t]*(?:error|warning).*"
    r"|^[ \t]*#[ \t]*if[ \t]+0\b(?s:.*?)#[ \t]*(?:endif|else)",
    re.MULTILINE,
)


def with_punctuation_named(findings: list[Finding], sources: Sources) -> list[Finding]:
    """`findings` are those of a failed build. What comes after the character most likely follows from it."""
    if not (found := next(filter(None, (_first_in(file, sources) for file in sources.learner_files)), None)):
        return findings
    earlier = [each for each in findings if each.file == found.file and (each.line or 0) < (found.line or 0)]
    return [*earlier, found]


def _first_in(file: SourceFile, sources: Sources) -> Finding | None:
    code = _NOT_CODE.sub(lambda each: re.sub(".", " ", each[0]), file.text)
    if (found := first_full_width(code)) is None:
        return None
    at, plain = found
    if (place := sources.place(file.name, code.count("\n", 0, at) + 1)) is None:
        return None
    column = at - code.rfind("\n", 0, at)
    place = replace(place, column=column) if column <= len(place.text) else place
    if plain == " ":
        return make_finding("compile-error.full-width-space", place)
    return make_finding("compile-error.full-width", place, typed=code[at], plain=plain)
