"""The course as its panel shows it: lessons, their exercises, and which are passed."""

import json
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from hub_kernel_ext.base.folders import STATE_FOLDER
from hub_kernel_ext.course.exercise import Exercise, all_notebooks, lesson_folder, notebook_of
from hub_kernel_ext.course.lesson_words import translator
from hub_kernel_ext.course.medals import name_of_medal
from hub_kernel_ext.course.passes import Standing, standing
from hub_kernel_ext.course.workspace import find_workspace

_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)


class Outline:
    """The panel asks every few seconds, so the course is read again only when the progress has changed."""

    def __init__(self, root: Path) -> None:
        """`root` is the folder that JupyterLab shows."""
        self._root, self._workspace = root.resolve(), find_workspace().resolve()
        self._version: object = None
        self._standing: Standing | None = None

    def as_json(self) -> dict[str, Any]:
        current = self._current()
        exercises = {_notebook(lesson) or lesson: each for lesson, each in current.lessons.items()}
        # Also the lessons that have no exercise, and last the exercises that have no notebook.
        lessons = dict.fromkeys([*sorted(all_notebooks(), key=lambda path: path.name), *exercises])
        return {
            "lessons": [self._lesson(each, exercises.get(each, []), current) for each in lessons],
            "next": current.next and current.next.id,
            "remarks": current.remarks,
        }

    def _current(self) -> Standing:
        version = self._progress_version()
        if self._standing is None or version != self._version:
            self._standing = standing()
            # Reading has set a damaged file aside. What was said of that stays until there is a new one.
            self._version = version if self._progress_version() else None
        return self._standing

    def _progress_version(self) -> object:
        with suppress(OSError):
            status = (self._workspace / STATE_FOLDER / "progress.json").stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return None

    def _lesson(self, notebook: Path | str, exercises: list[Exercise], current: Standing) -> dict[str, Any]:
        own = self._workspace / notebook.name if isinstance(notebook, Path) else None
        is_shown = own is not None and own.is_file() and own.is_relative_to(self._root)
        return {
            "title": _title(notebook) if isinstance(notebook, Path) else notebook,
            "notebook": own.relative_to(self._root).as_posix() if own and is_shown else None,
            "exercises": [_exercise(each, current) for each in exercises],
        }


def _exercise(exercise: Exercise, current: Standing) -> dict[str, Any]:
    shown: dict[str, Any] = {"id": exercise.id, "title": exercise.words.title, "passed": exercise.id in current.done}
    if medal := current.medals.get(exercise.id):
        shown["medal"] = {"kind": medal, "name": name_of_medal(medal)}
    return shown


_notebook = cache(notebook_of)


@cache
def _title(notebook: Path) -> str:
    translate = translator(lesson_folder(notebook))
    with suppress(OSError, ValueError, KeyError, TypeError):
        for cell in json.loads(notebook.read_bytes())["cells"]:
            if cell["cell_type"] == "markdown" and (found := _HEADING.search(translate("".join(cell["source"])))):
                return found[1].replace("`", "").strip()
    return notebook.stem
