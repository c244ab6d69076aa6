"""Step: one core's calls one at a time, with the source line, the buffers' contents and the queues' states."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import islice
from textwrap import dedent
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from hub_kernel_ext.errors import ArgumentError
from hub_kernel_ext.runtime.arrays import dtype_named
from hub_kernel_ext.views.digits import Number, told_apart
from hub_kernel_ext.views.live import Bundle, LiveView
from hub_kernel_ext.views.memory import buffer_look, buffer_name
from hub_kernel_ext.views.picture import Bar, Mark
from hub_kernel_ext.views.render import render
from hub_kernel_ext.views.trace import PIPE_ROLES, Trace, simulated_trace
from hub_kernel_ext.views.words import LONGEST_NAME, Span, listed, merged, numbered, shortened, spans

if TYPE_CHECKING:
    from hub_kernel_ext.runtime.run import Run

MOST_STEPS = 2000
MOST_BUFFERS = 32
MOST_FILLS = 16
VALUES_SHOWN = 5
LINES_SHOWN = 11
FREE, HELD, QUEUED = range(3)

AS_WRITTEN = "written"  # as the type of the tensor that was written to
# The other ways to read the bytes. Elements of each size have their own type.
READINGS: dict[str, dict[int, str]] = {
    "float, half": {1: "int8", 2: "float16", 4: "float32", 8: "int64"},
    "float, bfloat16": {1: "int8", 2: "bfloat16", 4: "float32", 8: "int64"},
    "signed": {1: "int8", 2: "int16", 4: "int32", 8: "int64"},
    "unsigned": {1: "uint8", 2: "uint16", 4: "uint32", 8: "uint64"},
}


class Operand(NamedTuple):
    buffer: int  # 0: global memory
    tensor: str
    writes: bool
    element: int
    begin: int
    end: int
    type_name: str  # in C++; empty for a struct, a packed type or global memory


@dataclass
class BufferState:
    record: dict[str, Any]
    name: str
    state: int
    queued_at: int = 0
    written: list[Span] = field(default_factory=list)
    last_write: Operand | None = None
    sample: str = ""


def step(run: Run, core: int = 0, *, cube: bool | None = None, at: int = 1) -> LiveView:
    """Runs the launch again and moves through the calls of one core, from step `at`.

    `core` is what GetBlockIdx gives. In a kernel with both kinds of core, `cube=True` picks the cube core.
    """
    from ipywidgets import Button, Dropdown, IntSlider, Layout

    from hub_kernel_ext.views.controls import look_of

    recording = Recording(run, core, cube)
    slider = IntSlider(at, min=1, max=len(recording.calls), **look_of("step", "380px"))
    reading = Dropdown(options=[AS_WRITTEN, *READINGS], **look_of("values as"))
    buttons = []
    for label, change in (("Back", -1), ("Next", 1)):
        buttons.append(Button(description=label, layout=Layout(width="64px")))
        buttons[-1].on_click(lambda _, change=change: setattr(slider, "value", slider.value + change))
    return LiveView(recording.draw, {"step": slider, "reading": reading}, *buttons)


class Recording:
    def __init__(self, run: Run, core: int, cube: bool | None) -> None:
        launch = simulated_trace(run, "step").launch
        cube = all(each.cube for each in Trace(run, launch).cores) if cube is None else cube
        again = run.replay(STEPS=MOST_STEPS, STEP_CORE=core, STEP_CUBE=int(cube))
        self.trace = simulated_trace(again, "step")
        self.sources = again.sources
        self.core = f"{'cube core' if cube else 'core'} {core}"
        self.record = self.trace.record["steps"]
        self.calls: list[dict[str, Any]] = self.record["calls"]
        if not self.calls:
            busy = [each.index for each in self.trace.cores if each.total and each.cube == cube]
            advice = f" Try {numbered('core', busy)}." if busy else ""
            raise ArgumentError(f"In this launch, {self.core} runs no instruction.{advice}")

    def draw(self, step: int, reading: str) -> Bundle:
        call = self.calls[step - 1]
        buffers = self._buffers_after(step)
        operands = [Operand(*operand) for operand in call["operands"]]
        touched = {call["buffer"], *(operand.buffer for operand in operands)}
        place = self.trace.place(call["at"])
        title = f"Step {step} of {self.record['total']}: {call['call']}"
        action = _action(call, operands, buffers)
        facts = [self.core, shortened(str(place)) if place else "library code"]
        if operands:
            facts.append(f"pipe {call['pipe']} ({PIPE_ROLES[call['pipe']]})")
        if self.record["total"] > len(self.calls):
            facts.append(f"the first {len(self.calls)} steps are recorded")
        shown = dict(islice(buffers.items(), MOST_BUFFERS))
        contents = _contents(list(shown.values()), reading)
        html = render(
            "step.html",
            title=title,
            facts=facts,
            action=action,
            line=place.line if place else 0,
            lines=self._lines_around(call["at"]["file"], place.line) if place else [],
            buffers=[
                _row(buffer, buffers) | {"touched": index in touched, "contents": words}
                for (index, buffer), words in zip(shown.items(), contents, strict=True)
            ],
        )
        return {"text/html": html, "text/plain": f"{title} ({', '.join(facts)})\n{action}"}

    def _lines_around(self, file: str, line: int) -> list[tuple[int, str]]:
        lines = self.sources.lines(file)
        first = max(0, min(line - 1 - LINES_SHOWN // 2, len(lines) - LINES_SHOWN))
        return list(enumerate(dedent("\n".join(lines[first : first + LINES_SHOWN])).split("\n"), first + 1))

    def _buffers_after(self, step: int) -> dict[int, BufferState]:
        buffers = {}
        for index, record in enumerate(self.record["buffers"], 1):
            name = buffer_name(record) + (f" #{record['copy']}" if record["queue"] else "")
            buffers[index] = BufferState(record, name, FREE if record["queue"] else HELD)
        for moment, call in enumerate(self.calls[:step]):
            if moved := buffers.get(call["buffer"]):
                moved.state, moved.queued_at = call["state"], moment
                if moved.state == FREE:
                    moved.written, moved.last_write, moved.sample = [], None, ""
            for position, operand in enumerate(map(Operand._make, call["operands"])):
                if operand.writes and (buffer := buffers.get(operand.buffer)):
                    buffer.written = merged([*buffer.written, (operand.begin, operand.end)])
                    if position == 0:
                        buffer.last_write, buffer.sample = operand, call["sample"]
        return buffers


def _action(call: dict[str, Any], operands: list[Operand], buffers: dict[int, BufferState]) -> str:
    def named(operand: Operand) -> str:
        name = buffers[operand.buffer].name if operand.buffer in buffers else shortened(operand.tensor, LONGEST_NAME)
        return f"`{name or 'memory'}[{operand.begin // operand.element}:{-(-operand.end // operand.element)}]`"

    if operands:
        reads, writes = ([named(each) for each in operands if each.writes == side] for side in (False, True))
        parts = [f"{verb} {listed(names)}" for verb, names in (("reads", reads), ("writes", writes)) if names]
        return f"It {', and '.join(parts)}."
    if buffer := buffers.get(call["buffer"]):
        return {
            "AllocTensor": f"It takes the free buffer `{buffer.name}`; the device waits for its last reader first.",
            "EnQue": f"It puts `{buffer.name}` in the queue, to be used once it is filled.",
            "DeQue": f"It takes `{buffer.name}` from the queue; the device waits until it is filled.",
            "FreeTensor": f"It gives `{buffer.name}` back, to be filled again once it has been read.",
        }.get(call["call"], f"It moves `{buffer.name}` on.")
    if call["pipe"] == "ALL":
        return "Nothing more starts until every pipe has finished its work."
    return {
        "SetFlag": f"{call['pipe']} will raise a flag for {call['to']} when it has finished its work so far.",
        "WaitFlag": f"{call['to']} starts nothing more until {call['pipe']} raises the flag.",
        "PipeBarrier": f"Nothing more starts on {call['pipe']} until its earlier work is done.",
    }.get(call["call"], "It waits for other cores.")


def _row(buffer: BufferState, buffers: dict[int, BufferState]) -> dict[str, Any]:
    state = {FREE: "free", HELD: "in use"}.get(buffer.state, "queued")
    queue = [
        other for other in buffers.values() if other.state == QUEUED and other.record["name"] == buffer.record["name"]
    ]
    if buffer.state == QUEUED and len(queue) > 1:
        state += f", place {sum(other.queued_at <= buffer.queued_at for other in queue)}"
    size = max(1, buffer.record["bytes"])
    clipped = [(max(0, begin), min(size, end)) for begin, end in buffer.written[:MOST_FILLS] if begin < size]
    bars = [Bar(begin / size, (end - begin) / size) for begin, end in clipped]
    tooltip = ""
    if write := buffer.last_write:
        tooltip = "written: " + spans("element", [(b // write.element, e // write.element) for b, e in clipped])
    return {
        "name": buffer.name,
        "position": buffer.record["position"],
        "state": state,
        "marks": [Mark(buffer_look(buffer.record), tooltip, bars)],
    }


def _contents(buffers: list[BufferState], reading: str) -> list[list[str]]:
    """For each buffer, the words that show its latest write. Values are told apart across all the buffers."""
    samples = [_sample(buffer, reading) for buffer in buffers]
    texts = iter(told_apart([value for sample in samples for value in sample], 4))
    contents = []
    for buffer, sample in zip(buffers, samples, strict=True):
        if write := buffer.last_write:
            more = ["…"] if len(sample) * write.element < write.end - write.begin else []
            contents.append([f"[{write.begin // write.element}:]", *islice(texts, len(sample)), *more])
        else:
            contents.append([] if buffer.state == FREE else ["not written yet"])
    return contents


def _sample(buffer: BufferState, reading: str) -> list[Number]:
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
