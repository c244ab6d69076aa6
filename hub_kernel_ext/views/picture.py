"""The one kind of picture that all views draw: labelled tracks that hold bars.

Bars are HTML boxes rather than SVG, which JupyterLab removes from a notebook that it does not yet trust.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple


class Bar(NamedTuple):
    """A box, measured in fractions of its track."""

    left: float
    width: float
    text: str = ""
    top: float = 0
    height: float = 1
    parts: float = 1  # equal divisions, of which the last may be cut short

    @property
    def style(self) -> str:
        style = f"left:{_percent(self.left)};width:{_percent(self.width)}"
        if self.height < 1:
            style += f";top:{_percent(self.top)};height:{_percent(self.height)}"
        if self.parts > 1.001 and self.width / self.parts > 0.004:
            style += f";background-size:{100 / self.parts:.4g}% 100%"
        return style

    @property
    def label(self) -> str:
        return self.text if self.width >= 0.004 + 0.011 * len(self.text) else ""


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
    ticks: list[tuple[float, str]] = field(default_factory=list)


@dataclass
class Picture:
    caption: str = ""
    tracks: list[Track] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    table: list[tuple[str, ...]] = field(default_factory=list)  # columns of three cells; the first names the rows
    legend: list[tuple[str, str]] = field(default_factory=list)  # look and meaning


def ticks(begin: float, end: float, unit: str = "", least_step: float = 0) -> list[tuple[float, str]]:
    """Round values between `begin` and `end`, each with its place along the track."""
    if end <= begin:
        return []
    power = 10 ** math.floor(math.log10((end - begin) / 8))
    step = max(least_step, next(power * factor for factor in (1, 2, 5, 10) if (end - begin) / (power * factor) <= 8))
    values = (index * step for index in range(math.ceil(begin / step), math.floor(end / step) + 1))
    return [(round(100 * (value - begin) / (end - begin), 1), f"{value:.10g}{unit}") for value in values]


def _percent(fraction: float) -> str:
    return f"{round(100 * fraction, 2):g}%"
