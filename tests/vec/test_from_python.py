"""Narrow floats on their way between Python and a kernel."""

import ml_dtypes
import numpy as np
import pytest
from helpers import build
from operator_helpers import operator, write_project

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
template <typename T>
__global__ __vector__ void copy(__gm__ T* x, __gm__ T* y) {
  GlobalTensor<T> in, out;
  in.SetGlobalBuffer(x);
  out.SetGlobalBuffer(y);
  LocalTensor<T> held(TPosition::VECCALC, 0, 32);
  DataCopy(held, in, 32);
  PipeBarrier<PIPE_ALL>();
  DumpTensor(held, 0, 32);
  DataCopy(out, held, 32);
}"""
POWERS = 2.0 ** (np.arange(32) % 8 - 2)


@pytest.fixture(scope="module")
def copy():
    return build(SOURCE, "--soc Ascend950").copy


@pytest.mark.parametrize("kind", [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, ml_dtypes.float8_e8m0fnu])
def test_an_array_is_passed_dumped_and_compared(copy, kind):
    x, y = POWERS.astype(kind), np.ones(32, kind)
    run = copy.instantiate(kind)[1](x, y)
    run.expect(y, POWERS)
    assert "0.25" in run.stdout


def test_a_tensor_of_pytorch_is_passed(copy):
    torch = pytest.importorskip("torch")
    x, y = torch.tensor(POWERS).to(torch.float8_e5m2), torch.zeros(32, dtype=torch.float8_e5m2)
    copy.instantiate(ml_dtypes.float8_e5m2)[1](x, y)
    assert y.float().tolist() == POWERS.tolist()


WIDEN = {
    "op_host/widen.cpp": """#include "register/op_def_registry.h"
        namespace optiling {
        ge::graphStatus Tiling(gert::TilingContext* context) {
          context->SetBlockDim(1);
          return ge::GRAPH_SUCCESS;
        }
        }
        namespace ops {
        struct Widen : OpDef {
          explicit Widen(const char* name) : OpDef(name) {
            Input("x").ParamType(REQUIRED).DataType({ge::DT_HIFLOAT8, ge::DT_FLOAT8_E5M2})
                .Format({ge::FORMAT_ND, ge::FORMAT_ND});
            Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT})
                .Format({ge::FORMAT_ND, ge::FORMAT_ND});
            AICore().SetTiling(optiling::Tiling).AddConfig("ascend950");
          }
        };
        OP_ADD(Widen);
        }""",
    "op_kernel/widen.cpp": """#include "kernel_operator.h"
        extern "C" __global__ __aicore__ void widen(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
          *(__gm__ float*)y = AscendC::ToFloat(*(__gm__ DTYPE_X*)x);
        }""",
}


@pytest.mark.usefixtures("workspace")
def test_an_operator_takes_float8_and_bytes_for_hifloat8():
    widen = operator(write_project("widen", WIDEN), "widen", "--run None --soc Ascend950")
    for x, value in [(np.array([1.5], ml_dtypes.float8_e5m2), 1.5), (np.array([0b0_0001_010], np.uint8), 1.25)]:
        y = np.zeros(1, np.float32)
        widen(x, out=y)
        assert y[0] == value
