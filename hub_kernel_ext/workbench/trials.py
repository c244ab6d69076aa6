"""Calls the learner's function for one case, and judges what came of it."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hub_kernel_ext.base.errors import ArgumentError, HubError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import Failure, RunFailure
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.runs.finishing import observing_runs
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.views.heading import heading_of
from hub_kernel_ext.views.words import shortened


@dataclass
class Trial:
    runs: list[Run]  # the one that the function returned or that failed; or else all that it made
    error: Exception | None = None

    @property
    def is_skipped(self) -> bool:
        return not self.runs and self.error is None

    @property
    def run(self) -> Run | None:
        return next(filter(_is_wrong, self.runs), self.runs[-1] if self.runs else None)

    @property
    def fails(self) -> bool:
        return self.error is not None or any(map(_is_wrong, self.runs))

    @property
    def findings(self) -> list[Finding]:
        return self.error.findings if isinstance(self.error, Failure) else self.run.findings if self.run else []

    def why(self) -> str:
        """In a line."""
        if self.error is not None and not isinstance(self.error, Failure):
            return _described(self.error)
        if first := next((each for each in self.findings if each.is_error), None):
            return first.headline
        assert self.run is not None
        return heading_of(self.run).words


def _is_wrong(run: Run) -> bool:
    """A check of elements that the launch never wrote proves nothing."""
    return run.failed or any(each.warning for each in run.comparisons)


def _described(error: Exception) -> str:
    text = shortened(" ".join(str(error).split()))
    if isinstance(error, HubError):
        return text
    # The first frame is ours, and the next is the learner's function.
    frames = traceback.extract_tb(error.__traceback__)[1:2]
    name = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return tr("{error}, at `{code}`", error=name, code=frames[0].line) if frames and frames[0].line else name


def attempt(function: Callable[..., Any], case: dict[str, Any]) -> Trial:
    with observing_runs() as runs:
        try:
            result = function(**case)
        except RunFailure as error:
            return Trial([error.run], error)
        except Exception as error:
            return Trial([] if isinstance(error, Failure) else runs[-1:], error)
    # An operator's outputs carry their run.
    if isinstance(run := getattr(result, "run", result), Run):
        return Trial([run])
    if result is not None and not runs:
        raise ArgumentError(
            tr("The function must return the Run of a launch, not {given}.", given=type(result).__name__)
        )
    if result is False or (getattr(result, "dtype", None) == bool and not result.all()):  # noqa: E721
        return Trial(runs[-1:], AssertionError(tr("the function returned False")))
    return Trial(runs)
