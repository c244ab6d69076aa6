"""The course's notebooks as documents, and which cells are copies of files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.language import ENGLISH, speaking
from hub_kernel_ext.base.paths import COURSE
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.exercise import find_exercise
from hub_kernel_ext.toolchain.sources import read_source

Notebook = Any
Cell = Any

_EXERCISE_LINE = re.compile(r"\s*%%ascendc\b[^\n]*?--exercise[ =]+(\S+)")
_TASK_TAG, _SOURCE_TAG = "task", "source:"


class UnreadableNotebook(UsageError):
    def __init__(self, path: Path, why: str) -> None:
        super().__init__(tr("{path} is not a readable notebook: {why}", path=path, why=why))
        self.why = why


def read_notebook(path: Path) -> Notebook:
    try:
        # Not nbformat.reads, which prints what breaks its schema and then goes on with it.
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
        for number, cell in enumerate(notebook.cells, 1):
            for part in ("cell_type", "source"):
                if not isinstance(cell.get(part), str):
                    raise ValueError(tr("cell {number} has no {part}", number=number, part=part))
        return notebook
    except Exception as error:
        # nbformat passes on whatever a malformed document makes it trip over.
        raise UnreadableNotebook(path, str(error)[:200]) from error


def notebook_bytes(notebook: Notebook) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def without_outputs(notebook: Notebook) -> Notebook:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def exercise_id(cell: Cell) -> str | None:
    found = _EXERCISE_LINE.match(cell.source) if cell.cell_type == "code" else None
    return found[1].strip("'\"") if found else None


def is_task(cell: Cell) -> bool:
    return _TASK_TAG in cell.metadata.get("tags", [])


def true_cells(notebook: Notebook) -> Iterator[tuple[str, str, Cell | None]]:
    """The type and text that each cell should have, with the cell that stands there, if any."""
    task = None
    for cell in notebook.cells:
        tags, magic = cell.metadata.get("tags", []), cell.source.partition("\n")[0]
        copied = next((tag.removeprefix(_SOURCE_TAG) for tag in tags if tag.startswith(_SOURCE_TAG)), None)
        if is_task(cell):
            task = cell
        elif name := exercise_id(cell):
            exercise = find_exercise(name)
            heading = tr("Exercise: {title}", title=exercise.words.title)
            yield "markdown", f"### {heading}\n\n{exercise.words.task}", task
            yield "code", f"{magic}\n{exercise.shown('starter').rstrip()}", cell
            task = None
        else:
            yield cell.cell_type, f"{magic}\n{read_source(COURSE / copied).rstrip()}" if copied else cell.source, cell


def drifted_cells(notebook: Notebook) -> list[str]:
    """The first line of each cell that differs from the file that it is a copy of."""
    with speaking(ENGLISH):
        return [
            text.partition("\n")[0] for _, text, cell in true_cells(notebook) if cell is None or cell.source != text
        ]


def with_true_cells(notebook: Notebook) -> Notebook:
    """Copies starters, tasks and kernels into the cells of an original."""
    cells = []
    with speaking(ENGLISH):
        for _, text, old in true_cells(notebook):
            cells.append(old or nbformat.v4.new_markdown_cell(metadata={"tags": [_TASK_TAG]}))
            cells[-1].source = text
    notebook.cells = cells
    return notebook
