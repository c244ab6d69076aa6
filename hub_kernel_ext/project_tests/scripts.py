"""A case's own Python scripts: where they run, and what their output means."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.project_tests.case import Verdict

LEFT_BY_BUILDS = {"build", "build_out", "dist", "__pycache__"}
PYTHON = (sys.executable, "-B", "-u")
_SHOWN_LINES = 12
# Most checkers only print their verdict, and exit with 0 either way.
_SAYS_FAILED = re.compile(
    r"\[ERROR\].*(result|compar|precision|verif|wrong)|"
    r"(?<!0 )\bfail(ed|ure)?\b|result error|not pass|\bFalse$|失败|不通过",
    re.I | re.M,
)
_SAYS_PASSED = re.compile(r"\bpass(ed)?\b|^OK$|\bTrue$|\[Success\]|通过", re.I | re.M)
_CAN_FAIL = re.compile(r"^[^#\n]*(\bassert|\braise\b|exit\((?!0?\)))", re.M)


@contextmanager
def copy_of(folder: Path) -> Iterator[Path]:
    """Scripts write beside themselves. Links are followed, so that nothing is written through one."""
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-", ignore_cleanup_errors=True) as root:
        copy, skipped = Path(root, "case", folder.name), shutil.ignore_patterns(".*", *LEFT_BY_BUILDS)
        try:
            shutil.copytree(folder, copy, ignore=skipped, copy_function=shutil.copyfile, ignore_dangling_symlinks=True)
        except OSError as error:
            raise UsageError(tr("Cannot copy {folder}: {why}", folder=folder, why=str(error)[:300])) from error
        for each, _, _ in os.walk(copy):
            Path(each).chmod(0o700)
        yield copy


def run_script(words: Sequence[str | Path], folder: Path, seconds: float | None) -> tuple[bool, str]:
    """Whether it ended well, and what it printed."""
    child = Child([*PYTHON, *words], os.environ, folder=folder)
    ending = child.wait(seconds := seconds or limits().run_seconds, limits().host_bytes + limits().device_bytes)
    output = child.take_output()
    if ending is not Ending.EXITED:
        output += tr(
            "It was stopped at a limit of time, memory or output. --timeout gives it more than {seconds:g} s.",
            seconds=seconds,
        )
    return ending is Ending.EXITED and child.status == 0, output


def verdict_of(output: str, source: str = "") -> Verdict:
    """Of a script or program that ended well. Silence is a pass only from one that has a way to fail."""
    if _SAYS_FAILED.search(output):
        return Verdict.FAILED
    return Verdict.PASSED if _SAYS_PASSED.search(output) or _CAN_FAIL.search(source) else Verdict.UNCHECKED


def lacks_a_package(output: str) -> bool:
    return "\nModuleNotFoundError: " in output


def last_lines(output: str) -> str:
    return "\n".join(line[:200] for line in output.strip().splitlines()[-_SHOWN_LINES:])


def stopped(script: str | Path, output: str) -> str:
    return tr("{script} stopped:\n{output}", script=Path(script).name, output=last_lines(output))
