"""Turns a cell and its magic's options into what the front end is asked about."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ascendc_front_end.model import Read
from hub_kernel_ext.backends import editing
from hub_kernel_ext.backends.chips import nearest_simulated
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.editor import repairs
from hub_kernel_ext.editor.cell import Cell
from hub_kernel_ext.editor.cursor import Cursor
from hub_kernel_ext.editor.operator_headers import header_folder
from hub_kernel_ext.records.finding import CELL
from hub_kernel_ext.toolchain.sections import at_paths, file_of, sections_of
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

API_NAMESPACE = "AscendC"
_USING_API = f"namespace {API_NAMESPACE} {{}} using namespace {API_NAMESPACE};\n"
_PROJECT_SIDES = ("op_host", "op_kernel")
_NOWHERE = Path("/nonexistent")  # the folder of a project that only a cell holds
_OPENS_API = re.compile(rf"\bnamespace\s+(?:::)?{API_NAMESPACE}\s*[;{{]")
_OWN_INCLUDE = re.compile(r'#\s*include\s*"(?!kernel_operator\.h|acl/)')


def chip_of(cell: Cell) -> str | None:
    """The simulated chip that is nearest to its `--soc`, which may be half typed."""
    soc = cell.value("soc")
    return nearest_simulated(soc) if soc else None


@dataclass
class Surroundings:
    cell: Cell
    cursor: Cursor
    file_of_exercise: Callable[[str], Path | None]  # in an operator project, for which an exercise's cell stands

    def __post_init__(self) -> None:
        path = self._path()
        sides = [folder for folder in path.parents if folder.name in _PROJECT_SIDES][:1] if path else []
        folders = [*(Path(each).absolute() for each in self.cell.values("folders")), *sides]
        main = SourceFile(CELL, self.cursor.text, path.parent if path else working_folder())
        whole = SourceFile(CELL, self.cell.source, main.folder)
        main.unwritten = at_paths(_NOWHERE, {each.name: file_of(whole, each) for each in sections_of(whole.text)})
        self._sources = Sources(main, folders, editing.library_folders())
        self._includes = list(self._sources.main.edits)

    @property
    def opens_api(self) -> bool:
        """Whether the API's names can be written without their namespace."""
        texts = [self.cursor.text[: self.cursor.offset], *(file.text for file in self._sources.files[1:])]
        uncommented = (re.sub(r"//[^\n]*", "", text) for text in texts)
        return any(map(_OPENS_API.search, uncommented))

    def readings(self, *, plain_first: bool, using_api: bool) -> Iterator[Read]:
        """Ways to read the source, to be tried until one gives an answer. In a template there are two.

        `using_api` finds the API's names without their namespace, but may make a learner's own ambiguous.
        """
        prologue = self._dtypes() + _USING_API * using_api
        closed = list(repairs.closed_brackets(self.cursor))
        plain = list(repairs.without_templates(self.cursor))
        for edits in ([plain, []] if plain_first else [[], plain]) if plain else [[]]:
            self._sources.main.edits = [*self._includes, *closed, *edits]
            yield editing.source_for_editor(
                self._sources, self._flags(), prologue, chip_of(self.cell), self.cell.value("cann")
            )

    def _path(self) -> Path | None:
        if path := self.cell.value("path"):
            return Path(path).absolute()
        if section := self.cell.section_at(self.cursor.offset):
            return _NOWHERE / section.name
        exercise = self.cell.value("exercise")
        # Finding the exercise loads the course, which most cells need not wait for.
        return self.file_of_exercise(exercise) if exercise and _OWN_INCLUDE.search(self.cursor.text) else None

    def _flags(self) -> list[str]:
        defines = (each for each in self.cell.values("defines") if re.match(r"[^\W\d]", each))
        headers = filter(None, (header_folder(Path(each)) for each in self.cell.values("op")))
        return [*(f"-D{each}" for each in defines), *(f"-I{each}" for each in headers)]

    def _dtypes(self) -> str:
        """An operator's build defines the types of its tensors. Any type will do here."""
        names = sorted({name for file in self._sources.learner_files for name in file.tokens.names})
        typed = (name for name in names if re.fullmatch(r"DTYPE_[A-Z0-9_]+", name))
        is_project = any(side in self._sources.main.folder.parts for side in _PROJECT_SIDES)
        return "".join(f"#ifndef {name}\n#define {name} float\n#endif\n" for name in typed if is_project)
