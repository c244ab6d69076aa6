"""The learner's progress: which exercises are passed, and with what source."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import STATE_FOLDER
from hub_kernel_ext.base.words import sentences, tr
from hub_kernel_ext.course.exercise import Exercise, all_exercises
from hub_kernel_ext.course.medals import name_of_medal
from hub_kernel_ext.course.verdict import Verdict
from hub_kernel_ext.course.workspace import Record, find_workspace, open_record

_RECORD = "progress"


class Saved(NamedTuple):
    """An answer that passed."""

    source: str
    flags: Sequence[str] = ()  # the cell's -D and -I


class Best(NamedTuple):
    """The quickest answer that earned a medal."""

    medal: str
    ratio: float
    answer: Saved


def _best(entry: dict[str, Any]) -> Best | None:
    match entry.get("best"):
        case {"medal": str(medal), "ratio": float(ratio) | int(ratio), "source": str(source), "flags": list(flags)}:
            return Best(medal, ratio, Saved(source, flags)) if name_of_medal(medal) else None
    return None


def save_pass(verdict: Verdict, source: str, flags: Sequence[str] = ()) -> None:
    """Failing to save does not take the verdict away; it adds a remark."""
    if not verdict.passed:
        return
    exercise, new = verdict.exercise, Saved(source, list(flags))
    try:
        with open_record(find_workspace(), _RECORD) as record:
            entry = record.entries.setdefault(exercise.id, {})
            answers = [new, *(each for each in _answers(entry) if each != new)]
            own = [each for each in answers if not exercise.is_copy("solution", each.source)]
            latest, *earlier = own + [each for each in answers if each not in own]
            entry.update(passed_at=datetime.now(UTC).isoformat(timespec="seconds"), backend=verdict.backend)
            entry.update(latest._asdict(), earlier=[each._asdict() for each in earlier])
            best = _best(entry)
            if verdict.award and (best is None or verdict.award.ratio <= best.ratio):
                entry["best"] = {"medal": verdict.medal, "ratio": verdict.award.ratio, **new._asdict()}
            elif best:
                verdict.remarks.append(
                    tr(
                        "Your best is kept: {medal}, at {ratio:.2f}. `%ascendc_exercise {id} --best` brings it back.",
                        medal=name_of_medal(best.medal),
                        ratio=best.ratio,
                        id=exercise.id,
                    )
                )
        verdict.remarks += record.remarks
    except UsageError as error:
        verdict.remarks.append(tr("Your progress was not saved. {error}", error=error))


def _saved() -> Record:
    workspace = find_workspace()
    if not (workspace / STATE_FOLDER / f"{_RECORD}.json").exists():
        return Record()
    with open_record(workspace, _RECORD) as record:
        return record


def _answers(entry: dict[str, Any]) -> list[Saved]:
    """The learner's own come first, latest first. Copies of the solution follow."""
    stored = [entry, *(entry["earlier"] if isinstance(entry.get("earlier"), list) else ())]
    readable = (each for each in stored if isinstance(each, dict) and isinstance(each.get("source"), str))
    return [Saved(each["source"], each.get("flags", [])) for each in readable]


def passing_answers(exercise: Exercise) -> list[Saved]:
    record = _saved()
    if not (answers := _answers(record.entries.get(exercise.id, {}))):
        cause = tr("No passing answer to {id} is saved in this workspace.", id=exercise.id)
        raise UsageError(sentences(*record.remarks, cause))
    return answers


def best_answer(exercise: Exercise) -> Best:
    record = _saved()
    if (best := _best(record.entries.get(exercise.id, {}))) is None:
        raise UsageError(
            sentences(*record.remarks, tr("No answer to {id} has a medal in this workspace.", id=exercise.id))
        )
    return best


def last_passing_source(exercise: Exercise) -> str:
    return passing_answers(exercise)[0].source


@dataclass
class Standing:
    lessons: dict[str, list[Exercise]]
    done: set[str]
    remarks: list[str]
    medals: dict[str, str] = field(default_factory=dict)  # by the exercise's ID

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
    done = {each.id for each in exercises if each.id in record.entries}
    medals = {name: best.medal for name in done if (best := _best(record.entries[name]))}
    return Standing(lessons, done, record.remarks, medals)
