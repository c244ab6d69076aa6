"""One sentence on what limits a launch."""

from hub_kernel_ext.views.trace import PIPE_ROLES, PIPES, Core, Trace
from hub_kernel_ext.views.words import byte_size

SATURATED = 0.8
UNEVEN = 1.5


def pipe_name(pipe: str) -> str:
    return f"the {PIPE_ROLES[pipe]} unit" if pipe in ("S", "V", "M") else f"{pipe} ({PIPE_ROLES[pipe]})"


def bottleneck(trace: Trace) -> str:
    core = trace.slowest_core
    start_up, work = core.work_begins - core.begin, core.work
    if work < start_up:
        return "Start-up is the bottleneck: the work itself takes less time than starting a core."
    peers = [peer.work for peer in trace.cores if peer.cube == core.cube]
    if (excess := work * len(peers) / max(1, sum(peers))) >= UNEVEN:
        return (
            f"An uneven split is the bottleneck: {core.noun} {core.index} works {excess:.1f} times as long "
            "as the average core."
        )
    if core.bandwidth >= SATURATED * work:
        moved = sum(tensor["bytes_read"] + tensor["bytes_written"] for tensor in trace.record["tensors"])
        return f"Memory bandwidth is the bottleneck: the cores share it, and together they move {byte_size(moved)}."
    pipe = max(PIPE_ROLES, key=core.share)
    share = f"{core.share(pipe):.0%} of the time"
    if core.share(pipe) < SATURATED:
        return f"Waiting is the bottleneck: the pipes take turns, and the busiest, {pipe_name(pipe)}, works {share}."
    name = pipe_name(pipe)
    return f"{name[0].upper()}{name[1:]} is the bottleneck: it is busy {share}{_main_cause(trace, core, pipe)}."


def _main_cause(trace: Trace, core: Core, pipe: str) -> str:
    totals = trace.record["origin_totals"]
    origins = {row[2] for row in core.rows if PIPES[row[0]] == pipe}
    issuing = sum(peer.busy["S"] - (peer.work_begins - peer.begin) for peer in trace.cores)
    if not origins or (pipe == "S" and 2 * sum(totals[origin][1] for origin in origins) < issuing):
        return ", issuing many small instructions"
    return f", most of all with {trace.call(max(sorted(origins), key=lambda origin: totals[origin][1]))}"
