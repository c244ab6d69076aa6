"""What `check` and `tune` share: a budget of tries, and progress."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Integral
from typing import Any

from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.base.progress import show_progress
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.workbench.space import Point, Space
from hub_kernel_ext.workbench.trials import Trial, attempt

_PROGRESS_SECONDS = 0.25  # quicker work shows none


class Enough(BaseException):
    """Ends the search. Hypothesis would take an Exception for a failing case."""


class Search(ABC):
    def __init__(self, label: str, function: Callable[..., Any], choices: Mapping[str, Any], tries: Any) -> None:
        self.function, self.space = function, Space(function, choices)
        if not isinstance(tries, Integral) or isinstance(tries, bool) or int(tries) < 1:
            raise ArgumentError(tr("`tries` is the most cases to try, such as 100, and not {tries!r}.", tries=tries))
        self.tries = min(int(tries), self.space.size)
        self.tried: dict[Point, bool] = {}  # whether it fails
        self._label, self._shown, self._has_launched = label, time.monotonic(), False

    def run(self) -> None:
        try:
            with suppress(Enough):
                self._search()
        finally:
            show_progress(self._label, self.tries, self.tries)
        if not self._has_launched:
            raise UsageError(tr("The function launched nothing in any case. It must return the Run of a launch."))

    @abstractmethod
    def _search(self) -> None: ...

    def _attempt(self, point: Point) -> Trial:
        trial = attempt(self.function, self.space.case(point))
        self.tried[point] = trial.fails
        self._has_launched |= not trial.is_skipped
        if time.monotonic() > self._shown + _PROGRESS_SECONDS:
            show_progress(self._label, min(len(self.tried), self.tries - 1), self.tries)
            self._shown = time.monotonic()
        return trial
