"""Marks one notebook in a temporary folder: runs it, and then grades its answers afresh."""

import json
import os
import pickle
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nbformat.v4 import new_code_cell, new_notebook

from hub_kernel_ext.base.language import VARIABLE, language
from hub_kernel_ext.base.paths import KERNELS
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.base.words import sentences, tr, tr_later
from hub_kernel_ext.classroom import layers, regrade, rerun
from hub_kernel_ext.classroom.plan import Attempt, Plan
from hub_kernel_ext.classroom.results import Mark, Result
from hub_kernel_ext.classroom.written_files import Files
from hub_kernel_ext.course.notebooks import Notebook, notebook_bytes
from hub_kernel_ext.server import preload

_STOPPED = {
    Ending.TIME: tr_later("ran out of time"),
    Ending.MEMORY: tr_later("ran out of memory"),
    Ending.OUTPUT: tr_later("printed too much"),
}


class Terms(NamedTuple):
    seed: str
    seconds: float
    memory_bytes: int


@dataclass
class Sitting:
    plan: Plan
    terms: Terms
    scratch: Path

    @property
    def _files(self) -> Path:
        """Where the notebook runs."""
        return self.scratch / "files"

    def result(self) -> Result:
        plan = self.plan
        result = Result([*plan.reading.problems], [*plan.reading.ungraded], is_final=True)
        if plan.attempts:
            ending, problem = self._run_notebook()
            result.problems += filter(None, [problem])
            for attempt, mark in zip(plan.attempts, self._grade(list(map(self._task, plan.attempts))), strict=True):
                # A notebook that was cut short may not have written all that its answers read.
                result.is_final &= mark.is_final and (mark.passed or ending is Ending.EXITED)
                if not (attempt.answer.is_starter and mark.reason):
                    result.marks.append(mark)
        return result

    def _run_notebook(self) -> tuple[Ending, str]:
        layers.fill_from(self.plan.hand_in.folder, self._files)
        # Every workspace has these, so nobody thinks of handing them in.
        layers.fill_from(KERNELS, self._files / self.plan.path.parent / KERNELS.name)
        (path := self.scratch / "notebook.ipynb").write_bytes(notebook_bytes(self._notebook_to_run()))
        ending, status, last_line = self._run(self.terms.seconds, rerun.__name__, path)
        if ending in _STOPPED:
            return ending, tr(_STOPPED[ending])
        return ending, (last_line or tr("stopped at an error")) if status else ""

    def _notebook_to_run(self) -> Notebook:
        """It has the magics from the start and goes on after an error, as a learner's own session does."""
        answers = {each.position: each for each in self.plan.reading.answers}
        graded = {each.answer.position for each in self.plan.attempts}
        cells = [new_code_cell(f"%load_ext {preload.__name__}")]
        for position, cell in enumerate(self.plan.notebook.cells):
            if position in graded:
                snapshot = f"__import__({layers.__name__!r}, fromlist=['']).Snapshot({str(self._at(position))!r})"
                cells.append(new_code_cell(f"{snapshot}.take({str(self._files)!r})"))
            if cell.cell_type == "code":
                answer = answers.get(position)
                source = f"%%ascendc {answer.line}\n{answer.body}" if answer else cell.source
                cells.append(new_code_cell(source, id=f"{rerun.LEARNERS_CELL}{position + 1}"))
        for cell in cells:
            cell.metadata.tags = ["raises-exception"]
        return new_notebook(cells=cells)

    def _at(self, position: int) -> Path:
        return self.scratch / f"cell-{position}"

    def _task(self, attempt: Attempt) -> regrade.Task:
        own = self._at(attempt.answer.position)
        snapshot = layers.Snapshot(own)
        current = snapshot.current_folder
        met = [snapshot.files] if current else []
        stack = [self.plan.hand_in.folder, *met, _saved(attempt.written, own / "written"), self._files]
        second_try = _saved(attempt.overwritten, own / "overwritten") if attempt.overwritten else None
        return regrade.Task(attempt.answer, self.terms.seed, stack, second_try, current or str(self.plan.path.parent))

    def _grade(self, tasks: list[regrade.Task]) -> list[Mark]:
        """An answer that brings the grader down costs only itself, as long as there is time left."""
        marks: list[Mark] = []
        deadline = time.monotonic() + self.terms.seconds
        tasks_file, marks_file = self.scratch / "tasks", self.scratch / "marks"
        while waiting := tasks[len(marks) :]:
            tasks_file.write_bytes(pickle.dumps(waiting))
            marks_file.write_bytes(b"")
            ending, _, last_line = self._run(deadline - time.monotonic(), regrade.__name__, tasks_file, marks_file)
            marks += [Mark(**json.loads(line)) for line in marks_file.read_bytes().split(b"\n")[:-1]]
            how = tr(_STOPPED[ending]) if ending in _STOPPED else sentences(tr("stopped."), last_line)
            why = tr("the grader {stopped}", stopped=how)
            lost = tasks[len(marks) :] if ending is Ending.TIME else tasks[len(marks) :][:1]
            marks += [Mark(task.answer.exercise, not_graded=why) for task in lost]
        return marks

    def _run(self, seconds: float, module: str, *arguments: Path) -> tuple[Ending, int | None, str]:
        """How it ended, its exit status, and the last line that it printed."""
        (folder := self._files / self.plan.path.parent).mkdir(parents=True, exist_ok=True)
        environment = {**os.environ, "ASCENDC_HUB_WORKSPACE": str(self.scratch), VARIABLE: language()}
        # -P keeps a learner's own Python files from standing in for ours.
        child = Child([sys.executable, "-P", "-m", module, *arguments], environment, folder=folder)
        ending = child.wait(seconds, self.terms.memory_bytes)
        return ending, child.status, child.take_output().strip().rpartition("\n")[2][:200]


def _saved(files: Files, folder: Path) -> Path:
    for path, content in files.items():
        # The cell could not have written such a path either.
        with suppress(OSError, ValueError):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    return folder
