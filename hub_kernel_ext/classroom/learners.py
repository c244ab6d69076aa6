"""Brings the results of each learner's notebooks together."""

import re
from dataclasses import dataclass, field

from hub_kernel_ext.base.words import commas, labelled, tr, without_full_stop
from hub_kernel_ext.classroom.hand_ins import HandIn
from hub_kernel_ext.classroom.marking import Submission
from hub_kernel_ext.classroom.results import Mark, Result
from hub_kernel_ext.views.words import shortened

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_MOST_PROBLEM_CHARACTERS = 1200


@dataclass
class Learner:
    name: str
    marks: dict[str, Mark] = field(default_factory=dict)  # the best at each exercise
    mistakes: set[str] = field(default_factory=set)
    problems: list[str] = field(default_factory=list)

    @property
    def passed(self) -> int:
        return sum(mark.passed for mark in self.marks.values())

    def note(self, problem: str) -> None:
        words = without_full_stop(shortened(" ".join(_COLOURS.sub("", problem).split()), _MOST_PROBLEM_CHARACTERS))
        if words not in self.problems:
            self.problems.append(words)

    def add(self, mark: Mark) -> None:
        self.marks[mark.exercise] = max(mark, self.marks.get(mark.exercise, mark), key=_merit)
        if mark.reason:
            self.mistakes |= {mark.reason, *mark.findings}
        if mark.not_graded:
            self.note(tr("{exercise} was not graded: {not_graded}", exercise=mark.exercise, not_graded=mark.not_graded))
        for remark in mark.remarks:
            self.note(labelled(mark.exercise, remark))


def _merit(mark: Mark) -> tuple[bool, bool, bool]:
    """An answer that was not graded might have passed, so a failure does not stand for it."""
    return mark.passed, not mark.reason, not mark.is_solution


def gather(hand_ins: list[HandIn], results: dict[Submission, Result]) -> list[Learner]:
    learners = {name: Learner(name) for name in sorted({each.learner for each in hand_ins})}
    for hand_in in hand_ins:
        for problem in hand_in.problems:
            learners[hand_in.learner].note(problem)
    for (hand_in, notebook), result in results.items():
        for problem in result.problems:
            learners[hand_in.learner].note(f"{notebook} {problem}")
        for mark in result.marks:
            learners[hand_in.learner].add(mark)
    for learner in learners.values():
        if copied := [name for name, mark in learner.marks.items() if mark.is_solution]:
            learner.note(tr("The same as the course's solution: {copied}", copied=commas(copied)))
    return list(learners.values())
