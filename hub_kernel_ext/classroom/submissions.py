"""What a class hands in: a folder, or a single notebook, for each learner."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.course.exercise import exercises_by_id
from hub_kernel_ext.course.notebooks import Notebook, exercise_id
from hub_kernel_ext.errors import UsageError

MOST_BYTES = 20_000_000
_SOURCE_SUFFIXES = {".asc", ".cpp", ".h", ".hpp", ".json", ".py", ".txt"}


class Submission(NamedTuple):
    learner: str
    path: Path
    has_folder: bool


def _files_under(folder: Path) -> list[Path]:
    """Neither hidden files nor links, which could lead to another learner's work."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in found if path.is_file() and not path.is_symlink())


def find_submissions(folder: Path) -> tuple[list[str], list[Submission]]:
    """Every learner, also one with no notebook, and every notebook."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder.")
    submissions = []
    for path in _files_under(folder):
        if path.suffix == ".ipynb":
            first, *rest = path.relative_to(folder).parts
            submissions.append(Submission(first if rest else path.stem, path, bool(rest)))
    if not submissions:
        raise UsageError(f"{folder} holds no notebooks. It should have a folder, or a notebook, for each learner.")
    folders = {path.name for path in folder.iterdir() if path.is_dir() and not path.name.startswith(".")}
    return sorted(folders | {each.learner for each in submissions}), submissions


def attempts_in(notebook: Notebook) -> list[tuple[str, str]]:
    """The ID and source of each exercise cell that is no longer the starter."""
    exercises = exercises_by_id()
    cells = ((exercise_id(cell), cell.source.lstrip().partition("\n")[2]) for cell in notebook.cells)
    return [
        (name, source)
        for name, source in dict.fromkeys(cells)
        if name in exercises and source.split() != exercises[name].text("starter").split()
    ]


def copy_sources(submission: Submission, into: Path) -> None:
    """The files that the notebook may include or import, so that running it changes nothing that was handed in."""
    room = MOST_BYTES
    for path in _files_under(submission.path.parent) if submission.has_folder else []:
        if path.suffix in _SOURCE_SUFFIXES and path.stat().st_size <= room:
            room -= path.stat().st_size
            target = into / path.relative_to(submission.path.parent)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
