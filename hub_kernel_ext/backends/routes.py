"""What decides whether work that is meant for a device goes there, and whether the simulator checks it first."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

NO_CHECK_VARIABLE = "ASCENDC_HUB_NO_CHECK"


@dataclass(frozen=True)
class DevicePolicy:
    checks_first: bool = True
    is_required: bool = False  # `--backend npu`: the simulator does not take over what the device lacks
    # `--cann` names a release that is not the installed one, so bisheng cannot say what it accepts.
    has_other_release: bool = False


@dataclass
class Demonstration:
    has_spared_device: bool = False


_demonstration: ContextVar[Demonstration | None] = ContextVar("demonstration", default=None)
_is_checked: ContextVar[bool] = ContextVar("is_checked", default=False)


@contextmanager
def demonstrating() -> Iterator[Demonstration]:
    """The block goes wrong on purpose, so nothing in it is built for a device or runs on one."""
    token = _demonstration.set(demonstration := Demonstration())
    try:
        yield demonstration
    finally:
        _demonstration.reset(token)


def spares_device() -> bool:
    """To be asked only where a device would be used: the answer is noted, for the learner to be told."""
    if demonstration := _demonstration.get():
        demonstration.has_spared_device = True
    return demonstration is not None


@contextmanager
def already_checked() -> Iterator[None]:
    """The block repeats on the device what has just passed on the simulator."""
    token = _is_checked.set(True)
    try:
        yield
    finally:
        _is_checked.reset(token)


def is_already_checked() -> bool:
    return _is_checked.get()
