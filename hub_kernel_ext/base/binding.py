"""Matches the values of a call with the names of its parameters."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import commas, tr


class Refusals(NamedTuple):
    """Messages, each of which may name the `{usage}`."""

    too_many: str  # with the {count} given
    twice: str  # with the {name}
    unknown: str  # with the {name}
    missing: str  # with the {names}


class Parameters(NamedTuple):
    names: Sequence[str]
    usage: str
    refusals: Refusals
    optional: Collection[str] = ()

    def bind(self, values: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
        """What was given, in the order of the parameters. Raises ArgumentError."""
        if len(values) > len(self.names):
            raise self._error(self.refusals.too_many, count=len(values))
        bound = dict(zip(self.names, values, strict=False))
        for name in named:
            if name in bound:
                raise self._error(self.refusals.twice, name=name)
            if name not in self.names:
                raise self._error(self.refusals.unknown, name=name)
        bound |= named
        if missing := [f"`{name}`" for name in self.names if name not in bound and name not in self.optional]:
            raise self._error(self.refusals.missing, names=commas(missing))
        return {name: bound[name] for name in self.names if name in bound}

    def _error(self, message: str, **values: object) -> ArgumentError:
        return ArgumentError(tr(message, usage=self.usage, **values))
