"""Places in a figure, in pixels from its top left corner."""

from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def at(self, across: float, down: float) -> Point:
        """By fractions of its width and height."""
        return self.x + across * self.width, self.y + down * self.height

    @property
    def left(self) -> Point:
        return self.at(0, 0.5)

    @property
    def right(self) -> Point:
        return self.at(1, 0.5)

    @property
    def top(self) -> Point:
        return self.at(0.5, 0)

    @property
    def bottom(self) -> Point:
        return self.at(0.5, 1)

    @property
    def centre(self) -> Point:
        return self.at(0.5, 0.5)

    def joined(self, other: "Box") -> "Box":
        """The least box around both."""
        xs, ys = zip(self.at(0, 0), self.at(1, 1), other.at(0, 0), other.at(1, 1), strict=True)
        return Box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    def grown(self, margin: float) -> "Box":
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def overlaps(self, other: "Box") -> bool:
        around = self.joined(other)
        return around.width < self.width + other.width and around.height < self.height + other.height
