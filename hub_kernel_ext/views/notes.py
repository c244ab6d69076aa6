"""The labelled facts below a run's verdict."""

from collections.abc import Iterator, Mapping
from typing import Any

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.run import OperatorCall, PipeTime, RunRecord

Note = tuple[str, str]


def notes_of(run: RunRecord) -> list[Note]:
    notes = [(tr("Exit status"), str(run.exit_status))] if run.exit_status else []
    return [*notes, *(_of_operator(run.operator) if run.operator else ()), *map(_of_pipe, run.pipe_times)]


def _of_operator(call: OperatorCall) -> Iterator[Note]:
    yield from ((tr("Note"), str(remark)) for remark in call.remarks)
    if tiling := call.tiling:
        raw = tr("{size} bytes: {data}", size=len(tiling.data), data=tiling.data.hex(" ", -4))
        yield tr("Tiling data"), _assignments(tiling.fields) if isinstance(tiling.fields, dict) else raw
        yield (
            tr("Tiling key"),
            f"{tiling.key} ({_assignments(tiling.template)})" if tiling.template else str(tiling.key),
        )
        yield tr("Blocks"), str(tiling.blocks)
    if (size := call.workspace_bytes) is None:
        return
    if tiling and size >= (system := tiling.system_workspace_bytes):
        parts = {"size": size, "own": size - system, "system": system >> 20}
        yield tr("Workspace"), tr("{size:,} bytes ({own:,} for the kernel, and {system} MiB for the system)", **parts)
    else:
        yield tr("Workspace"), tr("{size:,} bytes", size=size)


def _assignments(fields: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name}={{{_assignments(value)}}}" if isinstance(value, dict) else f"{name}={value}"
        for name, value in fields.items()
    )


def _of_pipe(time: PipeTime) -> Note:
    if time.pipe is None:
        label = tr("Whole task")
    else:
        label = (
            tr("{pipe} of a cube core", pipe=time.pipe) if time.cube else tr("{pipe} of a vector core", pipe=time.pipe)
        )
    if time.estimated_us is None:
        return label, tr("measured {measured:.2f} µs, no estimate", measured=time.measured_us)
    times = {"measured": time.measured_us, "estimated": time.estimated_us}
    return label, tr("measured {measured:.2f} µs, estimated {estimated:.2f} µs", **times)
