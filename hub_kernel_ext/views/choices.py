"""The choices that a learner gives to `explore`, `check` and `tune`."""

import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.views.words import shortened

LONGEST_LABEL = 40


def require_choices(name: str, choices: Any) -> None:
    if isinstance(choices, str) or not hasattr(choices, "__len__") or getattr(choices, "ndim", 1) == 0:
        raise ArgumentError(
            tr(
                "`{name}` needs choices, such as range(1, 9) or [256, 1024], not {choices!r}.",
                name=name,
                choices=choices,
            )
        )


def defaults_of(function: Callable[..., Any], names: Sequence[str]) -> dict[str, Any]:
    """Raises ArgumentError unless the function can be called with just these."""
    if not callable(function) or isinstance(function, type):
        raise ArgumentError(tr("The first argument must be a function, not {given}.", given=type(function).__name__))
    signature = inspect.signature(function)
    try:
        signature.bind(**dict.fromkeys(names))
    except TypeError as error:
        raise ArgumentError(
            tr(
                "The choices do not match the function's parameters {signature}: {error}.",
                signature=signature,
                error=error,
            )
        ) from None
    return {name: parameter.default for name, parameter in signature.parameters.items()}


def position_of(wanted: Any, values: Sequence[Any]) -> int | None:
    """Of the very object, or else of an equal one."""
    matches = (at for same in (operator.is_, _equal) for at, value in enumerate(values) if same(value, wanted))
    return next(matches, None)


def _equal(a: Any, b: Any) -> bool:
    try:
        return bool(np.array_equal(a, b) if is_array(a) or is_array(b) else a == b)
    except (ValueError, TypeError, RuntimeError):  # containers of arrays or of tensors
        return False


def is_array(value: Any) -> bool:
    return isinstance(getattr(value, "ndim", None), int) and hasattr(value, "dtype")


def plain(value: Any) -> Any:
    return value.item() if is_array(value) and value.ndim == 0 else value


def label_of(value: Any) -> str:
    if is_array(value) and value.ndim:
        return f"{value.dtype}[{', '.join(map(str, value.shape))}]"
    if isinstance(value, tuple | list) and any(map(is_array, value)):
        return shortened(", ".join(map(label_of, value)), LONGEST_LABEL)
    return shortened(" ".join(str(getattr(value, "__name__", value)).split()), LONGEST_LABEL)
