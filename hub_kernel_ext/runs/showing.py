"""Shows a failure's pictures where IPython would show its traceback."""

from weakref import WeakSet

from hub_kernel_ext.records.failures import Failure, RunFailure
from hub_kernel_ext.views.page import findings_bundle, run_bundle

_shown: WeakSet[Failure] = WeakSet()


def bundle_of(failure: Failure) -> dict[str, str]:
    return run_bundle(failure.run) if isinstance(failure, RunFailure) else findings_bundle(failure.findings)


def show(failure: Failure) -> str:
    """Gives the one line that is left to say."""
    from IPython.display import publish_display_data  # a script or the command never needs it

    # IPython asks for the traceback twice: once to show it, and once for its history.
    if failure not in _shown:
        publish_display_data(bundle_of(failure))
        _shown.add(failure)
    return str(failure).splitlines()[0]
