"""Decides which cells of a notebook are graded, and with which of the files that its cells write."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path, PurePosixPath

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.classroom.answers import Answer, read_answers
from hub_kernel_ext.classroom.hand_ins import HandIn
from hub_kernel_ext.classroom.written_files import Files, Writing, files_at, writings_of
from hub_kernel_ext.course.editions import editions_of
from hub_kernel_ext.course.exercise import find_exercise, notebook_of
from hub_kernel_ext.course.notebooks import read_notebook
from hub_kernel_ext.operators.project import HOST, KERNEL
from hub_kernel_ext.toolchain.tokens import tokens_of


@dataclass(frozen=True)
class Attempt:
    answer: Answer
    written: Files
    # Where a handed-in file is only what another cell wrote afterwards, the answer may have met this one instead.
    overwritten: Files


@cache
def _given_by(lesson: Path, home: PurePosixPath) -> list[Writing]:
    """A class may mix languages."""
    return [writing for edition in editions_of(lesson) for writing in writings_of(edition, home)]


class Plan:
    def __init__(self, hand_in: HandIn, path: PurePosixPath) -> None:
        self.hand_in, self.path = hand_in, path
        self.notebook = read_notebook(hand_in.folder / path)
        damaged = self._mend_text()
        self.reading = read_answers(self.notebook)
        self.reading.problems += damaged
        self._writings = writings_of(self.notebook, path.parent)
        self.attempts = [
            self._attempt(answer)
            for answer in self.reading.answers
            if not answer.is_starter or self._reads_own_work(answer)
        ]

    def _mend_text(self) -> list[str]:
        problems = []
        for number, cell in enumerate(self.notebook.cells, 1):
            if (mended := cell.source.encode(errors="replace").decode()) != cell.source:
                cell.source = mended
                problems.append(
                    tr("cell {number} has a lone surrogate, which is no character. It was read as `?`", number=number)
                )
        return problems

    def _attempt(self, answer: Answer) -> Attempt:
        written = files_at(self._writings, answer.position)
        later = [each for each in self._writings if each.position > answer.position]
        overwritten = {
            path: content
            for path, content in written.items()
            if (handed_in := self._handed_in(path)) is not None
            and handed_in.split() != content.split()
            and any(each.gives(path, handed_in) for each in [*later, *self._writings_of_other_notebooks])
        }
        from_others = {each.path: each.content for each in self._writings_of_other_notebooks}
        return Attempt(answer, from_others | written, overwritten)

    def _handed_in(self, path: PurePosixPath) -> bytes | None:
        with suppress(OSError, ValueError):
            return (self.hand_in.folder / path).read_bytes()
        return None

    @cached_property
    def _writings_of_other_notebooks(self) -> list[Writing]:
        """Those of the notebooks just before this one come last, as a learner would have run them last."""
        writings = []
        for path in sorted(set(self.hand_in.notebooks) - {self.path}, key=lambda path: (path < self.path, path)):
            # A broken one is reported when its own turn comes.
            with suppress(UsageError, UnicodeError):
                writings += writings_of(read_notebook(self.hand_in.folder / path), path.parent)
        return writings

    def _reads_own_work(self, starter: Answer) -> bool:
        """An untouched cell can pass, if the learner has done the work in a file that it reads."""
        exercise = find_exercise(starter.exercise)
        included = {PurePosixPath(each.name).name for each in tokens_of(starter.body).includes if each.name}
        lesson = notebook_of(exercise.lesson)
        given = _given_by(lesson, self.path.parent) if lesson else []
        return any(
            not any(each.gives(path, content) for each in given)
            for path, content in self._files()
            if path.name in included or (exercise.manifest.stands_for and path.parent.name in (HOST, KERNEL))
        )

    def _files(self) -> Iterator[tuple[PurePosixPath, bytes]]:
        yield from ((each.path, each.content) for each in self._writings)
        for path in self.hand_in.folder.rglob("*"):
            if path.is_file():
                yield PurePosixPath(path.relative_to(self.hand_in.folder)), path.read_bytes()
