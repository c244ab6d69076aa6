"""What a figure is drawn with."""

from figures.board.diagrams import Figure, Grid, figure
from figures.board.geometry import Box, Point
from figures.board.palette import Tone

__all__ = ["Box", "Figure", "Grid", "Point", "Tone", "figure"]
