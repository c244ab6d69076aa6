"""The notebook's side of the worker: the one process that a kernel may crash."""

import json
import mmap
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runtime.nursery import PYTHON, STARTUP_SECONDS, Nursery
from hub_kernel_ext.runtime.peer_memory import PeerMemory, Transfer
from hub_kernel_ext.toolchain.backend import Backend

# Small enough to stay in the processor's cache between the two copies.
_WINDOW_BYTES = 2 << 20
# A library is never unloaded, so a long series of edits gets a fresh worker now and then.
_MOST_LIBRARIES = 200


class WorkerEnded(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class AclRefusal(Exception):
    def __init__(self, call: str, code: int, detail: str) -> None:
        super().__init__(
            tr("{call} returned {code}", call=call, code=code) + (f" ({detail.strip()})" if detail.strip() else "")
        )
        self.call, self.code, self.detail = call, code, detail


class Worker:
    def __init__(self, backend: Backend, nursery: Nursery | None) -> None:
        self.nursery = nursery
        library = backend.acl_library()
        self.libraries: dict[Path, list[Any]] = {}
        self.memory_bytes = limits().host_bytes
        self.leftovers: Callable[[Worker], None] | None = None  # fetches what the latest launch left on the device
        self._peer: PeerMemory | None = None
        self._posted: list[tuple[str, tuple[object, ...]]] = []
        # Not memfd_create, which conda's Python lacks.
        with tempfile.TemporaryFile(dir="/dev/shm") as file:
            os.posix_fallocate(file.fileno(), 0, _WINDOW_BYTES)
            requests, answers, window = os.pipe(), os.pipe(), os.dup(file.fileno())
        self._window = np.frombuffer(mmap.mmap(window, 0), np.uint8)
        self._requests, self._answers = os.fdopen(requests[1], "wb"), os.fdopen(answers[0], "rb")
        shared = (requests[0], answers[1], window)
        script = Path(__file__).with_name("worker_main.py")
        command = [*PYTHON, *map(str, (script, library, *shared))]
        try:
            self.child = Child(
                command, backend.environment(), shared_fds=shared, fork=nursery.fork if nursery else None
            )
        finally:
            for fd in shared:
                os.close(fd)

    def request(self, name: str, *arguments: object, seconds: float = STARTUP_SECONDS) -> Any:
        """Calls a method of the worker's Device. Raises WorkerEnded or AclRefusal."""
        calls, self._posted = [*self._posted, (name, arguments)], []
        with suppress(BrokenPipeError):
            self._requests.write(json.dumps(calls).encode() + b"\n")
            self._requests.flush()
        ending = self.child.wait(seconds, self.memory_bytes, self._answers.fileno())
        if ending is not Ending.ANSWERED:
            raise WorkerEnded(ending)
        if not (line := self._answers.readline()):
            raise WorkerEnded(self.child.wait(seconds, self.memory_bytes))
        answer = json.loads(line)
        if "unloadable" in answer:
            raise UsageError(tr("a library could not be loaded: {why}", why=answer["unloadable"]))
        if "refusal" in answer:
            raise AclRefusal(**answer["refusal"])
        return answer["result"]

    def post(self, name: str, *arguments: object) -> None:
        """A call that goes with the next request."""
        self._posted.append((name, arguments))

    def load(self, library: Path, seconds: float) -> list[Any]:
        if library not in self.libraries:
            self.libraries[library] = self.request("load", str(library), seconds=seconds)
        return self.libraries[library]

    def upload(self, transfers: Sequence[Transfer]) -> None:
        if self._peer is None:
            for address, part in _in_windows(transfers):
                self._window[: part.size] = part
                self.request("upload", address, part.size)
        elif transfers:
            self._copy(self._peer.write, transfers)
            self.post("tell", "after_upload", _stretches(transfers))

    def download(self, transfers: Sequence[Transfer]) -> None:
        if self._peer is None:
            for address, part in _in_windows(transfers):
                self.request("download", address, part.size)
                part[:] = self._window[: part.size]
        elif transfers:
            self.request("tell", "before_download", _stretches(transfers))
            self._copy(self._peer.read, transfers)

    def clear_leftovers(self) -> None:
        fetch, self.leftovers = self.leftovers, None
        if fetch and self.child.status is None:
            # Whoever uses it next finds out that it has ended.
            with suppress(WorkerEnded):
                fetch(self)
                self.post("end")

    def reach_memory(self) -> None:
        """For device memory that is the process's own. Where the system forbids that, the window still serves."""
        with suppress(OSError):
            peer = PeerMemory(self.child.pid)
            peer.read([(self.request("window_address"), np.empty(1, np.uint8))])
            self._peer = peer

    def _copy(self, copy: Callable[[Sequence[Transfer]], None], transfers: Sequence[Transfer]) -> None:
        try:
            copy(transfers)
        except OSError:
            self.request("window_address")  # says how it ended, if it has
            raise

    @property
    def is_usable(self) -> bool:
        return self.child.status is None and len(self.libraries) < _MOST_LIBRARIES

    def stop(self) -> None:
        self.child.stop()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._answers.close()


def _stretches(transfers: Sequence[Transfer]) -> list[tuple[int, int]]:
    return [(address, data.size) for address, data in transfers if data.size]


def _in_windows(transfers: Sequence[Transfer]) -> Iterator[Transfer]:
    for address, data in transfers:
        yield from ((address + at, data[at : at + _WINDOW_BYTES]) for at in range(0, data.size, _WINDOW_BYTES))
