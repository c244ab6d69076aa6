"""Keeps one worker for each kind of back end, and replaces it when it has ended or no longer fits."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from hub_kernel_ext.base.cache import last_repair
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runtime.nursery import Imports, Nursery, ended_at_start
from hub_kernel_ext.runtime.worker import AclRefusal, Worker, WorkerEnded
from hub_kernel_ext.toolchain.backend import Backend


@dataclass
class _Post:
    identity: object
    worker: Worker | None = None
    nursery: Nursery | None = None

    def staffed(self, backend: Backend, imports: Imports | None) -> Worker:
        if self.worker and self.worker.is_usable and (self.worker.nursery or not imports):
            return self.worker
        self.dismiss()
        if imports and not (self.nursery and self.nursery.is_usable):
            self.close()
            self.nursery = Nursery(imports, backend.environment())
        self.worker = _started(backend, "open", self.nursery if imports else None)[0]
        return self.worker

    def dismiss(self) -> None:
        if worker := self.worker:
            self.worker = None
            worker.stop()

    def close(self) -> None:
        self.dismiss()
        if self.nursery:
            self.nursery.stop()


_lock = threading.RLock()
_posts: dict[object, _Post] = {}


def worker_key(backend: Backend) -> object:
    """Back ends of one class take turns in one worker."""
    return type(backend)


@contextmanager
def worker_for(backend: Backend, imports: Imports | None = None) -> Iterator[Worker]:
    """The back end's worker, for one user at a time. An exception leaves its state unknown, and so ends it."""
    chosen = limits()
    identity = (
        backend.fingerprint,
        backend.soc,
        backend.acl_library(),
        chosen.device_bytes,
        chosen.threads,
        last_repair(),
    )
    with _lock:
        clear_leftovers()
        post = _posts.setdefault(worker_key(backend), _Post(identity))
        if post.identity != identity:
            post.close()
            post.identity = identity
        try:
            worker = post.staffed(backend, imports)
            worker.child.most_output = chosen.output_bytes
            yield worker
        except BaseException:
            post.dismiss()
            raise


def clear_leftovers() -> None:
    with _lock:
        for post in _posts.values():
            try:
                if post.worker:
                    post.worker.clear_leftovers()
            except BaseException:
                post.dismiss()
                raise


def _started(backend: Backend, first_request: str, nursery: Nursery | None = None) -> tuple[Worker, Any]:
    worker = Worker(backend, nursery)
    try:
        answer = worker.request(first_request)
        if not backend.abilities.has_own_memory:
            worker.reach_memory()
    except BaseException as error:
        worker.stop()
        if isinstance(error, AclRefusal):
            raise UsageError(
                tr("the device cannot be opened: {error}. Check the driver with `npu-smi info`.", error=error)
            ) from None
        if isinstance(error, WorkerEnded):
            raise ended_at_start(worker.child) from None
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
    while _posts:
        _posts.popitem()[1].close()
