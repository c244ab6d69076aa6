"""The limits on a build and a run. `ASCENDC_HUB_<NAME>` in the environment changes each."""

import math
import os
from dataclasses import dataclass, fields
from typing import Any

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.words import tr


@dataclass(frozen=True)
class Limits:
    source_bytes: int = 2_000_000
    run_seconds: float = 30
    build_seconds: float = 120
    device_bytes: int = 8 << 30
    host_bytes: int = 4 << 30
    output_bytes: int = 1_000_000
    cache_bytes: int = 2 << 30
    cache_entries: int = 5000
    checked_bytes: int = 1 << 30  # of a launch's arrays, for the simulator to check it before a device runs it
    kept_bytes: int = 512 << 20  # of the latest launches' arrays together, so that they can be repeated
    timed_launches: int = 5
    threads: int = 0  # that simulate one launch. 0 leaves it to the launch's size and the host


def limits() -> Limits:
    chosen: dict[str, Any] = {}
    for field in fields(Limits):
        variable = f"ASCENDC_HUB_{field.name.upper()}"
        if text := os.environ.get(variable):
            value = positive_number(variable, text)
            chosen[field.name] = math.ceil(value) if field.type is int else value
    return Limits(**chosen)


def timeout_option(text: str | None) -> float | None:
    return positive_number("--timeout", text) if text else None


def positive_number(name: str, text: str | float) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise UsageError(tr("{name} must be a positive number, not {text!r}.", name=name, text=text))
    return value
