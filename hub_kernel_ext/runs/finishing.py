"""Hands runs to the learner, and to whoever observes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from hub_kernel_ext.records.failures import KernelError
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runtime.outcome import Outcome


class _Observer(NamedTuple):
    runs: list[Run]
    as_evidence: bool


_observers: ContextVar[tuple[_Observer, ...]] = ContextVar("observers", default=())


@contextmanager
def observing_runs(*, as_evidence: bool = False) -> Iterator[list[Run]]:
    """Collects every run that finishes inside the block, whether or not it fails. Evidence shows no verdict."""
    observer = _Observer([], as_evidence)
    token = _observers.set((*_observers.get(), observer))
    try:
        yield observer.runs
    finally:
        _observers.reset(token)


def run_of(outcome: Outcome) -> Run:
    """Failed or not."""
    observers = _observers.get()
    run = Run._of(*outcome, is_evidence=any(each.as_evidence for each in observers))
    for each in observers:
        each.runs.append(run)
    return run


def finish(outcome: Outcome) -> Run:
    """Raises KernelError if it failed."""
    if (run := run_of(outcome)).failed:
        raise KernelError(run)
    return run
