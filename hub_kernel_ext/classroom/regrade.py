"""Grades the answers of one notebook, in a process of its own. It adds a line of JSON to a file for each."""

import json
import os
import pickle
import re
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from hub_kernel_ext.base.errors import HubError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.classroom.answers import Answer
from hub_kernel_ext.classroom.layers import fill_from
from hub_kernel_ext.classroom.results import Mark
from hub_kernel_ext.classroom.unpacking import first_few
from hub_kernel_ext.course.exercise import find_exercise
from hub_kernel_ext.course.grading import grade
from hub_kernel_ext.notebook.magics import AscendcMagics, options_of, parse_line
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.toolchain.build import Options
from hub_kernel_ext.toolchain.sources import SourceFile
from hub_kernel_ext.views.words import excerpt

_MOST_VERDICT_CHARACTERS = 3000


@dataclass
class Task:
    answer: Answer
    seed: str
    layers: list[Path]  # of its files; the first that has a file wins
    second_try: Path | None  # a layer to put over those, if the answer fails with them
    current_folder: str


def _mark(task: Task, scratch: Path) -> Mark:
    try:
        mark = _mark_with(task.layers, task, scratch)
        if task.second_try and not mark.passed:
            second = _mark_with([task.second_try, *task.layers], task, scratch)
            return second if second.passed else mark
        return mark
    except HubError as error:
        return Mark(task.answer.exercise, not_graded=str(error))
    except Exception as error:
        # An exercise's own check may trip over what an answer gave it.
        return Mark(task.answer.exercise, not_graded=f"{type(error).__name__}: {error}")


def _mark_with(layers: list[Path], task: Task, scratch: Path) -> Mark:
    root = Path(tempfile.mkdtemp(dir=scratch)).resolve()
    for layer in layers:
        fill_from(layer, root)
    os.chdir(root / task.current_folder)
    given = parse_line(AscendcMagics.ascendc, task.answer.line)
    # The back end is the instructor's choice: an answer that passed on an NPU had to pass on the simulator too.
    given.backend = None
    exercise, options = find_exercise(task.answer.exercise), options_of(given)
    main = SourceFile.of_cell(task.answer.body)
    verdict = grade(exercise, main, options, task.seed)
    mark = Mark(exercise.id, verdict.reason, sorted({each.kind for each in verdict.findings}), medal=verdict.medal)
    mark.is_solution = exercise.is_copy("solution", task.answer.body)
    if not verdict.passed:
        mark.case = exercise.manifest.label(verdict.case or {})
        mark.verdict = excerpt(repr(verdict), _MOST_VERDICT_CHARACTERS)
        mark.remarks += task.answer.remarks if verdict.reason == "timeout" else ()
        mark.remarks += _missing_files(verdict.findings)
    if outside := [path for path in _inputs(main, options) if not path.is_relative_to(root)]:
        mark.reads_outside = True
        mark.remarks.append(tr("it reads {outside}, outside the hand-in", outside=first_few(outside)))
    return mark


def _missing_files(findings: list[Finding]) -> list[str]:
    """The learner may well have had them, and seen a pass."""
    lines = (each.place.text.strip() for each in findings if each.place and each.kind == "compile-error")
    includes = (line for line in lines if re.match(r"#\s*include", line))
    return [tr("`{line}` names a file that was not handed in", line=line) for line in includes]


def _inputs(main: SourceFile, options: Options) -> set[Path]:
    included = (Path(file.name) for file in options.sources_of(main).learner_files[1:])
    return {path.resolve() for path in (*included, *options.include_folders, *options.operators)}


def regrade(tasks_file: Path, marks_file: Path) -> None:
    for task in pickle.loads(tasks_file.read_bytes()):
        line = json.dumps(asdict(_mark(task, tasks_file.parent)))
        with open(marks_file, "a", encoding="utf-8") as file:
            print(line, file=file)


if __name__ == "__main__":
    regrade(Path(sys.argv[1]), Path(sys.argv[2]))
