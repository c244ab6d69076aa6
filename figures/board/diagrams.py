"""What the lessons draw again and again: arrays, timelines, measures and keys."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from figures.board.canvas import SIZE, Anchor, Canvas, Look
from figures.board.geometry import Box, Point
from figures.board.palette import Tone

Side = Literal["above", "below", "left", "right"]
Bar = tuple[float, float, str] | tuple[float, float, str, Tone]  # start, end, label, and a tone if not its lane's
WIDTH = 720  # fits a notebook beside the course panel
_GAP = 5


class Grid(NamedTuple):
    whole: Box
    cell_size: Point

    def cell(self, row: int, column: int, rows: int = 1, columns: int = 1) -> Box:
        width, height = self.cell_size
        return Box(self.whole.x + column * width, self.whole.y + row * height, columns * width, rows * height)


class Figure(Canvas):
    def grid(
        self,
        x: float,
        y: float,
        rows: int,
        columns: int,
        cell: Point = (28, 24),
        tone: Tone | Callable[[int, int], Tone] = "plain",
        label: Callable[[int, int], object] = lambda row, column: "",
        size: float = 12,
    ) -> Grid:
        grid = Grid(Box(x, y, columns * cell[0], rows * cell[1]), cell)
        for row, column in (divmod(each, columns) for each in range(rows * columns)):
            shade = tone(row, column) if callable(tone) else tone
            self.box(*grid.cell(row, column), str(label(row, column)), shade, size=size, corner=0)
        return grid

    def row(
        self,
        x: float,
        y: float,
        labels: Sequence[object],
        tones: Tone | Sequence[Tone] = "plain",
        cell: Point = (28, 24),
    ) -> Grid:
        shades = [tones] * len(labels) if isinstance(tones, str) else tones
        return self.grid(x, y, 1, len(labels), cell, lambda _, at: shades[at], lambda _, at: labels[at])

    def label(
        self,
        of: Box | Point,
        side: Side,
        text: str,
        *,
        width: float | None = None,
        size: float = SIZE,
        bold: bool = False,
        look: Look = "",
    ) -> Box:
        """Beside a box, or a point such as the middle of an arrow."""
        box = (of if isinstance(of, Box) else Box(*of, 0, 0)).grown(_GAP)
        point = {"above": box.top, "below": box.bottom, "left": box.left, "right": box.right}[side]
        down = {"above": 1, "below": 0}.get(side, 0.5)
        anchor: Anchor = "end" if side == "left" else "start" if side == "right" else "middle"
        return self.text(*point, text, anchor, width=width, size=size, bold=bold, look=look, down=down)

    def measure(
        self, box: Box, side: Side, text: str, *, width: float | None = None, look: Look = "", away: float = 0
    ) -> Box:
        """A bracket along one side of a box, and what it spans."""
        near, far = (box.grown(away + each) for each in (3, 9))
        edge = int(side in ("below", "right"))
        if side in ("above", "below"):
            xs, ys = (box.x + 1, box.x + box.width - 1), (near.at(0, edge)[1], far.at(0, edge)[1])
            points = [(xs[0], ys[0]), (xs[0], ys[1]), (xs[1], ys[1]), (xs[1], ys[0])]
        else:
            ys, xs = (box.y + 1, box.y + box.height - 1), (near.at(edge, 0)[0], far.at(edge, 0)[0])
            points = [(xs[0], ys[0]), (xs[1], ys[0]), (xs[1], ys[1]), (xs[0], ys[1])]
        self.line(*points, look=look or "faint")
        return self.label(far.grown(-2), side, text, width=width, size=12, look=look)

    def lane(
        self, x: float, y: float, unit: float, name: str, tone: Tone, bars: Sequence[Bar], height: float = 24
    ) -> list[Box]:
        """One row of a timeline. Time 0 is at `x`, with the name to its left, and `unit` is pixels for a time of 1."""
        self.label((x - _GAP, y + height / 2), "left", name)
        return [
            self.box(x + start * unit, y, (end - start) * unit, height, label, *(own or [tone]), size=12, corner=2)
            for start, end, label, *own in bars
        ]

    def key(self, x: float, y: float, meanings: Mapping[Tone, str]) -> None:
        """What the colours mean, in one line."""
        for tone, meaning in meanings.items():
            x = self.label(self.box(x, y - 7, 14, 14, tone=tone, corner=2), "right", meaning, size=12).right[0] + 16


@dataclass
class Drawing:
    draw: Callable[[Figure], None]
    height: int

    @property
    def lesson(self) -> str:
        return self.draw.__module__.rpartition(".")[2]

    @property
    def name(self) -> str:
        return f"{self.lesson}_{self.draw.__name__}"

    def svg(self, translate: Callable[[str], str] = str) -> str:
        self.draw(drawn := Figure(WIDTH, self.height, translate))
        return drawn.svg()


def figure(height: int) -> Callable[[Callable[[Figure], None]], Drawing]:
    return lambda draw: Drawing(draw, height)
