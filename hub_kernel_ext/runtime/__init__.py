"""Runs what was built in another process, and records what happened."""
