"""A launch's trace, with what several views work out from it."""

from functools import cached_property

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import labelled, tr, tr_later
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.records.trace import Core, Trace
from hub_kernel_ext.views.footprint import Footprint
from hub_kernel_ext.views.words import LONGEST_NAME, shortened

# In the order in which they are drawn.
PIPE_ROLES = {
    "S": tr_later("scalar"),
    "MTE2": tr_later("copy in"),
    "MTE1": tr_later("L1 to L0"),
    "M": tr_later("cube"),
    "V": tr_later("vector"),
    "FIX": tr_later("L0C out"),
    "MTE3": tr_later("copy out"),
}


def role_of(pipe: str) -> str:
    return tr(PIPE_ROLES[pipe])


def core_name(index: int, cube: bool) -> str:
    return tr("cube core {index}", index=index) if cube else tr("core {index}", index=index)


class Traced:
    def __init__(self, kernel: str, record: Trace) -> None:
        self.kernel, self.record = kernel, record
        self.megahertz, self.cores = record.megahertz, record.cores

    @cached_property
    def slowest_core(self) -> Core:
        """In a mixed kernel, that of the busier half: the other may end later, but only because it waits."""
        halves = ([core for core in self.cores if core.cube == cube] for cube in (False, True))
        slowest = (max(half, key=lambda core: core.work) for half in halves if half)
        return max(slowest, key=lambda core: core.work * max(map(core.share, PIPE_ROLES)))

    @cached_property
    def footprints(self) -> list[Footprint]:
        doer = "block" if self.record.threads and self.record.threads.alone else "core"
        return [Footprint(tensor, doer) for tensor in self.record.tensors]

    def call(self, index: int) -> str:
        """'DataCopy on line 12'."""
        origin = self.record.origins[index]
        return tr("{call} on {place}", call=origin.call, place=origin.place) if origin.place else str(origin.call)

    def source_line(self, index: int) -> str:
        """'line 12: DataCopy(tile, x, count);'."""
        origin = self.record.origins[index]
        if origin.place is None:
            return str(origin.call)
        return labelled(shortened(str(origin.place), LONGEST_NAME), shortened(origin.place.text.strip(), 100))


def last_trace(run: object, purpose: str) -> Traced:
    """Of a run that the learner handed to `purpose`."""
    if not isinstance(run, RunRecord):
        given = type(run).__name__
        raise ArgumentError(
            tr("{purpose} needs the Run that a launch returns, not {given}.", purpose=purpose, given=given)
        )
    if not (run.abilities.reports or (run.check and run.check.state == "passed")):
        raise ArgumentError(
            tr("{purpose} needs a run of the simulator: run the cell with --backend sim.", purpose=purpose)
        )
    if not (traces := traces_of(run)):
        raise ArgumentError(tr("{purpose} needs a run in which a kernel ran to its end.", purpose=purpose))
    return traces[-1]


def traces_of(run: RunRecord) -> list[Traced]:
    return [Traced(launch.kernel, launch.trace) for launch in run.launches if launch.trace]
