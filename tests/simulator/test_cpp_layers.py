"""The simulator's folders include each other in one direction."""

import re

from helpers import ROOT

SOURCE = ROOT / "ascendc_sim/src"
PUBLIC = ROOT / "ascendc_sim/include"

# Lowest first. A folder may include those of earlier rows, but none beside it.
LAYERS = (
    ("base",),
    ("report",),
    ("machine",),
    ("instructions", "checks", "timing", "trace"),
    ("matmul", "registers", "checks/core"),
    ("checks/cross_core",),
    ("audience", "simt"),
    ("acl",),
    ("aclnn", "hooks"),
    ("operators",),
)
LEVELS = {folder: level for level, row in enumerate(LAYERS) for folder in row}
LISTENERS = {"checks", "checks/core", "checks/cross_core", "timing", "trace"}
EXECUTION = {"instructions", "matmul", "registers"}


def files_in(folder):
    return [path for path in sorted(folder.rglob("*")) if path.suffix in (".h", ".cpp", ".def")]


def includes_of(path):
    return re.findall(r'^\s*#\s*include\s*["<]([^">]+)', path.read_text(encoding="utf-8"), re.MULTILINE)


def layer_of(path):
    return next((name for folder in path.relative_to(SOURCE).parents if (name := folder.as_posix()) in LEVELS), None)


def private_includes(path):
    """Those of src/, also by a path that starts from the including file."""
    found = ((folder / name).resolve() for name in includes_of(path) for folder in (SOURCE, path.parent))
    return [header for header in found if header.is_file() and header.is_relative_to(SOURCE.resolve())]


def crossings():
    for path in files_in(SOURCE):
        for header in private_includes(path):
            if (theirs := layer_of(SOURCE / header.relative_to(SOURCE.resolve()))) != (mine := layer_of(path)):
                yield f"{path.relative_to(SOURCE)} includes {header.name} of {theirs}", mine, theirs


def test_every_file_is_in_a_layer():
    assert {layer_of(path) for path in files_in(SOURCE)} == set(LEVELS)


def test_includes_go_down():
    assert [text for text, mine, theirs in crossings() if LEVELS[theirs] >= LEVELS[mine]] == []


def test_execution_and_listeners_know_nothing_of_each_other():
    assert [text for text, *both in crossings() if LISTENERS & set(both) and EXECUTION & set(both)] == []


def test_a_check_of_one_core_cannot_reach_the_machine():
    assert [path.name for path in files_in(SOURCE / "checks/core") if "machine/machine.h" in includes_of(path)] == []


def test_public_headers_include_nothing_private():
    assert {path.name: found for path in files_in(PUBLIC) if (found := private_includes(path))} == {}
