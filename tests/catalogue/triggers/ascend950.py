"""Mistakes with the calls on tensors and scalars that only Ascend 950 has."""

from functools import cache, partial

import numpy as np
from helpers import build

SOC = "--soc Ascend950"
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
template <typename T> __aicore__ inline LocalTensor<T> at(int n) { return {TPosition::VECCALC, n * 1024u, 128}; }
__global__ __vector__ void kernel(GM_ADDR x, int which) {
  for (int i = 0; i < 3; ++i) Duplicate(at<float>(i), 0.0f, 128);
  PipeBarrier<PIPE_ALL>();
  %s;
}"""
REFUSED = {
    "unsupported.count-only": "Add(at<int64_t>(0), at<int64_t>(1), at<int64_t>(2), 32, 1, {})",
    "unsupported.mixed-operands": "Subs(at<float>(0), at<half>(1), 1.0f, 64)",
    "unsupported.truncate-mode": "Truncate<float, RoundMode::CAST_ODD>(at<float>(0), at<float>(1), 64)",
    "unsupported.shift-amounts": "ShiftLeft(at<int32_t>(0), at<int32_t>(1), at<uint32_t>(2), 64)",
    "unsupported.philox-rounds": "PhiloxRandom<8>(at<uint32_t>(0), {0, 0}, {0, 0, 0, 0}, 64)",
    "unsupported.copy-axes": "NdDmaLoopInfo<6> axes",
    "unsupported.control-bits": "SetCtrlSpr<0, 3>(1)",
    "not-simulated.dtype": "AscendQuant(at<int8_t>(0), at<bfloat16_t>(1), 1.0f, 0.0f, 64)",
}
RUN = {
    "unsupported.rounded-shift": "ShiftRight(at<int32_t>(0), at<int32_t>(1), 1, 64, 1, {}, true)",
    "bad-parameter.compare-tail": "Compare(at<uint8_t>(0), at<float>(1), at<float>(2), CMPMODE::LT, 40)",
    "bad-parameter.library-in-place": "Rint(at<float>(0), at<float>(0), 64)",
    "misaligned.atomic": "AtomicAdd((__gm__ int32_t*)(x + 2), 1)",
    "flag-misuse.mutex-locked": "Mutex::Lock<PIPE_V>(0); Mutex::Lock<PIPE_MTE2>(0)",
    "flag-misuse.mutex-not-held": "Mutex::Unlock<PIPE_V>(0)",
    "flag-misuse.mutex-left-locked": "Mutex::Lock<PIPE_V>(0)",
    "flag-misuse.no-mutexes": "for (int i = 0; i < 29; ++i) AllocMutexID()",
    "flag-misuse.loops-left-on": "SetLoopModePara({2, 2, 32, 32, 64, 64}, DataCopyMVType::OUT_TO_UB)",
}


@cache
def kernel():
    return build(
        SOURCE % ";\n".join(f"if (which == {i}) {{ {text}; }}" for i, text in enumerate(RUN.values())), SOC
    ).kernel


def run(which):
    return kernel()[1](np.zeros(32, np.uint8), which)


TRIGGERS = {
    **{code: partial(build, SOURCE % text, SOC) for code, text in REFUSED.items()},
    **{code: partial(run, which) for which, code in enumerate(RUN)},
}
