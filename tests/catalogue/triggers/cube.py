"""The cube's instructions, Matmul and its tiling."""

from functools import cache, partial

import numpy as np
from cube.test_cube_findings import BIAS, FIRST_LIBRARY_LINE, MISTAKES, NUMBERS, SMALL, SOURCE, A, B
from cube_models import workspace
from helpers import build, cell

MATMUL = """#include "lib/matmul_intf.h"
using namespace AscendC;
template <typename T, TPosition position = TPosition::GM> using M = MatmulType<position, CubeFormat::ND, T>;
"""
MIXED_TYPES = "__global__ __cube__ void refused() { Matmul<M<half>, M<float>, M<float>> mm; }"
BATCH_ON_CUBE = """__global__ __cube__ void batch() {
  Matmul<M<half>, M<half>, M<float>> mm;
  mm.IterateBatch(GlobalTensor<float>(), 2, 2, false);
}"""
RESULT_IN_UB = """__global__ __cube__ void into_ub(GM_ADDR a, GM_ADDR b) {
  using C = M<float, TPosition::VECIN>;
  static constexpr auto kTiling = GetMatmulApiTiling<M<half>, M<half>, C, M<float>>(
      GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{16, 16, 16, 16, 16, 16}));
  TPipe pipe;
  Matmul<M<half>, M<half>, C, M<float>, kTiling> mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, (TCubeTiling*)nullptr);
  GlobalTensor<half> left, right;
  left.SetGlobalBuffer((__gm__ half*)a);
  right.SetGlobalBuffer((__gm__ half*)b);
  mm.SetTensorA(left);
  mm.SetTensorB(right);
  mm.IterateAll(LocalTensor<float>(TPosition::VECIN, 0, 256));
}"""
ON_BOTH_VECTOR_CORES = (
    RESULT_IN_UB.replace("__cube__ void into_ub(", "__mix__(1, 2) void twice(GM_ADDR c, GM_ADDR space, ")
    .replace("M<float, TPosition::VECIN>", "M<float>")
    .replace("GetSysWorkSpacePtr()", "space")
    .replace("LocalTensor<float>(TPosition::VECIN, 0, 256)", "result")
    .replace("TPipe pipe;", "TPipe pipe; GlobalTensor<float> result; result.SetGlobalBuffer((__gm__ float*)c);")
)
TILING_REQUESTS = {
    "no-tiling.shape": "",
    "no-tiling.base-alignment": "api.SetShape(64, 64, 64); api.SetFixSplit(24, 16);",
    "no-tiling.base-too-large": "api.SetShape(64, 64, 64); api.SetFixSplit(128, 16);",
    "no-tiling.memory": "api.SetShape(512, 512, 512); api.SetFixSplit(256, 256);",
    "no-tiling.split": "api.SetShape(64, 64, 64); api.SetSingleRange(16);",
}


@cache
def kernels():
    return build(SOURCE.replace("MISTAKES", ", ".join(NUMBERS)))


def operands():
    return A, B, BIAS, np.zeros((56, 40), np.float32)


def marked(name, line):
    if line < FIRST_LIBRARY_LINE:
        return kernels().by_hand[1](*SMALL, np.zeros((16, 16), np.float32), NUMBERS[name])
    return kernels().library[4](*operands(), NUMBERS[name])


@cache
def every_tiling_request():
    requests = "".join(
        f"  {{ matmul_tiling::MultiCoreMatmulTiling api; {request} api.GetTiling(tiling); }}\n"
        for request in TILING_REQUESTS.values()
    )
    return cell(f'#include "tiling/tiling_api.h"\nint main() {{\n  TCubeTiling tiling;\n{requests}}}')


TRIGGERS = {
    "not-simulated.cube-only-batch": lambda: build("#define ASCENDC_CUBE_ONLY\n" + MATMUL + BATCH_ON_CUBE),
    **{code: partial(marked, name, line) for name, code, line in MISTAKES},
    **dict.fromkeys(TILING_REQUESTS, every_tiling_request),
    "core-race.matmul-output": lambda: kernels().library_mixed[1](*operands(), NUMBERS["wrong_offset"], workspace()),
    "core-race.matmul-twice": lambda: build(MATMUL + ON_BOTH_VECTOR_CORES).twice[1](
        np.zeros(256, np.float32), workspace(), *SMALL
    ),
    "gm-invalid-pointer.matmul-workspace": lambda: kernels().library_mixed[2](*operands(), 0, workspace()[:1024]),
    "unsupported.matmul-types": lambda: build(MATMUL + MIXED_TYPES),
    "unsupported.matmul-without-cube": lambda: kernels().library_on_vectors[4](*operands(), 0),
    "unsupported.matmul-without-vector": lambda: build(MATMUL + RESULT_IN_UB).into_ub[1](*SMALL),
}
