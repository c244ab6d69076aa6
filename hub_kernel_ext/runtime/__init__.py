"""Runs what was built in another process, and turns what happened into a Run."""
