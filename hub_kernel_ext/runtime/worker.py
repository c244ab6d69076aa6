"""The notebook's side of the worker: the one process that a kernel may crash, replaced when it does."""

import atexit
import json
import mmap
import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hub_kernel_ext.base.cache import last_repair
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.toolchain.backend import Backend

# Small enough to stay in the processor's cache between the two copies.
_WINDOW_BYTES = 2 << 20
# A library is never unloaded, so a long series of edits gets a fresh worker now and then.
_MOST_LIBRARIES = 200
_STARTUP_SECONDS = 120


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
    def __init__(self, backend: Backend) -> None:
        library = backend.acl_library()
        self.libraries: dict[Path, list[Any]] = {}
        self.memory_bytes = limits().host_bytes
        # Not memfd_create, which conda's Python lacks.
        with tempfile.TemporaryFile(dir="/dev/shm") as file:
            os.posix_fallocate(file.fileno(), 0, _WINDOW_BYTES)
            requests, answers, window = os.pipe(), os.pipe(), os.dup(file.fileno())
        self._window = np.frombuffer(mmap.mmap(window, 0), np.uint8)
        self._requests, self._answers = os.fdopen(requests[1], "wb"), os.fdopen(answers[0], "rb")
        shared = (requests[0], answers[1], window)
        script = Path(__file__).with_name("worker_main.py")
        command = [sys.executable, "-S", "-I", *map(str, (script, library, *shared))]
        try:
            self.child = Child(command, backend.environment(), shared_fds=shared)
        finally:
            for fd in shared:
                os.close(fd)

    def request(self, name: str, *arguments: object, seconds: float = _STARTUP_SECONDS) -> Any:
        """Calls a method of the worker's Device. Raises WorkerEnded or AclRefusal."""
        with suppress(BrokenPipeError):
            self._requests.write(json.dumps([name, arguments]).encode() + b"\n")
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

    def load(self, library: Path, seconds: float) -> list[Any]:
        if library not in self.libraries:
            self.libraries[library] = self.request("load", str(library), seconds=seconds)
        return self.libraries[library]

    def upload(self, address: int, data: NDArray[np.uint8]) -> None:
        for start in range(0, data.size, _WINDOW_BYTES):
            part = data[start : start + _WINDOW_BYTES]
            self._window[: part.size] = part
            self.request("upload", address + start, part.size)

    def download(self, address: int, data: NDArray[np.uint8]) -> None:
        for start in range(0, data.size, _WINDOW_BYTES):
            part = data[start : start + _WINDOW_BYTES]
            self.request("download", address + start, part.size)
            part[:] = self._window[: part.size]

    @property
    def is_usable(self) -> bool:
        return self.child.status is None and len(self.libraries) < _MOST_LIBRARIES

    def stop(self) -> None:
        self.child.stop()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._answers.close()


_lock = threading.RLock()
_workers: dict[object, tuple[object, Worker]] = {}


def worker_key(backend: Backend) -> object:
    """Back ends of one class take turns in one worker."""
    return type(backend)


@contextmanager
def worker_for(backend: Backend) -> Iterator[Worker]:
    """The back end's worker, for one user at a time. An exception leaves its state unknown, and so ends it."""
    identity = (backend.fingerprint, backend.soc, backend.acl_library(), limits().device_bytes, last_repair())
    with _lock:
        known, worker = _workers.pop(worker_key(backend), (None, None))
        if worker is None or known != identity or not worker.is_usable:
            if worker is not None:
                worker.stop()
            worker = _started(backend, "open")[0]
        try:
            yield worker
        except BaseException:
            worker.stop()
            raise
        _workers[worker_key(backend)] = identity, worker


def _started(backend: Backend, first_request: str) -> tuple[Worker, Any]:
    worker = Worker(backend)
    try:
        answer = worker.request(first_request)
    except BaseException as error:
        worker.stop()
        if isinstance(error, AclRefusal):
            raise UsageError(
                tr("the device cannot be opened: {error}. Check the driver with `npu-smi info`.", error=error)
            ) from None
        if isinstance(error, WorkerEnded):
            raise UsageError(
                tr(
                    "the worker process ended as it started. {output}",
                    output=worker.child.take_output()[-500:],
                )
            ) from None
        raise
    worker.child.take_output()
    return worker, answer


def probe_device(backend: Backend) -> str:
    """The name of the chip that ACL sees. Raises UsageError if there is none."""
    worker, name = _started(backend, "probe")
    worker.stop()
    if not name:
        raise UsageError(
            tr("CANN is installed, but sees no device. Check `npu-smi info` and ASCEND_RT_VISIBLE_DEVICES.")
        )
    return str(name)


def count_cores(backend: Backend) -> list[int]:
    """The vector and the cube cores that ACL sees."""
    try:
        with worker_for(backend) as worker:
            return list(worker.request("count_cores"))
    except AclRefusal as error:
        raise UsageError(tr("The device does not say how many cores it has: {error}.", error=error)) from None


@atexit.register
def _stop_workers() -> None:
    while _workers:
        _workers.popitem()[1][1].stop()
