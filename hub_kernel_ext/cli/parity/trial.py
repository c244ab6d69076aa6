"""One thing to try, and what came of it on each back end."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct

from hub_kernel_ext.backends.routes import already_checked
from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.records.failures import CompileError, Failure, Mismatch
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.runs.finishing import observing_runs
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.toolchain.build import Options

State = Literal["right", "wrong", "not-built", "failed", "unavailable", "held-back", "crashed"]
_LONGEST_PROBLEM = 1500


class Wrong(Exception):
    """A trial's own verdict, where no `expect` gave one."""

    def __init__(self, problem: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(problem)
        self.findings = findings


class Trial(NamedTuple):
    part: str
    name: str
    case: str
    # Raises unless the result is right. It may give the output, to be compared between the back ends.
    run: Callable[[Options], Array | None]
    blocks: int = 0  # where it is known in advance

    @property
    def path(self) -> str:
        return "/".join(filter(None, [self.part, self.name, self.case]))


class Side(Struct):
    """Version 1 of the report had `correct`, `problem`, `largest_error` and the times."""

    state: State
    correct: bool = False
    problem: str = ""
    findings: list[str] = []  # their codes
    largest_error: float | None = None
    estimated_us: float | None = None
    measured_us: float | None = None


class Result(Struct):
    part: str
    kernel: str  # the trial's name
    case: str
    blocks: int
    sim: Side
    npu: Side
    differing_elements: int | None = None  # in any bit, between the two outputs


def result_of(trial: Trial, sim: Side, npu: Side) -> Result:
    return Result(trial.part, trial.name, trial.case, trial.blocks, sim, npu)


def try_on_both(trial: Trial, simulator: Options, device: Options) -> Result:
    """Never raises. What the simulator finds a fault in stays off the device."""
    sim, errors, simulated = _try(trial, simulator)
    if sim.state != "not-built" and any(each.kind != "not-simulated" for each in errors):
        return result_of(trial, sim, Side("held-back"))
    with already_checked():
        npu, _, measured = _try(trial, device)
    result = result_of(trial, sim, npu)
    if simulated is not None and measured is not None:
        first, second = (np.ascontiguousarray(each).view(f"V{each.itemsize}") for each in (simulated, measured))
        result.differing_elements = int(np.count_nonzero(first != second))
    return result


def _try(trial: Trial, options: Options) -> tuple[Side, list[Finding], Array | None]:
    side, output = Side("right", correct=True), None
    findings: Sequence[Finding] = ()
    with observing_runs() as runs:
        try:
            output = trial.run(options)
        except Exception as error:
            findings = error.findings if isinstance(error, Failure | Wrong) else ()
            problem = str(error) if isinstance(error, Failure | Wrong | UsageError) else repr(error)
            side = Side(_state_after(error, findings), problem=problem[:_LONGEST_PROBLEM])
    _note_runs(side, runs, findings)
    return side, [each for each in findings if each.is_error], output


def _state_after(error: Exception, findings: Sequence[Finding]) -> State:
    if isinstance(error, CompileError) or any(each.kind == "compile-error" for each in findings):
        return "not-built"
    if isinstance(error, Mismatch | Wrong) and not any(each.is_error for each in findings):
        return "wrong"
    return "unavailable" if isinstance(error, UsageError) and not isinstance(error, ArgumentError) else "failed"


def _note_runs(side: Side, runs: Sequence[Run], findings: Sequence[Finding]) -> None:
    """Of several runs, the times are the last one's."""
    side.findings = sorted({each.code for each in [*findings, *(each for run in runs for each in run.findings)]})
    errors: list[Any] = [each.largest_error for run in runs for each in run.comparisons]
    side.largest_error = float(max(errors)) if errors else None
    if runs and not runs[-1].has_errors:
        side.estimated_us, side.measured_us = runs[-1].estimated_us, runs[-1].measured_us
