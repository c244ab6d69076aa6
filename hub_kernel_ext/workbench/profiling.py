"""Profiles all the launches of a block of code, such as a PyTorch model's."""

from collections.abc import Iterator
from contextlib import contextmanager

from hub_kernel_ext.runs.analysis import Analysis
from hub_kernel_ext.runs.finishing import noting_runs


@contextmanager
def profiling() -> Iterator[Analysis]:
    """Gives an analysis, as `run.analysis()` does, that takes in every launch inside the block.

    with profiling() as analysis:
        model(tokens)
    analysis
    """
    analysis = Analysis()
    with noting_runs(analysis._add):
        yield analysis
