"""Draws one step: its line, what it does, its findings, every buffer's state, and one buffer's values."""

from collections.abc import Sequence
from itertools import islice
from textwrap import dedent
from typing import Any

import numpy as np
from rich.cells import cell_len

from hub_kernel_ext.base.columns import to_right
from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import clauses, listed, tr, tr_later, trn, with_aside
from hub_kernel_ext.records.finding import Place
from hub_kernel_ext.records.steps import Operand, Step
from hub_kernel_ext.views.digits import Number, told_apart
from hub_kernel_ext.views.memory import buffer_look
from hub_kernel_ext.views.picture import Bar, Mark
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.trace import core_name, role_of
from hub_kernel_ext.views.words import LONGEST_NAME, merged, shortened, spans
from hub_kernel_ext.widgets.live import Bundle
from hub_kernel_ext.widgets.stepping.contents import dtype_of, integers_in, values_of
from hub_kernel_ext.widgets.stepping.moment import Held, buffers_after
from hub_kernel_ext.widgets.stepping.recording import CoreId, Recording
from hub_kernel_ext.widgets.stepping.registers import START, Lanes, registers_after
from hub_kernel_ext.widgets.stepping.table import Table, table_of, texts_of
from hub_kernel_ext.widgets.stepping.threads import action_of_threads

MOST_BUFFERS = 32
MOST_FILLS = 16
VALUES_SHOWN = 5
LINES_SHOWN = 11

_QUEUE_ACTIONS = {
    "AllocTensor": tr_later("It takes the free buffer `{buffer}`; the device waits for its last reader first."),
    "EnQue": tr_later("It puts `{buffer}` in the queue, to be used once it is filled."),
    "DeQue": tr_later("It takes `{buffer}` from the queue; the device waits until it is filled."),
    "FreeTensor": tr_later("It gives `{buffer}` back, to be filled again once it has been read."),
}
_OTHER_QUEUE_ACTION = tr_later("It moves `{buffer}` on.")
_OTHER_SYNC_ACTION = tr_later("It waits for other cores.")
_SYNC_ACTIONS = {
    "SetFlag": tr_later("{pipe} will raise a flag for {to} when it has finished its work so far."),
    "WaitFlag": tr_later("{to} starts nothing more until {pipe} raises the flag."),
    "PipeBarrier": tr_later("Nothing more starts on {pipe} until its earlier work is done."),
}


def step_bundle(
    recording: Recording, *, core: CoreId, step: int, reading: str, buffer: str | None, shape: str, origin: str
) -> Bundle:
    window = recording.window(core, step)
    step = min(step, window.steps.total)
    call, buffers = window.steps.calls[step - 1 - window.steps.first], buffers_after(window, step, recording.arrays)
    findings = [finding for at, finding in window.findings() if at == step]
    touched, place = [call.buffer, *(operand.buffer for operand in call.operands)], call.place
    title = tr("Step {step} of {total}: {call}", step=step, total=window.steps.total, call=call.call)
    facts = [core_name(*core), shortened(str(place)) if place else tr("library code")]
    if (tile := window.tile_of(step)) is not None:
        facts.append(tr("tile {tile}", tile=tile))
    if call.operands or call.registers:
        facts.append(tr("pipe {pipe} ({role})", pipe=call.pipe, role=role_of(call.pipe)))
    if recording.is_of_device:
        facts.append(tr("replayed on the simulator"))
    shown = sorted(islice(dict.fromkeys(filter(buffers.__contains__, [*touched, *buffers])), MOST_BUFFERS))
    samples = _samples([buffers[number] for number in shown], reading)
    registers, used = registers_after(window, step)
    action, hidden = _action(call, buffers, used), len(buffers) - len(shown)
    action = action_of_threads(window.run, call, action) or action
    result = next((each for each in used if each.record.writes and not buffer), None)
    table = (
        _lane_table(result, origin)
        if result
        else _table(_chosen(buffers, buffer, touched), buffer, reading, shape, origin)
    )
    html = render(
        "step.html",
        title=title,
        facts=facts,
        action=action,
        findings=findings,
        line=place.line if place else 0,
        lines=_lines_around(window.run.sources[place.file], place) if place else [],
        registers=[
            _register_row(each) | {"touched": any(each is one for one in used)} for each in registers[-MOST_BUFFERS:]
        ],
        buffers=[
            _row(buffers[number], buffers) | {"touched": number in touched, "contents": words}
            for number, words in zip(shown, samples, strict=True)
        ],
        hidden=trn("Not shown: {count} more buffer.", "Not shown: {count} more buffers.", hidden) if hidden else "",
        table=table,
    )
    text = [with_aside(title, clauses(facts)), action, *(finding.text() for finding in findings)]
    return {"text/html": html, "text/plain": "\n".join(text + (_table_text(table) if buffer else []))}


def _lines_around(source: str, place: Place) -> list[tuple[int, str]]:
    lines = source.split("\n")
    first = max(0, min(place.line - 1 - LINES_SHOWN // 2, len(lines) - LINES_SHOWN))
    return list(enumerate(dedent("\n".join(lines[first : first + LINES_SHOWN])).split("\n"), first + 1))


def _chosen(buffers: dict[int, Held], name: str | None, touched: Sequence[int]) -> Held | None:
    """Without a name, the first that the step touches."""
    if name:
        return next((each for each in buffers.values() if each.name == name), None)
    return next((buffers[number] for number in touched if number in buffers), None)


def _table(buffer: Held | None, name: str | None, reading: str, shape: str, origin: str) -> Table:
    if buffer is None:
        return Table(tr("`{name}` does not exist at this step.", name=name) if name else "")
    if not buffer.written.any():
        return Table(tr("Nothing in `{name}` is written.", name=buffer.name))
    # A shape that is half typed, or was meant for another buffer, must not take the whole step away.
    try:
        values = values_of(buffer, dtype_of(buffer, reading), integers_in(shape))
        is_flat = values.ndim == 1 and buffer.write and not shape.strip()
        latest = [max(0, buffer.write.begin) // values.itemsize % values.size] if is_flat and buffer.write else []
        return table_of(buffer.name, values, integers_in(origin) or latest)
    except ArgumentError as error:
        return Table(str(error))


def _lane_table(register: Lanes, origin: str) -> Table:
    try:
        return table_of(register.name, register.values, integers_in(origin))
    except ArgumentError as error:
        return Table(str(error))


def _register_row(register: Lanes) -> dict[str, Any]:
    values, is_mask = register.values, register.record.is_mask
    lit = values.filled(0) != 0 if is_mask else ~np.ma.getmaskarray(values)
    edges = np.flatnonzero(np.diff(lit, prepend=False, append=False)).tolist()
    runs = list(zip(edges[::2], edges[1::2], strict=True))
    count = {"count": int(lit.sum()), "lanes": values.size}
    bars = [Bar(begin / values.size, (end - begin) / values.size) for begin, end in runs]
    return {
        "name": register.name,
        "position": tr("mask") if is_mask else values.dtype.name,
        "state": tr("{count} of {lanes} on", **count) if is_mask else tr("{count} of {lanes} set", **count),
        "is_free": False,
        "marks": [Mark("S" if is_mask else "V", spans("element", runs), bars)] if runs else [],
        "contents": [] if is_mask else [*texts_of(values[:VALUES_SHOWN]), "…"],
    }


def _table_text(table: Table) -> list[str]:
    widths = [max(map(cell_len, column)) for column in zip(*table.rows, strict=True)]
    return [table.caption, *("  ".join(map(to_right, row, widths)).rstrip() for row in table.rows)]


def _action(call: Step, buffers: dict[int, Held], used: list[Lanes]) -> str:
    def named(operand: Operand) -> str:
        name = (
            buffers[operand.buffer].name if operand.buffer in buffers else shortened(str(operand.tensor), LONGEST_NAME)
        )
        name = name or tr("memory")
        return f"`{name}[{operand.begin // operand.element}:{-(-operand.end // operand.element)}]`"

    if call.call == START:
        return tr("The vector unit starts this function. Its registers hold nothing yet.")
    if call.operands or used:
        parts = [(named(each), each.writes) for each in call.operands]
        parts += dict.fromkeys((f"`{each.name}`", each.record.writes) for each in used)
        reads, writes = (listed([name for name, is_written in parts if is_written == side]) for side in (False, True))
        if reads and writes:
            return tr("It reads {reads}, and writes {writes}.", reads=reads, writes=writes)
        return tr("It reads {reads}.", reads=reads) if reads else tr("It writes {writes}.", writes=writes)
    if buffer := buffers.get(call.buffer):
        return tr(_QUEUE_ACTIONS.get(str(call.call), _OTHER_QUEUE_ACTION), buffer=buffer.name)
    if str(call.call).endswith(("LocalMemBar", "mem_bar")):
        return tr("Later loads and stores of this function wait for earlier ones of the kinds that it names.")
    if call.pipe == "ALL":
        return tr("Nothing more starts until every pipe has finished its work.")
    return tr(_SYNC_ACTIONS.get(str(call.call), _OTHER_SYNC_ACTION), pipe=call.pipe, to=call.to)


def _row(buffer: Held, buffers: dict[int, Held]) -> dict[str, Any]:
    state = {"free": tr("free"), "held": tr("in use")}.get(buffer.state, tr("queued"))
    queue = [other for other in buffers.values() if other.state == "queued" and other.record.name == buffer.record.name]
    if buffer.state == "queued" and len(queue) > 1:
        state = tr("queued, place {place}", place=sum(other.moved <= buffer.moved for other in queue))
    size = max(1, buffer.record.bytes)
    edges = np.flatnonzero(np.diff(buffer.written, prepend=np.uint8(0), append=np.uint8(0))).tolist()
    written = list(zip(edges[::2], edges[1::2], strict=True))
    is_scattered = len(written) > MOST_FILLS
    bars = [Bar(begin / size, (end - begin) / size) for begin, end in merged(written, size / MOST_FILLS * is_scattered)]
    tooltip = ""
    if write := buffer.write:
        elements = [(begin // write.element, end // write.element) for begin, end in written]
        tooltip = tr("written: {region}", region=spans("element", elements))
    return {
        "name": buffer.name,
        "position": buffer.record.position,
        "state": state,
        "is_free": buffer.state == "free",
        "marks": [Mark(buffer_look(buffer.record) + " sparse" * is_scattered, tooltip, bars)],
    }


def _samples(buffers: list[Held], reading: str) -> list[list[str]]:
    """For each buffer, the words that show its latest write. Values are told apart across all the buffers."""
    samples = [_sample(buffer, reading) for buffer in buffers]
    texts = iter(told_apart([value for sample in samples for value in sample], 4))
    contents = []
    for buffer, sample in zip(buffers, samples, strict=True):
        if write := buffer.write:
            more = ["…"] if len(sample) * write.element < write.end - write.begin else []
            contents.append([f"[{write.begin // write.element}:]", *islice(texts, len(sample)), *more])
        else:
            contents.append([] if buffer.state == "free" or buffer.written.any() else [tr("not written yet")])
    return contents


def _sample(buffer: Held, reading: str) -> list[Number]:
    if (write := buffer.write) is None or write.begin < 0:
        return []
    dtype = dtype_of(buffer, reading)
    first = slice(write.begin, min(write.end, write.begin + VALUES_SHOWN * dtype.itemsize))
    count = int(np.cumprod(buffer.written[first]).sum()) // dtype.itemsize
    return [value.item() for value in np.frombuffer(buffer.data[first].tobytes(), dtype, count)]
