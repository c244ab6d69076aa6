"""The learner's progress: which exercises are passed, and with what source."""

from dataclasses import dataclass
from datetime import UTC, datetime

from hub_kernel_ext.course.exercise import Exercise, all_exercises
from hub_kernel_ext.course.grading import Verdict
from hub_kernel_ext.course.workspace import STATE_FOLDER, Record, find_workspace, open_record
from hub_kernel_ext.errors import UsageError

_RECORD = "progress"


def save_pass(verdict: Verdict, source: str) -> None:
    """Failing to save does not take the verdict away; it adds a remark."""
    if not verdict.passed:
        return
    try:
        with open_record(find_workspace(), _RECORD) as record:
            latest = {"passed_at": datetime.now(UTC).isoformat(timespec="seconds"), "backend": verdict.backend}
            record.entries.setdefault(verdict.exercise.id, {}).update(latest, source=source)
        verdict.remarks += record.remarks
    except UsageError as error:
        verdict.remarks.append(f"Your progress was not saved. {error}")


def _saved() -> Record:
    workspace = find_workspace()
    if not (workspace / STATE_FOLDER / f"{_RECORD}.json").exists():
        return Record()
    with open_record(workspace, _RECORD) as record:
        return record


def last_passing_source(exercise: Exercise) -> str:
    record = _saved()
    if not isinstance(source := record.entries.get(exercise.id, {}).get("source"), str):
        raise UsageError(" ".join([*record.remarks, f"No passing answer to {exercise.id} is saved in this workspace."]))
    return source


@dataclass
class Standing:
    lessons: dict[str, list[Exercise]]
    done: set[str]
    remarks: list[str]

    @property
    def exercises(self) -> list[Exercise]:
        return [exercise for exercises in self.lessons.values() for exercise in exercises]

    @property
    def next(self) -> Exercise | None:
        return next((exercise for exercise in self.exercises if exercise.id not in self.done), None)


def standing() -> Standing:
    record, exercises = _saved(), all_exercises()
    lessons: dict[str, list[Exercise]] = {}
    for exercise in exercises:
        lessons.setdefault(exercise.lesson, []).append(exercise)
    return Standing(lessons, {each.id for each in exercises if each.id in record.entries}, record.remarks)
