"""Runs and regrades each notebook. Stored outputs and progress are never read."""

import hashlib
import json
import os
import secrets
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.classroom.submissions import MOST_BYTES, Submission, attempts_in, copy_sources
from hub_kernel_ext.course.notebooks import notebook_bytes, read_notebook, without_outputs
from hub_kernel_ext.course.workspace import open_record
from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.process import Child, Ending
from hub_kernel_ext.progress import show_progress
from hub_kernel_ext.toolchain.cache import digest

# "problem": why the notebook did not run to its end, if so. "marks": what `regrade` printed.
Result = dict[str, Any]

_STOPPED = {Ending.TIME: "ran out of time", Ending.MEMORY: "ran out of memory", Ending.OUTPUT: "printed too much"}


@dataclass
class Marker:
    folder: Path
    seconds: float
    memory_bytes: int
    again: bool

    def mark_all(self, submissions: list[Submission], jobs: int) -> list[Result]:
        """Each result is saved as it comes, and reused while its notebook is unchanged."""
        choose_backend().prepare()
        with open_record(self.folder, "marking") as record:
            if self.again or "seed" not in record.entries.get("run", {}):
                record.entries["run"] = {"seed": secrets.token_hex(8)}
            self._seed = record.entries["run"]["seed"]
        results: dict[Submission, Result] = {}
        with tempfile.TemporaryDirectory(prefix="ascendc-hub-", ignore_cleanup_errors=True) as self._scratch:
            show_progress("Marking", 0, len(submissions))
            # Its threads do not hold up an interrupted process, whose children then die with it.
            with ThreadPool(jobs) as pool:
                for submission, result, is_new in pool.imap_unordered(self._result, submissions):
                    if is_new:
                        with open_record(self.folder, self._record_name(submission)) as record:
                            record.entries["result"] = result
                    results[submission] = result
                    show_progress("Marking", len(results), len(submissions))
        return [results[submission] for submission in submissions]

    def _record_name(self, submission: Submission) -> str:
        return f"marks-{digest(submission.path.relative_to(self.folder))}"

    def _result(self, submission: Submission) -> tuple[Submission, Result, bool]:
        try:
            if (size := submission.path.stat().st_size) > MOST_BYTES:
                raise UsageError(f"has {size:,} bytes; the limit is {MOST_BYTES:,}")
            content = hashlib.sha256(submission.path.read_bytes()).digest()
            key = digest(content, self._seed, self.seconds, self.memory_bytes)
            with open_record(self.folder, self._record_name(submission)) as record:
                if record.entries.get("result", {}).get("key") == key:
                    return submission, record.entries["result"], False
            with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as copy:
                return submission, {"key": key, **self._mark(submission, Path(copy))}, True
        except (OSError, UsageError) as error:
            return submission, {"problem": str(error).removeprefix(f"{submission.path} "), "marks": []}, False

    def _mark(self, submission: Submission, copy: Path) -> Result:
        notebook = without_outputs(read_notebook(submission.path))
        if not (attempts := attempts_in(notebook)):
            return {"problem": "", "marks": []}
        folder, path = copy / "files", copy / "notebook.ipynb"
        folder.mkdir()
        copy_sources(submission, folder)
        content = notebook_bytes(notebook)
        path.write_bytes(content)
        options = ["--kernel", "python3", "--language", "python", "--no-progress-bar", "--log-level", "ERROR"]
        problem, _ = self._run(folder, "papermill", path, copy / "ran.ipynb", *options)
        path.write_bytes(content)
        stopped, printed = self._run(folder, "hub_kernel_ext.classroom.regrade", path, self._seed)
        marks = []
        for line in printed.splitlines():
            with suppress(ValueError):
                marks += [json.loads(line)] if line.startswith('{"exercise"') else []
        marks += [
            {"exercise": name, "reason": f"not graded: the grader {stopped}", "findings": []}
            for name, _ in attempts[len(marks) :]
        ]
        return {"problem": problem, "marks": marks}

    def _run(self, folder: Path, module: str, *arguments: str | Path) -> tuple[str, str]:
        """What went wrong, if anything, and what it printed."""
        # -P keeps a learner's own Python files from standing in for ours.
        environment = {**os.environ, "ASCENDC_HUB_WORKSPACE": str(folder)}
        child = Child([sys.executable, "-P", "-m", module, *arguments], environment, folder=folder)
        ending = child.wait(self.seconds, self.memory_bytes)
        printed = child.take_output()
        last_line = printed.strip().rpartition("\n")[2][:200]
        return _STOPPED.get(ending) or (f"stopped at an error: {last_line}" if child.status else ""), printed
