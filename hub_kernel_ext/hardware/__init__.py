"""The way to a real device: standalone projects, the profiler, and a report of both back ends side by side."""
