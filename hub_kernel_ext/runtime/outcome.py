"""A run as the runtime hands it over: its record, and what only this process knows of it."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.changes import Changes


class Recipe(Protocol):
    def again(self, settings: Mapping[str, str]) -> "Outcome":
        """The same run, with more variables in its environment. It leaves the learner's arrays alone."""


class Live(NamedTuple):
    """It is never saved. The recipe and changes are unknown for PyTorch, and the changes for a program."""

    recipe: Recipe | None = None
    changes: Changes | None = None
    simulated: Recipe | None = None  # of the rehearsal, if the run was a device's


class Outcome(NamedTuple):
    record: RunRecord
    live: Live = Live()
