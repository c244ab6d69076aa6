"""Completion and help for Ascend C, through Jupyter's own requests."""
