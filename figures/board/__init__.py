"""What a figure is drawn with."""

from figures.board.diagrams import Bar, Figure, Grid, figure
from figures.board.geometry import Box, Point
from figures.board.palette import Tone

__all__ = ["Bar", "Box", "Figure", "Grid", "Point", "Tone", "figure"]
