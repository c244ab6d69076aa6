"""Reads Ascend C with libclang, in a process of its own. Others import only `model`."""
