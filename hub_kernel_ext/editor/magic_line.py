"""Completion and help for a magic's options and their values."""

import os
import shlex
from argparse import Action
from collections.abc import Callable, Iterable

from hub_kernel_ext import catalogue
from hub_kernel_ext.backends.chips import SIMULATED_CHIPS
from hub_kernel_ext.backends.editing import RELEASE_CHOICES
from hub_kernel_ext.base.words import tr, translated
from hub_kernel_ext.editor.cell import Cell, Word
from hub_kernel_ext.editor.completion import Offer
from hub_kernel_ext.editor.help import Paragraph

_PYTHON_OPTION = "run"
_FOLDERS, _FILES = ("op", "folders"), ("path",)


def word_at(cell: Cell, cursor: int) -> Word:
    """As far as the cursor."""
    return list(cell.words(cursor))[-1]


def python_start(word: Word) -> int | None:
    """Where the Python of `--run` begins, if the word is that."""
    is_python = word.is_value and word.action is not None and word.action.dest == _PYTHON_OPTION
    return word.start + word.text.startswith(("'", '"')) if is_python else None


def line_offers(cell: Cell, word: Word, exercise_ids: Callable[[], Iterable[str]]) -> list[Offer]:
    if not word.is_value or not (word.action or word.text):
        names = (name for name in cell.options if name.startswith(word.text))
        return [Offer(name, "param", cell.options[name].help or "") for name in sorted(names, key=_without_dashes)]
    if word.action is None:
        return []
    if word.action.dest in (*_FOLDERS, *_FILES):
        return [Offer(shlex.quote(each), "path") for each in _paths(word.value, word.action.dest in _FILES)]
    values = exercise_ids() if word.action.dest == "exercise" else _choices(word.action)
    return [Offer(each, "value") for each in values if each.lower().startswith(word.value.lower())]


def _without_dashes(option: str) -> str:
    return option.lstrip("-").lower()


def _choices(action: Action) -> Iterable[str]:
    known: dict[str, Iterable[str]] = {
        "soc": SIMULATED_CHIPS,
        "cann": RELEASE_CHOICES,
        "auto_sync": ("on", "off"),
        "allow": catalogue.kinds(),
        "expect": sorted([*catalogue.kinds(), "mismatch"]),
    }
    return action.choices or known.get(action.dest, ())


def _paths(typed: str, with_files: bool) -> list[str]:
    folder, start = os.path.split(typed)
    try:
        with os.scandir(folder or ".") as entries:
            names = [each.name + "/" * each.is_dir() for each in entries if with_files or each.is_dir()]
    except (OSError, ValueError):
        return []
    shown = (name for name in names if name.startswith(start) and (start or not name.startswith((".", "__"))))
    return sorted(os.path.join(folder, name) for name in shown)


def option_help(cell: Cell, cursor: int) -> list[Paragraph]:
    """Empty unless the cursor is on an option or its value."""
    word = next((each for each in cell.words() if each.start <= cursor <= each.end), None) or word_at(cell, cursor)
    if (action := word.action) is None:
        return []
    value = "" if action.nargs == 0 else action.metavar or "|".join(action.choices or [action.dest.upper()])
    usage = " ".join([*action.option_strings, str(value)]).strip()
    paragraphs = [Paragraph.of_words(tr("`{name}`: {words}", name=usage, words=action.help or ""))]
    if word.is_value and action.dest in ("expect", "allow") and word.value in catalogue.kinds():
        title = translated(catalogue.entry(word.value)["title"])
        paragraphs.append(Paragraph.of_words(tr("`{name}`: {words}", name=word.value, words=title)))
    return paragraphs
