"""Which of clang's candidates a learner is offered, and in what order. The simulator's own names never are."""

import re
from functools import cache
from pathlib import Path

from clang.cindex import CursorKind

from ascendc_front_end.candidates import Candidate, Candidates
from ascendc_front_end.model import Complete, Name, Read
from ascendc_front_end.unit import Text

_MOST_NAMES = 2000
_OWN, _API, _OTHER = range(3)
_SIMULATOR, _BUILT_INS = "ascendc_sim", "ascendc_sim::built_ins"
_KERNEL_NAMESPACES = ("AscendC", "matmul", _SIMULATOR)
_WORD = re.compile(r"\w+")
_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_CLASS_NAME = re.compile(r"\b(?:class|struct|union|enum)\s+(?:class\s+)?(\w+)")
_QUALIFIER_MACRO = re.compile(r"^#define (__\w+__)\b", re.MULTILINE)
_RESERVED = re.compile(r"_|ASC_|ASCENDC_SIM|Asc[A-Z]|asc_(?:kernel|tiling)_|\w*_H_*$")
# Also what the macros for tiling data add to a learner's class.
_HELPER = re.compile(r"\w*[^_]_$|Pending[A-Z]|BasicMatmul$|DescribeField$|k(?:ClassName|DefinedIn|EndOfFields|FirstCo)")


def _words(text: str) -> set[str]:
    return set(_WORD.findall(_COMMENT_OR_STRING.sub(" ", text)))


@cache
def _api_words(folder: str) -> tuple[set[str], set[str]]:
    """Every word of the simulator's headers, and the qualifiers such as `__gm__` that they define."""
    text = "".join(path.read_text(encoding="utf-8") for path in Path(folder).rglob("*.h"))
    return _words(text), set(_QUALIFIER_MACRO.findall(text))


class Sieve:
    """A candidate does not say where it was declared, so its scope and its spelling must tell."""

    def __init__(self, source: Read, own_texts: list[str]) -> None:
        own = "\n".join([*own_texts, *(flag[2:] for flag in source.flags if re.match("-D(?!ASC_)", flag))])
        self._own_words, self._own_classes = _words(own), set(_CLASS_NAME.findall(own))
        self._api_words, self._qualifiers = _api_words(source.api_folder)

    def passes(self, candidate: Candidate, container: str) -> bool:
        name, scope = candidate.name, candidate.scope
        if name == _SIMULATOR or not candidate.is_accessible or candidate.cursor_kind is CursorKind.DESTRUCTOR:
            return False
        is_own = name in self._own_words and (name not in self._api_words or self._is_own_class(scope))
        if _RESERVED.match(name) or _HELPER.match(name):
            # A local variable may have any name.
            is_local = name in self._own_words and not scope and candidate.kind == "instance" and name.endswith("_")
            return name in self._qualifiers or is_own or is_local
        if self._is_own_class(scope):
            return True
        if scope.partition("::")[0] not in _KERNEL_NAMESPACES or scope == _BUILT_INS:
            return True
        if name not in self._api_words:
            return not scope.startswith(_SIMULATOR)
        if scope.startswith(_SIMULATOR) and not self._is_inherited_api(candidate, container):
            return False
        is_helper = candidate.kind == "function" and name.islower() and name != "printf"
        return not is_helper and candidate.form is not None

    def _is_own_class(self, scope: str) -> bool:
        return scope.rpartition("::")[2] in self._own_classes

    @staticmethod
    def _is_inherited_api(candidate: Candidate, container: str) -> bool:
        """Some of CANN's classes get their members from a base of ours."""
        return container[:1].isupper() and candidate.kind in ("function", "property")

    def origin(self, candidate: Candidate) -> int:
        name, scope = candidate.name, candidate.scope
        is_local = candidate.kind == "instance" and not scope
        if name in self._own_words and (is_local or name not in self._api_words or self._is_own_class(scope)):
            return _OWN
        if scope:
            return _OTHER if scope.partition("::")[0] == "std" else _API
        return _API if name in self._api_words or candidate.kind == "keyword" else _OTHER


def complete(request: Complete) -> list[Name]:
    source, start, prefix = request.source, request.offset, request.prefix.lower()
    texts = list(map(Text, source.files))
    own = [text.own for text, file in zip(texts, source.files, strict=True) if not file.is_library]
    own[0] = own[0][:start] + own[0][start + len(prefix) :]
    sieve, found = Sieve(source, own), Candidates(source, texts, start)
    before = own[0][:start].rstrip()
    is_member, is_qualified = before.endswith((".", "->")), before.endswith((".", "->", "::"))
    best: dict[str, tuple[tuple[int, bool, int], Candidate]] = {}
    for candidate in found.named(lambda name: name.lower().startswith(prefix)):
        # A class names itself and its bases among its members.
        if (is_member and candidate.kind == "class") or not sieve.passes(candidate, found.container):
            continue
        # With nothing typed, the C library would bury the rest.
        if (origin := sieve.origin(candidate)) == _OTHER and not (prefix or is_qualified):
            continue
        rank = (origin, candidate.cursor_kind is CursorKind.CONSTRUCTOR, candidate.priority)
        if candidate.name not in best or _is_plainer(rank, candidate, *best[candidate.name]):
            best[candidate.name] = rank, candidate
    ordered = sorted(best.values(), key=lambda each: (each[0][0], each[1].name.lower()))
    return [
        Name(each.name, each.kind, each.scope, each.form.text if each.form else "") for _, each in ordered[:_MOST_NAMES]
    ]


def _is_plainer(
    rank: tuple[int, bool, int], one: Candidate, other_rank: tuple[int, bool, int], other: Candidate
) -> bool:
    """Of a name's overloads, the shortest stands for them all."""
    if rank != other_rank or not (one.form and other.form):
        return rank < other_rank
    return len(one.form.text) < len(other.form.text)
