"""Answers a running program or worker that asks for an operator's libraries.

Only the host's tiling function knows which kernel a call needs. So the simulator asks at that moment, and a kernel is
compiled for the dtypes and keys in use and for no others.
"""

import json
import os
import socket
import struct
import threading
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from hub_kernel_ext.operators.keys import NoSuchKernel
from hub_kernel_ext.operators.project import Project, latest_calls
from hub_kernel_ext.operators.tiling_data import reordered_fields
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.toolchain.build import Build


@dataclass
class Builder:
    projects: Sequence[Project]
    # The latest request for a kernel, which holds what the tiling function chose, and the kernel it got.
    latest: tuple[dict[str, Any], Build] | None = None
    _builds: dict[tuple[str, int, int], Build] = field(default_factory=dict)
    _error: Exception | None = None
    _warnings: list[Finding] = field(default_factory=list)

    def take_warnings(self) -> list[Finding]:
        taken, self._warnings = self._warnings, []
        return taken

    @contextmanager
    def serving(self) -> Iterator[dict[str, str]]:
        """Gives the environment variable by which it is found. A failed build is raised when the block ends."""
        name = f"ascendc-hub-{uuid.uuid4().hex}"
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(f"\0{name}")
            listener.listen()
            threading.Thread(target=self._serve, args=[listener], daemon=True).start()
            try:
                yield {"ASCENDC_SIM_OPERATOR_BUILDER": name}
            except Exception:
                # The simulator ends its process after a failed build, and the build's errors are the cause.
                if self._error is None:
                    raise
            finally:
                listener.shutdown(socket.SHUT_RDWR)
        if error := self._error:
            self._error = None
            raise error

    def _serve(self, listener: socket.socket) -> None:
        # Shutting the listener down ends the loop.
        with suppress(OSError):
            while True:
                with listener.accept()[0] as channel, channel.makefile("rb") as lines, suppress(ConnectionError):
                    _, user, _ = struct.unpack("3i", channel.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
                    if user == os.geteuid() and (line := lines.readline()).endswith(b"\n"):
                        channel.sendall(os.fsencode(self._answer_or_nothing(line)))

    def _answer_or_nothing(self, line: bytes) -> str:
        try:
            return self._answer(json.loads(line))
        except NoSuchKernel as refusal:
            return f"!{json.dumps(msgspec.to_builtins(refusal.why))}"
        except Exception as error:
            self._error = error
            return ""

    def _answer(self, request: dict[str, Any]) -> str:
        op_type = request["operator"]
        project = next(each for each in self.projects if op_type in each.kernels)
        if "key" not in request:
            return str(project.host.build.product())
        kernel, variant = project.kernels[op_type], (op_type, request["combination"], request["key"])
        if variant not in self._builds:
            if findings := reordered_fields(request["struct"], project.host.build.sources, kernel.sources):
                raise CompileError(findings)
            self._builds[variant] = kernel.build(*variant[1:])
            self._warnings += kernel.warnings(self._builds[variant])
        latest_calls[project.folder, op_type] = variant[1:]
        self.latest = request, self._builds[variant]
        return str(self._builds[variant].product())
