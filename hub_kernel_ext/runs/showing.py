"""Shows a failure's pictures where IPython would show its traceback."""

from weakref import WeakSet

from hub_kernel_ext.records.failures import CheckFailure, Failure, RunFailure
from hub_kernel_ext.views.heading import Heading
from hub_kernel_ext.views.page import findings_bundle, notice_bundle, run_bundle

_shown: WeakSet[Failure] = WeakSet()


def bundle_of(failure: Failure) -> dict[str, str]:
    if isinstance(failure, CheckFailure):
        return _bundle_of_case(failure)
    return run_bundle(failure.run) if isinstance(failure, RunFailure) else findings_bundle(failure.findings)


def _bundle_of_case(failure: CheckFailure) -> dict[str, str]:
    headline, _, rest = failure.message.partition("\n")
    parts = [notice_bundle(Heading("bad", headline), rest)]
    if failure.run is not None:
        parts.append(run_bundle(failure.run))
    elif failure.findings:
        parts.append(findings_bundle(failure.findings))
    return {kind: "\n".join(part[kind] for part in parts) for kind in parts[0]}


def show(failure: Failure) -> str:
    """Gives the one line that is left to say."""
    from IPython.display import publish_display_data  # a script or the command never needs it

    # IPython asks for the traceback twice: once to show it, and once for its history.
    if failure not in _shown:
        publish_display_data(bundle_of(failure))
        _shown.add(failure)
    return str(failure).splitlines()[0]
