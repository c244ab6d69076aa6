"""A pytest plugin: with ASCENDC_SIM_BUILD=sanitized, a sanitizer's report fails the run, whatever the tests expect.

PYTEST_DONT_REWRITE, since conftest.py imports it before pytest does.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from ascendc_sim.build import Mode
from ascendc_sim.sanitizers import REPORTS_VARIABLE

IS_SANITIZED = os.environ.get("ASCENDC_SIM_BUILD") == Mode.SANITIZED


def pytest_configure(config: pytest.Config) -> None:
    if not IS_SANITIZED:
        return
    if hasattr(config, "workerinput"):
        # Each worker of xdist has a folder within the controller's, so that it knows which reports are its own.
        folder = tempfile.mkdtemp(dir=os.environ[REPORTS_VARIABLE])
    else:
        temporary = tempfile.TemporaryDirectory(prefix="sanitizer-reports-")
        config.add_cleanup(temporary.cleanup)
        folder = temporary.name
    os.environ[REPORTS_VARIABLE] = folder
    config.pluginmanager.register(Watch(Path(folder)))


class Watch:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @pytest.fixture(autouse=True)
    def _blame_the_test(self) -> Iterator[None]:
        before = self._reports()
        yield
        if new := self._reports() - before:
            pytest.fail(f"see the sanitizer's {', '.join(sorted(path.name for path in new))} below", pytrace=False)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Also for a report from outside any test, or from one that is allowed to fail."""
        if self._reports():
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for path in sorted(self._reports()):
            terminalreporter.section(f"sanitizer's {path.name}", red=True)
            terminalreporter.line(path.read_text(errors="replace"))

    def _reports(self) -> set[Path]:
        return {path for path in self._folder.rglob("*") if path.is_file()}
