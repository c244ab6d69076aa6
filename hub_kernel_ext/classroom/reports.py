"""The marks as a spreadsheet, and a page about the class as a whole."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass, field

from hub_kernel_ext import catalogue
from hub_kernel_ext.classroom.marking import Result
from hub_kernel_ext.classroom.submissions import Submission
from hub_kernel_ext.course.exercise import all_exercises
from hub_kernel_ext.views.render import render

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_OTHER_REASONS = {
    "mismatch": "Wrong values",
    "over-budget": "Right, but too slow",
    "requirement": "Breaks a rule of the exercise",
    "interface": "A kernel or parameter is missing",
    "exit-status": "The program failed",
}


@dataclass
class Learner:
    name: str
    passed: set[str] = field(default_factory=set)
    attempted: set[str] = field(default_factory=set)
    mistakes: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)


def gather(names: list[str], submissions: list[Submission], results: list[Result]) -> list[Learner]:
    learners = {name: Learner(name) for name in names}
    for submission, result in zip(submissions, results, strict=True):
        learner = learners[submission.learner]
        if result["problem"]:
            learner.problems.append(f"{submission.path.name} {_COLOURS.sub('', result['problem'])}")
        for mark in result["marks"]:
            learner.attempted.add(mark["exercise"])
            if not mark["reason"]:
                learner.passed.add(mark["exercise"])
            elif mark["reason"].startswith("not graded"):
                learner.problems.append(f"{mark['exercise']} was {mark['reason']}")
            else:
                learner.mistakes |= {mark["reason"], *mark["findings"]}
    return list(learners.values())


def _as_text(value: str) -> str:
    """A spreadsheet would take these for formulas, or strip the zeros from a student number."""
    return f"'{value}" if re.match(r"\s*[=+\-@]|[\t\r]|0\d|\d{12}", value) else value


def spreadsheet(learners: list[Learner]) -> bytes:
    """1 for a pass, 0 for an attempt that fails, and nothing for an exercise not begun."""
    names = [exercise.id for exercise in all_exercises()]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["learner", "passed", "attempted", *map(_as_text, names), "problems"])
    for each in learners:
        marks = (int(name in each.passed) if name in each.attempted else "" for name in names)
        counts = (len(each.passed), len(each.attempted))
        writer.writerow([_as_text(each.name), *counts, *marks, _as_text("; ".join(each.problems))])
    # Without the byte-order mark, Excel reads Chinese names in the local code page.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def summary_page(learners: list[Learner]) -> bytes:
    who: dict[str, list[str]] = defaultdict(list)
    for learner in learners:
        for kind in learner.mistakes:
            who[kind].append(learner.name)
    mistakes = [
        (kind, _OTHER_REASONS.get(kind) or catalogue.entry(kind)["title"], names)
        for kind, names in sorted(who.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
    exercises = [
        (each, sum(each.id in one.passed for one in learners), sum(each.id in one.attempted for one in learners))
        for each in all_exercises()
    ]
    return render("class.html", learners=learners, mistakes=mistakes, exercises=exercises).encode(errors="replace")
