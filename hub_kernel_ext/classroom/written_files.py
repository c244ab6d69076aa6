"""The files that a notebook's cells write, known without running it."""

import posixpath
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

from IPython.core.magics.osm import OSMagics

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.classroom.answers import magic_of
from hub_kernel_ext.course.notebooks import Notebook
from hub_kernel_ext.notebook.magics import AscendcMagics, parse_line

Files = dict[PurePosixPath, bytes]


class Writing(NamedTuple):
    position: int  # of its cell
    path: PurePosixPath
    content: bytes

    def gives(self, path: PurePosixPath, content: bytes) -> bool:
        """Line ends may have changed on the way to the instructor."""
        return path == self.path and content.split() == self.content.split()


def writings_of(notebook: Notebook, home: PurePosixPath) -> list[Writing]:
    """`home` is the notebook's folder in the hand-in. What would be written outside the hand-in is left out."""
    writings: list[Writing] = []
    for position, cell in enumerate(notebook.cells):
        # A cell with bad options writes nothing, and running the notebook reports it.
        with suppress(UsageError):
            if (magic := magic_of(cell)) is None:
                continue
            if magic.name == "ascendc_file":
                name, appends = parse_line(AscendcMagics.ascendc_file, magic.line).path, False
            elif magic.name in ("writefile", "file"):
                given = parse_line(OSMagics.writefile, magic.line)
                name, appends = given.filename, given.append
            else:
                continue
            path = PurePosixPath(posixpath.normpath(home / name))
            if not (path.is_absolute() or ".." in path.parts):
                before = files_at(writings, position).get(path, b"") if appends else b""
                writings.append(Writing(position, path, before + magic.body.removesuffix("\n").encode() + b"\n"))
    return writings


def files_at(writings: list[Writing], position: int) -> Files:
    """Each file as the cells above `position` leave it. One that only later cells write is as they leave it."""
    last = {each.path: each.content for each in writings}
    return last | {each.path: each.content for each in writings if each.position < position}
