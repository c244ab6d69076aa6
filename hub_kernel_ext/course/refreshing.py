"""Makes the notebooks that the repository stores, with their outputs."""

import tempfile
from pathlib import Path
from typing import Any

import nbformat

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.language import ENGLISH, VARIABLE, languages, speaking
from hub_kernel_ext.base.paths import NOTEBOOKS
from hub_kernel_ext.base.storage import write_atomically
from hub_kernel_ext.base.variables import variable_set
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.editions import edition_of
from hub_kernel_ext.course.exercise import all_notebooks
from hub_kernel_ext.course.notebooks import Notebook, notebook_bytes, read_notebook, with_true_cells

_KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def original_of(path: Path) -> Path | None:
    """The notebook itself if it is one of the course's, or the one that it translates."""
    path = path.resolve()
    if path.parent.name in languages() and path.parent.parent == NOTEBOOKS:
        path = NOTEBOOKS / path.name
    return next((each for each in all_notebooks() if each.resolve() == path), None)


def refresh(path: Path, original: Path) -> None:
    """Brings its cells up to date, runs it, and stores its outputs."""
    if path.resolve() == original.resolve():
        _store_run(with_true_cells(read_notebook(path)), path, ENGLISH)
        return
    with speaking(name := path.resolve().parent.name):
        notebook = edition_of(original)
    _store_run(notebook, path, name)


def _store_run(notebook: Notebook, path: Path, language: str) -> None:
    import papermill

    cells, notebook.metadata = notebook.cells, nbformat.from_dict({"kernelspec": _KERNEL})
    # The stored outputs are those of a new learner, whatever progress the author has saved.
    with (
        tempfile.TemporaryDirectory() as folder,
        variable_set("ASCENDC_HUB_WORKSPACE", folder),
        variable_set(VARIABLE, language),
    ):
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
