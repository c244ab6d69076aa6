"""The documented constraints of the library calls, and their temporary space."""

import numpy as np
import pytest
from helpers import build, kinds, launch, marked_line

from hub_kernel_ext import CompileError

RIG = """#include "kernel_operator.h"
using namespace AscendC;
struct Rig {
  TPipe pipe;
  TBuf<> buffers[4];
  LocalTensor<float> x, y, z;
  LocalTensor<uint8_t> tmp;
  __aicore__ Rig(uint32_t scratch = 8192) {
    for (int i = 0; i < 4; ++i) pipe.InitBuffer(buffers[i], i < 3 ? 32768 : scratch);
    x = buffers[0].Get<float>(), y = buffers[1].Get<float>(), z = buffers[2].Get<float>();
    tmp = buffers[3].Get<uint8_t>();
    Duplicate(x, 1.0f, 8192);
    Duplicate(z, 1.0f, 8192);
  }
  __aicore__ void Run(int which, uint32_t n);
};
__global__ __vector__ void rig(int which, uint32_t n, uint32_t scratch) { Rig(scratch).Run(which, n); }
__aicore__ void Rig::Run(int which, uint32_t n) {
  uint32_t shape[] = {4, n}, wider[] = {8, n};
  SoftMaxTiling tiling;
"""

# Code, a value of n that is right, one that is wrong, and the finding.
FAULTS = {
    "small scratch": ("tmp.SetSize(n); Tanh(y, x, tmp, 64)", 256, 224, "bad-parameter", "at least 256 bytes"),
    "tiling for more space": (
        "tiling.srcM = 8, tiling.srcK = 512, tiling.splitM = n; SoftMax(y, x, tmp, tiling)",
        3, 4, "bad-parameter", "4 rows at a time",
    ),
    "in place": ("Sigmoid(x[n], x, 64)", 64, 0, "bad-parameter", "dst and src of Sigmoid overlap"),
    "shifted in place": ("Gelu(x[n], x, 64)", 0, 8, "bad-parameter", "overlap"),
    "scratch over a source": (
        "Erf(y, x, x[n].ReinterpretCast<uint8_t>(), 64)", 64, 0, "bad-parameter", "src and sharedTmpBuffer",
    ),
    "past the end": ("Cos(y, x, n)", 8192, 8193, "local-out-of-bounds", "Cos"),
    "misaligned": ("Silu(y[n], x, 8)", 8, 4, "misaligned", "Silu"),
    "unpadded rows": ("SoftMax(y, x, tmp, tiling, {2, n, 2, 20})", 24, 20, "bad-parameter", "multiple of 8"),
    "too many columns": ("SoftMax(y, x, tmp, tiling, {2, 24, 2, n})", 24, 25, "bad-parameter", "oriSrcK"),
    "no shape": ("tiling.srcM = tiling.srcK = n; SoftMax(y, x, tmp, tiling)", 8, 0, "bad-parameter", "srcM"),
    "absurd rows": ("SoftMax(y, x, tiling, {n, 8, n, 8})", 1, 2**32 - 1, "bad-parameter", "srcM"),
    "no basic block": (
        "SoftMax<float, false, true>(y, x, tmp, tiling, {n, 64, n, 64})", 8, 4, "bad-parameter", "isBasicBlock",
    ),
    "sums too small": (
        "SoftMax(y, z[8192 - 32], z, x, tmp, tiling, {n, 8, n, 8})", 4, 5, "local-out-of-bounds", "SoftMax",
    ),
    "result over gamma": ("RmsNorm(z[n], x, z, tmp, 1.0f, {1, 1, 64, 64})", 64, 0, "bad-parameter", "gamma"),
    "Sum beyond its row": ("Sum(y, x, tmp, {2, 16, n})", 16, 17, "bad-parameter", "n of Sum"),
    "unpadded pattern": (
        "ReduceMax<float, Pattern::Reduce::AR>(y, x, tmp, shape, false)", 16, 12, "bad-parameter", "multiple of 8",
    ),
    "broadcast of several rows": (
        "shape[0] = n / 8; Broadcast<float, 2, 0>(y, x, wider, shape)", 8, 16, "bad-parameter", "srcShape[0]",
    ),
    "scratch kept for later": (
        "Duplicate(y, 1.0f, 128); Tanh(z, x, y.ReinterpretCast<uint8_t>(), 64); y.GetValue(n)",
        64, 63, "uninitialized", "",
    ),
    "reused source read again": (
        "ReduceSum<float, Pattern::Reduce::RA, true>(y, x, wider, true); x.GetValue(n == 8 ? 64 : 0)",
        8, 16, "uninitialized", "",
    ),
}  # fmt: skip
TIMED = ["Exp(y, x, n)", "Tanh(y, x, tmp, n)", "Erf(y, x, n)"]
BODIES = [fault[0] for fault in FAULTS.values()] + TIMED
SOURCE = RIG + "".join(f"  if (which == {i}) {{ {body}; }}  // <{i}>\n" for i, body in enumerate(BODIES)) + "}"


@pytest.fixture(scope="module")
def run():
    kernel = build(SOURCE).rig[1]
    return lambda body, n, scratch=8192: launch(kernel, BODIES.index(body), n, scratch)


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_found_on_its_line(run, name):
    body, right, wrong, kind, words = FAULTS[name]
    assert kinds(run(body, right)) == []
    findings = run(body, wrong).findings
    assert {finding.kind for finding in findings} == {kind}
    assert findings[0].line == marked_line(SOURCE, f"// <{BODIES.index(body)}>")
    assert words in findings[0].message


def test_a_call_without_scratch_needs_room_at_the_end_of_ub(run):
    rest = 96 << 10
    assert kinds(run("Erf(y, x, n)", 64, rest - 1024)) == []
    assert kinds(run("Erf(y, x, n)", 64, rest - 32)) == ["local-overflow"]


def test_a_call_costs_more_than_an_instruction_and_less_with_more_scratch(run):
    one_instruction = run("Exp(y, x, n)", 8192).estimated_us
    least, most, beyond = (run("Tanh(y, x, tmp, n)", 8192, scratch).estimated_us for scratch in (256, 32768, 65536))
    assert one_instruction < most == beyond < least / 2


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ("Tanh(LocalTensor<bfloat16_t>(), LocalTensor<bfloat16_t>(), 8)", "unsupported"),
        ("ReduceSum<half, Pattern::Reduce::AR>(h, h, shape, true)", "unsupported"),
        ("Broadcast<half, 2, 2>(h, h, shape, shape)", "unsupported"),
        ("SoftMax<half, false, false, true>(h, h, h, h, SoftMaxTiling{})", "not-simulated"),
    ],
)
def test_refused_when_built(call, kind):
    source = f"""#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void refused() {{
  LocalTensor<half> h;
  uint32_t shape[] = {{1, 16}};
  {call};  // <-
}}"""
    with pytest.raises(CompileError) as error:
        build(source)
    assert [(finding.kind, finding.line) for finding in error.value.findings] == [(kind, marked_line(source))]


GLOBAL_AND_STACK = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void fill(__gm__ half* y, uint32_t count, bool late) {
  TPipe pipe;
  TBuf<> buffer;
  GlobalTensor<half> global;
  global.SetGlobalBuffer(y);
  if (late) pipe.InitBuffer(buffer, 32);
  Fill(global, count, half(3));
}
__global__ __vector__ void pop(__gm__ uint32_t* bytes) {
  TPipe pipe;
  TBuf<> buffer;
  LocalTensor<float> rest;
  pipe.InitBuffer(buffer, 1024);
  PopStackBuffer<float, TPosition::LCM>(rest);
  Duplicate(rest, 0.0f, rest.GetSize());
  bytes[0] = rest.GetSize() * sizeof(float);
}"""


def test_fill_and_pop_stack_buffer():
    kernels = build(GLOBAL_AND_STACK)
    y, size = np.zeros(100, np.float16), np.zeros(1, np.uint32)
    assert kinds(launch(kernels.fill[1], y, 37, False)) == []
    assert y.tolist() == [3] * 37 + [0] * 63
    assert kinds(launch(kernels.fill[1], y, 200, False)) == ["gm-out-of-bounds"]
    assert kinds(launch(kernels.fill[1], y, 37, True)) == ["bad-parameter"]
    assert kinds(launch(kernels.pop[1], size)) == []
    assert size[0] == 191 * 1024


ASSERTIONS = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void checked(__gm__ int32_t* y, int32_t n) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 64);
  ASSERT(n != 1 && "one");
  ASCENDC_ASSERT(n != 2, { KERNEL_LOG(KERNEL_ERROR, "n is %d", n); });
  LocalTensor<int32_t> whole = buffer.AllocTensor<int32_t>();
  y[0] = whole.GetSize();
  buffer.FreeTensor(whole);
}"""


def test_assertion_macros_and_queue_names_on_a_tbuf():
    kernel, y = build(ASSERTIONS).checked[1], np.zeros(1, np.int32)
    assert kinds(launch(kernel, y, 0)) == []
    assert y[0] == 16
    assert kinds(launch(kernel, y, 1)) == ["crash"]
    run = launch(kernel, y, 2)
    assert (kinds(run), run.stdout) == (["crash"], "n is 2\n")
