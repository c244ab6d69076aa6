"""Repeats a launch to record a window of one core's calls, and finds lines, tiles and findings among all of them."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.base.words import sentences, tr
from hub_kernel_ext.records.finding import Finding, Place
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.records.steps import Steps
from hub_kernel_ext.runs.run import Run, again, recipe_of
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.runtime.launching import LaunchRecipe
from hub_kernel_ext.views.trace import core_name, last_trace
from hub_kernel_ext.views.words import numbered

WINDOW_STEPS = 2000

CoreId = tuple[int, bool]  # what GetBlockIdx gives, and whether it is a cube core


@dataclass
class Window:
    core: CoreId
    run: RunRecord
    steps: Steps
    origins: Array  # of each step, as far as they are indexed
    tiles: Array  # the step at which each begins
    data: Array

    def holds(self, step: int) -> bool:
        return self.steps.first < step <= self.steps.first + len(self.steps.calls)

    def places(self) -> list[Place]:
        found = {each.place for each in self.steps.origins if each.place}
        return sorted(found, key=lambda place: (place.file, place.line))

    def visits(self, place: Place) -> Array:
        """The steps at this line."""
        at = [each.place is not None and _is_same_line(each.place, place) for each in self.steps.origins]
        return np.flatnonzero(np.array(at, bool)[self.origins]) + 1

    def tile_of(self, step: int) -> int | None:
        """The steps before the first copy belong to the first tile."""
        is_known = self.tiles.size and step <= self.origins.size
        return max(0, int(np.searchsorted(self.tiles, step, "right")) - 1) if is_known else None

    def findings(self) -> list[tuple[int, Finding]]:
        """This core's, each with its step."""
        own = [each for each in self.run.findings if (each.core, each.cube) == self.core]
        if not own:
            return []
        is_instruction = np.array([each.is_instruction for each in self.steps.origins], bool)
        edges = np.concatenate([[1], np.flatnonzero(is_instruction[self.origins]) + 1, [self.origins.size + 1]])
        found = []
        for finding in own:
            # It came with this instruction, or with one of the calls before the next.
            number = min(finding.instruction or 0, len(edges) - 2)
            first, end = int(edges[number]), int(edges[number + 1])
            at_its_line = self.visits(finding.place) if finding.place else np.empty(0, int)
            matches = at_its_line[(first <= at_its_line) & (at_its_line < end)]
            found.append((int(matches[0]) if matches.size else max(1, end - 1), finding))
        return found


def _is_same_line(a: Place, b: Place) -> bool:
    return (a.file, a.line) == (b.file, b.line)


class Recording:
    def __init__(self, run: Run) -> None:
        self._cores = last_trace(run, "step").cores
        self._recipe = recipe_of(run, is_simulated=True)
        self._window: Window | None = None
        self.arrays: dict[str, Array] = {}  # by the name of their parameter
        self.is_of_device = run.abilities.measures
        self.is_all_cube = all(each.cube for each in self._cores)
        if isinstance(self._recipe, LaunchRecipe):
            self._recipe = replace(self._recipe, kept=self._recipe.kept.for_good())
            self.arrays = {each.name: each.array for each in self._recipe.kept.required_inputs().arguments.operands}

    def working_cores(self) -> list[CoreId]:
        """Of the first wave."""
        return sorted(((each.index, each.cube) for each in self._cores if each.total), key=lambda core: core[::-1])

    def window(self, core: CoreId, step: int | None = None) -> Window:
        """One that holds this step, if the core has so many."""
        known = self._window
        if known is None or known.core != core or not (step is None or known.holds(min(step, known.steps.total))):
            known = self._window = self._record(core, step or 1)
        return known

    def _record(self, core: CoreId, step: int) -> Window:
        index, cube = core
        with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as folder:
            file = Path(folder, "steps")
            settings = {"step_at": step, "step_core": index, "step_cube": int(cube), "step_file": file}
            run = again(self._recipe, steps=WINDOW_STEPS, **settings).record
            steps = last_trace(run, "step").record.steps
            assert steps is not None
            data = np.fromfile(file, np.uint8) if file.exists() else np.empty(0, np.uint8)
        numbers = 4 * (steps.indexed + steps.tiles)
        if data.size != numbers + steps.window_bytes:
            raise UsageError(
                tr("The steps could not be written to {folder}. Is its disk full?", folder=Path(folder).parent)
            )
        if not steps.total:
            busy = [number for number, is_cube in self.working_cores() if is_cube == cube]
            advice = tr("Try {cores}.", cores=numbered("core", busy)) if busy else ""
            idle = tr("In this launch, {core} runs no instruction.", core=core_name(*core))
            raise ArgumentError(sentences(idle, advice))
        if not steps.calls:
            return self._record(core, steps.total)
        origins, tiles = np.split(data[:numbers].view(np.uint32), [steps.indexed])
        return Window(core, run, steps, origins, tiles, data[numbers:])
