"""Turns the simulator's report, which is lines of JSON, into records."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from hub_kernel_ext import catalogue
from hub_kernel_ext.base.process import Child
from hub_kernel_ext.records.finding import Finding, Place, Value, as_allowed, make_finding
from hub_kernel_ext.records.run import Launch, RunRecord
from hub_kernel_ext.records.trace import Trace
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.names import Json, Names

_MOST_QUOTED_LINES = 4
_EFFECTS_OF_ANY_ERROR = ("unwritten-output.copy", "leak.device-memory")
# What CANN puts around a kernel's own text. It differs between releases, and would fail a right answer.
_ADDED_BY_CANN = re.compile(
    r"\[AI[CV] Block \d+/\d+\] |^(?:(?:opType=\w+, )?DumpHead: AI[CV]-\d|CANN Version: \S+ ?TimeStamp: ).*\n",
    re.MULTILINE,
)


class Stripes(msgspec.Struct):
    """What was written of one allocation. Each entry is `count` stretches of one `length`, a `step` apart."""

    address: int
    begin: list[int]
    length: list[int]
    count: list[int]
    step: list[int]


def asks_for_repeat(child: Child) -> bool:
    """The launch has been abandoned, for want of arrays that only its caller has."""
    return b'{"type":"repeat"}' in child.report


def read_report(child: Child, job: Job, run: RunRecord) -> dict[int, Stripes]:
    """Moves what the child has printed and reported into the run. Gives what was written, by address."""
    printed = child.take_output()
    run.stdout += printed if run.abilities.reports else _ADDED_BY_CANN.sub("", printed)
    records = list(_records(child.report)) if run.abilities.reports else []
    child.report.clear()
    names = Names(job.sources, list(map(_part_with_sites, records)))
    by_id: dict[int, Finding] = {}
    by_cause: dict[object, Finding] = {}
    written: list[Stripes] = []
    run.findings += job.service.take_warnings() if job.service else []
    fatal = {record["id"] for record in records if record["type"] == "fatal"}
    for record in sorted(records, key=_turn):
        if record["type"] == "finding":
            finding = _finding(record, names, job)
            if finding.kind in job.allowed and record["id"] not in fatal:
                finding = as_allowed(finding)
            elif job.is_graded and catalogue.is_tolerated(finding.code):
                finding.severity = "error"
            by_id[record["id"]] = finding
            first = by_cause.setdefault((_cause_of(record, finding), finding.severity), finding)
            if finding.kind == "missing-sync":
                # Without the wait between two pipes, nothing orders one tile's copy after the last either.
                by_cause.setdefault((("same-pipe", str(record["values"].get("what"))), first.severity), first)
            _fold(finding, first, run)
        elif record["type"] == "repeats" and record["id"] in by_id:
            by_id[record["id"]].count, by_id[record["id"]].cores = record["count"], record["cores"]
        elif record["type"] == "launch":
            run.launches.append(_launch(record, names))
        elif record["type"] == "changes":
            written, run.copied_bytes = msgspec.convert(record["allocations"], list[Stripes]), record["copied_bytes"]
        elif record["type"] == "trace" and run.launches:
            run.launches[-1].trace = _trace(record, names)
    # A race whose values were the same at first is no news beside the error at its line.
    faulty = {(each.kind, each.place) for each in run.findings if each.is_error}
    run.findings[:] = [each for each in run.findings if each.is_error or not _is_told_by(each, faulty)]
    # What a thread reads before another has written it is the race's doing.
    raced = [each.values["what"] for each in run.findings if each.kind == "thread-race" and each.is_error]
    if raced:
        run.findings[:] = [each for each in run.findings if not _is_early_read(each, raced)]
    return {each.address: each for each in written}


def _part_with_sites(record: Json) -> object:
    """A search of all the rest would be slow."""
    if record["type"] == "trace":
        return [record["origins"], record.get("steps", {}).get("origins")]
    if record["type"] == "launch":
        return [each["at"] for each in _profiled(record)]
    return None if record["type"] == "changes" else record


def _profiled(launch: Json) -> Iterator[Json]:
    for call in launch.get("profile", {}).get("calls", ()):
        yield call
        yield from call["waits"]


def _is_told_by(finding: Finding, faulty: set[tuple[str, Place | None]]) -> bool:
    return catalogue.is_tolerated(finding.code) and (finding.kind, finding.place) in faulty


def _is_early_read(finding: Finding, raced: list[Value]) -> bool:
    return finding.code.startswith("uninitialized.thread") and finding.values["what"] in raced


def _turn(record: Json) -> tuple[float, bool]:
    """Findings come first, as they happened. One that was decided later says which finding it came before."""
    if record["type"] != "finding":
        return math.inf, True
    return (record["before"], False) if "before" in record else (record["id"], True)


def _finding(record: Json, names: Names, job: Job) -> Finding:
    places = filter(None, map(names.place, record["places"]))
    place = next(places, None)
    if record["code"] == "unsupported.plain-call":
        # It is noticed inside the kernel, but the mistake is the caller's.
        place = next((other for other in places if other != place), place)
    related: list[Place] = []
    values = names.values(record["values"], related)
    values.pop("visit", None)
    if record["code"] == "timeout.running":
        values["seconds"] = job.seconds
    finding = make_finding(record["code"], place, **values)
    finding.related = [other for other in dict.fromkeys(related) if other != place]
    finding.core, finding.tile = record.get("core"), record["values"].get("visit")
    finding.cube, finding.instruction = record.get("cube", False), record.get("instruction")
    finding.thread, finding.block = record.get("thread"), record.get("block")
    return finding


def _launch(record: Json, names: Names) -> Launch:
    for each in _profiled(record):
        each.update(call=names.value(each["call"], []), place=names.place(each["at"]))
        if "queue" in each:
            each["queue"] = names.buffer(each["queue"])
    return msgspec.convert(record, Launch)


def _trace(record: Json, names: Names) -> Trace:
    steps = record.get("steps", {})
    for buffer in (*record["buffers"], *steps.get("buffers", ())):
        buffer["name"] = names.buffer(buffer["name"])
    for call in (*record["origins"], *steps.get("calls", ()), *steps.get("origins", ())):
        call.update(call=names.value(call["call"], []), place=names.place(call["at"]))
    for operand in (each for call in steps.get("calls", ()) for each in call["operands"]):
        operand["tensor"] = names.value(operand["tensor"], [])
    for place in record.get("threads", {}).get("places", ()):
        if "name" in place:
            place["name"] = names.buffer(place["name"]) if place["shared"] else place["name"]
    for core in record["cores"]:
        core.update(pipes=record["pipes"], work_begins=min(core["end"], core["begin"] + record["start_up"]))
    return msgspec.convert(record, Trace)


def _cause_of(record: Json, finding: Finding) -> object:
    """Equal for findings that one mistake gives."""
    values = record["values"]
    if finding.code == "local-out-of-bounds.overrun":
        # A buffer that is too small is overrun by every call that uses it.
        return finding.code, str(values["buffer"]), values["wanted"]
    if finding.code in ("queue-misuse.used-while-queued", "queue-misuse.already-queued"):
        return "still-queued", str(values["buffer"]), str(values["other"])
    if finding.code == "missing-sync.same-pipe":
        return "same-pipe", str(values["what"])
    if finding.kind == "missing-sync" and "what" in values:
        # A call that works in place both reads and overwrites too early.
        return finding.kind, finding.place, str(values["what"]), str(values["other"])
    if finding.kind == "core-race" and "what" in values:
        return finding.kind, finding.place, str(values["what"])
    if finding.kind == "thread-race":
        # Two lines race whichever comes first, within a warp and between warps.
        return finding.kind, str(values["what"]), frozenset([finding.place, *finding.related])
    return record["id"]


def _fold(finding: Finding, first_of_its_cause: Finding, run: RunRecord) -> None:
    if finding is not first_of_its_cause:
        shown = [first_of_its_cause.place, *first_of_its_cause.related]
        if finding.place and finding.place not in shown and len(shown) < _MOST_QUOTED_LINES:
            first_of_its_cause.related.append(finding.place)
    elif finding.code not in _EFFECTS_OF_ANY_ERROR or not run.has_errors:
        run.findings.append(finding)


def _records(report: bytearray) -> Iterator[Json]:
    for line in report.splitlines():
        # A process that is killed may leave half a line.
        with suppress(ValueError):
            record = json.loads(line.decode(errors="surrogateescape"))
            if isinstance(record, dict) and "type" in record:
                yield record
