"""A run's timeline in the Trace Event Format, which Perfetto and chrome://tracing open."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hub_kernel_ext.storage import JsonOutput
from hub_kernel_ext.views.trace import PIPE_ROLES, Core, Trace, simulated_trace

if TYPE_CHECKING:
    from hub_kernel_ext.runtime.run import Run

TRACE_FILE = JsonOutput("trace", ("traceEvents", "otherData"))
THREADS = {pipe: thread for thread, pipe in enumerate(PIPE_ROLES, 1)}


def save_trace(run: Run, path: Path) -> Path:
    trace = _chrome_trace(run)
    TRACE_FILE.write(path, json.dumps(trace).encode())
    if left_out := trace["otherData"]["instructions_left_out"]:
        advice = "ASCENDC_SIM_TRACE_EVENTS sets how many are recorded"
        print(f"{path} lacks the last {left_out:,} instructions; {advice}.", file=sys.stderr)
    return path


def _chrome_trace(run: Run) -> dict[str, Any]:
    """A process for each core and a thread for each pipe. Launches follow one another."""
    simulated_trace(run, "A trace")
    events: list[dict[str, Any]] = []
    processes: dict[str, int] = {}
    began, left_out = 0.0, 0
    for launch in run.launches:
        trace = Trace(run, launch)
        for core in trace.cores if launch.trace else ():
            name = f"{core.noun} {core.index}"
            if name not in processes:
                processes[name] = len(processes) + 1
                events += _names(name, processes[name])
            events += (event | {"pid": processes[name]} for event in _slices(trace, core, began))
            left_out += core.total - len(core.rows)
        began += launch.estimated_us or 0
    about = {"times": "estimated by the simulator", "soc": run.soc, "instructions_left_out": left_out}
    return {"traceEvents": events, "displayTimeUnit": "ns", "otherData": about}


def _names(name: str, process: int) -> Iterator[dict[str, Any]]:
    yield {"ph": "M", "name": "process_name", "pid": process, "args": {"name": name}}
    for pipe, thread in THREADS.items():
        label = f"{pipe} ({PIPE_ROLES[pipe]})"
        yield {"ph": "M", "name": "thread_name", "pid": process, "tid": thread, "args": {"name": label}}


def _slices(trace: Trace, core: Core, began: float) -> Iterator[dict[str, Any]]:
    free = dict.fromkeys(THREADS, 0)

    # Slices of one thread may not overlap, so each shows the time that it adds to the one before.
    def piece(name: str, category: str, pipe: str, start: int, end: int, **args: Any) -> Iterator[dict[str, Any]]:
        start, free[pipe] = max(start, free[pipe]), max(end, free[pipe])
        if end > start or category == "instruction":
            first, last = (round(began * 1000 + cycles * 1000 / trace.megahertz) for cycles in (start, free[pipe]))
            times = {"ts": first / 1000, "dur": (last - first) / 1000}
            yield {"ph": "X", "name": name, "cat": category, "tid": THREADS[pipe], "args": args} | times

    sources = [trace.source_line(origin) for origin in range(len(trace.record["origins"]))]
    yield from piece("start-up", "scalar", "S", core.begin, core.work_begins, kernel=trace.launch.kernel)
    for event in core.events():
        yield from piece("issue", "scalar", "S", event.issued - event.issuing, event.issued)
        yield from piece(f"wait for {event.waited_for}", "wait", event.pipe, event.ready, event.start)
        call = trace.record["origins"][event.origin]["call"]
        details = {"source": sources[event.origin], "tile": event.visit}
        yield from piece(call, "instruction", event.pipe, event.start, event.end, **details)
