"""C++ sends codes, identifiers and terms. The words are in the catalogue."""

import re
import tomllib
from string import Formatter

import pytest
from helpers import ROOT

TERMS = tomllib.loads((ROOT / "hub_kernel_ext/catalogue/terms/simulator.toml").read_text(encoding="utf-8"))

_TOKEN = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|'(?:[^'\\]|\\.)'|(?P<literals>(?:"(?:[^"\\\n]|\\.)*"\s*)+)(?P<mark>_errmsg)?"""
)
_FORMULA = re.compile(r"\w+( [*+/x] \w+)+")
_WORD = re.compile(r"(?:^| )[A-Z]?[a-z]+[ .]| [a-z]+$")
_WITH = re.compile(r'\.with\(\s*"(?P<key>\w+)",(?P<value>(?:[^()]|\([^()]*\))*)\)')
_TERM = re.compile(r'\bterm\("([^"]*)"\)')
_KEYS_OF_IDENTIFIERS = ("call", "parameter", "role")


def sources(*folders):
    paths = (path for folder in folders for path in sorted((ROOT / folder).rglob("*")))
    return {path: path.read_text(encoding="utf-8") for path in paths if path.suffix in (".h", ".cpp", ".def", ".asc")}


def english_in(code):
    """Text marked `_errmsg` is for aclGetRecentErrMsg, and its type keeps it out of findings."""
    for token in _TOKEN.finditer(code):
        text = re.sub(r'"\s*"', "", token["literals"] or "").strip()[1:-1]
        if " " in text and _WORD.search(text) and not token["mark"] and not _FORMULA.fullmatch(text):
            yield text
    for given in _WITH.finditer(code):
        if given["key"] not in _KEYS_OF_IDENTIFIERS:
            yield from re.findall(r'"([a-z]+)"', _TERM.sub("", given["value"]))


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ('add("the scores", Use::Read)', ["the scores"]),
        ('.with("verb", is_read() ? term("reads") : "writes")', ["writes"]),
        ('name + " is null"', [" is null"]),
        ('name + " is "\n  "null"_errmsg  // not "this one"', []),
        ('.with("parameter", "index").with("blocks", "baseM x baseN")', []),
    ],
)
def test_english_is_told_from_identifiers(code, found):
    assert list(english_in(code)) == found


def test_the_library_holds_no_english_for_findings():
    assert [(path.name, text) for path, code in sources("ascendc_sim/src").items() for text in english_in(code)] == []


def test_markers_for_the_compiler_hold_no_english():
    code = "\n".join(sources("ascendc_sim/include", "kernels").values())
    markers = re.findall(r'"ascendc:[a-z-]+\.[a-z0-9-]+ ([^"]*)"', code)
    assert markers
    values = (pair.partition("=")[2] for marker in markers for pair in marker.split(";"))
    assert [value for value in values if re.search(r"\w \w", value)] == []


def test_every_term_is_defined_and_used():
    assert set(_TERM.findall("\n".join(sources("ascendc_sim/src").values()))) == set(TERMS)


def test_every_placeholder_of_a_term_is_given_in_a_file_that_uses_it():
    joints = {"either", "list"}
    for path, code in sources("ascendc_sim/src").items():
        given = set(re.findall(r'\.with\(\s*"(\w+)"', code))
        for name in set(_TERM.findall(code)):
            wanted = {field for _, field, _, _ in Formatter().parse(TERMS[name]) if field}
            assert wanted <= ({"first", "second"} if name in joints else given), (path.name, name)
