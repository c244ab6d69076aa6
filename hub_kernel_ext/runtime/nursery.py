"""Workers that need PyTorch are forked from a process that has imported it. So one that fails is replaced at once."""

import json
import os
import select
import signal
import socket
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.base.words import tr

# The standard library alone, so that it starts in milliseconds.
PYTHON = (sys.executable, "-S", "-I")
STARTUP_SECONDS = 120


class Imports(NamedTuple):
    script: Path  # its `make_imports(folders)` makes them
    folders: Sequence[str]


def ended_at_start(child: Child) -> UsageError:
    return UsageError(tr("the worker process ended as it started. {output}", output=child.take_output()[-500:]))


class Nursery:
    """It has one child at a time."""

    def __init__(self, imports: Imports, environment: Mapping[str, str]) -> None:
        self._link, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        script = Path(__file__).with_name("nursery_main.py")
        with theirs:
            command = [*PYTHON, *map(str, (script, theirs.fileno(), imports.script, *imports.folders))]
            self._child = Child(command, environment, shared_fds=[theirs.fileno()])
        ending = self._child.wait(STARTUP_SECONDS, limits().host_bytes, self._link.fileno())
        if ending is not Ending.ANSWERED or _receive(self._link) is None:
            self.stop()
            raise ended_at_start(self._child)

    @property
    def is_usable(self) -> bool:
        return self._child.status is None

    def fork(self, command: Sequence[str | Path], variables: Mapping[str, str], files: Mapping[int, int]) -> "Forked":
        """`command` starts with PYTHON. `files` are by the numbers that they get there."""
        request = {"argv": list(map(str, command[len(PYTHON) :])), "variables": variables, "numbers": list(files)}
        try:
            socket.send_fds(self._link, [json.dumps(request).encode()], list(files.values()))
            if (pid := _receive(self._link)) is None:
                raise ended_at_start(self._child)
        except BaseException:
            self.stop()
            raise
        return Forked(pid, self._link)

    def stop(self) -> None:
        self._child.stop()
        self._link.close()


class Forked:
    """As much of a Popen as a Child uses."""

    def __init__(self, pid: int, link: socket.socket) -> None:
        self.pid, self._link = pid, link
        self._status: int | None = None

    def poll(self) -> int | None:
        is_running = self._status is None and not select.select([self._link], [], [], 0)[0]
        return None if is_running else self.wait()

    def wait(self) -> int:
        if self._status is None:
            status = _receive(self._link)
            self._status = -signal.SIGKILL if status is None else status
        return self._status

    def send_signal(self, sig: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self.pid, sig)


def _receive(link: socket.socket) -> int | None:
    """None if the nursery has ended."""
    return int(text) if (text := link.recv(32)) else None
