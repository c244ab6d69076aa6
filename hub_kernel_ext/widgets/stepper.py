"""Step: one core's calls one at a time, with the source line, the buffers' contents and the queues' states."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from numbers import Integral
from typing import Any

from hub_kernel_ext.base.errors import ArgumentError, HubError
from hub_kernel_ext.base.words import commas, sentences, tr
from hub_kernel_ext.records.finding import CELL, Finding, Place
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.views.trace import core_name
from hub_kernel_ext.views.words import numbers, runs_of, shortened
from hub_kernel_ext.widgets.live import Bundle, LiveView
from hub_kernel_ext.widgets.stepping.contents import AS_WRITTEN, READINGS, Masked, dtype_of, integers_in, values_of
from hub_kernel_ext.widgets.stepping.moment import buffers_after, names_of
from hub_kernel_ext.widgets.stepping.page import step_bundle
from hub_kernel_ext.widgets.stepping.recording import CoreId, Recording, Window
from hub_kernel_ext.widgets.stepping.registers import registers_after

_LONGEST_LINE = 44  # in a menu


def step(
    run: Run,
    core: int = 0,
    *,
    cube: bool | None = None,
    at: int = 1,
    line: int | str | None = None,
    tile: int | None = None,
    finding: bool = False,
    buffer: str | None = None,
    shape: Sequence[int] | str = (),
) -> "Stepper":
    """Runs the launch again and moves through the calls of one core, from step `at`.

    `core` is what GetBlockIdx gives. In a kernel with both kinds of core, `cube=True` picks the cube core.
    It can start at a `tile`, at a `line` (or "file.h:12") from there on, or at the first `finding`, on that one's core.
    `buffer` names the one whose values are shown, and `shape` replaces its own.
    """
    for name, value in {"core": core, "at": at, "tile": tile or 0}.items():
        if not isinstance(value, Integral):
            raise ArgumentError(tr("`{name}` takes a whole number, not {value!r}.", name=name, value=value))
    run = getattr(run, "run", run)  # an operator's outputs carry theirs
    recording, first = Recording(run), _first_finding(run)
    followed = (int(core), recording.is_all_cube if cube is None else bool(cube))
    if finding and first is None:
        raise ArgumentError(tr("This run has no finding that a core made."))
    window = recording.window(_core_of(first) if finding and first else followed, max(1, at))
    if finding and first:
        at = _step_of(first, window)
    if tile is not None:
        at = _start_of(tile, window)
    if line is not None:
        at = _next_visit(_place_called(line, window), window, at - 1)
    chosen = None if buffer is None else _buffer_called(buffer, names_of(window.steps.buffers))
    return Stepper(recording, window, at, first, chosen, ", ".join(map(str, integers_in(shape))))


class Stepper(LiveView):
    def __init__(
        self, recording: Recording, window: Window, at: int, first: Finding | None, buffer: str | None, shape: str
    ) -> None:
        from ipywidgets import BoundedIntText, Button, Dropdown, IntSlider, Layout, Text

        from hub_kernel_ext.widgets.controls import look_of

        def button(label: str, action: Callable[[], None], **options: Any) -> Button:
            made = Button(description=label, layout=Layout(width="auto", min_width="64px"), **options)
            made.on_click(lambda _: self._jump(action))
            return made

        def text(label: str, value: str, placeholder: str) -> Text:
            return Text(value, placeholder=placeholder, continuous_update=False, **look_of(label, "150px"))

        self._recording, self._window, self._first = recording, window, first
        self._is_adjusting = False
        self._failure: BaseException | None = None
        cores = dict.fromkeys([*recording.working_cores(), window.core, *([_core_of(first)] if first else [])])
        readings = [(tr(name), name) for name in (AS_WRITTEN, *READINGS)]
        controls = {
            "step": IntSlider(at, min=1, max=window.steps.total, **look_of(tr("step"), "380px")),
            "core": Dropdown(options=[(core_name(*each), each) for each in cores], value=window.core, **look_of("")),
            "buffer": Dropdown(**look_of(tr("buffer"))),
            "reading": Dropdown(options=readings, **look_of(tr("values as"))),
            "shape": text(tr("shape"), shape, tr("its own")),
            "origin": text(tr("from"), "", "0, 0"),
        }
        self._lines = Dropdown(**look_of(tr("go to")))
        self._tiles = BoundedIntText(**look_of(tr("go to tile"), "150px"))
        self.controls = controls
        self._offer(window, buffer)
        controls["core"].observe(lambda _: self._jump(self._change_core), "value")
        self._lines.observe(lambda _: self._jump(self._to_line), "value")
        self._tiles.observe(lambda _: self._jump(self._to_tile), "value")
        back, forward = button(tr("Back"), partial(self._move, -1)), button(tr("Next"), partial(self._move, 1))
        to_finding = [button(tr("First finding"), self._to_finding)] if first else []
        shown = [back, forward, controls["step"], controls["core"], self._lines, self._tiles, *to_finding]
        super().__init__(self._draw_step, controls, *shown)

    def values(self, buffer: str, shape: Sequence[int] = (), dtype: Any = None) -> Masked:
        """A buffer's or a register's contents after the current step. Elements that were never written are masked."""
        import numpy as np

        at = self.controls["step"].value
        window = self._recording.window(self.controls["core"].value, at)
        if named := [each.values for each in registers_after(window, at)[0] if each.name == buffer]:
            return named[0]
        buffers = {each.name: each for each in buffers_after(window, at, self._recording.arrays).values()}
        held = buffers[_buffer_called(buffer, list(buffers))]
        return values_of(held, dtype_of(held, AS_WRITTEN) if dtype is None else np.dtype(dtype), integers_in(shape))

    def _draw_step(self, **values: Any) -> Bundle:
        failure, self._failure = self._failure, None
        if failure:
            raise failure
        bundle = step_bundle(self._recording, **values)
        with self._adjusting():
            self._tiles.value = self._window.tile_of(values["step"]) or 0
        return bundle

    def _changed(self, change: Any) -> None:
        if not self._is_adjusting:
            super()._changed(change)

    @contextmanager
    def _adjusting(self) -> Iterator[None]:
        """Controls that follow from another are no move of the learner's."""
        before, self._is_adjusting = self._is_adjusting, True
        try:
            yield
        finally:
            self._is_adjusting = before

    def _jump(self, action: Callable[[], None]) -> None:
        if self._is_adjusting:
            return
        try:
            with self._adjusting(), self._saying_if_slow():
                action()
        except (HubError, KeyboardInterrupt) as error:
            self._failure = error
            with self._adjusting():
                self.controls["core"].value = self._window.core
        self._changed(None)

    def _offer(self, window: Window, buffer: str | None) -> None:
        self._window, names = window, names_of(window.steps.buffers)
        lines = [(shortened(f"{each}: {each.text.strip()}", _LONGEST_LINE), each) for each in window.places()]
        with self._adjusting():
            self.controls["step"].max, self._tiles.max = window.steps.total, max(0, window.tiles.size - 1)
            self._lines.options, self._lines.index = [(tr("a line's next visit"), ""), *lines], 0
            self.controls["buffer"].options = [(tr("this step's"), ""), *((name, name) for name in names)]
            self.controls["buffer"].index = names.index(buffer) + 1 if buffer in names else 0

    def _move(self, change: int) -> None:
        self.controls["step"].value += change

    def _change_core(self) -> None:
        window = self._recording.window(self.controls["core"].value, self.controls["step"].value)
        self._offer(window, self.controls["buffer"].value)

    def _to_line(self) -> None:
        if place := self._lines.value:
            self.controls["step"].value = _next_visit(place, self._window, self.controls["step"].value)
        # The same line can then be chosen again.
        self._lines.index = 0

    def _to_tile(self) -> None:
        self.controls["step"].value = _start_of(self._tiles.value, self._window)

    def _to_finding(self) -> None:
        assert self._first is not None
        self.controls["core"].value = _core_of(self._first)
        self._change_core()
        self.controls["step"].value = _step_of(self._first, self._window)


def _first_finding(run: Run) -> Finding | None:
    of_cores = (each for each in run.findings if each.core is not None)
    return min(of_cores, key=lambda each: not each.is_error, default=None)


def _core_of(finding: Finding) -> CoreId:
    return finding.core or 0, finding.cube


def _step_of(finding: Finding, window: Window) -> int:
    same = (at for at, each in window.findings() if (each.code, each.place) == (finding.code, finding.place))
    return next(same, window.steps.total)


def _start_of(tile: int, window: Window) -> int:
    if not 0 <= tile < window.tiles.size:
        core, count = core_name(*window.core), window.tiles.size
        known = tr("Its tiles are {tiles}.", tiles=numbers([(0, count)])) if count else ""
        raise ArgumentError(sentences(tr("There is no tile {tile} on {core}.", tile=tile, core=core), known))
    return int(window.tiles[tile])


def _next_visit(place: Place, window: Window, after: int) -> int:
    """After the last, the first again."""
    visits = window.visits(place)
    return int(visits[visits.searchsorted(after, "right") % visits.size])


def _place_called(line: int | str, window: Window) -> Place:
    file, _, number = str(line).rpartition(":")
    places = window.places()
    matches = [each for each in places if str(each.line) == number.strip() and each.file.endswith(file)]
    if not matches:
        lines = numbers(runs_of(each.line for each in places if each.file.endswith(file)), 12)
        missing = tr("No call of {core} is on line {line}.", core=core_name(*window.core), line=line)
        raise ArgumentError(sentences(missing, tr("These lines have calls: {lines}.", lines=lines) if lines else ""))
    return min(matches, key=lambda each: each.file != CELL)


def _buffer_called(name: str, names: Sequence[str]) -> str:
    """A queue's name stands for its first buffer."""
    if found := next((each for each in (name, f"{name} #0") if each in names), None):
        return found
    raise ArgumentError(
        tr("There is no buffer called {name!r}. There are {names}.", name=name, names=shortened(commas(names), 500))
    )
