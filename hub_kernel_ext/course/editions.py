"""The course's notebooks and kernels in the learner's language. Code exists once, in the English ones."""

import re
from collections.abc import Iterator
from pathlib import Path

from hub_kernel_ext.base.language import ENGLISH, language, languages, speaking
from hub_kernel_ext.base.paths import KERNELS, LESSONS, NOTEBOOKS
from hub_kernel_ext.base.rewording import Translate, with_comments
from hub_kernel_ext.course.exercise import Exercise, lesson_folder
from hub_kernel_ext.course.lesson_words import translator
from hub_kernel_ext.course.notebooks import Cell, Notebook, exercise_id, is_task, read_notebook, true_cells

FRONT_LESSON = LESSONS / "course"  # it has the words of the front page, and of the kernels
_FIGURE = re.compile(r"(?<=\]\(figures/)\w+(?=\.svg\))")


def edition_of(original: Path) -> Notebook:
    """A translation has no outputs of its own."""
    notebook = read_notebook(original)
    if (lesson_folder(original) / f"{language()}.po").is_file():
        translate_cells(notebook, translator(lesson_folder(original)))
        for _, text, cell in true_cells(notebook):
            if cell and (is_task(cell) or exercise_id(cell)):
                cell.source = text
    return notebook


def translate_cells(notebook: Notebook, translate: Translate) -> None:
    """But for those that come from an exercise."""
    for cell in notebook.cells:
        if not (is_task(cell) or exercise_id(cell)):
            cell.source = _translated(cell, translate)


def _translated(cell: Cell, translate: Translate) -> str:
    if cell.cell_type == "code":
        return with_comments(cell.source, translate, is_python=not cell.source.startswith("%%ascendc"), strings=True)
    return _FIGURE.sub(_own_figure, translate(cell.source))


def _own_figure(found: re.Match[str]) -> str:
    """Under another name, so that a notebook which was edited in one language keeps its figures after a switch."""
    name = f"{found[0]}.{language()}"
    return name if (figures_folder() / f"{name}.svg").is_file() else found[0]


def figures_folder() -> Path:
    own = NOTEBOOKS / language() / "figures"
    return own if language() != ENGLISH and own.is_dir() else NOTEBOOKS / "figures"


def kernels_to_read() -> list[Path]:
    """Those that the lessons build. The libraries keep their English comments."""
    patterns = ("*.asc", "*.h", "clamp/op_*/*", "llm/*.asc", "llm/*.h")
    return sorted(path for pattern in patterns for path in KERNELS.glob(pattern))


def editions_of(original: Path) -> Iterator[Notebook]:
    for name in languages():
        with speaking(name):
            notebook = edition_of(original)
        yield notebook


def starters_of(exercise: Exercise) -> Iterator[str]:
    for name in languages():
        with speaking(name):
            starter = exercise.shown("starter")
        yield starter
