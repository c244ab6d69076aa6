"""The course's notebooks as documents: which cells are copies of files, and how stored outputs are made."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.paths import COURSE
from hub_kernel_ext.base.storage import write_atomically
from hub_kernel_ext.base.variables import variable_set
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.exercise import find_exercise
from hub_kernel_ext.toolchain.sources import read_source

Notebook = Any
Cell = Any

_EXERCISE_LINE = re.compile(r"\s*%%ascendc\b[^\n]*?--exercise[ =]+(\S+)")
_TASK_TAG, _SOURCE_TAG = "task", "source:"
_KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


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


def _true_cells(notebook: Notebook) -> Iterator[tuple[str, str, Cell | None]]:
    """The type and text that each cell should have, with the cell that stands there, if any."""
    task = None
    for cell in notebook.cells:
        tags, magic = cell.metadata.get("tags", []), cell.source.partition("\n")[0]
        copied = next((tag.removeprefix(_SOURCE_TAG) for tag in tags if tag.startswith(_SOURCE_TAG)), None)
        if _TASK_TAG in tags:
            task = cell
        elif name := exercise_id(cell):
            exercise = find_exercise(name)
            heading = tr("Exercise: {title}", title=exercise.manifest.title)
            yield "markdown", f"### {heading}\n\n{exercise.manifest.task.strip()}", task
            yield "code", f"{magic}\n{exercise.text('starter').rstrip()}", cell
            task = None
        else:
            yield cell.cell_type, f"{magic}\n{read_source(COURSE / copied).rstrip()}" if copied else cell.source, cell


def drifted_cells(notebook: Notebook) -> list[str]:
    """The first line of each cell that differs from the file that it is a copy of."""
    return [text.partition("\n")[0] for _, text, cell in _true_cells(notebook) if cell is None or cell.source != text]


def refresh(path: Path) -> None:
    """Copies starters, tasks and kernels into their cells, runs the notebook, and stores its outputs."""
    import papermill

    notebook = read_notebook(path)
    cells = []
    for _, text, old in _true_cells(notebook):
        cells.append(old or nbformat.v4.new_markdown_cell(metadata={"tags": [_TASK_TAG]}))
        cells[-1].source = text
    notebook.cells, notebook.metadata = cells, nbformat.from_dict({"kernelspec": _KERNEL})
    # The stored outputs are those of a new learner, whatever progress the author has saved.
    with tempfile.TemporaryDirectory() as folder, variable_set("ASCENDC_HUB_WORKSPACE", folder):
        draft = Path(folder, path.name)
        draft.write_bytes(notebook_bytes(notebook))
        try:
            ran = papermill.execute_notebook(draft, None, cwd=path.parent, progress_bar=False)
        except papermill.PapermillExecutionError as error:
            raise UsageError(
                tr(
                    "{path} failed in the cell that begins {source!r}: {error}: {why}",
                    path=path,
                    source=error.source[:80],
                    error=error.ename,
                    why=error.evalue,
                )
            ) from None
    for number, (cell, executed) in enumerate(zip(cells, ran.cells, strict=True)):
        # Nothing is stored that changes from run to run.
        cell.id = f"cell-{number}"
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = _steady(executed.outputs), executed.execution_count
    notebook.metadata.language_info = {"name": "python"}
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    write_atomically(path, notebook_bytes(notebook))


def _steady(outputs: list[Any]) -> list[Any]:
    for output in outputs:
        # Without its kernel a widget is only an error message; its text stays.
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        output.get("metadata", {}).pop("ascendc_hub", None)  # the ids of a live view's widgets
    return outputs
