"""One sentence on what limits a launch."""

from hub_kernel_ext.base.words import capitalised, tr, with_aside
from hub_kernel_ext.records.trace import Core
from hub_kernel_ext.views.trace import PIPE_ROLES, Traced, core_name, role_of
from hub_kernel_ext.views.words import byte_size

SATURATED = 0.8
UNEVEN = 1.5


def pipe_name(pipe: str) -> str:
    return tr("the {role} unit", role=role_of(pipe)) if pipe in ("S", "V", "M") else with_aside(pipe, role_of(pipe))


def bottleneck(trace: Traced) -> str:
    core = trace.slowest_core
    start_up, work = core.work_begins - core.begin, core.work
    if work < start_up:
        return tr("Start-up is the bottleneck: the work itself takes less time than starting a core.")
    peers = [peer.work for peer in trace.cores if peer.cube == core.cube]
    if (excess := work * len(peers) / max(1, sum(peers))) >= UNEVEN:
        return tr(
            "An uneven split is the bottleneck: {core} works {excess:.1f} times as long as the average core.",
            core=core_name(core.index, core.cube),
            excess=excess,
        )
    if core.bandwidth >= SATURATED * work:
        moved = byte_size(trace.record.bytes_moved)
        return tr("Memory bandwidth is the bottleneck: the cores share it, and together they move {size}.", size=moved)
    return _busiest_pipe(trace, core)


def _busiest_pipe(trace: Traced, core: Core) -> str:
    pipe = max(PIPE_ROLES, key=core.share)
    facts = {"pipe": pipe_name(pipe), "share": core.share(pipe)}
    if core.share(pipe) < SATURATED:
        return tr(
            "Waiting is the bottleneck: the pipes take turns, and the busiest, {pipe}, works {share:.0%} of the time.",
            **facts,
        )
    if (origin := _main_cause(trace, core, pipe)) is None:
        text = tr(
            "{pipe} is the bottleneck: it is busy {share:.0%} of the time, issuing many small instructions.", **facts
        )
    else:
        text = tr(
            "{pipe} is the bottleneck: it is busy {share:.0%} of the time, most of all with {call}.",
            call=trace.call(origin),
            **facts,
        )
    return capitalised(text)


def _main_cause(trace: Traced, core: Core, pipe: str) -> int | None:
    busy = trace.record.busy_by_origin
    origins = {event.origin for event in core.events() if event.pipe == pipe}
    issuing = sum(peer.busy["S"] - (peer.work_begins - peer.begin) for peer in trace.cores)
    if not origins or (pipe == "S" and 2 * sum(busy[origin] for origin in origins) < issuing):
        return None
    return max(sorted(origins), key=busy.__getitem__)
