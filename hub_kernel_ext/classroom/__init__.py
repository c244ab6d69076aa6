"""For an instructor: marking the notebooks of a class."""
