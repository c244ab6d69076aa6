"""Turns the simulator's records, and the way a process ended, into findings and launches."""

import json
import re
import signal
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from hub_kernel_ext.findings import Finding, Place, make_finding
from hub_kernel_ext.limits import limits
from hub_kernel_ext.process import Child, Ending
from hub_kernel_ext.runtime.run import Launch, Run
from hub_kernel_ext.runtime.symbols import source_lines
from hub_kernel_ext.toolchain.sources import Sources

_EXPLAINED_CODES = (507014, 507015, 507034, 507035)
_MOST_QUOTED_LINES = 4
_LONGEST_DECLARATION = 500
_EFFECTS_OF_ANY_ERROR = ("unwritten-output.copy", "leak.device-memory")
_INIT_BUFFER = re.compile(r"InitBuffer\s*\(\s*(?:this\s*->\s*)?([^,]+?)\s*,")
_STATIC_TENSOR = re.compile(
    r"(\w+)\s*(?:=[^=]|\(\s*(?:AscendC::)?(?:T|Que)Position)|LocalTensor\s*<[^;()]*>\s*(\w+)\s*[({]"
)
_ALLOCATED = re.compile(r"aclrtMalloc\s*\([^,&]*&\s*([^,()]+)|(\w+)\s*=[^=;]*GmAlloc")


def read_report(child: Child, run: Run, seconds: float) -> None:
    """Moves what the child has printed and reported into the run."""
    run.stdout += child.take_output()
    records = list(_records(child.report)) if run.backend == "sim" else []
    child.report.clear()
    names = _Names(run.sources, [record.get("origins", record) for record in records])
    by_id: dict[int, Finding] = {}
    by_cause: dict[object, Finding] = {}
    for record in records:
        if record["type"] == "finding":
            finding = by_id[record["id"]] = names.finding(record, seconds=f"{seconds:g}")
            first = by_cause.setdefault(_cause_of(record, finding), finding)
            if finding.kind == "missing-sync":
                # Without the wait between two pipes, nothing orders one tile's copy after the last either.
                by_cause.setdefault(("same-pipe", str(record["values"].get("what"))), first)
            _fold(finding, first, run)
        elif record["type"] == "repeats" and record["id"] in by_id:
            by_id[record["id"]].count, by_id[record["id"]].cores = record["count"], record["cores"]
        elif record["type"] == "launch":
            fields = ("kernel", "blocks", "estimated_us", "written", "activity")
            run.launches.append(Launch(**{name: record[name] for name in fields}))
        elif record["type"] == "changes":
            run._device_writes = {each["address"]: each["runs"] for each in record["allocations"]}
            run._copied_bytes = record["copied_bytes"]
        elif record["type"] == "trace" and run.launches:
            steps = record.get("steps", {})
            for buffer in (*record.get("buffers", ()), *steps.get("buffers", ())):
                buffer["name"] = names.buffer(buffer["name"])
            for origin in (*record["origins"], *steps.get("calls", ())):
                if "module" in origin["at"] and (place := names.place(origin["at"])):
                    origin["at"] = {"file": place.file, "line": place.line}
            run.launches[-1].trace = record


def _cause_of(record: dict[str, Any], finding: Finding) -> object:
    """Equal for findings that one mistake gives."""
    values = record["values"]
    if finding.code == "local-out-of-bounds.overrun":
        # A buffer that is too small is overrun by every call that uses it.
        return finding.code, str(values["buffer"]), values["wanted"]
    if finding.code in ("queue-misuse.used-while-queued", "queue-misuse.already-queued"):
        return "not taken out", str(values["buffer"]), str(values["other"])
    if finding.code == "missing-sync.same-pipe":
        return "same-pipe", str(values["what"])
    if finding.kind == "missing-sync" and "what" in values:
        # A call that works in place both reads and overwrites too early.
        return finding.kind, finding.place, str(values["what"]), str(values["other"])
    if finding.kind == "core-race" and "what" in values:
        return finding.kind, finding.place, str(values["what"])
    return record["id"]


def _fold(finding: Finding, first_of_its_cause: Finding, run: Run) -> None:
    if finding is not first_of_its_cause:
        shown = [first_of_its_cause.place, *first_of_its_cause.related]
        if finding.place and finding.place not in shown and len(shown) < _MOST_QUOTED_LINES:
            first_of_its_cause.related.append(finding.place)
    elif finding.code not in _EFFECTS_OF_ANY_ERROR or not any(earlier.is_error for earlier in run.findings):
        run.findings.append(finding)


def explain_ending(ending: Ending, status: int, run: Run, seconds: float) -> None:
    """Adds the finding for a process that was stopped or killed, unless it made one itself."""
    if ending is Ending.TIME:
        finding = make_finding("timeout.running", seconds=f"{seconds:g}")
    elif ending is Ending.MEMORY:
        finding = make_finding("crash.memory", limit=f"{limits().host_bytes:,} bytes")
    elif ending is Ending.OUTPUT:
        finding = make_finding("output-limit.stdout", limit=f"{limits().output_bytes:,} bytes")
    elif status < 0:
        finding = make_finding("crash.signal", signal=signal.strsignal(-status))
    else:
        return
    if all(earlier.kind != finding.kind for earlier in run.findings):
        run.findings.append(finding)


def device_error(call: str, code: int, detail: str) -> Finding:
    case = code if code in _EXPLAINED_CODES else "other"
    return make_finding(f"device-error.{case}", call=call, code=code, detail=" ".join(detail.split())[:600])


def device_errors_in(output: str) -> list[Finding]:
    """A program makes its own ACL calls, so their codes can only be found in what it prints."""
    lines = ((code, line) for line in output.splitlines() for code in _EXPLAINED_CODES if str(code) in line)
    return [device_error("The program's ACL call", code, line) for code, line in islice(lines, 1)]


def _records(report: bytearray) -> Iterator[dict[str, Any]]:
    for line in report.splitlines():
        # A process that is killed may leave half a line.
        with suppress(ValueError):
            record = json.loads(line.decode(errors="surrogateescape"))
            if isinstance(record, dict) and "type" in record:
                yield record


def _sites(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "module" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _sites(inner)


class _Names:
    """The learner's own words for the places and buffers in a record."""

    def __init__(self, sources: Sources, records: list[Any]) -> None:
        self.sources = sources
        self._offsets: dict[str, set[int]] = {}
        for site in _sites(records):
            self._offsets.setdefault(site["module"], set()).add(site["offset"])
        self._lines: dict[str, dict[int, tuple[str, int]]] = {}

    def place(self, site: dict[str, Any]) -> Place | None:
        if module := site.get("module"):
            if module not in self._lines:
                self._lines[module] = source_lines(module, frozenset(self._offsets.get(module, ())))
            return self.sources.place(*self._lines[module].get(site["offset"], ("", 0)))
        return self.sources.place(site.get("file", ""), site.get("line", 0))

    def buffer(self, value: dict[str, Any]) -> str:
        if "label" in value:
            return str(value["label"])
        site = value["buffer"]
        place = self.place(site)
        text = place.text.rstrip() if place else self.sources.library_line(site.get("file", ""), site.get("line", 0))
        if place and text.endswith("("):
            text += "".join(self.sources.lines(place.file)[place.line : place.line + 1])
        found = list((_STATIC_TENSOR if value["static"] else _INIT_BUFFER).finditer(text[:_LONGEST_DECLARATION]))
        if not found:
            return f"buffer of {place}" if place else "library buffer"
        return next(filter(None, found[min(value["ordinal"], len(found) - 1)].groups()))

    def finding(self, record: dict[str, Any], **more: str) -> Finding:
        places = filter(None, map(self.place, record["places"]))
        place = next(places, None)
        if record["code"] == "unsupported.plain-call":
            # It is noticed inside the kernel, but the mistake is the caller's.
            place = next((other for other in places if other != place), place)
        related: list[Place] = []
        values = {name: self._words(value, related) for name, value in record["values"].items()}
        finding = make_finding(record["code"], place, **{**more, **values})
        finding.related = [other for other in dict.fromkeys(related) if other != place]
        finding.core, finding.tile = record.get("core"), values.get("visit")
        return finding

    def _words(self, value: Any, related: list[Place]) -> Any:
        if not isinstance(value, dict):
            return value
        if "buffer" in value:
            return f"`{self.buffer(value)}`"
        if "allocation" in value:
            made = None if value["name"] else self.place(value["allocation"])
            found = _ALLOCATED.search(made.text) if made else None
            name = value["name"] or (found and (found[1] or found[2]).strip())
            return f"`{name}`" if name else f"the memory allocated on {made}" if made else "device memory"
        place = self.place(value.get("at", value))
        related += filter(None, [place])
        where = str(place) if place else "a line of the library"
        return f"{value['call']} on {where}" if "at" in value else where
