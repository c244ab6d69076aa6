"""The manual's rules for kernels without a TPipe, and for the hardware's flags between cores. All are warnings."""

from functools import cache

import numpy as np
import pytest
from helpers import build, launch

START, END = "InitSocState();", "PipeBarrier<PIPE_ALL>();"
TILE = "LocalMemAllocator<> ub; const auto tile = ub.Alloc<float, 256>(), other = ub.Alloc<float, 256>();"
FILL = "Duplicate(tile, 1.0f, 256);"
OWN_FLAG = "CrossCoreSetFlag<0, PIPE_MTE3>({0}); CrossCoreWaitFlag({0});".format
SIGNALS = """for (int i = 0; i < {0}; ++i)
  if ASCEND_IS_AIC CrossCoreSetFlag<2, PIPE_FIX>(8); else CrossCoreWaitFlag(8);""".format
SOFTWARE_MEETING = """TPipe pipe; TBuf<> own; pipe.InitBuffer(own, 64);
  GlobalTensor<int32_t> shared; shared.SetGlobalBuffer(x); SyncAll(shared, own.Get<int32_t>());"""
VECTOR, SCHEDULED = "__vector__", "__mix__(0, 1)"

# A kernel's qualifier, its body, and its findings.
KERNELS = {
    "by_the_rules": (VECTOR, START + TILE + FILL + "WholeReduceSum(other, tile, 64, 1, 1, 1, 8);" + END, []),
    "only_scalars": (VECTOR, TILE + "tile.SetValue(0, 1.0f); x[16 * GetBlockIdx()] = tile.GetValue(0);", []),
    "no_start": (VECTOR, TILE + FILL + END, ["static-tensor.start"]),
    "late_start": (VECTOR, TILE + FILL + START + FILL + END, ["static-tensor.start"]),
    "no_end": (VECTOR, START + TILE + FILL + END + FILL + "PipeBarrier<PIPE_V>();", ["static-tensor.end"]),
    "early_return": (VECTOR, START + TILE + FILL + "if (GetBlockIdx() == 1) return;" + END, ["static-tensor.end"]),
    "cube_alone": (
        "__cube__",
        "Fill(LocalTensor<half>(TPosition::A1, 0, 256), InitConstValueParams<half>(1, 1, 0, half(1)));",
        ["static-tensor.start", "static-tensor.end"],
    ),
    "beside_pipe": (VECTOR, "TPipe pipe;" + TILE + FILL, ["static-tensor.beside-pipe"]),
    "two_allocators": (VECTOR, TILE + "LocalMemAllocator<> again;", ["static-tensor.second-allocator"]),
    "two_memories": ("__mix__(1, 2)", TILE + "LocalMemAllocator<Hardware::L1> l1;", []),
    "popped": (VECTOR, "TPipe pipe; LocalTensor<float> tile; PopStackBuffer<float, TPosition::LCM>(tile);" + FILL, []),
    "reduces": (VECTOR, START + TILE + FILL + "ReduceSum(other, tile, other[64], 256);" + END, ["static-tensor.call"]),
    "library": (VECTOR, START + TILE + FILL + "Log(other, tile, 256);" + END, ["static-tensor.call"]),
    "borrows": (VECTOR, START + TILE + FILL + "Tanh(other, tile, 256);" + END, ["queue-misuse.library-no-pipe"]),
    "meets": (SCHEDULED, "SyncAll();" + OWN_FLAG(10), []),
    "meets_untyped": ("__aicore__", "SyncAll();", []),
    "meets_in_software": (VECTOR, SOFTWARE_MEETING, []),
    "meets_as_vector": (VECTOR, "SyncAll();", ["cross-core.kernel-type"]),
    "meets_by_task": (
        "__aicore__",
        "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY); SyncAll();",
        ["cross-core.kernel-type"],
    ),
    "signals_as_cube": ("__cube__", OWN_FLAG(0).replace("MTE3", "FIX"), ["cross-core.kernel-type"]),
    "no_sibling": (SCHEDULED, "CrossCoreSetFlag<1, PIPE_V>(0); CrossCoreWaitFlag(0);", ["cross-core.mode"]),
    "id_before": (SCHEDULED, OWN_FLAG(11) + "SyncAll();", ["cross-core.shared-id"]),
    "id_after": (SCHEDULED, "SyncAll();" + OWN_FLAG(14), ["cross-core.shared-id"]),
    "fifteen_ahead": ("__mix__(1, 2)", SIGNALS(15), []),
    "sixteen_ahead": ("__mix__(1, 2)", SIGNALS(16), ["cross-core.backlog"]),
}


@cache
def kernels():
    head = '#include "kernel_operator.h"\nusing namespace AscendC;\n'
    text = "__global__ {1} void {0}(__gm__ int32_t* x) {{\n  {2}\n}}\n".format
    return build(head + "".join(text(name, qualifier, body) for name, (qualifier, body, _) in KERNELS.items()))


def run_of(name):
    return launch(getattr(kernels(), name)[2], np.zeros(64, np.int32))


@pytest.mark.parametrize("name", KERNELS)
def test_each_broken_rule_is_named_once(name):
    findings = run_of(name).findings
    assert [each.code for each in findings] == KERNELS[name][2]
    assert [each.is_error for each in findings] == [name in ("borrows", "sixteen_ahead")] * len(findings)
