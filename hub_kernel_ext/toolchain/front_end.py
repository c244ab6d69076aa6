"""The notebook's side of the front end: a process that stays warm, and is replaced if a source brings it down."""

import atexit
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

import ascendc_front_end
from ascendc_front_end.model import Complete, Explain, Meaning, Name, Outline, Precompile, Read, Reading, Request
from hub_kernel_ext.base.cache import digest_of_code, last_repair
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.process import Child, Ending
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import make_finding
from hub_kernel_ext.toolchain.sources import SEARCH_VARIABLES
from hub_kernel_ext.toolchain.tools import killed, refuse_full_disk, refuse_past_limits

_PACKAGE = Path(ascendc_front_end.__file__).parent
# libclang keeps a little of every parse.
_MOST_REQUESTS = 300
_PATIENCE_FOR_PRECOMPILING = 5
_EDITING_SECONDS = 10

_Answer = TypeVar("_Answer")


def version() -> str:
    return digest_of_code(_PACKAGE)


class _Server:
    def __init__(self) -> None:
        self.requests_left, self.cache_state = _MOST_REQUESTS, last_repair()
        requests, answers = os.pipe(), os.pipe()
        self._requests, self._answers = os.fdopen(requests[1], "wb"), os.fdopen(answers[0], "rb")
        shared = (requests[0], answers[1])
        # -S and the paths by hand: site's hooks cost time, and the learner's folder may hide a module.
        paths = os.pathsep.join([str(_PACKAGE.parent), *filter(_holds_packages, sys.path)])
        environment = {name: value for name, value in os.environ.items() if name not in SEARCH_VARIABLES}
        command = [sys.executable, "-S", "-P", "-m", _PACKAGE.name, *map(str, shared)]
        try:
            self.child = Child(command, {**environment, "PYTHONPATH": paths}, folder=Path("/"), shared_fds=shared)
        finally:
            for fd in shared:
                os.close(fd)

    @property
    def is_usable(self) -> bool:
        return self.child.status is None and self.requests_left > 0 and self.cache_state == last_repair()

    def ask(self, request: Request, seconds: float) -> bytes:
        self.requests_left -= 1
        with suppress(BrokenPipeError):
            self._requests.write(msgspec.json.encode(request) + b"\n")
            self._requests.flush()
        ending = self.child.wait(seconds, limits().host_bytes, self._answers.fileno())
        if ending is Ending.ANSWERED and (line := self._answers.readline()).endswith(b"\n"):
            self.child.take_output()
            return line
        if ending is Ending.ANSWERED:
            ending = self.child.wait(seconds, limits().host_bytes)
        refuse_past_limits(ending, seconds)
        if self.child.status in (-signal.SIGKILL, -signal.SIGTERM):
            raise killed()
        refuse_full_disk(output := self.child.take_output())
        if "Traceback" in output:
            raise UsageError(tr("The front end, which reads the source, failed: {output}", output=output[-1500:]))
        raise CompileError([make_finding("compile-error.unreadable")])

    def stop(self) -> None:
        self.child.stop()
        with suppress(BrokenPipeError):
            self._requests.close()
        self._answers.close()


def _holds_packages(folder: str) -> bool:
    return os.path.isabs(folder) and any(os.path.isdir(Path(folder, name)) for name in ("clang", "msgspec"))


class _Warm:
    """Keeps a process between requests, and asks it one thing at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Server] = []

    def ask(self, request: Request, answer: type[_Answer], seconds: float) -> _Answer:
        with self._lock:
            if self._idle and not self._idle[0].is_usable:
                self.stop()
            server = self._idle.pop() if self._idle else _Server()
            try:
                line = server.ask(request, seconds)
            except BaseException:
                server.stop()
                raise
            self._idle.append(server)
        return msgspec.json.decode(line, type=answer)

    def stop(self) -> None:
        while self._idle:
            self._idle.pop().stop()


# Apart, so that nothing which the editor asks can delay a build or bring it down.
_for_builds, _for_editor = _Warm(), _Warm()
atexit.register(_for_builds.stop)
atexit.register(_for_editor.stop)


def read(request: Read) -> Reading:
    return _for_builds.ask(request, Reading, limits().build_seconds)


def complete(request: Complete) -> list[Name]:
    return _for_editor.ask(request, list[Name], min(_EDITING_SECONDS, limits().build_seconds))


def explain(request: Explain) -> list[Meaning | None]:
    return _for_editor.ask(request, list[Meaning | None], min(_EDITING_SECONDS, limits().build_seconds))


def stop_editing() -> None:
    """Frees the memory of the editor's process. The next request starts another."""
    _for_editor.stop()


def precompile(request: Precompile) -> list[str]:
    """The errors, if any."""
    return _ask_about_headers(request)


def outline(request: Outline) -> list[str]:
    """The headers that have changed."""
    return _ask_about_headers(request)


def _ask_about_headers(request: Request) -> list[str]:
    """In a process of its own, which would hold the memory of all those headers for ever."""
    process = _Warm()
    try:
        return process.ask(request, list[str], _PATIENCE_FOR_PRECOMPILING * limits().build_seconds)
    finally:
        process.stop()
