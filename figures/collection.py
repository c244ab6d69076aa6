"""Finds the drawings."""

import pkgutil
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from figures import lessons
from figures.board.diagrams import Drawing
from hub_kernel_ext.base.language import ENGLISH, speaking
from hub_kernel_ext.base.paths import LESSONS, NOTEBOOKS
from hub_kernel_ext.course.lesson_words import translator


def drawings(chosen: Collection[str] = ()) -> list[Drawing]:
    """Those of these lessons, or of all."""
    names = chosen or [each.name for each in pkgutil.iter_modules(lessons.__path__)]
    modules = (import_module(f"{lessons.__name__}.{name}") for name in names)
    return [each for module in modules for each in vars(module).values() if isinstance(each, Drawing)]


def path_of(drawing: Drawing, language: str) -> Path:
    if language == ENGLISH:
        return NOTEBOOKS / f"figures/{drawing.name}.svg"
    return NOTEBOOKS / language / f"figures/{drawing.name}.{language}.svg"


def svg_of(drawing: Drawing, language: str) -> str:
    with speaking(language):
        return drawing.svg(translator(LESSONS / drawing.lesson))
