"""One source that holds the files of an operator project, each below a line such as `// file: op_host/add.cpp`."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.toolchain.sources import SourceFile

_HEADING = re.compile(r"^[ \t]*//[ \t]*file:[ \t]*(op_(?:host|kernel)(?:/\w[\w.+ -]*?)+)[ \t]*$", re.MULTILINE)


class Section(NamedTuple):
    name: str  # the file's path in its project
    start: int  # of its heading
    end: int


def heading(name: str) -> str:
    return f"// file: {name}"


def sections_of(text: str) -> list[Section]:
    found = list(_HEADING.finditer(text))
    spans = pairwise([*(each.start() for each in found), len(text)])
    return [Section(each[1], *span) for each, span in zip(found, spans, strict=True)]


def file_of(whole: SourceFile, section: Section) -> SourceFile:
    """Its lines keep their numbers. An edit below it does not change its text, so it is not built again."""
    text = "\n" * whole.text.count("\n", 0, section.start) + whole.text[section.start : section.end].rstrip()
    return SourceFile(whole.name, text, whole.folder, origin=whole.origin, whole=whole.text)


def at_paths(root: Path, files: dict[str, SourceFile]) -> dict[Path, SourceFile]:
    return {root / name: replace(file, folder=(root / name).parent) for name, file in files.items()}


def placed_in(root: Path, files: dict[str, SourceFile]) -> dict[str, SourceFile]:
    """Lets them include each other as if they were written there."""
    unwritten = at_paths(root, files)
    return {name: replace(unwritten[root / name], unwritten=unwritten) for name in files}
