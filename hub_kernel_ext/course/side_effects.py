"""Fails an answer that changes an input, or that passes only thanks to what an output held before.

An exercise of version 2 says what it means, with `answer.may_write` and `partial=True`. One of version 1 could not, so
there the solution shows what is meant.
"""

import re
from collections.abc import Iterator, Sequence

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.course.exercise import Exercise
from hub_kernel_ext.course.trials import RejectedTrial, Solution, Trial
from hub_kernel_ext.course.writes import Slot, Use
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.runs.run import Run

_MUTABLE_TENSOR = re.compile(r"Tensor\s*(\(\w*!\)|!)")


def check_inputs_are_kept(exercise: Exercise, trials: Sequence[Trial], solution: Solution) -> None:
    for trial in trials:
        for use in trial.uses:
            if use.is_stray and not (exercise.manifest.version == 1 and _seems_meant(use, exercise, solution)):
                message = tr(
                    "The run wrote to {label}, which is an input. This exercise asks you to leave it as it is.",
                    label=use.label,
                )
                raise RejectedTrial("changed-input", message, trial, use.run)


def _seems_meant(use: Use, exercise: Exercise, solution: Solution) -> bool:
    if not solution.trials:
        is_declared = use.slot.kind == "tensor" and _MUTABLE_TENSOR.search(exercise.text("starter"))
        return use.seems_scratch or bool(is_declared)
    theirs = [each for trial in solution.trials for each in trial.uses if each.slot == use.slot]
    # An array that the solution has no use for is spare room.
    is_spare = bool(theirs) and use.seems_scratch and not any(each.is_read_first for each in theirs)
    return is_spare or any(each.is_written for each in theirs)


def check_outputs_are_fresh(exercise: Exercise, trials: Sequence[Trial], solution: Solution) -> None:
    is_explicit = exercise.manifest.version > 1
    for number, trial in enumerate(trials):
        for position, (run, warning) in enumerate(_warnings(trial)):
            if warning and (is_explicit or (solution.trials and _writes_all(solution.trials[number], position))):
                message = tr("The numbers match only because the output held them before. Write every element of it.")
                raise RejectedTrial(warning.kind, message, trial, run)
    for use in () if is_explicit else _updated_in_place(trials[-1:]):
        if solution.trials and use.slot not in _read_first(solution.trials):
            message = tr(
                "The run builds on what {label} held before. It is an output, and may hold anything.", label=use.label
            )
            raise RejectedTrial("unwritten-output", message, trials[-1], use.run)


def _warnings(trial: Trial) -> list[tuple[Run, Finding | None]]:
    return [(run, comparison.warning) for run in trial.runs for comparison in run.comparisons]


def _writes_all(trial: Trial, position: int) -> bool:
    """Work in place may rightly skip the elements that stay the same."""
    warnings = [warning for _, warning in _warnings(trial)]
    return warnings[position : position + 1] == [None] and not any(_updated_in_place([trial]))


def _updated_in_place(trials: Sequence[Trial]) -> Iterator[Use]:
    uses = (use for trial in trials for use in trial.uses)
    return (use for use in uses if use.is_written and use.is_read_first and not use.is_stray)


def _read_first(trials: Sequence[Trial]) -> set[Slot]:
    return {use.slot for trial in trials for use in trial.uses if use.is_read_first}
