"""Live views: controls that run a kernel again, and redraw its pictures."""
