"""Marks every notebook of a class, and saves each result as it comes. Stored outputs and progress are never read."""

import secrets
import tempfile
from contextlib import suppress
from dataclasses import asdict
from multiprocessing.pool import ThreadPool
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.base.cache import digest
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.progress import show_progress
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.classroom import fingerprints
from hub_kernel_ext.classroom.hand_ins import HandIn
from hub_kernel_ext.classroom.plan import Plan
from hub_kernel_ext.classroom.results import Result
from hub_kernel_ext.classroom.sitting import Sitting, Terms
from hub_kernel_ext.course.notebooks import UnreadableNotebook
from hub_kernel_ext.course.workspace import open_record
from hub_kernel_ext.toolchain.additions import Language


class Submission(NamedTuple):
    hand_in: HandIn
    notebook: PurePosixPath

    @property
    def record_name(self) -> str:
        origin = Path(self.hand_in.origin)
        return f"marks-{digest(origin if origin.name == str(self.notebook) else origin / self.notebook)}"


def saved_seed(folder: Path, again: bool) -> str:
    with open_record(folder, "marking") as record:
        if again or "seed" not in record.entries.get("run", {}):
            record.entries["run"] = {"seed": secrets.token_hex(8)}
        return str(record.entries["run"]["seed"])


class Marker:
    def __init__(self, folder: Path, scratch: Path, terms: Terms) -> None:
        """Results are saved in `folder`."""
        self._folder, self._scratch, self._terms = folder, scratch, terms
        backend = choose_backend()
        backend.prepare(Language.ASCENDC)
        self._installation = fingerprints.of_installation(backend)

    def mark_all(self, hand_ins: list[HandIn], jobs: int) -> dict[Submission, Result]:
        submissions = [Submission(each, notebook) for each in hand_ins for notebook in each.notebooks]
        results: dict[Submission, Result] = {}
        show_progress(tr("Marking"), 0, len(submissions))
        # Its threads do not hold up an interrupted process, whose children then die with it.
        with ThreadPool(jobs) as pool:
            for submission, result, key in pool.imap_unordered(self._result, submissions):
                if key:
                    with open_record(self._folder, submission.record_name) as record:
                        record.entries["result"] = {"key": key, **asdict(result)}
                results[submission] = result
                show_progress(tr("Marking"), len(results), len(submissions))
        return {submission: results[submission] for submission in submissions}

    def _result(self, submission: Submission) -> tuple[Submission, Result, str | None]:
        """With the key to save it under, if it is new."""
        try:
            plan = Plan(*submission)
            key = digest(fingerprints.of_hand_in(plan), self._installation, self._terms)
            if saved := self._saved(submission, key):
                return submission, saved, None
            with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as scratch:
                return submission, Sitting(plan, self._terms, Path(scratch)).result(), key
        except UnreadableNotebook as error:
            problem = tr("is not a readable notebook: {why}", why=error.why)
        except UsageError as error:
            problem = str(error)
        except Exception as error:
            # Whatever is wrong with one notebook, the rest of the class gets its marks.
            problem = tr("could not be marked: {kind}: {error}", kind=type(error).__name__, error=error)
        return submission, Result([problem]), None

    def _saved(self, submission: Submission, key: str) -> Result | None:
        with open_record(self._folder, submission.record_name) as record:
            saved = record.entries.get("result", {})
        if saved.get("key") == key and saved.get("is_final"):
            with suppress(KeyError, TypeError):
                return Result.from_json(saved)
        return None
