"""Tune: searches a kernel's settings for the quickest."""

from collections.abc import Callable
from random import Random
from typing import Any

from hub_kernel_ext.base.errors import Interrupted
from hub_kernel_ext.base.words import tr, trn
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.workbench.ranking import Result, Tuning
from hub_kernel_ext.workbench.search import Enough, Search
from hub_kernel_ext.workbench.space import Point, moved
from hub_kernel_ext.workbench.trials import Trial

_PROBES = 16  # along one parameter at a time


def tune(function: Callable[..., Any], /, *, tries: int = 200, **choices: Any) -> Tuning:
    """Calls `function` with up to `tries` settings from the choices, and ranks the Runs that it returns by their time.

        tune(run_add, tile=[1024, 4096, 16384], buffers=[1, 2], cores=range(8, 49, 8)).best

    The time is the estimate, or on an NPU the measurement. A setting that fails is listed, and not raised.
    """
    search = _Search(function, choices, tries)
    try:
        search.run()
    except KeyboardInterrupt:
        raise TuningInterrupted(search.tuning(is_whole=False)) from None
    return search.tuning(is_whole=True)


class TuningInterrupted(Interrupted):
    """`tuning` has the settings that were tried."""

    def __init__(self, tuning: Tuning) -> None:
        self.tuning, self._is_shown = tuning, False
        super().__init__(trn("{count} setting was tried.", "{count} settings were tried.", len(tuning.results)))

    def _render_traceback_(self) -> list[str]:
        from IPython.display import display

        if self.tuning.results and not self._is_shown:
            self._is_shown = True
            display(self.tuning)
        return super()._render_traceback_()


class _Search(Search):
    def __init__(self, function: Callable[..., Any], choices: dict[str, Any], tries: int) -> None:
        super().__init__(tr("Tuning"), function, choices, tries)
        self.results: dict[Point, Result] = {}
        self.best: Point | None = None
        self.best_run: Run | None = None

    def _search(self) -> None:
        if self.space.size <= self.tries:
            for point in self.space.everything():
                self._try(point)
            return
        random = Random(0)
        self._try(self.space.usual())
        while self.best is None or len(self.tried) < self.tries // 4:
            self._try(self.space.at_random(random))
        while True:
            self._descend()
            # Two parameters may gain only together. What is left of the tries looks for that.
            before = self.best
            while self.best == before:
                self._try(tuple(random.choice(pair) for pair in zip(before, self.space.at_random(random), strict=True)))

    def _descend(self) -> None:
        before = None
        while self.best != before:
            before = self.best
            for number in range(len(self.space.axes)):
                self._scan(number)

    def _scan(self, number: int) -> None:
        """Coarsely over all the choices, then ever more finely around the best."""
        low, high = 0, len(self.space.axes[number].values) - 1
        while self.best is not None:
            start, stride = self.best, -(-(high - low + 1) // _PROBES)
            for position in (*range(low, high, stride), high):
                self._try(moved(start, number, position))
            if stride == 1:
                return
            low, high = max(low, self.best[number] - stride), min(high, self.best[number] + stride)
            if low > high:
                return

    def _try(self, point: Point) -> None:
        if point in self.tried:
            return
        if len(self.tried) >= self.tries:
            raise Enough
        trial = self._attempt(point)
        if not trial.is_skipped:
            result = self.results[point] = _result(self.space.case(point), trial)
            if not result.failure and (
                self.best is None or (result.rank, point) < (self.results[self.best].rank, self.best)
            ):
                self.best, self.best_run = point, trial.run

    def tuning(self, *, is_whole: bool) -> Tuning:
        return Tuning(self.space, self.results, self.best_run, len(self.tried), is_whole)


def _result(setting: dict[str, Any], trial: Trial) -> Result:
    if trial.fails:
        return Result(setting, failure=trial.why())
    is_measured = all(run.measured_us is not None for run in trial.runs)
    times = [run.measured_us if is_measured else run.estimated_us for run in trial.runs]
    if not any(times):
        return Result(setting, failure=tr("no kernel was timed"))
    is_checked = any(run.comparisons for run in trial.runs)
    return Result(setting, sum(each or 0 for each in times), is_measured, is_checked)
