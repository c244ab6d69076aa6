"""Finds exercises, which are folders of data."""

import difflib
import importlib.util
import os
import runpy
import shlex
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.paths import LESSONS, NOTEBOOKS
from hub_kernel_ext.base.rewording import refilled, with_comments
from hub_kernel_ext.base.words import tr, tr_later
from hub_kernel_ext.course.lesson_words import Words, requirements_in, translator, words_of
from hub_kernel_ext.course.manifest import Manifest
from hub_kernel_ext.toolchain.sources import read_source
from hub_kernel_ext.toolchain.tokens import tokenize

MANIFEST_NAME = "exercise.toml"
_MISSING = {
    "starter": tr_later("This copy of the course has no starter for {id}."),
    "solution": tr_later("This copy of the course has no solution for {id}."),
}
_Model = TypeVar("_Model", bound=BaseModel)


def read_toml(path: Path, model: type[_Model]) -> _Model:
    try:
        return model.model_validate(tomllib.loads(read_source(path)))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: {error}") from None
    except ValidationError as error:
        places = ((".".join(map(str, each["loc"])), each["msg"]) for each in error.errors()[:3])
        raise UsageError(f"{path}: {'; '.join(': '.join(filter(None, each)) for each in places)}") from None


@dataclass
class Exercise:
    folder: Path

    @property
    def lesson(self) -> str:
        return self.folder.parent.name

    @property
    def id(self) -> str:
        return f"{self.lesson}/{self.folder.name}"

    @cached_property
    def manifest(self) -> Manifest:
        return read_toml(self.folder / MANIFEST_NAME, Manifest)

    @property
    def words(self) -> Words:
        """In the learner's language."""
        return words_of(self.manifest, translator(self.folder.parent))

    def requirement(self, message: str) -> str:
        """One that its `check` has given, in the learner's language."""
        return refilled(message, requirements_in(self.folder / "reference.py"), translator(self.folder.parent))

    @cached_property
    def check(self) -> Callable[..., Any]:
        path = self.folder / "reference.py"
        found: Callable[..., Any] | None = runpy.run_path(str(path)).get("check") if path.is_file() else None
        if found is None:
            raise UsageError(tr("{path} must define a function `check`.", path=path))
        return found

    @property
    def missing_packages(self) -> list[str]:
        return [name for name in self.manifest.needs if importlib.util.find_spec(name) is None]

    def file(self, stem: str) -> Path | None:
        """The starter or the solution, whatever its suffix. A course may be handed out without solutions."""
        return min(self.folder.glob(f"{stem}.*"), default=None)

    def text(self, stem: str) -> str:
        if (path := self.file(stem)) is None:
            raise UsageError(tr(_MISSING[stem], id=self.id))
        return read_source(path)

    def shown(self, stem: str) -> str:
        """With its comments in the learner's language."""
        return with_comments(self.text(stem), translator(self.folder.parent))

    def is_copy(self, stem: str, source: str) -> bool:
        """Whether `source` is the starter or the solution, but for layout and comments."""
        return self.file(stem) is not None and _words(source) == _words(self.text(stem))


def _words(source: str) -> list[str]:
    code, directives = tokenize(source.removeprefix("\ufeff"))
    return [token.text for tokens in (*directives, code) for token in tokens]


def _own_folders() -> list[Path]:
    """An instructor's additions: lessons, with their notebooks beside them."""
    return [Path(folder).absolute() for folder in os.environ.get("ASCENDC_HUB_LESSONS", "").split(os.pathsep) if folder]


def all_notebooks() -> list[Path]:
    return [path for folder in (NOTEBOOKS, *_own_folders()) for path in sorted(folder.glob("*.ipynb"))]


def notebook_of(lesson: str) -> Path | None:
    return next((path for path in all_notebooks() if lesson_folder(path).name == lesson), None)


def lesson_folder(notebook: Path) -> Path:
    return (LESSONS if notebook.parent == NOTEBOOKS else notebook.parent) / notebook.stem.partition("_")[2]


def exercises_by_id() -> dict[str, Exercise]:
    extra = _own_folders()
    found = (Exercise(path.parent) for root in (LESSONS, *extra) for path in root.glob(f"*/*/{MANIFEST_NAME}"))
    return {exercise.id: exercise for exercise in found}


def all_exercises() -> list[Exercise]:
    """In the order of the course. Lessons with no notebook come last."""
    exercises = exercises_by_id().values()
    notebooks = {lesson: notebook_of(lesson) for lesson in {exercise.lesson for exercise in exercises}}
    rank = {lesson: (path is None, path.name if path else lesson) for lesson, path in notebooks.items()}
    return sorted(exercises, key=lambda exercise: (rank[exercise.lesson], exercise.manifest.order, exercise.id))


def find_exercise(name: str) -> Exercise:
    exercises = exercises_by_id()
    if name in exercises:
        return exercises[name]
    close = [each for each in exercises if each.endswith(f"/{name}")] or difflib.get_close_matches(name, exercises, 1)
    advice = tr("Did you mean {name}?", name=close[0]) if close else tr("`ascendc-hub progress` lists them.")
    raise UsageError(tr("There is no exercise {name!r}. {advice}", name=name, advice=advice))


def exercise_cell(exercise: Exercise, source: str, flags: Sequence[str] = ()) -> str:
    return f"%%ascendc --exercise {shlex.join([exercise.id, *flags])}\n{source.rstrip()}"
