"""Runs many small vector functions from one build. Each has three arrays of 1024 bytes in UB, and a random mask."""

import numpy as np
from helpers import build, launch

SOC = "--soc Ascend950"
BYTES = 1024
OPENING = """#include "kernel_operator.h"
%s
using namespace AscendC::Reg;
using AscendC::CMPMODE, AscendC::RoundMode;
using Bytes = __ubuf__ uint8_t*;
template <RegLayout layout, RoundMode mode, SatMode saturation = SatMode::SAT>
constexpr CastTrait kTrait = {layout, saturation, MaskMergeMode::ZEROING, mode};
#define AS(type, reg) (RegTensor<type>&)reg
#define IN(type, pointer) ((__ubuf__ type*)pointer)
#define BEGIN(...) using T = __VA_ARGS__; __ubuf__ T *x = IN(T, xs), *y = IN(T, ys), *z = IN(T, zs); \\
  RegTensor<T> a, b, d, e; MaskReg all = CreateMask<uint8_t>(), m, p, q; \\
  LoadAlign(a, x); LoadAlign(b, y); LoadAlign(m, IN(uint32_t, ms));
"""
KERNEL = """
__global__ __vector__ void kernel(GM_ADDR x, GM_ADDR y, GM_ADDR mask, GM_ADDR z, int which, bool traits) {
  using namespace AscendC;
  InitSocState();
  if (traits) SetCtrlSpr<60, 60>(0);
  LocalMemAllocator<> ub;
  GlobalTensor<uint8_t> global;
  LocalTensor<uint8_t> local[4];
  GM_ADDR from[] = {x, y, z, mask};
  for (int i = 0; i < 4; ++i) {
    global.SetGlobalBuffer(from[i]);
    AscendC::DataCopy(local[i] = ub.Alloc<uint8_t>(1024u), global, 1024);
  }
  Bytes blank = (Bytes)ub.Alloc<uint8_t>(1024u).GetPhyAddr();
  PipeBarrier<PIPE_ALL>();
  Bytes xs = (Bytes)local[0].GetPhyAddr(), ys = (Bytes)local[1].GetPhyAddr();
  Bytes zs = (Bytes)local[2].GetPhyAddr(), ms = (Bytes)local[3].GetPhyAddr();
  %s
  PipeBarrier<PIPE_ALL>();
  global.SetGlobalBuffer(z);
  AscendC::DataCopy(global, local[2], 1024);
  PipeBarrier<PIPE_ALL>();
  if (traits) SetCtrlSpr<60, 60>(1);
}
"""


def source_of(bodies, include=""):
    """`bodies` are pairs of a C++ type and statements, which keep their lines."""
    parameters = "Bytes xs, Bytes ys, Bytes zs, Bytes ms, Bytes blank"
    functions = (
        f"__simd_vf__ inline void f{at}({parameters}) {{ BEGIN({name}) {text}; }}\n"
        for at, (name, text) in enumerate(bodies)
    )
    calls = (f"if (which == {at}) asc_vf_call<f{at}>(xs, ys, zs, ms, blank);" for at in range(len(bodies)))
    return OPENING % include + "".join(functions) + KERNEL % "\n".join(calls)


def kernel_of(bodies, include=""):
    return build(source_of(bodies, include), SOC).kernel


def run(kernel, which, x=None, y=None, mask=None, *, traits=True):
    """Gives the run, and the bytes of z, which start as 0x55."""
    given = (
        np.ones(BYTES, np.uint8) if each is None else np.resize(each.view(np.uint8), BYTES) for each in (x, y, mask)
    )
    z = np.full(BYTES, 0x55, np.uint8)
    return launch(kernel[1], *given, z, which, traits), z
