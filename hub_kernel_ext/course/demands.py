"""What an exercise is about, judged from what the simulator saw the answer do."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from hub_kernel_ext.course.manifest import Demand, Manifest
from hub_kernel_ext.course.trials import RejectedTrial, Trial

# Room for a tail, or a value for each row, but not for a pass over the data.
_MOST_SCALAR_SHARE = 1 / 4
# Room for shares that are rounded to whole tiles.
_MOST_FAIR_SHARES = 2


def check_demands(manifest: Manifest, trials: Sequence[Trial]) -> None:
    largest = [trial for trial in trials if manifest.rank(trial.case) == manifest.rank(trials[-1].case)]
    for demand in manifest.demands:
        # A small case may rightly need one core, or no vector instruction. What is forbidden is so in every case.
        judge, judged = (_ALWAYS[demand], trials) if demand in _ALWAYS else (_ON_THE_LARGEST[demand], largest)
        for trial in judged:
            for complaint in judge(trial):
                raise RejectedTrial("requirement", f"The numbers are right, but {complaint}", trial)


def _activities(trial: Trial) -> list[dict[str, Any]]:
    return [launch.activity for run in trial.runs for launch in run.launches if launch.activity]


def _total(trial: Trial, name: str) -> int:
    return sum(activity[name] for activity in _activities(trial))


def _data_bytes(trial: Trial) -> int:
    return max((activity["data_bytes"] for activity in _activities(trial)), default=0)


def _kernel(trial: Trial) -> Iterator[str]:
    ask = "This exercise asks you to compute them on the device."
    compared = sum(each.size * each.dtype.itemsize for run in trial.runs for each in run.comparisons)
    if not (stored := _total(trial, "output_bytes")):
        yield f"no kernel stored them. {ask}"
    if stored < compared:
        yield f"kernels stored only {stored:,} of their {compared:,} bytes. {ask}"


def _unit(name: str, trial: Trial) -> Iterator[str]:
    ask = f"This exercise asks you to do the work with {name} instructions."
    if not _total(trial, f"{name}_instructions"):
        yield f"no {name} instruction ran. {ask}"
    if _total(trial, "scalar_bytes") > _MOST_SCALAR_SHARE * _data_bytes(trial):
        yield f"the scalar unit read or wrote {_total(trial, 'scalar_accesses'):,} elements one at a time. {ask}"


def _all_cores(trial: Trial) -> Iterator[str]:
    ask = "This exercise asks all cores to share the work."
    for launch in (launch for run in trial.runs for launch in run.launches if launch.activity):
        cores, most, total = (launch.activity[name] for name in ("output_cores", "most_output_bytes", "output_bytes"))
        if cores < launch.blocks:
            yield f"only {cores} of the {launch.blocks} cores gave any of the output. {ask}"
        if most * launch.blocks > _MOST_FAIR_SHARES * total:
            yield f"one of the {launch.blocks} cores gave {most / total:.0%} of the output. {ask}"


def _flags(trial: Trial) -> Iterator[str]:
    if "SetFlag" not in trial.calls:
        yield "the run set no flag. This exercise asks you to order the pipes with `SetFlag` and `WaitFlag`."


def _start_and_end(trial: Trial) -> Iterator[str]:
    if _total(trial, "starts_uninitialised"):
        yield "a kernel without a `TPipe` must call `InitSocState()` before its first instruction."
    if _total(trial, "ends_without_barrier"):
        yield "a kernel without a `TPipe` must end with `PipeBarrier<PIPE_ALL>()`."


def _without(call: str, words: str, trial: Trial) -> Iterator[str]:
    if call in trial.calls:
        yield f"the run used {words}. This exercise asks you to do without."


def _no_scalar(trial: Trial) -> Iterator[str]:
    if _total(trial, "scalar_bytes"):
        yield "the scalar unit read or wrote the data. This exercise asks you to do without `GetValue` and pointers."


def _no_copies(trial: Trial) -> Iterator[str]:
    copied = sum(run._copied_bytes for run in trial.runs)
    if 2 * copied > _data_bytes(trial):
        yield f"the call copied {copied:,} bytes. This exercise asks you to use the data where it lies."


def _written_once(trial: Trial) -> Iterator[str]:
    distinct = sum(array.offsets.size for run in trial.runs if run._changes for array in run._changes.arrays)
    if distinct and (stored := _total(trial, "output_bytes")) > distinct:
        yield f"the run stored {stored:,} bytes for an output of {distinct:,}. This exercise asks you to write it once."


_Judge = Callable[[Trial], Iterator[str]]
_ON_THE_LARGEST: dict[Demand, _Judge] = {
    "kernel": _kernel,
    "vector": partial(_unit, "vector"),
    "cube": partial(_unit, "cube"),
    "all-cores": _all_cores,
    "flags": _flags,
    "no-copies": _no_copies,
}
_ALWAYS: dict[Demand, _Judge] = {
    "start-and-end": _start_and_end,
    "no-scalar": _no_scalar,
    "no-queues": partial(_without, "TQue", "a queue"),
    "no-barriers": partial(_without, "PipeBarrier", "a barrier"),
    "no-matmul": partial(_without, "Matmul", "the Matmul library"),
    "written-once": _written_once,
}
