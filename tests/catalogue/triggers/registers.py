"""Mistakes in the vector functions of Ascend 950."""

from functools import partial

import numpy as np
from helpers import build
from register_helpers import SOC, kernel_of
from register_mistakes import MISTAKES, make

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
%s
__global__ %s void kernel(__gm__ float* x) { %s; }"""
IN_A_FUNCTION = {
    "unsupported.register-type": "LoadAlign(d, xs)",
    "unsupported.merging": "Mul<T, MaskMergeMode::MERGING>(d, a, b, m)",
    "unsupported.register-form": "LoadAlign<T, LoadDist::DIST_DINTLV_B32>(d, x)",
}
DECLARED = {
    "unsupported.vector-function-result": ("__simd_vf__ inline int f() { return 1; }", ""),
    "unsupported.vector-function-member": ("struct S { __simd_vf__ inline void f() {} };", ""),
    "unsupported.vector-function-parameter": ("__simd_vf__ inline void f(__gm__ float* x) {}", ""),
    "unsupported.vector-function-call": (
        "__aicore__ inline void g() {} template <int> __simd_vf__ inline void f() { g(); }",
        "asc_vf_call<f<1>>()",
    ),
    "unsupported.vector-function-api": ("__simd_vf__ inline void f() { PipeBarrier<PIPE_V>(); }", ""),
    "unsupported.vector-function-entry": ("__aicore__ inline void f() {}", "asc_vf_call<f>()"),
}
COPIES = """__simd_vf__ inline void f(__ubuf__ float* to, __ubuf__ float* from) {
  Reg::RegTensor<float> a;
  Reg::MaskReg all = Reg::CreateMask<float>();
  Reg::LoadAlign(a, from);
  Reg::StoreAlign(to, a, all);
}"""
BEFORE_DEQUE = """TPipe pipe; TQue<TPosition::VECIN, 1> queue; TBuf<> buffer;
  pipe.InitBuffer(queue, 1, 256); pipe.InitBuffer(buffer, 256);
  GlobalTensor<float> xs; xs.SetGlobalBuffer(x);
  LocalTensor<float> in = queue.AllocTensor<float>(), out = buffer.Get<float>();
  __ubuf__ float* from = (__ubuf__ float*)in.GetPhyAddr();
  DataCopy(in, xs, 64); queue.EnQue(in);
  asc_vf_call<f>((__ubuf__ float*)out.GetPhyAddr(), from);
  in = queue.DeQue<float>(); queue.FreeTensor(in);
  PipeBarrier<PIPE_ALL>(); DataCopy(xs, out, 64)"""
LAUNCHED = {
    "unsupported.outside-vector-function": ("", "__vector__", "Reg::CreateMask<float>()"),
    "unsupported.vector-function-on-cube": ("__simd_vf__ inline void f() {}", "__cube__", "asc_vf_call<f>()"),
    "queue-misuse.register-load": (COPIES, "__vector__", BEFORE_DEQUE),
}


def run(parts):
    return build(SOURCE % parts, SOC).kernel[1](np.zeros(64, np.float32))


TRIGGERS = {
    **{code: partial(make, code) for code in MISTAKES},
    **{code: partial(kernel_of, [("float", text)], "") for code, text in IN_A_FUNCTION.items()},
    **{code: partial(build, SOURCE % (top, "__vector__", body), SOC) for code, (top, body) in DECLARED.items()},
    **{code: partial(run, parts) for code, parts in LAUNCHED.items()},
}
