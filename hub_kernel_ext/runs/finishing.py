"""Hands runs to the learner, and to whoever observes them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from hub_kernel_ext.records.failures import KernelError
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runtime.outcome import Outcome


class _Observer(NamedTuple):
    note: Callable[[Run], None]
    as_evidence: bool


_observers: ContextVar[tuple[_Observer, ...]] = ContextVar("observers", default=())


@contextmanager
def noting_runs(note: Callable[[Run], None], *, as_evidence: bool = False) -> Iterator[None]:
    """Passes on every run that finishes inside the block, whether or not it fails. Evidence shows no verdict."""
    token = _observers.set((*_observers.get(), _Observer(note, as_evidence)))
    try:
        yield
    finally:
        _observers.reset(token)


@contextmanager
def observing_runs(*, as_evidence: bool = False) -> Iterator[list[Run]]:
    """Collects those runs."""
    runs: list[Run] = []
    with noting_runs(runs.append, as_evidence=as_evidence):
        yield runs


def run_of(outcome: Outcome) -> Run:
    """Failed or not."""
    observers = _observers.get()
    run = Run._of(*outcome, is_evidence=any(each.as_evidence for each in observers))
    for each in observers:
        each.note(run)
    return run


def finish(outcome: Outcome) -> Run:
    """Raises KernelError if it failed."""
    if (run := run_of(outcome)).failed:
        raise KernelError(run)
    return run
