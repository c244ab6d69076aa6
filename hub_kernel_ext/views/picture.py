"""The one kind of picture that all views draw: labelled tracks that hold bars.

Bars are HTML boxes rather than SVG, which JupyterLab removes from a notebook that it does not yet trust.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rich.cells import cell_len

from hub_kernel_ext.records.finding import Place

# A label says how wide its track must be, and views.css hides it on a narrower one. Every track has the first width.
TRACK_WIDTHS = (170, 230, 300, 380, 480, 600)
CHARACTER_PIXELS = 6.6
TICK_PIXELS = 10  # a tick's line, and the room around its label
NARROW_TABLE_CHARACTERS = 30


class Label(NamedTuple):
    text: str
    look: str


class Bar(NamedTuple):
    """A box, measured in fractions of its track."""

    left: float
    width: float
    text: str = ""
    top: float = 0
    height: float = 1
    parts: float = 1  # equal divisions, of which the last may be cut short
    ending: str = ""  # of the text, which may stand alone

    @property
    def style(self) -> str:
        style = f"left:{_percent(self.left)};width:{_percent(self.width)}"
        if self.height < 1:
            style += f";top:{_percent(self.top)};height:{_percent(self.height)}"
        if self.parts > 1.001 and self.width / self.parts > 0.004:
            style += f";background-size:{100 / self.parts:.4g}% 100%"
        return style

    @property
    def label(self) -> list[Label]:
        """Where "core 7" does not fit, "7" may."""
        ending = self.ending if self.text.endswith(self.ending) else ""
        parts = [(self.text.removesuffix(ending), self.text), (ending, ending)]
        fitted = (
            _fitted(part, _pixels(with_rest) / self.width) for part, with_rest in parts if part and self.width > 0
        )
        return [label for label in fitted if label]


class Mark(NamedTuple):
    """Bars that share a look and a tooltip."""

    look: str
    tooltip: str
    bars: list[Bar]


@dataclass
class Track:
    label: str
    marks: list[Mark]
    note: str = ""
    detail: str = ""  # beside the label, fainter
    lines: float = 1  # its height
    ticks: list[tuple[float, Label]] = field(default_factory=list)


class ListedLine(NamedTuple):
    """A line of source, beside a track and a few numbers."""

    place: Place | None
    text: str
    marks: Sequence[Mark] = ()
    cells: Sequence[str] = ()
    is_heading: bool = False


@dataclass
class Picture:
    caption: str = ""
    tracks: list[Track] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    table: list[tuple[str, ...]] = field(default_factory=list)  # rows of three cells; the first names the columns
    legend: list[tuple[str, str]] = field(default_factory=list)  # look and meaning
    listing: list[ListedLine] = field(default_factory=list)
    items: list[str] = field(default_factory=list)  # sentences, one below another

    @property
    def foot(self) -> "Picture":
        return Picture(remarks=self.remarks, legend=self.legend)

    @property
    def table_is_wide(self) -> bool:
        return sum(max(map(len, column)) for column in zip(*self.table, strict=True)) > NARROW_TABLE_CHARACTERS


def ticks(begin: float, end: float, unit: str = "", least_step: float = 0) -> list[tuple[float, Label]]:
    """Round values between `begin` and `end`, each with its place. A narrow track shows every second or fourth."""
    if end <= begin:
        return []
    power = 10 ** math.floor(math.log10((end - begin) / 8))
    step = max(least_step, next(power * factor for factor in (1, 2, 5, 10) if (end - begin) / (power * factor) <= 8))
    indices = range(math.ceil(begin / step), math.floor(end / step) + 1)
    texts = {index: f"{index * step:.12g}{unit}" for index in indices}
    widest = max(map(_pixels, texts.values()), default=0) + TICK_PIXELS
    placed = []
    for index, text in texts.items():
        left = (index * step - begin) / (end - begin)
        to_next = math.gcd(index, 4) * step / (end - begin)
        if left < 1 and (label := _fitted(text, max(widest / to_next, _pixels(text) / (1 - left)))):
            placed.append((round(100 * left, 1), label))
    return placed


def _pixels(text: str) -> float:
    return CHARACTER_PIXELS * cell_len(text) + 2


def _fitted(text: str, track_pixels: float) -> Label | None:
    """None if it needs a wider track than can be counted on."""
    width = next((width for width in TRACK_WIDTHS if width >= track_pixels), None)
    return None if width is None else Label(text, "" if width == TRACK_WIDTHS[0] else f"w{width}")


def _percent(fraction: float) -> str:
    return f"{round(100 * fraction, 2):g}%"
