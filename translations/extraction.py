"""Everything that is to be translated, by the .po file that holds it."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir

from figures.collection import drawings
from hub_kernel_ext.base.language import LOCALE
from hub_kernel_ext.base.paths import COURSE, NOTEBOOKS
from hub_kernel_ext.base.rewording import messages_of, with_comments
from hub_kernel_ext.course.editions import FRONT_LESSON, kernels_to_read, translate_cells
from hub_kernel_ext.course.exercise import Exercise, all_exercises, lesson_folder
from hub_kernel_ext.course.lesson_words import requirements_in, words_of
from hub_kernel_ext.course.notebooks import read_notebook

_METHODS = [
    ("**.py", "python"),
    ("**.html", "jinja2"),
    ("**.md.jinja", "jinja2"),
    ("**.toml", "hub_kernel_ext.catalogue.extraction:extract"),
]
_KEYWORDS = {"tr": None, "trn": (1, 2), "trc": ((1, "c"), 2), "tr_later": None}


def templates(language: str) -> dict[Path, Catalog]:
    return dict([*_of_the_product(language), *_of_the_lessons(language)])


def _of_the_product(language: str) -> Iterator[tuple[Path, Catalog]]:
    parts = {name: Catalog(language) for name in ("interface", "findings", "manual")}
    for root in ("hub_kernel_ext", "ascendc_sim/manual"):
        for file, _, text, notes, context in extract_from_dir(COURSE / root, _METHODS, keywords=_KEYWORDS):
            part = "interface" if not file.endswith(".toml") else "findings" if root == "hub_kernel_ext" else "manual"
            # The files are read as one, so a message stands in only one of them.
            home = next((each for each in parts.values() if each.get(text, context)), parts[part])
            home.add(text, locations=[(f"{root}/{file}", None)], auto_comments=notes[:1], context=context)  # type: ignore[list-item]
    return ((LOCALE / language / f"{name}.po", each) for name, each in parts.items())


def _of_the_lessons(language: str) -> Iterator[tuple[Path, Catalog]]:
    figures, exercises = drawings(), all_exercises()
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        folder, catalog = lesson_folder(path), Catalog(language)
        notes = list(_of_cells(path))
        notes += [
            (text, f"figure {each.name}")
            for each in figures
            if each.lesson == folder.name
            for text in messages_of(each.svg)
        ]
        notes += [note for each in exercises if each.folder.parent == folder for note in _of_exercise(each)]
        for kernel in kernels_to_read() if folder == FRONT_LESSON else ():
            notes += [(text, "comment") for text in messages_of(partial(with_comments, kernel.read_text("utf-8")))]
        for text, note in notes:
            if text not in catalog:
                catalog.add(text, auto_comments=[note])
        yield folder / f"{language}.po", catalog


def _of_cells(path: Path) -> Iterator[tuple[str, str]]:
    notebook = read_notebook(path)
    for cell in list(notebook.cells):
        notebook.cells = [cell]
        for text in messages_of(partial(translate_cells, notebook)):
            is_string = any(f"{quote}{text}{quote}" in cell.source for quote in "\"'")
            yield text, "prose" if cell.cell_type == "markdown" else "string" if is_string else "comment"


def _of_exercise(exercise: Exercise) -> Iterator[tuple[str, str]]:
    yield from (
        (text, f"exercise {exercise.folder.name}") for text in messages_of(partial(words_of, exercise.manifest))
    )
    yield from ((text, "requirement") for text in requirements_in(exercise.folder / "reference.py"))
    for stem in ("starter", "solution"):
        yield from ((text, "comment") for text in messages_of(partial(with_comments, exercise.text(stem))))
