"""Finds the drawings."""

import pkgutil
from collections.abc import Collection
from importlib import import_module

from figures import lessons
from figures.board.diagrams import Drawing


def drawings(chosen: Collection[str] = ()) -> list[Drawing]:
    """Those of these lessons, or of all."""
    names = chosen or [each.name for each in pkgutil.iter_modules(lessons.__path__)]
    modules = (import_module(f"{lessons.__name__}.{name}") for name in names)
    return [each for module in modules for each in vars(module).values() if isinstance(each, Drawing)]


def labels_of(drawing: Drawing) -> list[str]:
    """What a translator must be given. Every label passes through here, so none can be forgotten."""
    labels: dict[str, str] = {}
    drawing.svg(lambda label: labels.setdefault(label, label))
    return list(labels)
