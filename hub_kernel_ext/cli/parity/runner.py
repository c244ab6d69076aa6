"""Runs the trials in a child process, so that not even a library that crashes as it is imported ends the comparison.

The child is `python -m` this module. It answers each trial with one line of JSON.
"""

import os
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from hub_kernel_ext.backends import choose_backend, reporting
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.cli.parity.selection import chosen_trials
from hub_kernel_ext.cli.parity.trial import Result, Side, Trial, result_of, try_on_both
from hub_kernel_ext.toolchain.build import Options

# In units of the limit for one run of the compiler: a trial may have to build the simulator, or a package.
_PATIENCE = 15
_LAST_WORDS = 600


def results_of(trials: Sequence[Trial]) -> Iterator[Result]:
    """One for each trial, whatever happens to it."""
    waiting = list(trials)
    while waiting:
        with tempfile.TemporaryDirectory(prefix="ascendc-hub-", ignore_cleanup_errors=True) as folder:
            yield from _until_a_crash(waiting, Path(folder))


def _until_a_crash(waiting: list[Trial], folder: Path) -> Iterator[Result]:
    reading, writing = os.pipe()
    command = [sys.executable, "-P", "-m", __name__, str(writing), *(trial.path for trial in waiting)]
    # The report comes to us, so it is in English.
    environment = {**os.environ, "ASCENDC_HUB_LANG": "en", "ASCENDC_HUB_BACKEND": "npu"}
    with open(reading, "rb", buffering=0) as answers:
        try:
            child = Child(command, environment, folder=folder, shared_fds=[writing])
        finally:
            os.close(writing)
        try:
            while waiting:
                trial = waiting.pop(0)
                ending = child.wait(_PATIENCE * limits().build_seconds, sys.maxsize, reading)
                line = answers.readline() if ending is Ending.ANSWERED else b""
                if not line.endswith(b"\n"):
                    ending = child.wait(1, sys.maxsize) if ending is Ending.ANSWERED else ending
                    problem = f"{ending.name.lower()} ({child.status}): {child.take_output()[-_LAST_WORDS:]}"
                    yield result_of(trial, Side("crashed", problem=problem), Side("crashed", problem=problem))
                    return
                # It is at the next trial already, and these may be its last words.
                del child.output[:-_LAST_WORDS]
                yield msgspec.json.decode(line, type=Result)
        finally:
            child.stop()


def _serve(answers_fd: int, paths: Sequence[str]) -> None:
    device = choose_backend("npu")
    sides = Options(reporting(device)), Options(device)
    os.set_inheritable(answers_fd, False)
    trials = {trial.path: trial for trial in chosen_trials(paths)}
    with open(answers_fd, "wb") as answers:
        for path in paths:
            answers.write(msgspec.json.encode(try_on_both(trials[path], *sides)) + b"\n")
            answers.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2:])
    # The parent ends it, after the last answer.
    signal.pause()
