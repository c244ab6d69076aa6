"""Ranges of a flat tensor, seen as rectangles of a matrix."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hub_kernel_ext.base.words import clauses
from hub_kernel_ext.records.trace import Span
from hub_kernel_ext.views.words import spans


class Rectangle(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int

    def words(self, element: int = 1) -> str:
        """'rows 48 to 63, columns 32 to 63', where a column of the rectangle is `element` times finer."""
        columns = (self.column // element, -(-(self.column + self.columns) // element))
        return clauses([spans("row", [(self.row, self.row + self.rows)]), spans("column", [columns])])


def rectangles_of(ranges: Iterable[Span], width: int) -> list[Rectangle]:
    """Sorted ranges, cut at the ends of the rows and joined where they lie above one another."""
    rectangles: list[Rectangle] = []
    growing: dict[tuple[int, int, int], int] = {}  # by the row below, column and width
    for begin, end in ranges:
        for piece in _pieces(begin, end, width):
            index = growing.pop((piece.row, piece.column, piece.columns), len(rectangles))
            if index == len(rectangles):
                rectangles.append(piece)
            else:
                rectangles[index] = rectangles[index]._replace(rows=rectangles[index].rows + piece.rows)
            growing[piece.row + piece.rows, piece.column, piece.columns] = index
    return rectangles


def region(ranges: list[Span], width: int = 0, element: int = 1) -> str:
    """Names a region as one rectangle if it is one, otherwise by its elements."""
    if width and len(rectangles := rectangles_of(ranges, width)) == 1:
        return rectangles[0].words(element)
    return spans("element", [(begin // element, -(-end // element)) for begin, end in ranges])


def _pieces(begin: int, end: int, width: int) -> Iterator[Rectangle]:
    while begin < end:
        row, column = divmod(begin, width)
        rows = 1 if column else max(1, (end - begin) // width)
        columns = min(width - column, end - begin)
        yield Rectangle(row, column, rows, columns)
        begin += rows * columns
