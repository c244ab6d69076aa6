"""The cube of Ascend 950, its Matmul and its tensor API."""

from functools import partial

from cube.models_950 import SOC
from cube.test_findings_950 import MISTAKES, NUMBERS, run_with
from cube.test_layers import mx_product
from cube.test_matmul_950 import split
from helpers import build, cell

HEAD = '#include "kernel_operator.h"\n#include "lib/matmul_intf.h"\nusing namespace AscendC;\n'
ONE_RECEIVER = """__global__ __mix__(1, 2) void greet() {
  if ASCEND_IS_AIC {
    CrossCoreSetFlag<2, PIPE_FIX>(0);
  } else if (GetSubBlockIdx() == 0) {
    CrossCoreWaitFlag(0);
  }
}"""
FREED_TILING = """#include "acl/acl.h"
#include "kernel_operator.h"
#include "kernel_tiling/matmul_tiling.h"
__global__ __vector__ void read(__gm__ int32_t* tiling) { AscendC::printf("%d", tiling[0]); }
int main() {
  int32_t* tiling;
  aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc((void**)&tiling, sizeof(TCubeTiling), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(tiling, sizeof(TCubeTiling), 0, sizeof(TCubeTiling));
  read<<<1, nullptr, nullptr>>>(tiling);
  aclrtFree(tiling);
}"""


def mistake(name, line):
    return lambda: run_with(NUMBERS[name], line)[0]


def refused(body, line=SOC, head=HEAD):
    return partial(build, f"{head}__global__ __mix__(1, 2) void refused() {{ {body}; }}", line)


def product_of(call, dtype):
    return refused(f"{call}(LocalTensor<float>(), LocalTensor<{dtype}>(), LocalTensor<{dtype}>(), MmadParams())")


def copy_to(dtype, layout):
    tensors = (f"MakeTensor(MakeMemPtr<Location::L1, {each}>(0), {layout})" for each in (dtype, "half"))
    head = '#include "tensor_api/tensor.h"\nusing namespace AscendC::Te;\n'
    return refused(f"Copy(MakeCopy(CopyL12L0A()), {', '.join(tensors)})", head=head)


TRIGGERS = {
    **{
        code: mistake(name, line)
        for name, code, line in MISTAKES
        if name not in ("short_k", "overrun", "no_scales", "other_mode")
    },
    "unsupported.cube-int4": product_of("Mmad", "int4b_t"),
    "unsupported.mmad-types-950": product_of("Mmad", "int8_t"),
    "unsupported.mx-types": product_of("MmadMx", "half"),
    "unsupported.pair-mode": refused("CrossCoreSetFlag<4, PIPE_FIX>(0)", ""),
    "unsupported.column-major": refused(
        "using M = MatmulType<TPosition::GM, CubeFormat::COLUMN_MAJOR, float>; Matmul<M, M, M> mm", ""
    ),
    "unsupported.copy-types": copy_to("float", "MakeFrameLayout<NZLayoutPtn>(16, 16)"),
    "unsupported.layout-without-pattern": copy_to("half", "MakeLayout(MakeShape(16, 16))"),
    "bad-parameter.tensor-location": lambda: mx_product(wrong=1)[0],
    "bad-parameter.tensor-layouts": lambda: mx_product(wrong=2)[0],
    "bad-parameter.matmul-halves": lambda: split(True, at_once=True)[0],
    "flag-misuse.one-receiver": lambda: build(HEAD + ONE_RECEIVER, SOC).greet[1](),
    "stream-order.free-tiling": lambda: cell(FREED_TILING),
}
