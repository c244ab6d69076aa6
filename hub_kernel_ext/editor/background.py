"""A thread for the editor's slow work, so that the kernel goes on taking requests meanwhile."""

import asyncio
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from hub_kernel_ext.toolchain import front_end

_IDLE_SECONDS = 600

_Result = TypeVar("_Result")


class Background:
    """Not a `ThreadPoolExecutor`, whose work a kernel would have to finish before it could end."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = queue.SimpleQueue()
        threading.Thread(target=self._work, name=__name__, daemon=True).start()

    async def result_of(self, job: Callable[[], _Result], seconds: float) -> _Result:
        """Raises TimeoutError. A job that has begun then goes on, and warms the cache; one that has not is dropped."""
        future: Future[_Result] = Future()
        self._jobs.put((job, future))
        return await asyncio.wait_for(asyncio.wrap_future(future), seconds)

    def _work(self) -> None:
        while True:
            try:
                job, future = self._jobs.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                front_end.stop_editing()
                continue
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)
