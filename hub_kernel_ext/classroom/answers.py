"""Finds the answers in a handed-in notebook, and the cells that were meant to be answers."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import timeout_option
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.classroom.results import Mark
from hub_kernel_ext.course.editions import starters_of
from hub_kernel_ext.course.exercise import Exercise, exercises_by_id, find_exercise
from hub_kernel_ext.course.notebooks import Cell, Notebook
from hub_kernel_ext.notebook.magics import AscendcMagics, parse_line

_COMMENT = r"#[^\n]*|//[^\n]*|/\*.*?\*/"
_RUNS_THE_REST = r"%%(?:time|capture)\b[^\n]*"
_MAGIC = re.compile(rf"((?>\s|{_COMMENT}|{_RUNS_THE_REST})*)%%(\S+)([^\n]*)\n?(.*)", re.DOTALL)
# These could also be short for --expect, but only an exercise's ID has a slash.
_AMBIGUOUS_EXERCISE = re.compile(r"(?<!\S)--ex?(?=[ =]+\S+/)")
_WORD = re.compile(r"[\w/.-]+")


class MagicCell(NamedTuple):
    name: str
    line: str
    body: str
    above: str  # blank lines, comments and magics that wrap it


def magic_of(cell: Cell) -> MagicCell | None:
    found = _MAGIC.match(cell.source) if cell.cell_type == "code" else None
    return MagicCell(found[2], found[3].strip(), found[4], found[1]) if found else None


@dataclass(frozen=True)
class Answer:
    exercise: str
    position: int  # among the notebook's cells
    line: str  # its options, with a time limit no longer than the exercise's
    body: str
    is_starter: bool
    remarks: tuple[str, ...]  # that would explain a failure


@dataclass
class Reading:
    answers: list[Answer] = field(default_factory=list)
    ungraded: list[Mark] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_answers(notebook: Notebook) -> Reading:
    reading, exercises = Reading(), exercises_by_id()
    for position, cell in enumerate(notebook.cells):
        try:
            magic = magic_of(cell)
            if magic and magic.name == "ascendc":
                line = _AMBIGUOUS_EXERCISE.sub("--exercise", magic.line)
                if answer := _answer_in(magic._replace(line=line), position, exercises):
                    reading.answers.append(answer)
                    reading.problems += _slips(magic, position)
            elif _meant_as_answer(cell, exercises):
                if cell.cell_type != "code":
                    raise UsageError(tr("it is a {cell_type} cell, which does not run", cell_type=cell.cell_type))
                raise UsageError(tr("`%%ascendc` is not the first thing in it, so it does not run as an exercise"))
        except UsageError as error:
            why = tr("cell {number}: {error}", number=position + 1, error=error)
            if name := next(filter(exercises.__contains__, _WORD.findall(_option_lines(cell))), None):
                reading.ungraded.append(Mark(name, not_graded=why))
            else:
                reading.problems.append(why)
    return reading


def _answer_in(magic: MagicCell, position: int, exercises: dict[str, Exercise]) -> Answer | None:
    given = parse_line(AscendcMagics.ascendc, magic.line)
    if given.exercise is None:
        return None
    exercise = exercises.get(given.exercise) or find_exercise(given.exercise)
    line, most = magic.line, exercise.manifest.seconds
    remarks: tuple[str, ...] = ()
    if (timeout_option(given.timeout) or most) > most:
        # Of two options the later counts.
        line, remarks = (
            f"{line} --timeout {most}",
            (tr("its --timeout was cut to the exercise's {seconds:g} s", seconds=most),),
        )
    has_options = given.defines or given.folders or given.op or given.soc or given.cann or given.auto_sync
    is_starter = not has_options and magic.body.split() in map(str.split, starters_of(exercise))
    return Answer(exercise.id, position, line, "\n" * magic.above.count("\n") + magic.body, is_starter, remarks)


def _slips(magic: MagicCell, position: int) -> list[str]:
    """They keep a cell from running, but leave no doubt about its answer."""
    slips = {
        tr("a comment above `%%ascendc`"): re.search(_COMMENT, magic.above, re.DOTALL),
        tr("too short an `--exercise`"): _AMBIGUOUS_EXERCISE.search(magic.line),
    }
    return [
        tr("cell {number} has {slip}, so it does not run. It was marked all the same", number=position + 1, slip=slip)
        for slip, found in slips.items()
        if found
    ]


def _option_lines(cell: Cell) -> str:
    """Prose may well quote a magic, so of a cell that is not code only the first line counts."""
    first, *rest = cell.source.strip().split("\n")
    if cell.cell_type != "code":
        return first if first.startswith("%%") else ""
    return "\n".join([first, *(line for line in rest if "--ex" in line)])


def _meant_as_answer(cell: Cell, exercises: dict[str, Exercise]) -> bool:
    return any(
        ("%ascendc " in line and "--exe" in line)
        or (("--ex" in line or "%%" in line) and not exercises.keys().isdisjoint(_WORD.findall(line)))
        for line in _option_lines(cell).split("\n")
    )
