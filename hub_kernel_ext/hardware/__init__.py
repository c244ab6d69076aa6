"""The way to a real device: standalone projects, and the profiler."""
