"""Keeps the .po files in step with the English. `python -m translations` updates them, and lists what is wrong."""
