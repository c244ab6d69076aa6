"""The exceptions. In IPython each shows its explanation in place of a traceback."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hub_kernel_ext.findings import Finding
    from hub_kernel_ext.runtime.run import Run


class HubError(Exception):
    """The base of everything that ascendc-hub raises."""

    _shown = False

    def _view(self) -> dict[str, str] | None:
        return None

    def _show(self) -> bool:
        from IPython.display import publish_display_data

        # IPython asks for the traceback twice: once to show it, and once for its history.
        if not self._shown and (view := self._view()) is not None:
            publish_display_data(view)
            self._shown = True
        return self._shown

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {str(self).splitlines()[0] if self._show() else self}"]


class UsageError(HubError):
    """An option, a file or this machine does not allow what was asked."""


class ArgumentError(UsageError, TypeError, ValueError):
    """A value does not fit the parameter that it was given for."""


class UnknownName(UsageError, NameError):
    """`--run` uses a name that no cell has defined."""


class Interrupted(KeyboardInterrupt):
    def _render_traceback_(self) -> list[str]:
        return [f"Interrupted: {self}"]


def _explanation(findings: list[Finding], otherwise: str) -> str:
    headline = next((finding.headline for finding in findings if finding.is_error), otherwise)
    return "\n\n".join([headline, *(finding.text() for finding in findings)])


class CompileError(HubError):
    """The build failed. `findings` says where and why."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__(_explanation(findings, "The build failed."))
        self.findings = findings

    def _view(self) -> dict[str, str]:
        from hub_kernel_ext import views

        return views.findings_bundle(self.findings)


class _RunError(HubError):
    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run
        self.findings = run.findings

    def _view(self) -> dict[str, str]:
        return self.run._repr_mimebundle_()


class KernelError(_RunError):
    """A run had an error finding, or a program failed. `run` is what is known of it."""

    def __init__(self, run: Run) -> None:
        super().__init__(_explanation(run.findings, f"The program ended with exit status {run.exit_status}."), run)


class Mismatch(_RunError, AssertionError):
    """`expect` found wrong values."""

    def __str__(self) -> str:
        """For a script or a test runner, which shows no view: the count, then the elements and their cause."""
        count, details = super().__str__(), repr(self.run).splitlines()[1:]
        return "\n".join([count, *(line for line in details if line != count)])
