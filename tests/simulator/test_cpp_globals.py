"""The simulator's state has owners. The library has no other variable that can be written."""

import re
import subprocess

from hub_kernel_ext.backends import choose_backend

OF_THE_PROCESS = {"the_machine()::machine", "runtime()::instance"}
OF_A_THREAD = {
    # The running core, and what its code reads as variables.
    "running_core",
    "block_idx",
    "block_num",
    "g_coreType",
    *(f"simt::{name}" for name in ("threadIdx", "blockIdx", "blockDim", "gridDim")),
    # The part of a launch that the thread runs, or waits for.
    "running_part",
    "awaited_attempt",
    # A thread of the host: its context and last error, its launch expression, and its last refused aclnn call.
    "host_thread",
    "innermost_request",
    "last_refusal",
}
_OF_THE_TOOLCHAIN = re.compile(r"[_.$]|DW\.ref\.|completed\.|guard variable |std::")
_NAMESPACE = re.compile(r"ascendc_sim::|\(anonymous namespace\)::|\[abi:\w+\]")


def variables_in(*sections):
    library = choose_backend("sim").acl_library()
    table = subprocess.check_output(["nm", "--demangle", "--format=sysv", library], text=True)
    rows = ([cell.strip() for cell in line.rsplit("|", 6)] for line in table.splitlines())
    return {_NAMESPACE.sub("", row[0]) for row in rows if row[-1] in sections and not _OF_THE_TOOLCHAIN.match(row[0])}


def test_only_the_access_points_belong_to_the_process():
    assert variables_in(".data", ".bss") == OF_THE_PROCESS


def test_only_these_belong_to_a_thread():
    assert variables_in(".tdata", ".tbss") == OF_A_THREAD
