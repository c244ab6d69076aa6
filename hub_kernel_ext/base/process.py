"""A child process that cannot outlive its parent, its time, or its share of memory and output."""

import fcntl
import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

import psutil

from hub_kernel_ext.base.errors import Interrupted, UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr

_WATCH_SECONDS = 0.1
# The simulator answers SIGXCPU with the line that was running.
_LAST_WORDS_SECONDS = 1.5
_MOST_REPORT_BYTES = 256 << 20


class Ending(Enum):
    ANSWERED = auto()
    EXITED = auto()
    TIME = auto()
    MEMORY = auto()
    OUTPUT = auto()


class Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...
    def wait(self) -> int: ...
    def send_signal(self, sig: int) -> None: ...


# Starts a command in a group of its own, with more variables, and with files by their numbers there.
Fork = Callable[[Sequence[str | Path], Mapping[str, str], Mapping[int, int]], Process]


class Child:
    """Standard output and error gather in `output`, or pass through. The simulator's records gather in `report`."""

    def __init__(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str],
        *,
        folder: Path | None = None,
        capture: bool = True,
        shared_fds: Sequence[int] = (),
        on_output: Callable[[bytearray], None] | None = None,
        fork: Fork | None = None,
    ) -> None:
        self._on_output = on_output
        self.most_output = limits().output_bytes
        self.output, self.report = bytearray(), bytearray()
        output, report, lifeline = os.pipe(), os.pipe(), os.pipe()
        self._pipes = {output[0]: self.output, report[0]: self.report}
        self._lifeline = lifeline[1]
        variables, passed = {"ASCENDC_SIM_REPORT_FD": str(report[1])}, (report[1], lifeline[0], *shared_fds)
        try:
            if fork:
                self._process = fork(command, variables, {1: output[1], 2: output[1], **{fd: fd for fd in passed}})
            else:
                self._process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env={**environment, **variables},
                    stdin=subprocess.DEVNULL if capture else None,
                    stdout=output[1] if capture else None,
                    stderr=output[1] if capture else None,
                    pass_fds=passed,
                    start_new_session=True,
                )
            # However this process ends, its end of the pipe closes, and Linux then kills the child's whole group.
            fcntl.fcntl(lifeline[0], fcntl.F_SETOWN, -self._process.pid)
            fcntl.fcntl(lifeline[0], fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(lifeline[0], fcntl.F_SETFL, os.O_ASYNC)
        except (OSError, ValueError) as error:
            self._close()
            raise UsageError(tr("Cannot start {command}: {error}", command=command[0], error=error)) from error
        finally:
            for fd in (output[1], report[1], lifeline[0]):
                os.close(fd)
        with suppress(OSError):
            # If the machine runs out of memory, the child goes before the notebook.
            Path(f"/proc/{self._process.pid}/oom_score_adj").write_text("1000")

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def status(self) -> int | None:
        """None while it runs; negative after a signal."""
        return self._process.poll()

    def take_output(self) -> str:
        text = self.output[: self.most_output].decode(errors="replace")
        self.output.clear()
        return text

    def wait(self, seconds: float, memory_bytes: int, answer_fd: int | None = None) -> Ending:
        """Waits until `answer_fd` is readable or the child has ended. Past a limit, the child is stopped."""
        try:
            ending = self._watch(seconds, memory_bytes, answer_fd)
            family = [] if ending in (Ending.ANSWERED, Ending.EXITED) else self._family()
            if ending is Ending.TIME:
                self._process.send_signal(signal.SIGXCPU)
                self._watch(_LAST_WORDS_SECONDS, memory_bytes, None)
        except BaseException as error:
            self._stop_with(self._family())
            if isinstance(error, KeyboardInterrupt):
                raise Interrupted(tr("the build or run was stopped. Your variables are unchanged.")) from None
            raise
        if ending is not Ending.ANSWERED:
            self._stop_with(family)
        return ending

    def _stop_with(self, family: list[psutil.Process]) -> None:
        """A notebook's kernel and Ninja's compilers have groups of their own, beyond the reach of this one's signal."""
        self.stop()
        for member in family:
            with suppress(psutil.Error):
                member.kill()

    def stop(self) -> None:
        if self._lifeline < 0:
            return
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._close()

    def _close(self) -> None:
        for fd in (*self._pipes, self._lifeline):
            os.close(fd)
        self._pipes, self._lifeline = {}, -1

    def _watch(self, seconds: float, memory_bytes: int, answer_fd: int | None) -> Ending:
        started = checked = time.monotonic()
        with selectors.PollSelector() as selector:
            for fd in [*self._pipes, *([] if answer_fd is None else [answer_fd])]:
                selector.register(fd, selectors.EVENT_READ)
            pause, exited = 0.0001, False
            while True:
                # Pipes close just before a process ends, so with none left the wait is usually tiny.
                pause = _WATCH_SECONDS if selector.get_map() else min(2 * pause, _WATCH_SECONDS)
                ready = [key.fd for key, _ in selector.select(0 if exited else pause)]
                if ready == [answer_fd]:
                    return Ending.ANSWERED
                for fd in self._pipes.keys() & ready:
                    if data := os.read(fd, 1 << 16):
                        self._pipes[fd] += data
                    else:
                        selector.unregister(fd)
                if ready and self._on_output:
                    self._on_output(self.output)
                if len(self.output) > self.most_output or len(self.report) > _MOST_REPORT_BYTES:
                    return Ending.OUTPUT
                if exited and not ready:
                    return Ending.EXITED
                exited = self.status is not None
                now = time.monotonic()
                if now - started > seconds and not exited:
                    return Ending.TIME
                if now - checked > 2.5 * _WATCH_SECONDS:
                    checked = now
                    if self._resident_bytes() > memory_bytes:
                        return Ending.MEMORY

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            leader = psutil.Process(self._process.pid)
            return [leader, *leader.children(recursive=True)]
        return []

    def _resident_bytes(self) -> int:
        total = 0
        for member in self._family():
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total
