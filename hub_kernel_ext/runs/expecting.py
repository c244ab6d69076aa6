"""For cells that go wrong on purpose."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from hub_kernel_ext import catalogue
from hub_kernel_ext.backends.routes import Demonstration, demonstrating
from hub_kernel_ext.base.errors import HubError, UsageError
from hub_kernel_ext.base.words import commas, sentences, tr
from hub_kernel_ext.records.failures import CheckFailure, Failure, Mismatch
from hub_kernel_ext.runs.finishing import observing_runs
from hub_kernel_ext.runs.showing import show

_WRONG_VALUES = "mismatch"
_ONLY_ON_A_DEVICE = "device-error"


def expecting(kind: str) -> AbstractContextManager[None]:
    """Shows a failure inside the block without raising it, and raises only if no finding is of this kind.

    The kind "mismatch" stands for wrong values. The block runs on the simulator, also where there is an NPU.
    """
    return _expecting(
        known_kind(kind, _WRONG_VALUES),
        tr("If you have mended the kernel, all is well: take away the `with expecting` line."),
    )


def expecting_by_option(kind: str | None) -> AbstractContextManager[None]:
    return (
        _expecting(known_kind(kind, _WRONG_VALUES), tr("If you mended it, remove --expect.")) if kind else nullcontext()
    )


def known_kind(kind: str, *others: str) -> str:
    """Raises UsageError unless it is a kind of finding, or one of `others`."""
    if kind not in (known := [*catalogue.kinds(), *others]):
        raise UsageError(
            tr("There is no kind of finding called {kind!r}. The kinds are {known}.", kind=kind, known=commas(known))
        )
    return kind


@contextmanager
def _expecting(kind: str, advice: str) -> Iterator[None]:
    seen: list[str] = []
    route = nullcontext(Demonstration()) if kind == _ONLY_ON_A_DEVICE else demonstrating()
    with route as demonstration, observing_runs() as runs:
        try:
            yield
        except Failure as error:
            show(error)
            if isinstance(error, CheckFailure):
                runs.clear()  # of the other cases
            seen = [finding.kind for finding in error.findings]
            if isinstance(error, Mismatch) or isinstance(error.__cause__, Mismatch):
                seen.append(_WRONG_VALUES)
    if demonstration.has_spared_device:
        print(tr("This goes wrong on purpose, so it ran on the simulator and not on the NPU."))
    seen += [finding.kind for run in runs for finding in run.findings]
    if kind not in seen:
        instead = commas(dict.fromkeys(seen)) or tr("nothing wrong")
        cause = tr("This cell is meant to show {kind}, but it showed {instead}.", kind=kind, instead=instead)
        raise HubError(sentences(cause, advice))
