"""Reads what the simulator supports from its headers. `python -m ascendc_sim.api_table` refreshes what is stored."""

import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from ascendc_sim.build import ROOT
from ascendc_sim.chips import DEFAULT_SOC, OWN_NAMES, Family, families, for_cpp, is_header_of_others, simulated_chips
from ascendc_sim.manual import declarations, entries, example_files
from ascendc_sim.manual.declarations import Declaration
from ascendc_sim.manual.headers import declarations_in

_DEFAULT = simulated_chips()[DEFAULT_SOC].family
# The other families read the same declarations as the default one.
_EXTENDING = [family for family in families() if family.own_headers]
_NAME_LISTS = ("not_simulated.txt", "of_other_chips.txt")
_INCLUDE = ROOT / "include"
_ALIAS = re.compile(r"\b(?:namespace |using [\w:]*::)(\w+)(?: =|;)")
_LINE_MARKER = re.compile(r'^# \d+ "(.*)".*$', re.MULTILINE)
# The simulator's own functions are in lower case, and so are the compiler's intrinsics, which may go without an entry.
_CALL = re.compile(r"(?!optiling::\w+::)(.*::)?([A-Z]\w*[a-z]\w*|acl\w+|asc_\w+|printf)")


@cache
def _preprocessed(family: Family, *options: str) -> str:
    """The simulator's own headers, with their macros both defined and expanded."""
    headers = (path.relative_to(_INCLUDE).as_posix() for path in sorted(_INCLUDE.rglob("*.h")))
    public = (name for name in headers if not name.startswith("ascendc_sim/") and not is_header_of_others(name, family))
    source = "".join(f'#include "{header}"\n' for header in public)
    with tempfile.TemporaryDirectory() as generated:
        Path(generated, "ascendc_sim").mkdir()
        for name, text in for_cpp.headers(simulated_chips()[family.soc], None).items():
            Path(generated, name).write_bytes(text)
        command = ["c++", "-std=c++17", "-E", "-dD", *options, f"-I{_INCLUDE}", f"-I{generated}", "-x", "c++", "-"]
        parts = _LINE_MARKER.split(subprocess.check_output(command, input=source, text=True))
    stretches = zip(map(Path, parts[1::2]), parts[2::2], strict=True)
    return "".join(text for path, text in stretches if path.is_relative_to(_INCLUDE))


@cache
def _declared_for(family: Family) -> dict[str, Declaration]:
    # Comments name the unused parameters, and only the front end's reading has address spaces.
    return declarations_in(_preprocessed(family, "-CC", "-DASC_FRONT_END"))


@cache
def in_headers() -> dict[str, Declaration]:
    """All that is public on any chip, by qualified name."""
    found = _declared_for(_DEFAULT)
    for family in _EXTENDING:
        own = _declared_for(family)
        found = {name: _merged(found.get(name), own.get(name), family.architecture) for name in found | own}
    return found


def _merged(usual: Declaration | None, own: Declaration | None, architecture: str) -> Declaration:
    if usual is None:
        assert own is not None
        return replace(own, only_on=architecture)
    if own is None:
        return replace(usual, not_on=architecture)
    forms = [each if each in own.forms else replace(each, not_on=architecture) for each in usual.forms]
    forms += [replace(each, only_on=architecture) for each in own.forms if each not in usual.forms]
    names = {each.name for each in usual.fields}
    return replace(usual, forms=forms, fields=[*usual.fields, *(each for each in own.fields if each.name not in names)])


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


def _words(family: Family) -> set[str]:
    return set(re.findall(r"\w+", _preprocessed(family)))


def _aliases(family: Family) -> set[str]:
    return set(_ALIAS.findall(re.sub(r"(?m)^#.*", "", _preprocessed(family))))


def _own_names(family: Family) -> set[str]:
    """What a source for another chip would fail on. Inner names, such as Reg::Load, could as well be the learner's."""
    paths = (name.removeprefix("AscendC::").split("::") for name in _declared_for(family))
    outer = {path[0] for path in paths if not re.fullmatch(r"ASC_\w+", path[0])}
    outer |= _aliases(family) - _aliases(_DEFAULT)
    # Those of the maths library are the host's too.
    maths = {
        name
        for name, each in _declared_for(family).items()
        if each.kind == "function" and re.fullmatch(r"[a-z\d]+", name)
    }
    usual = {word for name in _declared_for(_DEFAULT) for word in name.split("::")}
    missed = (_DEFAULT.design.not_simulated | _DEFAULT.design.of_other_chips) & _words(family) - _words(_DEFAULT)
    return outer - maths - usual | missed


def refreshed() -> dict[Path, str]:
    """What the manual's declarations and the lists of names should hold, given the headers."""
    lists = {family.folder / OWN_NAMES: sorted(_own_names(family)) for family in _EXTENDING}
    for family in (_DEFAULT, *_EXTENDING):
        present = _words(family)
        for path in filter(Path.exists, (family.folder / name for name in _NAME_LISTS)):
            lists[path] = [name for name in path.read_text(encoding="utf-8").split() if name not in present]
    files = {path: "".join(f"{name}\n" for name in names) for path, names in lists.items()}
    described = {}
    for name, each in in_headers().items():
        each.area = next((area for area in entries.area_names() if entries.describes(area, name)), "")
        files_with_one = (file for file in example_files.file_names() if example_files.example_in(file, name))
        # Threads have calls of the same names as those on tensors.
        each.examples = next(files_with_one, "") if each.area and "::Simt::" not in name else ""
        if each.area or (each.kind == "alias" and each.bases[0][:1].isupper()):
            described[name] = each
    return {**files, declarations.FILE: declarations.encoded(described)}


if __name__ == "__main__":
    for file, content in refreshed().items():
        file.write_text(content, encoding="utf-8")
