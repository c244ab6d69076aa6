"""A run's timeline in the Trace Event Format, which Perfetto and chrome://tracing open."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hub_kernel_ext.base.storage import JsonOutput
from hub_kernel_ext.base.words import tr, tr_later, trc
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.records.trace import Core
from hub_kernel_ext.views.trace import PIPE_ROLES, Traced, core_name, last_trace, role_of

TRACE_FILE = JsonOutput(
    tr_later("This would overwrite {path}, which is not a trace. Choose another name."), ("traceEvents", "otherData")
)
THREADS = {pipe: thread for thread, pipe in enumerate(PIPE_ROLES, 1)}


def save_trace(run: RunRecord, path: Path) -> Path:
    trace = _chrome_trace(run)
    TRACE_FILE.write(path, json.dumps(trace).encode())
    if left_out := trace["otherData"]["instructions_left_out"]:
        note = tr(
            "{path} lacks the last {count:,} instructions; ASCENDC_SIM_TRACE_EVENTS sets how many are recorded.",
            path=path,
            count=left_out,
        )
        print(note, file=sys.stderr)
    return path


def _chrome_trace(run: RunRecord) -> dict[str, Any]:
    """A process for each core and a thread for each pipe. Launches follow one another."""
    last_trace(run, tr("A trace"))
    events: list[dict[str, Any]] = []
    processes: dict[str, int] = {}
    left_out = 0
    for trace, began in _traces_in_turn(run):
        for core in trace.cores:
            name = core_name(core.index, core.cube)
            if name not in processes:
                processes[name] = len(processes) + 1
                events += _names(name, processes[name])
            events += (event | {"pid": processes[name]} for event in _slices(trace, core, began))
            left_out += core.total - core.recorded
    about = {"times": tr("estimated by the simulator"), "soc": run.soc, "instructions_left_out": left_out}
    return {"traceEvents": events, "displayTimeUnit": "ns", "otherData": about}


def _traces_in_turn(run: RunRecord) -> Iterator[tuple[Traced, float]]:
    began = 0.0
    for launch in run.launches:
        if launch.trace:
            yield Traced(launch.kernel, launch.trace), began
        began += launch.estimated_us or 0


def _names(name: str, process: int) -> Iterator[dict[str, Any]]:
    yield {"ph": "M", "name": "process_name", "pid": process, "args": {"name": name}}
    for pipe, thread in THREADS.items():
        label = f"{pipe} ({role_of(pipe)})"
        yield {"ph": "M", "name": "thread_name", "pid": process, "tid": thread, "args": {"name": label}}


def _slices(trace: Traced, core: Core, began: float) -> Iterator[dict[str, Any]]:
    free = dict.fromkeys(THREADS, 0)

    # Slices of one thread may not overlap, so each shows the time that it adds to the one before.
    def piece(name: str, category: str, pipe: str, start: int, end: int, **args: Any) -> Iterator[dict[str, Any]]:
        start, free[pipe] = max(start, free[pipe]), max(end, free[pipe])
        if end > start or category == "instruction":
            first, last = (round(began * 1000 + cycles * 1000 / trace.megahertz) for cycles in (start, free[pipe]))
            times = {"ts": first / 1000, "dur": (last - first) / 1000}
            yield {"ph": "X", "name": name, "cat": category, "tid": THREADS[pipe], "args": args} | times

    sources = [trace.source_line(origin) for origin in range(len(trace.record.origins))]
    yield from piece(tr("start-up"), "scalar", "S", core.begin, core.work_begins, kernel=trace.kernel)
    for event in core.events():
        yield from piece(
            trc("hands an instruction to its pipe", "issue"), "scalar", "S", event.issued - event.issuing, event.issued
        )
        yield from piece(tr("wait for {pipe}", pipe=event.waited_for), "wait", event.pipe, event.ready, event.start)
        call = str(trace.record.origins[event.origin].call)
        details = {"source": sources[event.origin], "tile": event.visit}
        yield from piece(call, "instruction", event.pipe, event.start, event.end, **details)
