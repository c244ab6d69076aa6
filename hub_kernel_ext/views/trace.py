"""The simulator's record of one launch, with names for its fields."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from hub_kernel_ext.errors import ArgumentError
from hub_kernel_ext.views.footprint import Footprint
from hub_kernel_ext.views.words import LONGEST_NAME, shortened

if TYPE_CHECKING:
    from hub_kernel_ext.findings import Place
    from hub_kernel_ext.runtime.run import Launch, Run

PIPES = ("S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL")
PIPE_ROLES = {
    "S": "scalar",
    "MTE2": "copy in",
    "MTE1": "L1 to L0",
    "M": "cube",
    "V": "vector",
    "FIX": "L0C out",
    "MTE3": "copy out",
}


class Event(NamedTuple):
    """One instruction. Times are cycles; the pipe stood waiting from `ready` to `start`."""

    pipe: str
    waited_for: str
    origin: int
    visit: int
    ready: int
    start: int
    end: int
    issued: int
    issuing: int  # the scalar unit's work just before `issued`


@dataclass
class Core:
    index: int
    cube: bool
    begin: int
    end: int
    bandwidth: int  # cycles of its share of the memory bandwidth
    total: int  # instructions, of which `rows` holds the first
    busy: dict[str, int]
    rows_json: str
    work_begins: int  # when its start-up is over

    @cached_property
    def rows(self) -> list[list[int]]:
        return list(json.loads(self.rows_json))

    @property
    def has_rows(self) -> bool:
        return self.rows_json != "[]"

    @property
    def noun(self) -> str:
        return "cube core" if self.cube else "core"

    @property
    def work(self) -> int:
        return self.end - self.work_begins

    def events(self, most: int | None = None) -> list[Event]:
        return [Event(PIPES[row[0]], PIPES[row[1]], *row[2:9]) for row in self.rows[:most]]

    def share(self, pipe: str) -> float:
        """The part of the time after the start-up for which a pipe is busy."""
        start_up = self.work_begins - self.begin if pipe == "S" else 0
        return min(1, max(0, self.busy[pipe] - start_up) / max(1, self.work))


class Trace:
    def __init__(self, run: Run, launch: Launch) -> None:
        self.record: dict[str, Any] = launch.trace or {}
        self.launch = launch
        self._sources = run.sources

    @property
    def megahertz(self) -> float:
        return float(self.record["megahertz"])

    @cached_property
    def cores(self) -> list[Core]:
        fields = ("index", "cube", "begin", "end", "bandwidth", "total", "busy")
        return [
            Core(
                **{name: core[name] for name in fields},
                rows_json=core["events"],
                work_begins=min(core["end"], core["begin"] + self.record["start_up"]),
            )
            for core in self.record["cores"]
        ]

    @cached_property
    def slowest_core(self) -> Core:
        """In a mixed kernel, that of the busier half: the other may end later, but only because it waits."""
        halves = ([core for core in self.cores if core.cube == cube] for cube in (False, True))
        slowest = (max(half, key=lambda core: core.work) for half in halves if half)
        return max(slowest, key=lambda core: core.work * max(map(core.share, PIPE_ROLES)))

    @cached_property
    def footprints(self) -> list[Footprint]:
        return [Footprint(tensor) for tensor in self.record["tensors"]]

    def place(self, site: dict[str, Any]) -> Place | None:
        return self._sources.place(site["file"], site["line"]) if "file" in site else None

    def call(self, origin: int) -> str:
        """'DataCopy on line 12'."""
        entry = self.record["origins"][origin]
        place = self.place(entry["at"])
        return f"{entry['call']} on {place}" if place else str(entry["call"])

    def source_line(self, origin: int) -> str:
        """'line 12: DataCopy(tile, x, count);'."""
        entry = self.record["origins"][origin]
        place = self.place(entry["at"])
        return (
            f"{shortened(str(place), LONGEST_NAME)}: {shortened(place.text.strip(), 100)}"
            if place
            else str(entry["call"])
        )


def simulated_trace(run: Run, purpose: str) -> Trace:
    """The last traced launch of a run that the learner handed to `purpose`."""
    if not hasattr(run, "launches"):
        raise ArgumentError(f"{purpose} needs the Run that a launch returns, not {type(run).__name__}.")
    if run.backend != "sim":
        raise ArgumentError(f"{purpose} needs a run of the simulator: run the cell with --backend sim.")
    if not (traces := traces_of(run)):
        raise ArgumentError(f"{purpose} needs a run in which a kernel ran to its end.")
    return traces[-1]


def traces_of(run: Run) -> list[Trace]:
    return [Trace(run, launch) for launch in run.launches if launch.trace]
