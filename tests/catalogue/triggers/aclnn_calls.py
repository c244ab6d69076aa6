"""Calls of the built-in operators, from C++ and from Python."""

from functools import partial

import numpy as np
from helpers import ROOT, cell

from hub_kernel_ext import aclnn

LIFETIMES = ROOT / "tests/operators/lifetimes.cpp"
FAULT_NAMES = {
    "acl-misuse.aclnn-destroyed": "destroyed-before",
    "acl-misuse.aclnn-handle": "not-a-tensor",
    "acl-misuse.executor-of-another": "other-operator",
    "acl-misuse.executor-reused": "reused",
    "acl-misuse.no-executor": "ignored-status",
    "acl-misuse.workspace-allocation": "small-allocation",
    "acl-misuse.workspace-size": "small-size",
    "gm-invalid-pointer.aclnn-freed": "freed-before",
    "gm-invalid-pointer.aclnn-host": "host",
    "gm-out-of-bounds.aclnn-tensor": "offset",
    "leak.aclnn-object": "leaked",
}


def fault(name, monkeypatch):
    # A cell's program has no arguments.
    monkeypatch.setenv("FAULT", name)
    source = LIFETIMES.read_text().replace("arguments[1]", 'getenv("FAULT")')
    return cell(f"#include <cstdlib>\n{source}", f'-I "{LIFETIMES.parent}"')


TRIGGERS = {
    **{code: partial(fault, name) for code, name in FAULT_NAMES.items()},
    "acl-misuse.aclnn-refused": lambda: aclnn.add(np.ones(2, np.float32), np.ones(3, np.float32)),
    "not-simulated.aclnn": lambda: aclnn.abs(np.ones(2, np.float64)),
}
