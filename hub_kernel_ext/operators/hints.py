"""Slips in a project's host code that show up far away, in its kernel."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from hub_kernel_ext.operators.calls import UNWRITTEN
from hub_kernel_ext.operators.host import Host
from hub_kernel_ext.operators.tiling_data import field_orders
from hub_kernel_ext.records.finding import Finding, make_finding
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.toolchain.sources import Sources

_STUB = re.compile(
    r"\*\s*(y_shape|context->GetOutputShape\(\w+\))\s*=\s*\*\s*(x1_shape|context->GetInputShape\(0\))\s*;"
)


def stub_shape(run: RunRecord, host: Sources, inferred: Mapping[str, Any]) -> Iterator[Finding]:
    """For a run whose outputs were allocated as InferShape says, and did not fit the kernel."""
    names = [name for name, array in inferred.items() if isinstance(array, np.ndarray) and _misfits(run, name, array)]
    for file in host.learner_files if names else ():
        if stub := _STUB.search(file.text):
            place = host.place(file.name, file.text.count("\n", 0, stub.start()) + 1)
            yield make_finding(
                "unwritten-output.stub-shape", place, name=names[0], shape=str(list(inferred[names[0]].shape))
            )
            return


def _misfits(run: RunRecord, name: str, output: Array) -> bool:
    """An unwritten tail, a kernel that writes nothing, and an overrun of the inputs too are faults of the tiling."""
    overruns = [each for each in run.findings if each.kind == "gm-out-of-bounds"]
    if overruns:
        return all(f"`{name}`" in each.message for each in overruns)
    is_unwritten = any(each.kind == "unwritten-output" for each in run.findings)
    return is_unwritten and bool(0.5 <= (output.reshape(-1).view(np.uint8) == UNWRITTEN).mean() < 1)


def unset_fields(struct: str, host: Host, kernel: Sources) -> Iterator[Finding]:
    """Fields of the tiling data that the kernel names, and that the host never sets.

    A macro that pastes the names of setters hides which are set.
    """
    struct, sources = struct.rpartition("::")[2], host.build.sources
    if any(re.search(r"set_\s*##", file.text) for file in sources.learner_files):
        return
    described = next((each for each in host.tiling_classes.values() if each["name"] == struct), None)
    if described:
        fields = [each["name"] for each in described["fields"] if "nested" not in each and not each["count"]]
    else:
        found = [(order, sources.file(place.file)) for order, place in field_orders(struct, sources) if place]
        fields = [name for order, file in found for name in order if file and not _has_a_value(name, file.text)]
    codes = [file.tokens.code for file in sources.learner_files]
    members = (token.text for code in codes for before, token in pairwise(code) if before.text in (".", "->"))
    unset = set(fields) - {name.removeprefix("set_") for name in members}
    # A plain struct of which no field is named has been filled all at once.
    for file in kernel.learner_files if described or len(unset) < len(fields) else ():
        for before, token in pairwise(file.tokens.code) if not unset.isdisjoint(file.tokens.names) else ():
            if token.text in unset and before.text in (".", "->"):
                unset.remove(token.text)
                yield make_finding("uninitialized.tiling-field", kernel.place(file.name, token.line), name=token.text)


def _has_a_value(field: str, text: str) -> bool:
    return re.search(rf"\b{field}\s*(=|\{{)\s*(?![\s{{]*(0|0\.0f?|false)?\s*[;}}])", text) is not None
