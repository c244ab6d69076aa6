"""The marks as a spreadsheet, and as a page that says why."""

import csv
import io
import re
from collections import defaultdict

from hub_kernel_ext import catalogue
from hub_kernel_ext.base.words import tr, tr_later, translated
from hub_kernel_ext.classroom.learners import Learner
from hub_kernel_ext.classroom.results import Mark
from hub_kernel_ext.course.exercise import all_exercises
from hub_kernel_ext.course.medals import name_of_medal
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.words import shortened

_MOST_CELL_CHARACTERS = 30_000  # Excel holds 32,767
# A spreadsheet would compute a formula, round a student number or strip its zeros, and take 3-12 for a date.
_NOT_KEPT_AS_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]|0\d|\d{12}|\d+([-/.:,eE]\d+)+$")
_NOT_GRADED = "not graded"  # like the columns' names, it is part of the format, and so the same in every language
_OTHER_REASONS = {
    "mismatch": tr_later("Wrong values"),
    "over-budget": tr_later("Right, but too slow"),
    "requirement": tr_later("Breaks a rule of the exercise"),
    "interface": tr_later("A kernel or parameter is missing"),
    "exit-status": tr_later("The program failed"),
}


def _as_text(value: str) -> str:
    return f"'{value}" if _NOT_KEPT_AS_TEXT.match(value) else value


def _cell(mark: Mark | None) -> int | str:
    return "" if mark is None else _NOT_GRADED if mark.not_graded else int(mark.passed)


def spreadsheet(learners: list[Learner]) -> bytes:
    """1 for a pass, 0 for an attempt that fails, and nothing for an exercise not begun."""
    names = [exercise.id for exercise in all_exercises()]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["learner", "passed", "attempted", *map(_as_text, names), "problems"])
    for each in learners:
        marks = (_cell(each.marks.get(name)) for name in names)
        problems = shortened("; ".join(each.problems), _MOST_CELL_CHARACTERS)
        writer.writerow([_as_text(each.name), each.passed, len(each.marks), *marks, _as_text(problems)])
    # Without the byte-order mark, Excel reads Chinese names in the local code page.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _meaning(reason: str) -> str:
    if reason in catalogue.kinds():
        return translated(catalogue.entry(reason)["title"])
    return tr(_OTHER_REASONS[reason]) if reason in _OTHER_REASONS else reason


def summary_page(learners: list[Learner], problems: list[str]) -> bytes:
    """`problems` are those of the class as a whole."""
    who: dict[str, list[str]] = defaultdict(list)
    for learner in learners:
        for kind in learner.mistakes:
            who[kind].append(learner.name)
    exercises = [
        (exercise, marks)
        for exercise in all_exercises()
        if (marks := [each.marks[exercise.id] for each in learners if exercise.id in each.marks])
    ]
    page = render(
        "class.html",
        learners=learners,
        name_of_medal=name_of_medal,
        problems=problems,
        exercises=exercises,
        mistakes=sorted(who.items(), key=lambda item: (-len(item[1]), item[0])),
        meanings={kind: _meaning(kind) for kind in who},
    )
    return page.encode(errors="backslashreplace")
