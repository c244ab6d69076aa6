"""Has Hypothesis draw cases that lie at or beside a boundary, and shrink one that fails."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, configuration, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.workbench.boundaries import OFFSETS, is_wide, position_near, units_at
from hub_kernel_ext.workbench.space import Point, Space, moved


@st.composite
def _points(draw: st.DrawFn, space: Space, units: Sequence[int]) -> Point:
    """The unit is a choice of its own, so that a multiple of it stays one while it shrinks."""
    positions = [st.integers(0, len(axis.values) - 1) for axis in space.axes]
    point: Point = draw(st.tuples(*positions))
    for number, axis in enumerate(space.axes):
        if is_wide(axis):
            reached = [each for each in (*units_at(space, point, number), *units) if each <= axis.values[-1]]
            if reached and draw(st.integers(0, 3)) > 0:
                unit, offset = draw(st.sampled_from(reached)), draw(st.sampled_from(OFFSETS))
                multiple = max(1, axis.values[point[number]] // unit) * unit
                point = moved(point, number, position_near(axis, multiple, offset))
    return point


def explore_cases(space: Space, units: Sequence[int], fails: Callable[[Point], bool], most: int) -> None:
    chosen = settings(
        max_examples=most,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    # It would otherwise leave a folder beside the notebook.
    before = configuration.storage_directory(intent_to_write=False)
    configuration.set_hypothesis_home_dir(cache_folder() / "hypothesis")
    try:
        with suppress(NoSuchExample):
            find(_points(space, units), fails, settings=chosen, random=Random(0))
    finally:
        configuration.set_hypothesis_home_dir(before.path)
