"""The worker process: it loads a cell's library and drives it through ACL, on either back end.

It runs apart from the package, on the standard library alone, so that it starts in milliseconds. Requests and
answers are lines of JSON, and of several calls in one request the last is answered.
A device's arrays pass through a window of shared memory.
"""

import ctypes
import json
import mmap
import os
import runpy
import select
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from ctypes import byref, c_char_p, c_float, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

_HOST_TO_DEVICE, _DEVICE_TO_HOST = 1, 2
_TIMED_EVENT = 0x8
_ALREADY_INITIALISED = 100002
_IDLE_SECONDS = 2
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _KEPT_BYTES = -1, -3, 8 << 20
_CUBE_CORES, _VECTOR_CORES = 102, 201
_Note = ctypes.CFUNCTYPE(None, c_char_p, c_char_p, c_uint64, c_uint64)
_Call = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p, c_void_p)


class AclError(Exception):
    pass


class Device:
    def __init__(self, library: str, window: mmap.mmap) -> None:
        self.library, self.mapping = library, window
        self.window = ctypes.addressof(ctypes.c_char.from_buffer(window))
        self.libc = ctypes.CDLL(None)
        # Each launch would otherwise give its working memory back to the system, and fault it in again.
        for threshold in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            self.libc.mallopt(threshold, _KEPT_BYTES)
        self.stream, self.events = c_void_p(), (c_void_p(), c_void_p())
        self.kernels: dict[tuple[str, str], tuple[int, int]] = {}
        self.allocations: list[int] = []
        self.extensions: dict[str, dict[str, Any]] = {}

    def call(self, name: str, *arguments: Any, allowed: int = 0) -> None:
        self.check(name, getattr(self.acl, name)(*arguments), allowed)

    def check(self, name: str, code: int, allowed: int = 0) -> None:
        if code not in (0, allowed):
            raise AclError({"call": name, "code": code, "detail": self.text("aclGetRecentErrMsg")})

    def text(self, name: str) -> str:
        function = getattr(self.acl, name)
        function.restype = c_char_p
        return bytes(function() or b"").decode(errors="replace")

    def simulator_hook(self, name: str) -> None:
        with suppress(AttributeError):
            getattr(self.acl, f"ascendc_sim_{name}")()

    def probe(self) -> str:
        """The chip's name, without opening the device, which takes seconds."""
        self.acl = ctypes.CDLL(self.library, ctypes.RTLD_GLOBAL)
        self.call("aclInit", None, allowed=_ALREADY_INITIALISED)
        count = c_uint32()
        self.call("aclrtGetDeviceCount", byref(count))
        return self.text("aclrtGetSocName") if count.value else ""

    def count_cores(self) -> list[int]:
        counts = {attribute: c_int64() for attribute in (_VECTOR_CORES, _CUBE_CORES)}
        for attribute, count in counts.items():
            self.call("aclrtGetDeviceInfo", 0, attribute, byref(count))
        return [count.value for count in counts.values()]

    def open(self) -> None:
        self.probe()
        self.call("aclrtSetDevice", 0)
        self.call("aclrtCreateStream", byref(self.stream))
        for event in self.events:
            self.call("aclrtCreateEventWithFlag", byref(event), _TIMED_EVENT)

    def load(self, path: str) -> list[tuple[str, str, int, int]]:
        notes: list[tuple[str, str, int, int]] = []
        note = _Note(lambda what, name, first, second: notes.append((what.decode(), name.decode(), first, second)))
        ctypes.CDLL(path).ascendc_hub_describe(note)
        self.kernels |= {(path, name): (call, launcher) for what, name, call, launcher in notes if what == "kernel"}
        return notes

    def begin(self, sizes: list[int], settings: dict[str, str], seconds: int) -> list[int]:
        """Starts a run with fresh device memory of these sizes."""
        before = {name: os.environ[name] for name in settings if name in os.environ}
        os.environ.update(settings)
        self.simulator_hook("begin_run")
        for name in settings:
            del os.environ[name]
        os.environ.update(before)
        self.call("aclrtSetOpExecuteTimeOut", c_uint32(seconds))
        for size in sizes:
            address = c_void_p()
            self.call("aclrtMalloc", byref(address), c_size_t(size), 0)
            self.allocations.append(address.value or 0)
        return self.allocations

    def upload(self, address: int, size: int) -> None:
        self.call(
            "aclrtMemcpy", c_void_p(address), c_size_t(size), c_void_p(self.window), c_size_t(size), _HOST_TO_DEVICE
        )

    def download(self, address: int, size: int) -> None:
        self.call(
            "aclrtMemcpy", c_void_p(self.window), c_size_t(size), c_void_p(address), c_size_t(size), _DEVICE_TO_HOST
        )

    def window_address(self) -> int:
        return self.window

    def tell(self, hook: str, stretches: list[tuple[int, int]]) -> None:
        """Calls a function of the simulator for each stretch of device memory."""
        for address, size in stretches:
            self.check("aclrtMemcpy", getattr(self.acl, f"ascendc_sim_{hook}")(c_void_p(address), c_size_t(size)))

    def launch(self, path: str, name: str, shape: list[int], values: list[str]) -> dict[str, float]:
        call, launcher = self.kernels[path, name]
        buffers = [ctypes.create_string_buffer(bytes.fromhex(value)) for value in values]
        pointers = (c_void_p * len(buffers))(*map(ctypes.addressof, buffers))
        numbers = (c_uint32 * len(shape))(*shape)
        return self.timed(lambda: _Call(call)(launcher, numbers, self.stream, pointers))

    def set_variables(self, variables: dict[str, str]) -> None:
        os.environ.update(variables)

    def extension(self, path: str, name: str, *arguments: Any) -> Any:
        """Calls a function of another file, with this device as its first argument."""
        if path not in self.extensions:
            self.extensions[path] = runpy.run_path(path)
        return self.extensions[path][name](self, *arguments)

    def timed(self, submit: Callable[[], object]) -> dict[str, float]:
        """Puts work on the stream and waits for it."""
        self.acl.aclrtGetLastError(0)
        self.simulator_hook("watch_changes")
        self.call("aclrtRecordEvent", self.events[0], self.stream)
        started = time.perf_counter()
        submit()
        self.call("aclrtGetLastError", 0)
        self.call("aclrtRecordEvent", self.events[1], self.stream)
        self.call("aclrtSynchronizeStream", self.stream)
        seconds, milliseconds = time.perf_counter() - started, c_float()
        self.call("aclrtEventElapsedTime", byref(milliseconds), *self.events)
        self.simulator_hook("report_changes")
        return {"device_us": 1000 * milliseconds.value, "host_seconds": seconds}

    def end(self, spared: Sequence[int] = ()) -> None:
        ended, self.allocations = [each for each in self.allocations if each not in spared], list(spared)
        for address in reversed(ended):
            self.call("aclrtFree", c_void_p(address))


def serve(library: str, requests_fd: int, answers_fd: int, window_fd: int) -> None:
    device = Device(library, mmap.mmap(window_fd, 0))
    with open(requests_fd, "rb") as requests, open(answers_fd, "wb") as answers:
        for line in requests:
            try:
                for name, arguments in json.loads(line):
                    answer = {"result": getattr(device, name)(*arguments)}
            except AclError as error:
                answer = {"refusal": error.args[0]}
            except (OSError, AttributeError) as error:
                answer = {"unloadable": str(error)}
            device.libc.fflush(None)
            answers.write(json.dumps(answer).encode() + b"\n")
            answers.flush()
            if name == "end" and not select.select([requests], [], [], _IDLE_SECONDS)[0]:
                device.simulator_hook("idle")


if __name__ == "__main__":
    serve(sys.argv[1], *map(int, sys.argv[2:]))
    os._exit(0)
