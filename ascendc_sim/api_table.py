"""Reads what the simulator supports from its headers. `python -m ascendc_sim.api_table` refreshes what is stored."""

import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from ascendc_sim.build import ROOT
from ascendc_sim.chips import DEFAULT_SOC, for_cpp, simulated_chips
from ascendc_sim.manual import declarations, entries, example_files
from ascendc_sim.manual.declarations import Declaration
from ascendc_sim.manual.headers import declarations_in

_CHIP = simulated_chips()[DEFAULT_SOC]
NAME_LISTS = sorted(_CHIP.family.folder.glob("*.txt"))

_INCLUDE = ROOT / "include"
_LINE_MARKER = re.compile(r'^# \d+ "(.*)".*$', re.MULTILINE)
# The simulator's own functions are in lower case, and so are the compiler's intrinsics, which may go without an entry.
_CALL = re.compile(r"(?!optiling::\w+::)(.*::)?([A-Z]\w*[a-z]\w*|acl\w+|asc_\w+|printf)")


@cache
def _preprocessed(*options: str) -> str:
    """The simulator's own headers, with their macros both defined and expanded."""
    headers = (path.relative_to(_INCLUDE) for path in sorted(_INCLUDE.rglob("*.h")))
    source = "".join(f'#include "{header}"\n' for header in headers if header.parts[0] != "ascendc_sim")
    with tempfile.TemporaryDirectory() as generated:
        Path(generated, "ascendc_sim").mkdir()
        for name, text in for_cpp.headers(_CHIP, None).items():
            Path(generated, name).write_bytes(text)
        command = ["c++", "-std=c++17", "-E", "-dD", *options, f"-I{_INCLUDE}", f"-I{generated}", "-x", "c++", "-"]
        parts = _LINE_MARKER.split(subprocess.check_output(command, input=source, text=True))
    stretches = zip(map(Path, parts[1::2]), parts[2::2], strict=True)
    return "".join(text for path, text in stretches if path.is_relative_to(_INCLUDE))


@cache
def in_headers() -> dict[str, Declaration]:
    """All that is public, by qualified name."""
    # Comments name the unused parameters, and only the front end's reading has address spaces.
    return declarations_in(_preprocessed("-CC", "-DASC_FRONT_END"))


def needing_entries() -> set[str]:
    """The calls, their classes, and the structs and enums that those take."""
    found = in_headers()
    needed = {name for name, each in found.items() if each.kind == "function" and _CALL.fullmatch(name)}
    needed |= {owner for name in needed if (owner := name.rpartition("::")[0]) in found}
    types = {name for name, each in found.items() if each.kind in ("class", "enum") and not name.startswith("optiling")}
    latest = needed
    while latest:
        parts = [found[name] for name in latest]
        taken = [one for each in parts for form in each.forms for one in (*form.parameters, *form.template)]
        taken += [one for each in parts for one in (*each.fields, *each.template)]
        words = {word for each in taken for word in re.findall(r"\w+", each.type)}
        latest = {name for name in types - needed if name.rpartition("::")[2] in words}
        needed |= latest
    return needed


def refreshed() -> dict[Path, str]:
    """What the manual's declarations and the lists of missing names should hold, given the headers."""
    present = set(re.findall(r"\w+", _preprocessed()))
    files = {
        path: "".join(f"{name}\n" for name in path.read_text(encoding="utf-8").split() if name not in present)
        for path in NAME_LISTS
    }
    described = {}
    for name, each in in_headers().items():
        each.area = next((area for area in entries.area_names() if entries.describes(area, name)), "")
        files_with_one = (file for file in example_files.file_names() if example_files.example_in(file, name))
        each.examples = next(files_with_one, "") if each.area else ""
        if each.area or (each.kind == "alias" and each.bases[0][:1].isupper()):
            described[name] = each
    return {**files, declarations.FILE: declarations.encoded(described)}


if __name__ == "__main__":
    for file, content in refreshed().items():
        file.write_text(content, encoding="utf-8")
