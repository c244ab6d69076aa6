"""Step: one core's calls one at a time, with the source line, the buffers' contents and the queues' states."""

from dataclasses import dataclass, field
from itertools import islice
from textwrap import dedent
from typing import Any

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import commas, listed, sentences, tr, tr_later
from hub_kernel_ext.records.trace import BufferState, Operand, Span, Step, SteppedBuffer
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runtime.arrays import dtype_named
from hub_kernel_ext.views.digits import Number, told_apart
from hub_kernel_ext.views.memory import buffer_look, buffer_name
from hub_kernel_ext.views.picture import Bar, Mark
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.trace import core_name, last_trace, role_of
from hub_kernel_ext.views.words import LONGEST_NAME, merged, numbered, shortened, spans
from hub_kernel_ext.widgets.live import Bundle, LiveView

MOST_STEPS = 2000
MOST_BUFFERS = 32
MOST_FILLS = 16
VALUES_SHOWN = 5
LINES_SHOWN = 11

AS_WRITTEN = tr_later("written")  # as the type of the tensor that was written to
# The other ways to read the bytes. Elements of each size have their own type.
READINGS: dict[str, dict[int, str]] = {
    tr_later("float, half"): {1: "int8", 2: "float16", 4: "float32", 8: "int64"},
    tr_later("float, bfloat16"): {1: "int8", 2: "bfloat16", 4: "float32", 8: "int64"},
    tr_later("signed"): {1: "int8", 2: "int16", 4: "int32", 8: "int64"},
    tr_later("unsigned"): {1: "uint8", 2: "uint16", 4: "uint32", 8: "uint64"},
}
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


@dataclass
class BufferView:
    record: SteppedBuffer
    name: str
    state: BufferState
    queued_at: int = 0
    written: list[Span] = field(default_factory=list)
    last_write: Operand | None = None
    sample: str = ""


def step(run: Run, core: int = 0, *, cube: bool | None = None, at: int = 1) -> LiveView:
    """Runs the launch again and moves through the calls of one core, from step `at`.

    `core` is what GetBlockIdx gives. In a kernel with both kinds of core, `cube=True` picks the cube core.
    """
    from ipywidgets import Button, Dropdown, IntSlider, Layout

    from hub_kernel_ext.widgets.controls import look_of

    recording = Recording(run, core, cube)
    slider = IntSlider(at, min=1, max=len(recording.calls), **look_of(tr("step"), "380px"))
    readings = [(tr(name), name) for name in (AS_WRITTEN, *READINGS)]
    reading = Dropdown(options=readings, **look_of(tr("values as")))
    buttons = []
    for label, change in ((tr("Back"), -1), (tr("Next"), 1)):
        buttons.append(Button(description=label, layout=Layout(width="64px")))
        buttons[-1].on_click(lambda _, change=change: setattr(slider, "value", slider.value + change))
    return LiveView(recording.draw, {"step": slider, "reading": reading}, *buttons)


class Recording:
    def __init__(self, run: Run, core: int, cube: bool | None) -> None:
        cores = last_trace(run, "step").cores
        cube = all(each.cube for each in cores) if cube is None else cube
        again = run.replay(STEPS=MOST_STEPS, STEP_CORE=core, STEP_CUBE=int(cube))
        steps = last_trace(again, "step").record.steps
        assert steps is not None
        self.record, self.calls, self.sources, self.core = steps, steps.calls, again.sources, core_name(core, cube)
        self.is_of_device = run.abilities.measures
        if not self.calls:
            busy = [each.index for each in cores if each.total and each.cube == cube]
            advice = tr("Try {cores}.", cores=numbered("core", busy)) if busy else ""
            raise ArgumentError(sentences(tr("In this launch, {core} runs no instruction.", core=self.core), advice))

    def draw(self, step: int, reading: str) -> Bundle:
        call = self.calls[step - 1]
        buffers = self._buffers_after(step)
        touched, place = {call.buffer, *(operand.buffer for operand in call.operands)}, call.place
        title = tr("Step {step} of {total}: {call}", step=step, total=self.record.total, call=call.call)
        action = _action(call, buffers)
        facts = [self.core, shortened(str(place)) if place else tr("library code")]
        if call.operands:
            facts.append(tr("pipe {pipe} ({role})", pipe=call.pipe, role=role_of(call.pipe)))
        if self.record.total > len(self.calls):
            facts.append(tr("the first {count} steps are recorded", count=len(self.calls)))
        if self.is_of_device:
            facts.append(tr("replayed on the simulator"))
        shown = dict(islice(buffers.items(), MOST_BUFFERS))
        contents = _contents(list(shown.values()), reading)
        html = render(
            "step.html",
            title=title,
            facts=facts,
            action=action,
            line=place.line if place else 0,
            lines=self._lines_around(place.file, place.line) if place else [],
            buffers=[
                _row(buffer, buffers) | {"touched": index in touched, "contents": words}
                for (index, buffer), words in zip(shown.items(), contents, strict=True)
            ],
        )
        return {"text/html": html, "text/plain": f"{title} ({commas(facts)})\n{action}"}

    def _lines_around(self, file: str, line: int) -> list[tuple[int, str]]:
        lines = self.sources[file].split("\n")
        first = max(0, min(line - 1 - LINES_SHOWN // 2, len(lines) - LINES_SHOWN))
        return list(enumerate(dedent("\n".join(lines[first : first + LINES_SHOWN])).split("\n"), first + 1))

    def _buffers_after(self, step: int) -> dict[int, BufferView]:
        buffers: dict[int, BufferView] = {}
        for index, record in enumerate(self.record.buffers, 1):
            name = buffer_name(record) + (f" #{record.copy}" if record.queue else "")
            buffers[index] = BufferView(record, name, "free" if record.queue else "held")
        for moment, call in enumerate(self.calls[:step]):
            if moved := buffers.get(call.buffer):
                moved.state, moved.queued_at = call.state, moment
                if moved.state == "free":
                    moved.written, moved.last_write, moved.sample = [], None, ""
            for position, operand in enumerate(call.operands):
                if operand.writes and (buffer := buffers.get(operand.buffer)):
                    buffer.written = merged([*buffer.written, (operand.begin, operand.end)])
                    if position == 0:
                        buffer.last_write, buffer.sample = operand, call.sample
        return buffers


def _action(call: Step, buffers: dict[int, BufferView]) -> str:
    def named(operand: Operand) -> str:
        name = (
            buffers[operand.buffer].name if operand.buffer in buffers else shortened(str(operand.tensor), LONGEST_NAME)
        )
        name = name or tr("memory")
        return f"`{name}[{operand.begin // operand.element}:{-(-operand.end // operand.element)}]`"

    if call.operands:
        reads, writes = (
            listed([named(each) for each in call.operands if each.writes == side]) for side in (False, True)
        )
        if reads and writes:
            return tr("It reads {reads}, and writes {writes}.", reads=reads, writes=writes)
        return tr("It reads {reads}.", reads=reads) if reads else tr("It writes {writes}.", writes=writes)
    if buffer := buffers.get(call.buffer):
        return tr(_QUEUE_ACTIONS.get(str(call.call), _OTHER_QUEUE_ACTION), buffer=buffer.name)
    if call.pipe == "ALL":
        return tr("Nothing more starts until every pipe has finished its work.")
    return tr(_SYNC_ACTIONS.get(str(call.call), _OTHER_SYNC_ACTION), pipe=call.pipe, to=call.to)


def _row(buffer: BufferView, buffers: dict[int, BufferView]) -> dict[str, Any]:
    state = {"free": tr("free"), "held": tr("in use")}.get(buffer.state, tr("queued"))
    queue = [other for other in buffers.values() if other.state == "queued" and other.record.name == buffer.record.name]
    if buffer.state == "queued" and len(queue) > 1:
        state = tr("queued, place {place}", place=sum(other.queued_at <= buffer.queued_at for other in queue))
    size = max(1, buffer.record.bytes)
    clipped = [(max(0, begin), min(size, end)) for begin, end in buffer.written[:MOST_FILLS] if begin < size]
    bars = [Bar(begin / size, (end - begin) / size) for begin, end in clipped]
    tooltip = ""
    if write := buffer.last_write:
        elements = [(begin // write.element, end // write.element) for begin, end in clipped]
        tooltip = tr("written: {region}", region=spans("element", elements))
    return {
        "name": buffer.name,
        "position": buffer.record.position,
        "state": state,
        "is_free": buffer.state == "free",
        "marks": [Mark(buffer_look(buffer.record), tooltip, bars)],
    }


def _contents(buffers: list[BufferView], reading: str) -> list[list[str]]:
    """For each buffer, the words that show its latest write. Values are told apart across all the buffers."""
    samples = [_sample(buffer, reading) for buffer in buffers]
    texts = iter(told_apart([value for sample in samples for value in sample], 4))
    contents = []
    for buffer, sample in zip(buffers, samples, strict=True):
        if write := buffer.last_write:
            more = ["…"] if len(sample) * write.element < write.end - write.begin else []
            contents.append([f"[{write.begin // write.element}:]", *islice(texts, len(sample)), *more])
        else:
            contents.append([] if buffer.state == "free" else [tr("not written yet")])
    return contents


def _sample(buffer: BufferView, reading: str) -> list[Number]:
    if buffer.last_write is None:
        return []
    dtype, data = _dtype_of(buffer.last_write, reading), bytes.fromhex(buffer.sample)
    return [value.item() for value in np.frombuffer(data, dtype, min(VALUES_SHOWN, len(data) // dtype.itemsize))]


def _dtype_of(write: Operand, reading: str) -> np.dtype[Any]:
    if reading != AS_WRITTEN:
        return dtype_named(READINGS[reading].get(write.element, "uint8"))
    if write.type_name:
        dtype = dtype_named("float32" if write.type_name == "float" else write.type_name.removesuffix("_t"))
        if dtype.itemsize == write.element:
            return dtype
    return _dtype_of(write, "unsigned")  # its bits
