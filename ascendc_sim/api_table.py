"""Reads what the simulator supports from its headers. `python -m ascendc_sim.api_table` refreshes docs/api.md."""

import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ascendc_sim.build import ROOT
from ascendc_sim.chips import DEFAULT_SOC, for_cpp, simulated_chips

PAGE = ROOT.parent / "docs" / "api.md"
_CHIP = simulated_chips()[DEFAULT_SOC]
NAME_LISTS = sorted(_CHIP.family.folder.glob("*.txt"))

_INCLUDE = ROOT / "include"
_BUILT_INS = _INCLUDE / "aclnnop"
_START = "<!-- Generated from the headers by `python -m ascendc_sim.api_table`. -->\n"
_LINE_MARKER = re.compile(r'^# \d+ "(.*)".*$', re.MULTILINE)
_DIRECTIVE = re.compile(r"^#.*", re.MULTILINE)
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\w+|\S')
_SCOPE = re.compile(r"(?<!enum )\b(namespace|class|struct) (\w+(?: : : \w+)*)(?: :(?! :).*| final)?$")
_CALL = re.compile(r"(?<!: : )\b((?:[A-Z]\w*[a-z]\w*|acl\w+|printf)) \(")
# An overload that exists only to say that it is not simulated.
_REFUSAL = re.compile(r'\w+\([^(){};]*\) \{\s*static_assert\(sizeof\(\w+\) == 0, "ascendc:not-simulated[^}]*\}')
_ACCEPTED = re.compile(r"ascendc:unsupported\.dtype(?:-pair)? call=(\w+);accepted=([^\"]*)")


def _area(header: Path) -> Path:
    """A header that is made from a table of rows is listed under that table, and the built-in operators together."""
    if header.parent == _BUILT_INS:
        return _BUILT_INS
    table = header.with_suffix(".def")
    return table if table.exists() else header


@cache
def _preprocessed() -> tuple[tuple[Path, str], ...]:
    """The simulator's own headers in stretches, with their macros both defined and expanded."""
    headers = (path.relative_to(_INCLUDE) for path in sorted(_INCLUDE.rglob("*.h")))
    source = "".join(f'#include "{header}"\n' for header in headers if header.parts[0] != "ascendc_sim")
    with tempfile.TemporaryDirectory() as generated:
        Path(generated, "ascendc_sim").mkdir()
        for name, text in for_cpp.headers(_CHIP, None).items():
            Path(generated, name).write_bytes(text)
        command = ["c++", "-std=c++17", "-E", "-dD", f"-I{_INCLUDE}", f"-I{generated}", "-x", "c++", "-"]
        parts = _LINE_MARKER.split(subprocess.check_output(command, input=source, text=True))
    stretches = zip(map(Path, parts[1::2]), parts[2::2], strict=True)
    return tuple((_area(path), text) for path, text in stretches if path.is_relative_to(_INCLUDE))


def _declarations() -> Iterator[tuple[Path, str, str]]:
    """The header, class (or "") and name of each public function. The simulator's own are in lower case."""
    scopes: list[tuple[str, str]] = []  # kind and name; a function's body or a private part is of kind "hidden"
    words: list[str] = []
    for path, text in _preprocessed():
        for token in _TOKEN.findall(_REFUSAL.sub(";", _DIRECTIVE.sub("", text))):
            if token not in ("{", "}", ";"):
                words.append(token)
                if token == ":" and words[-2:-1] in (["private"], ["protected"], ["public"]):
                    scopes[-1] = ("class" if words[-2] == "public" else "hidden", scopes[-1][1])
                continue
            statement, words = " ".join(words), []
            owner = scopes[-1][1] if scopes and scopes[-1][0] in ("class", "struct") else ""
            is_public = all(kind != "hidden" and name != "optiling" for kind, name in scopes)
            if is_public and (call := _CALL.search(statement)) and call[1] != owner:
                yield path, "" if scopes and scopes[0][1].startswith("ascendc_sim") else owner, call[1]
            if token == "}":
                scopes.pop()
            elif token == "{":
                scope = _SCOPE.search(statement)
                scopes.append((scope[1], scope[2]) if scope else ("c" if statement == 'extern "C"' else "hidden", ""))


def _accepted_dtypes() -> dict[tuple[Path, str], str]:
    """The first list of dtypes that each call states."""
    found: dict[tuple[Path, str], str] = {}
    for path, text in _preprocessed():
        for name, dtypes in _ACCEPTED.findall(re.sub(r'"\s*"', "", _DIRECTIVE.sub("", text))):
            found.setdefault((path, name), dtypes)
    return found


def _title(area: Path) -> str:
    if area == _BUILT_INS:
        return "Built-in aclnn operators"
    return re.split(r"\.(?: |$)", area.read_text(encoding="utf-8").partition("\n")[0].removeprefix("// "))[0]


def _section(area: Path, rows: dict[tuple[str, str], dict[str, None]]) -> str:
    lines = [f"### {_title(area)}", "", "| Calls | dtypes |", "|---|---|"]
    for (owner, dtypes), names in rows.items():
        calls = ", ".join(f"`{name}`" for name in names)
        lines.append(f"| {f'**{owner}**: ' if owner else ''}{calls} | {dtypes} |")
    return "\n".join(lines) + "\n"


def tables() -> str:
    accepted = _accepted_dtypes()
    headers: dict[Path, dict[tuple[str, str], dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for path, owner, name in _declarations():
        headers[path][owner, accepted.get((path, name), "")][name] = None
    return "\n".join(_section(path, headers[path]) for path in sorted(headers))


def refreshed() -> dict[Path, str]:
    """What the page and the lists of missing names should hold, given the headers."""
    present = {word for _, text in _preprocessed() for word in re.findall(r"\w+", text)}
    files = {
        path: "".join(f"{name}\n" for name in path.read_text(encoding="utf-8").split() if name not in present)
        for path in NAME_LISTS
    }
    return {**files, PAGE: PAGE.read_text(encoding="utf-8").partition(_START)[0] + f"{_START}\n{tables()}"}


if __name__ == "__main__":
    for file, content in refreshed().items():
        file.write_text(content, encoding="utf-8")
