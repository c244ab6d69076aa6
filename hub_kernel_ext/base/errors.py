"""The exceptions that every layer may raise. In IPython each shows its explanation in place of a traceback."""

from functools import singledispatch

from hub_kernel_ext.base.words import tr


class HubError(Exception):
    """The base of everything that ascendc-hub raises."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {announce(self)}"]


@singledispatch
def announce(error: HubError) -> str:
    """What stands in place of the traceback. A higher layer may register more for a type of error."""
    return str(error)


class UsageError(HubError):
    """An option, a file or this machine does not allow what was asked."""


class ArgumentError(UsageError, TypeError, ValueError):
    """A value does not fit the parameter that it was given for."""


class UnknownName(UsageError, NameError):
    """`--run` uses a name that no cell has defined."""


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [tr("Interrupted: {what}", what=self)]
