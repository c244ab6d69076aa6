"""A built cell with TORCH_LIBRARY or PYBIND11_MODULE. It runs in the worker, so that it cannot harm the notebook."""

import builtins
import math
import re
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from hub_kernel_ext.backends import policy_of
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.pytorch.building import module_of, with_torch
from hub_kernel_ext.pytorch.parcel import Parcel
from hub_kernel_ext.records.failures import CompileError
from hub_kernel_ext.records.finding import make_finding, phrase
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runs.finishing import finish
from hub_kernel_ext.runs.routing import routed
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.nursery import Imports
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.runtime.recording import recording
from hub_kernel_ext.runtime.timing import timed
from hub_kernel_ext.runtime.worker import Worker
from hub_kernel_ext.runtime.workers import worker_key
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.build import Build
from hub_kernel_ext.toolchain.sources import Sources

_ENTRY = Path(__file__).with_name("worker_entry.py")
_LONGEST_MESSAGE = 700
# The worker holds an argument as received, on the device, and as read back.
_COPIES_IN_WORKER = 4
_TORCHS_OWN = {"aten", "prim", "prims", "_"}
# These would have to run beside the autograd graph, which is the notebook's.
_KEYS_OF_THE_NOTEBOOK = ("Autograd", "Autocast", "Functionalize", "ADInplaceOrView")
# The stand-in device writes with this call, which the learner knows as one of torch's operators.
_QUEUED_COPY = phrase("call-on-line", call="aclrtMemcpyAsync", place=phrase("library-line"))


@cache
def refusal(name: str) -> type[UsageError]:
    """For an exception from C++: the built-in type that PyTorch would raise, shown without a traceback."""
    kind = getattr(builtins, name, RuntimeError)
    return type(kind.__name__, (UsageError, kind), {})


@dataclass(eq=False)
class Extension:
    build: Build
    schemas: dict[str, str] = field(default_factory=dict)  # by "namespace::name", with ".overload" if it has one
    kernels: set[tuple[str, str]] = field(default_factory=set)  # operator and dispatch key
    functions: dict[str, str] = field(default_factory=dict)  # of its module, with their docstrings
    # The same cell for the simulator, on which each call is rehearsed if this is built for a device.
    build_for: Callable[[Backend], Build] | None = None
    _twin: "Extension | CompileError | None" = None

    @property
    def names(self) -> list[str]:
        return sorted({*self.schemas, *(name for name, _ in self.kernels)})

    @cached_property
    def module(self) -> str | None:
        return module_of(self.build)

    def __str__(self) -> str:
        def words(name: str) -> str:
            operator = f"torch.ops.{name.replace('::', '.')}"
            return operator if name in self.schemas else tr("a kernel for {operator}", operator=operator)

        functions = (f"{self.module}.{name}" for name in self.functions)
        return commas([*map(words, self.names), *functions]) or tr("the cell, which registers no operator")

    def overlaps(self, other: "Extension") -> bool:
        is_same_module = self.module is not None and self.module == other.module
        return bool(is_same_module or self.schemas.keys() & other.schemas.keys() or self.kernels & other.kernels)

    def describe(self) -> None:
        """Learns the schemas and kernels. Raises CompileError if PyTorch refuses them."""
        _refuse_npu_as_a_key(self.build.sources)
        found = self._registering("describe", str(self.build.product()))
        self.schemas, self.kernels = found["schemas"], {(name, key) for name, key in found["kernels"]}
        if self.module:
            self.functions = self._registering("functions_of", [str(self.build.product()), self.module])["functions"]
        if taken := _TORCHS_OWN.intersection(found["namespaces"]):
            raise CompileError([make_finding("not-simulated.torch-namespace", name=min(taken))])
        for name, key in sorted(self.kernels):
            if key.startswith(_KEYS_OF_THE_NOTEBOOK):
                raise CompileError([make_finding("not-simulated.torch-key", name=name, key=key)])

    def join(self, others: Sequence["Extension"]) -> None:
        """Raises CompileError unless it can be registered beside the others."""
        self._registering("register", self._libraries(others))

    def call(self, name: str, others: Sequence["Extension"], values: object) -> tuple[RunRecord, Any]:
        """The run, failed or not, and the result or exception. A name without `::` is of the module."""
        results: list[Any] = [None]

        def attempt(backend: Backend, is_rehearsal: bool) -> Outcome:
            if backend is self.build.options.backend:
                run, results[0] = self._call(name, others, values, is_rehearsal)
            else:
                own = self._twin_on(backend)
                # An operator may call those of other cells.
                beside = [twin for each in others if (twin := each._twin_if_any(backend))]
                run, results[0] = own._call(name, beside, values, is_rehearsal)
            return Outcome(run)

        return routed(self.build.options.backend, attempt).record, results[0]

    def _twin_on(self, backend: Backend) -> "Extension":
        """Raises CompileError."""
        if self.build_for is None or policy_of(self.build.options.backend) is None:
            return self
        if self._twin is None:
            twin = Extension(with_torch(self.build_for(backend)))
            try:
                twin.build.product()
                self._twin = twin
            except CompileError as error:
                self._twin = error
        if isinstance(self._twin, CompileError):
            raise CompileError(self._twin.findings)
        return self._twin

    def _twin_if_any(self, backend: Backend) -> "Extension | None":
        with suppress(CompileError):
            return self._twin_on(backend)
        return None

    def _call(
        self, name: str, others: Sequence["Extension"], values: object, is_rehearsal: bool
    ) -> tuple[RunRecord, Any]:
        job = Job.of(self.build)
        libraries, run, parcel = self._libraries(others), job.new_record(), Parcel()
        with tempfile.TemporaryDirectory(prefix="ascendc-hub-") as folder:
            given, returned = Path(folder, "given"), Path(folder, "returned")
            parcel.send(values, given)
            answer: dict[str, Any] = {}
            with recording(job, run, _imports()) as worker:
                worker.memory_bytes = limits().host_bytes + _COPIES_IN_WORKER * given.stat().st_size
                self._check(self._request(worker, "register", libraries))
                worker.request("begin", [], {}, math.ceil(job.seconds))

                def call_once() -> dict[str, Any]:
                    callee = name if "::" in name else [libraries[-1], self.module, name]
                    request = ("call", callee, str(given), str(returned), run.abilities.tracks_writes)
                    answer.update(self._request(worker, *request, seconds=job.patience))
                    return answer.copy()

                with job.serving() as variables:
                    worker.request("set_variables", variables)
                    # PyTorch too feels free to repeat an operator on tensors. One without any is all side effect.
                    timed(call_once, worker, run, repeats=bool(parcel.tensors))
                worker.request("end")
            _name_the_task_queue(run)
            if run.failed or is_rehearsal:
                return run, None
            results = parcel.receive(returned)[0]
        return run, results[0] if results else refusal(answer["exception"])(answer["message"])

    def _libraries(self, others: Sequence["Extension"]) -> list[str]:
        """Those that the same worker holds."""
        worker = worker_key(self.build.options.backend)
        beside = [other for other in others if other is not self and worker_key(other.build.options.backend) == worker]
        return [str(each.build.product()) for each in (*beside, self)]

    def _request(self, worker: Worker, name: str, *arguments: object, **limit: float) -> Any:
        library = self.build.options.backend.torch.device_library()
        device = library and str(library)
        return worker.request("extension", str(_ENTRY), "request", device, name, *arguments, **limit)

    def _registering(self, name: str, argument: object) -> dict[str, Any]:
        job = Job.of(self.build)
        run = job.new_record()
        with recording(job, run, _imports()) as worker:
            worker.request("begin", [], {}, math.ceil(job.seconds))
            found: dict[str, Any] = self._request(worker, name, argument)
        if run.failed:
            finish(Outcome(run))
        print(run.stdout, end="")
        return self._check(found)

    def _check(self, found: dict[str, Any]) -> dict[str, Any]:
        if "failure" in found:
            place = self.build.sources.place(found["file"], found["line"])
            text = re.sub(r"\n\s*\n", "\n", found["failure"].strip())[:_LONGEST_MESSAGE]
            raise CompileError([make_finding("compile-error.torch-registration", place, text=text)])
        return found


def _imports() -> Imports:
    return Imports(_ENTRY, [str(_ENTRY.parents[2]), *(folder for folder in sys.path if Path(folder).is_absolute())])


def _name_the_task_queue(run: RunRecord) -> None:
    for index, finding in enumerate(run.findings):
        if finding.code == "stream-order.other-stream" and finding.values["other"] == _QUEUED_COPY:
            action = {name: finding.values[name] for name in ("call", "verb", "tensor")}
            run.findings[index] = make_finding("stream-order.torch-queue", finding.place, **action)


def _refuse_npu_as_a_key(sources: Sources) -> None:
    """Guides show this, and the compiler's message for it does not name the right key."""
    for file in sources.learner_files:
        code = file.tokens.code
        for macro, key in zip(code, code[4:], strict=False):
            if (macro.text, key.text) == ("TORCH_LIBRARY_IMPL", "NPU"):
                raise CompileError([make_finding("compile-error.torch-npu-key", sources.place(file.name, key.line))])
