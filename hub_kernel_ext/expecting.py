"""For cells that go wrong on purpose."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from hub_kernel_ext import catalogue
from hub_kernel_ext.errors import CompileError, HubError, KernelError, Mismatch, UsageError
from hub_kernel_ext.runtime.run import observing_runs

_WRONG_VALUES = "mismatch"


def expecting(kind: str) -> AbstractContextManager[None]:
    """Shows a failure inside the block without raising it, and raises only if no finding is of this kind.

    The kind "mismatch" stands for wrong values.
    """
    return _expecting(_known(kind), "If you have mended the kernel, all is well: take away the `with expecting` line.")


def expecting_by_option(kind: str | None) -> AbstractContextManager[None]:
    return _expecting(_known(kind), "If you mended it, remove --expect.") if kind else nullcontext()


def _known(kind: str) -> str:
    if kind not in (known := [*catalogue.kinds(), _WRONG_VALUES]):
        raise UsageError(f"There is no kind of finding called {kind!r}. The kinds are {', '.join(known)}.")
    return kind


@contextmanager
def _expecting(kind: str, advice: str) -> Iterator[None]:
    seen: list[str] = []
    with observing_runs() as runs:
        try:
            yield
        except (CompileError, KernelError, Mismatch) as error:
            error._show()
            seen = [finding.kind for finding in error.findings] + [_WRONG_VALUES] * isinstance(error, Mismatch)
    seen += [finding.kind for run in runs for finding in run.findings]
    if kind not in seen:
        instead = ", ".join(dict.fromkeys(seen)) or "nothing wrong"
        raise HubError(f"This cell is meant to show {kind}, but it showed {instead}. {advice}")
