"""The 310B and the 310P. The figures are those of the manual's architecture pages."""

import numpy as np
import pytest
from helpers import build, kinds, launch, run_program
from operator_helpers import HOST, clamp_project, operator

from hub_kernel_ext import CompileError

BOARD, CARD = "--soc Ascend310B1", "--soc Ascend310P3"
ASKS = """#include <cstdio>
#include "acl/acl.h"
#include "tiling/platform/platform_ascendc.h"
using namespace platform_ascendc;
int main() {
  auto* platform = PlatformAscendCManager::GetInstance();
  uint64_t ub, l1, l0c;
  platform->GetCoreMemSize(CoreMemType::UB, ub);
  platform->GetCoreMemSize(CoreMemType::L1, l1);
  platform->GetCoreMemSize(CoreMemType::L0_C, l0c);
  aclrtRunMode mode;
  aclrtGetRunMode(&mode);
  printf("%u %lu %lu %lu %d", platform->GetCoreNum(), ub >> 10, l1 >> 10, l0c >> 10, mode == ACL_DEVICE);
}"""
SHARES = """#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __aicore__ void twice(__gm__ int* value) { *value *= 2; }
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  int* value;
  aclrtMalloc((void**)&value, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  *value = 21;
  twice<<<1, nullptr, nullptr>>>(value);
  if (WAITS) aclrtSynchronizeDevice();
  printf("%d", *value);
  aclrtSynchronizeDevice();
  aclrtFree(value);
}"""
PRODUCT = """#include "kernel_operator.h"
#include "lib/matmul_intf.h"
using namespace AscendC;
using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Result = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;
constexpr MatmulShapeParams kShapes{32, 32, 32, 32, 32, 32};
constexpr MatmulConfig kConfig = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(kShapes);
constexpr auto kTiling = GetMatmulApiTiling<Half, Half, Result, Result>(kConfig);
__global__ __aicore__ void relu_of_product(__gm__ half* a, __gm__ half* b, __gm__ float* c) {
  TPipe pipe;
  Matmul<Half, Half, Result, Result, kTiling> product;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), product, (TCubeTiling*)nullptr);
  GlobalTensor<half> left, right;
  GlobalTensor<float> out;
  left.SetGlobalBuffer(a), right.SetGlobalBuffer(b), out.SetGlobalBuffer(c);
  TQue<TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, 4096);
  product.SetOrgShape(32, 32, 32);
  product.SetTensorA(left);
  product.SetTensorB(right);
  while (product.Iterate()) {
    LocalTensor<float> block = queue.AllocTensor<float>();
    product.GetTensorC(block, 0, true);
    Relu(block, block, 1024);
    queue.EnQue(block);
    DataCopy(out, queue.DeQue<float>(), 1024);
    queue.FreeTensor(block);
  }
  product.End();
}"""


def vector_kernel(body):
    return f"""#include "kernel_operator.h"
using namespace AscendC;
template <typename T>
__aicore__ inline void work(__gm__ T* x) {{
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 1024);
  GlobalTensor<T> global;
  global.SetGlobalBuffer(x);
  LocalTensor<T> t = buffer.Get<T>();
  DataCopy(t, global, 16);
  PipeBarrier<PIPE_ALL>();
  {body};
  PipeBarrier<PIPE_ALL>();
  DataCopy(global, t, 16);
}}
__global__ __aicore__ void kernel(__gm__ int16_t* x) {{ work(x); }}"""


@pytest.mark.parametrize(("soc", "facts"), [(BOARD, "1 248 1024 128 1"), (CARD, "8 256 1024 256 0")])
def test_what_the_host_is_told(soc, facts):
    assert run_program(ASKS, soc).stdout == facts


def test_on_the_board_the_host_reaches_device_memory():
    run = run_program(SHARES, f"{BOARD} -DWAITS=1")
    assert (run.stdout, run.findings) == ("42", [])
    assert kinds(run_program(SHARES, f"{BOARD} -DWAITS=0")) == ["stream-order"]
    assert kinds(run_program(SHARES, f"{CARD} -DWAITS=1")) == ["gm-invalid-pointer"]


def test_on_the_board_a_file_is_read_into_device_memory():
    reads = SHARES.replace("*value = 21;", 'fread(value, 4, 1, fmemopen((void*)"\\x15\\0\\0", 4, "r"));')
    run = run_program(reads, f"{BOARD} -DWAITS=1")
    assert (run.stdout, run.findings) == ("42", [])
    assert kinds(run_program(SHARES.replace("*value = 21;", ""), f"{BOARD} -DWAITS=1")) == ["uninitialized"]


@pytest.mark.parametrize("soc", [BOARD, CARD])
def test_one_core_multiplies_and_computes(soc):
    a, b = np.random.default_rng(0).integers(-3, 4, (2, 32, 32)).astype(np.float16)
    c = np.zeros((32, 32), np.float32)
    run = build(PRODUCT, soc).relu_of_product[1](a, b, c).expect(c, np.maximum(a.astype(np.float32) @ b, 0))
    assert run.findings == []


def test_dtypes_are_the_chips_own():
    source, x = vector_kernel("Abs(t, t, 16)"), np.arange(-8, 8, dtype=np.int16)
    build(source, BOARD).kernel[1](x).expect(x, np.abs(np.arange(-8, 8, dtype=np.int16)))
    with pytest.raises(CompileError, match="Abs does not take int16_t on Atlas A2"):
        build(source)
    with pytest.raises(CompileError, match="Ascend 310P"):
        build(vector_kernel("Duplicate(t.template ReinterpretCast<bfloat16_t>(), bfloat16_t(), 16)"), CARD)


def test_scatter_is_on_these_chips_only():
    source = vector_kernel("""auto to = t[64].template ReinterpretCast<uint32_t>();
  for (int i = 0; i < 16; ++i) to.SetValue(i, 2 * (15 - i));
  Scatter(t[32], t, to, 0, 16);
  DataCopy(t, t[32], 16)""")
    x = np.arange(16, dtype=np.int16)
    build(source, BOARD).kernel[1](x).expect(x, np.arange(16, dtype=np.int16)[::-1])
    assert kinds(launch(build(source).kernel[1], x)) == ["unsupported"]


@pytest.mark.parametrize(
    ("unit", "line", "soc"),
    [
        ("ascend310b", "", "Ascend310B1"),
        ("ascend310p", "", "Ascend310P3"),
        ("ascend310b", "--soc Ascend910B3", "Ascend910B3"),
    ],
)
def test_a_project_gets_the_chip_that_it_names_unless_told_otherwise(workspace, unit, line, soc):
    folder = clamp_project((HOST, '"ascend910b"', f'"{unit}"'), (HOST, '.AddConfig("ascend910_93")', ""))
    result = launch(operator(folder, line=f"{line} --run None"), np.ones(64, np.float32))
    assert getattr(result, "run", result).soc == soc
