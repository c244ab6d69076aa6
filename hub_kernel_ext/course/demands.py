"""What an exercise is about, judged from what the simulator saw the answer do."""

from collections.abc import Callable, Sequence

from hub_kernel_ext.base.words import sentences, tr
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
            if complaint := judge(trial):
                message = tr("The numbers are right, but {complaint}", complaint=complaint)
                raise RejectedTrial("requirement", message, trial)


def _stored_bytes(trial: Trial) -> int:
    return sum(each.output_bytes for each in trial.activities)


def _data_bytes(trial: Trial) -> int:
    return max((each.data_bytes for each in trial.activities), default=0)


def _kernel(trial: Trial) -> str | None:
    ask = tr("This exercise asks you to compute them on the device.")
    compared = sum(each.size * each.itemsize for run in trial.runs for each in run.comparisons)
    if not (stored := _stored_bytes(trial)):
        return sentences(tr("no kernel stored them."), ask)
    if stored < compared:
        return sentences(
            tr("kernels stored only {stored:,} of their {size:,} bytes.", stored=stored, size=compared), ask
        )
    return None


def _vector(trial: Trial) -> str | None:
    ran = any(each.vector_instructions for each in trial.activities)
    complaint = _scalar_work(trial) if ran else tr("no vector instruction ran.")
    return complaint and sentences(complaint, tr("This exercise asks you to do the work with vector instructions."))


def _cube(trial: Trial) -> str | None:
    ran = any(each.cube_instructions for each in trial.activities)
    complaint = _scalar_work(trial) if ran else tr("no cube instruction ran.")
    return complaint and sentences(complaint, tr("This exercise asks you to do the work with cube instructions."))


def _scalar_work(trial: Trial) -> str | None:
    if sum(each.scalar_bytes for each in trial.activities) <= _MOST_SCALAR_SHARE * _data_bytes(trial):
        return None
    accesses = sum(each.scalar_accesses for each in trial.activities)
    return tr("the scalar unit read or wrote {count:,} elements one at a time.", count=accesses)


def _all_cores(trial: Trial) -> str | None:
    ask = tr("This exercise asks all cores to share the work.")
    launches = ((each.blocks, each.activity) for run in trial.runs for each in run.launches if each.activity)
    for blocks, activity in launches:
        if (cores := activity.output_cores) < blocks:
            return sentences(
                tr("only {cores} of the {blocks} cores gave any of the output.", cores=cores, blocks=blocks), ask
            )
        if activity.most_output_bytes * blocks > _MOST_FAIR_SHARES * activity.output_bytes:
            share = activity.most_output_bytes / activity.output_bytes
            return sentences(
                tr("one of the {blocks} cores gave {share:.0%} of the output.", blocks=blocks, share=share), ask
            )
    return None


def _flags(trial: Trial) -> str | None:
    if "SetFlag" in trial.calls:
        return None
    return tr("the run set no flag. This exercise asks you to order the pipes with `SetFlag` and `WaitFlag`.")


def _start_and_end(trial: Trial) -> str | None:
    if any(each.starts_uninitialised for each in trial.activities):
        return tr("a kernel without a `TPipe` must call `InitSocState()` before its first instruction.")
    if any(each.ends_without_barrier for each in trial.activities):
        return tr("a kernel without a `TPipe` must end with `PipeBarrier<PIPE_ALL>()`.")
    return None


def _no_queues(trial: Trial) -> str | None:
    return _without(tr("the run used a queue.")) if "TQue" in trial.calls else None


def _no_barriers(trial: Trial) -> str | None:
    return _without(tr("the run used a barrier.")) if "PipeBarrier" in trial.calls else None


def _no_matmul(trial: Trial) -> str | None:
    return _without(tr("the run used the Matmul library.")) if "Matmul" in trial.calls else None


def _without(complaint: str) -> str:
    return sentences(complaint, tr("This exercise asks you to do without."))


def _no_scalar(trial: Trial) -> str | None:
    if not any(each.scalar_bytes for each in trial.activities):
        return None
    return tr("the scalar unit read or wrote the data. This exercise asks you to do without `GetValue` and pointers.")


def _no_copies(trial: Trial) -> str | None:
    copied = sum(run.copied_bytes for run in trial.runs)
    if 2 * copied <= _data_bytes(trial):
        return None
    return tr("the call copied {copied:,} bytes. This exercise asks you to use the data where it lies.", copied=copied)


def _written_once(trial: Trial) -> str | None:
    distinct, stored = sum(run.written_bytes for run in trial.runs), _stored_bytes(trial)
    if not 0 < distinct < stored:
        return None
    return tr(
        "the run stored {stored:,} bytes for an output of {distinct:,}. This exercise asks you to write it once.",
        stored=stored,
        distinct=distinct,
    )


# Gives the complaint, if there is one.
_Judge = Callable[[Trial], str | None]
_ON_THE_LARGEST: dict[Demand, _Judge] = {
    "kernel": _kernel,
    "vector": _vector,
    "cube": _cube,
    "all-cores": _all_cores,
    "flags": _flags,
    "no-copies": _no_copies,
}
_ALWAYS: dict[Demand, _Judge] = {
    "start-and-end": _start_and_end,
    "no-scalar": _no_scalar,
    "no-queues": _no_queues,
    "no-barriers": _no_barriers,
    "no-matmul": _no_matmul,
    "written-once": _written_once,
}
