"""Calls that differ from what CANN declares, in every release or in an old one."""

from functools import partial

from helpers import build

KERNEL = """#include "kernel_operator.h"
#include "lib/matmul_intf.h"
using namespace AscendC;
using Matrix = MatmulType<TPosition::GM, CubeFormat::ND, float>;
__global__ __vector__ void refused() {
  LocalTensor<float> f;
"""
STATEMENTS = {
    "not-simulated.overload": "Matmul<Matrix, Matrix, Matrix> product; product.SetTensorA(1.0f);",
    "not-simulated.pipe-copy": "TPipe pipe; TPipe copy = pipe;",
    "unsupported.allocator-position": "LocalMemAllocator<Hardware::UB>().Alloc<TPosition::A1, half>(256);",
    "unsupported.const-mask": "Abs(f, f, MASK_PLACEHOLDER_LIST, 1, {});",
    "unsupported.global-reinterpret": "GlobalTensor<float>().ReinterpretCast<half>();",
    "unsupported.matmul-cube-call": "Matmul<Matrix, Matrix, Matrix> product; product.SetSubBlockIdx(0);",
    "unsupported.matmul-vector-call": "MatmulImpl<Matrix, Matrix, Matrix> product; product.WaitIterateAll();",
    "unsupported.name": "RpSort16(f, f, 1);",
    "unsupported.needs-depth": "TQue<TPosition::VECIN, 0> queue; queue.HasTensorInQue();",
    "unsupported.pool-position": "TBufPool<TPosition::A2> pool;",
    "unsupported.queue-ends": "TQue<TPosition::A1, 1> queue; queue.EnQue<TPosition::GM, TPosition::A1>(f);",
}
TOO_NEW = {
    "unsupported.newer-release": "SetSaturationFlag<SaturationMode::CAST>(true);",
    "unsupported.renamed": "SetMMRowMajor();",
}

TRIGGERS = {
    **{code: partial(build, f"{KERNEL}  {statement}\n}}", "") for code, statement in STATEMENTS.items()},
    **{code: partial(build, f"{KERNEL}  {statement}\n}}", "--cann 8.5") for code, statement in TOO_NEW.items()},
}
