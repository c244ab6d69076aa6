"""Check: tries a kernel over many cases, and names the smallest that fails."""

import math
import time
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from random import Random
from typing import Any

from hub_kernel_ext.base.errors import Interrupted
from hub_kernel_ext.base.words import clauses, sentences, tr, trn, with_aside, with_full_stop
from hub_kernel_ext.records.failures import CheckFailure, Failure
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.views.heading import Heading, heading_of
from hub_kernel_ext.views.page import View
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track
from hub_kernel_ext.views.render import render
from hub_kernel_ext.workbench.boundaries import boundary_positions, is_wide, units_of
from hub_kernel_ext.workbench.search import Enough, Search
from hub_kernel_ext.workbench.shrinking import shrink
from hub_kernel_ext.workbench.space import Axis, Point, Space, moved
from hub_kernel_ext.workbench.trials import Trial, attempt

_SHRINKING_SECONDS = 30
# Of the tries. Hypothesis has the rest; it favours small numbers, and so leaves some to even chance.
_SHARE_OF_BOUNDARIES, _SHARE_OF_CHANCE = 0.55, 0.15
_COLUMNS = 120  # of the picture


def check(function: Callable[..., Any], /, *, tries: int = 400, **choices: Any) -> "Checked":
    """Calls `function` with up to `tries` cases from the choices, and raises CheckFailure for the smallest that fails.

        check(run_add, n=range(1, 100_000), cores=[1, 8, 48], dtype=[np.float16, np.float32])

    The function returns the Run of a launch, usually through `expect`. To skip a case, it returns without a launch.
    Sizes are aimed at the boundaries of blocks, repeats, tiles and cores.
    """
    __tracebackhide__ = True  # pytest then shows the learner's line
    search = _Search(function, choices, tries)
    try:
        search.run()
    except KeyboardInterrupt:
        raise Interrupted(search.so_far()) from None
    if search.smallest:
        failure, cause = search.failure()
        raise failure from cause
    return Checked(search)


class _Search(Search):
    def __init__(self, function: Callable[..., Any], choices: dict[str, Any], tries: int) -> None:
        super().__init__(tr("Checking"), function, choices, tries)
        self.passed: dict[Point, Heading] = {}
        self.smallest: tuple[Point, Trial] | None = None
        self.deadline, self.is_cut_short = math.inf, False

    def _search(self) -> None:
        space = self.space
        if space.size <= self.tries:
            any(map(self.fails, space.everything()))
            return
        first, last = (0,) * len(space.axes), tuple(len(axis.values) - 1 for axis in space.axes)
        if self.fails(first):
            return
        units = units_of(run for point in dict.fromkeys([space.usual(), last]) for run in self._try(point))
        aimed = islice(self._boundary_cases(units), int(_SHARE_OF_BOUNDARIES * self.tries))
        random = Random(0)
        drawn = space.spread(int(_SHARE_OF_CHANCE * self.tries), random)
        if not (self.smallest or any(map(self.fails, chain(aimed, drawn)))):
            from hub_kernel_ext.workbench.exploring import explore_cases  # Hypothesis is slow to import

            explore_cases(space, units, self.fails, 4 * self.tries)
        while not self.smallest:  # Hypothesis has run out of new cases
            self.fails(space.at_random(random))
        shrink(space, units, self.fails, self.smallest[0])

    def fails(self, point: Point) -> bool:
        if point not in self.tried:
            self._try(point)
        return self.tried[point]

    def _try(self, point: Point) -> list[Run]:
        self.is_cut_short = time.monotonic() > self.deadline
        if self.is_cut_short or (len(self.tried) >= self.tries and not self.smallest):
            raise Enough
        trial = self._attempt(point)
        if trial.fails and (self.smallest is None or point < self.smallest[0]):
            self.smallest = point, trial
            self.deadline = min(self.deadline, time.monotonic() + _SHRINKING_SECONDS)
        elif trial.run and not trial.fails:
            self.passed[point] = heading_of(trial.run)
        return trial.runs

    def _boundary_cases(self, units: list[int]) -> Iterator[Point]:
        """The parameters take turns, while the others vary freely."""
        random = Random(0)

        def along(number: int, axis: Axis) -> Iterator[Point]:
            positions = boundary_positions(axis, units) if is_wide(axis) else range(len(axis.values))
            return (moved(self.space.at_random(random), number, each) for each in dict.fromkeys(positions))

        return filter(None, chain.from_iterable(zip_longest(*map(along, range(len(self.space.axes)), self.space.axes))))

    def failure(self) -> tuple[CheckFailure, Exception | None]:
        assert self.smallest is not None
        (point, trial), remarks = self.smallest, []
        if self.is_cut_short:
            remarks.append(tr("The search for a smaller case stopped after {seconds} s.", seconds=_SHRINKING_SECONDS))
        # Once more, so that its arrays are the latest, and can be stepped through.
        elif (again := attempt(self.function, self.space.case(point))).fails:
            trial = again
            remarks.append(tr("No smaller case that was tried fails."))
        else:
            remarks.append(tr("It passed when it was tried again. Seed the function's random numbers."))
        headline = tr("Fails for {case}", case=self.space.label(point))
        cause = "" if isinstance(trial.error, Failure | None) else with_full_stop(trial.why())
        message = f"{headline}\n{sentences(cause, *remarks)}"
        return CheckFailure(message, self.space.case(point), trial.run, trial.findings), trial.error

    def so_far(self) -> str:
        if self.smallest:
            return tr("the smallest failing case so far is {case}.", case=self.space.label(self.smallest[0]))
        return trn("{count} case was tried, and passed.", "{count} cases were tried, and none failed.", len(self.tried))


class Checked(View):
    """What `check` gives when no case fails. `cases` lists those that ran."""

    def __init__(self, search: _Search) -> None:
        space, points = search.space, sorted(search.passed)
        self.cases = list(map(space.case, points))
        by_verdict: dict[Heading, list[Point]] = {}
        for point in points:
            by_verdict.setdefault(search.passed[point], []).append(point)
        is_correct = all(each.look == "good" for each in by_verdict)
        counted = trn("Correct in {count} case", "Correct in {count} cases", len(points))
        heading = (
            Heading("good", counted)
            if is_correct
            else Heading("warn", trn("No failure in {count} case", "No failure in {count} cases", len(points)))
        )
        is_all = len(search.tried) == space.size
        facts = [tr("all that there are") if is_all else tr("of {count:,}", count=space.size)]
        if skipped := len(search.tried) - len(points):
            facts.append(tr("{count} skipped", count=skipped))
        doubts = [_doubt(verdict, space, each) for verdict, each in by_verdict.items() if verdict.look != "good"]
        tracks = [_coverage(axis, {point[number] for point in points}) for number, axis in enumerate(space.axes)]
        picture = Picture(tracks=tracks, items=doubts, legend=[("V", tr("tried"))])
        html = render("pictures.html", heading=heading, facts=facts, pictures=[picture], footnote="")
        super().__init__(
            {"text/html": html, "text/plain": "\n".join([with_aside(heading.words, clauses(facts)), *doubts])}
        )


def _doubt(verdict: Heading, space: Space, points: list[Point]) -> str:
    said = trn(
        "{verdict}: {count} case, {case}.",
        "{verdict}: {count} cases, the first {case}.",
        len(points),
        verdict=verdict.words,
        case=space.label(points[0]),
    )
    return sentences(
        said, tr("No value was compared: end the function with `expect`.") if verdict.look == "plain" else ""
    )


def _coverage(axis: Axis, positions: set[int]) -> Track:
    count = len(axis.values)
    if count <= _COLUMNS:
        bars = [Bar(at / count, 1 / count, axis.label(at)) for at in sorted(positions)]
        return Track(axis.name, [Mark("V", "", bars)], tr("{tried} of {count}", tried=len(positions), count=count))
    columns = sorted({int(_COLUMNS * math.log1p(at) / math.log1p(count)) for at in positions})
    reach = tr("{first} to {last}, on a log scale", first=axis.label(0), last=axis.label(count - 1))
    return Track(axis.name, [Mark("V", "", [Bar(at / _COLUMNS, 1 / _COLUMNS) for at in columns])], reach)
