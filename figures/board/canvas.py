"""Boxes, lines and labels, as SVG. A label that does not fit, in any language, is an error."""

import math
from collections.abc import Callable
from itertools import groupby
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, tostring

from figures.board.geometry import Box, Point
from figures.board.lettering import Line, has_words, lines_of, width_of
from figures.board.palette import FILLS, Tone, style_sheet

Anchor = Literal["start", "middle", "end"]
Look = Literal["", "faint", "wrong"]
SIZE = 13
_LEAST_SIZE, _LEADING, _HEAD = 11, 1.3, 8
_ACROSS = {"start": 0, "middle": 0.5, "end": 1}


class DoesNotFit(Exception):
    pass


def _add(parent: Element, tag: str, classes: str = "", **attributes: float | str) -> Element:
    named = {
        name.replace("_", "-"): f"{round(value, 1):g}" if not isinstance(value, str) else value
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, {"class": " ".join(classes.split())} | named if classes.strip() else named)


def _points(*points: Point) -> str:
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)


class Canvas:
    def __init__(self, width: int, height: int, translate: Callable[[str], str]) -> None:
        self.area, self._translate = Box(0, 0, width, height), translate
        size = {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
        self._root = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size})
        SubElement(self._root, "style").text = style_sheet()
        _add(self._root, "rect", "paper", width=width, height=height, rx=6)
        self._labels: list[tuple[Box, str]] = []
        self._boxes: list[tuple[Box, Tone]] = []

    def svg(self) -> str:
        for each in self._root:
            each.tail = "\n"
        return f"{tostring(self._root, encoding='unicode')}\n"

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        label: str = "",
        tone: Tone = "plain",
        *,
        title: str = "",
        size: float = SIZE,
        bold: bool = False,
        corner: float = 4,
    ) -> Box:
        """`label` stands in the middle, and `title` at the top, above the boxes that this one holds."""
        box = Box(x, y, width, height)
        self._keep_inside(box, label or title or tone)
        fill = {"fill": FILLS[tone]} if tone in FILLS else {}
        _add(self._root, "rect", "" if fill else tone, x=x, y=y, width=width, height=height, rx=corner, **fill)
        if tone != "empty":
            self._boxes.append((box, tone))
        room = width - (8 if width > 60 else 2)
        if title:
            self.text(x + width / 2, y + 6, title, "middle", width=room, size=size, bold=True, down=0)
        if label:
            self.text(*box.centre, label, "middle", width=room, height=height, size=size, bold=bold)
        return box

    def text(
        self,
        x: float,
        y: float,
        label: str,
        anchor: Anchor = "start",
        *,
        width: float | None = None,
        height: float = math.inf,
        size: float = SIZE,
        bold: bool = False,
        look: Look = "",
        down: float = 0.5,
    ) -> Box:
        """`y` is `down` of the way through its lines. They wrap at `width`, or else at the figure's edge."""
        label, across = self._translate(label) if has_words(label) else label, _ACROSS[anchor]
        margins = x - 4, self.area.width - x - 4
        width = width or {"start": margins[1], "middle": 2 * min(margins), "end": margins[0]}[anchor]
        lines, size, (used, high) = _fitted(label, width, height, size, bold)
        box = Box(x - across * used, y - down * high, used, high)
        self._keep_inside(box, label)
        if other := next((text for place, text in self._labels if place.overlaps(box.grown(-1.5))), None):
            raise DoesNotFit(f"{label!r} runs into {other!r}")
        self._labels.append((box, label))
        below = next(
            (tone for place, tone in reversed(self._boxes) if place.overlaps(Box(*box.centre, 0.1, 0.1))), None
        )
        colour = "on-fill" if below in FILLS else {"faint": "dim"}.get(look, look)
        weight = {"font_weight": "600"} if bold else {}
        for number, line in enumerate(lines):
            baseline = box.y + size * (_LEADING * (number + 0.5) + 0.35)
            _write(
                _add(self._root, "text", colour, x=x, y=baseline, font_size=size, text_anchor=anchor, **weight), line
            )
        return box

    def line(self, *points: Point, look: Look = "", dashed: bool = False) -> None:
        _add(self._root, "polyline", f"stroke {look} {'dashed' * dashed}", points=_points(*points))

    def arrow(self, *points: Point, look: Look = "", dashed: bool = False, both: bool = False) -> None:
        """Through these points, with its head at the last."""
        ends = [self._head(points[1], points[0], look) if both else points[0], self._head(points[-2], points[-1], look)]
        self.line(ends[0], *points[1:-1], ends[1], look=look, dashed=dashed)

    def outline(self, box: Box, look: Look = "", *, dashed: bool = False) -> Box:
        """Draws the eye to a part."""
        corners = _points(*(box.at(*each) for each in ((0, 0), (1, 0), (1, 1), (0, 1))))
        for classes in ("halo", f"stroke {look} {'dashed' * dashed}"):
            _add(self._root, "polygon", classes, points=corners)
        return box

    def _head(self, start: Point, tip: Point, look: Look) -> Point:
        """Gives the point where the shaft ends."""
        dx, dy = ((to - fro) * _HEAD / math.dist(start, tip) for fro, to in zip(start, tip, strict=True))
        x, y = tip[0] - dx, tip[1] - dy
        _add(
            self._root,
            "polygon",
            f"head {look}",
            points=_points(tip, (x - dy / 2, y + dx / 2), (x + dy / 2, y - dx / 2)),
        )
        return x, y

    def _keep_inside(self, box: Box, name: str) -> None:
        if self.area.joined(box) != self.area:
            raise DoesNotFit(f"{name!r} leaves the figure")


def _fitted(label: str, width: float, height: float, size: float, bold: bool) -> tuple[list[Line], float, Point]:
    """Its lines, at the largest size that fits, and their width and height."""
    for each in (size - step for step in range(3) if step == 0 or size - step >= _LEAST_SIZE):
        lines = lines_of(label, width, each, bold=bold)
        used, high = max(width_of(line, each, bold=bold) for line in lines), len(lines) * each * _LEADING
        if used <= width and high <= height:
            return lines, each, (used, high)
    raise DoesNotFit(f"{label!r} needs {used:.0f} x {high:.0f}, and has {width:.0f} x {height:.0f}")


def _write(element: Element, line: Line) -> None:
    runs = [("".join(each.text for each in run), is_code) for is_code, run in groupby(line, lambda each: each.is_code)]
    for number, (text, is_code) in enumerate(runs, 1):
        _add(element, "tspan", "code" * is_code).text = text.rstrip() if number == len(runs) else text
