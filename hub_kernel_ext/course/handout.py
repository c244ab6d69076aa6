"""Copies the course into a workspace. It never overwrites what a learner has changed."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.language import SETTINGS, language, language_of, languages
from hub_kernel_ext.base.paths import COURSE, KERNELS, NOTEBOOKS
from hub_kernel_ext.base.rewording import with_comments
from hub_kernel_ext.base.storage import write_atomically
from hub_kernel_ext.base.words import tr, trn
from hub_kernel_ext.course.editions import FRONT_LESSON, edition_of, figures_folder, kernels_to_read
from hub_kernel_ext.course.exercise import all_notebooks
from hub_kernel_ext.course.lesson_words import translator
from hub_kernel_ext.course.notebooks import Notebook, notebook_bytes, read_notebook, without_outputs
from hub_kernel_ext.course.workspace import Record, open_record


class _File(NamedTuple):
    name: str  # in a workspace
    content: Notebook | bytes

    @property
    def fingerprint(self) -> str:
        return _fingerprint_of(self.content)


def _course_files() -> Iterator[_File]:
    """In the learner's language."""
    yield from (_File(path.name, edition_of(path)) for path in all_notebooks())
    yield from (_File(f"figures/{path.name}", path.read_bytes()) for path in sorted(figures_folder().glob("*.svg")))
    commented, translate = kernels_to_read(), translator(FRONT_LESSON)
    for path in filter(Path.is_file, sorted(KERNELS.rglob("*"))):
        content = path.read_bytes()
        content = with_comments(content.decode(), translate).encode() if path in commented else content
        yield _File(path.relative_to(COURSE).as_posix(), content)


def _fingerprint_of(content: Notebook | bytes) -> str:
    """Of a notebook only the text of its cells counts: running it is no edit."""
    if not isinstance(content, bytes):
        content = "\0".join(cell.source for cell in content.cells if cell.source.strip()).encode(errors="replace")
    return hashlib.sha256(content).hexdigest()


def _fingerprint(path: Path) -> str | None:
    """None if it cannot be read."""
    try:
        return _fingerprint_of(read_notebook(path) if path.suffix == ".ipynb" else path.read_bytes())
    except (OSError, UsageError):
        return None


def hand_out(workspace: Path) -> list[str]:
    """Returns what was done, as sentences."""
    if workspace.resolve() in (COURSE, NOTEBOOKS, *(NOTEBOOKS / name for name in languages())):
        raise UsageError(
            tr("{workspace} holds the course itself. Choose another folder, such as `workspace`.", workspace=workspace)
        )
    remarks, written = [], 0
    label = language() if _remember_language(workspace) else "new"
    with open_record(workspace, "handout") as record:
        for file in _course_files():
            name, fresh, target = file.name, file.fingerprint, workspace / file.name
            if _is_empty(target) and file.content:
                target.unlink()
                remarks.append(tr("{name} was empty, and has been restored.", name=name))
            elif _is_damaged(target):
                remarks.append(
                    tr(
                        "{name} cannot be read as a notebook. Rename it, and the next start brings a new one.",
                        name=name,
                    )
                )
            if _recorded(record, name) == fresh and target.exists():
                continue
            if _place(file, workspace, record):
                written += 1
            elif beside := _offer(file, label, workspace, record):
                remarks.append(
                    tr("Kept {name}, which you have changed. The new version is {beside}.", name=name, beside=beside)
                )
    done = tr("{workspace} is up to date.", workspace=workspace)
    if written:
        done = trn(
            "Wrote {count} file to {workspace}.", "Wrote {count} files to {workspace}.", written, workspace=workspace
        )
    return [*record.remarks, *remarks, done]


def _is_empty(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and path.stat().st_size == 0


def _is_damaged(path: Path) -> bool:
    try:
        return path.suffix == ".ipynb" and path.exists() and "cells" not in json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return True


def _recorded(record: Record, name: str) -> str | None:
    return record.entries.get(name, {}).get("fingerprint")


def _offer(file: _File, label: str, workspace: Path, record: Record) -> str | None:
    """Puts a new version beside the learner's, once: after that it is theirs to delete or rename."""
    path = PurePosixPath(file.name)
    stem = f"{path.with_suffix('')}."
    if any(
        other.startswith(stem) and _recorded(record, other) == file.fingerprint
        for other in record.entries.keys() - {file.name}
    ):
        return None
    names = (f"{stem}{label}{number if number > 1 else ''}{path.suffix}" for number in itertools.count(1))
    return next(beside for beside in names if _place(file._replace(name=beside), workspace, record))


def _place(file: _File, workspace: Path, record: Record) -> bool:
    """False if the learner's own work stands there."""
    target, fresh = workspace / file.name, file.fingerprint
    present = _fingerprint(target)
    is_ours = present is not None and present in (fresh, _recorded(record, file.name))
    if os.path.lexists(target) and not is_ours:
        return False
    if present != fresh:
        content = file.content
        write_atomically(target, content if isinstance(content, bytes) else notebook_bytes(without_outputs(content)))
    record.entries.setdefault(file.name, {})["fingerprint"] = fresh
    return True


def _remember_language(workspace: Path) -> bool:
    """Whether the workspace had another."""
    if language() not in languages():
        return False
    before = language_of(workspace)
    with open_record(workspace, SETTINGS) as record:
        record.entries["language"] = {"name": language()}
    return before != language()
