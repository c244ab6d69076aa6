"""The compile errors that every beginner meets come with advice of their own."""

import pytest
from helpers import build

from hub_kernel_ext import CompileError

SLIPS = [
    ("TPipe second TBuf<> third;", "`;` is probably missing"),
    ("queue.DeQue();", "DeQue<float>()"),
    ("pipe.InitBuffer(queue, 256);", "InitBuffer(queue, buffers, bytes)"),
    ("float sum = tile[0] + 1;", "GetValue(i)"),
    ("Adds(tile, tile, 1, 64);", "write 1.0f"),
    ("Abs(tile, global, 64);", "only on a LocalTensor"),
    ("DataCopy(global, global, 64);", "Start with the first error"),
]


@pytest.mark.parametrize(("slip", "advice"), SLIPS)
def test_the_fix_suits_the_slip(slip, advice):
    with pytest.raises(CompileError) as caught:
        build(f"""#include "kernel_operator.h"
using namespace AscendC;
__aicore__ void step(TPipe& pipe, TQue<TPosition::VECIN, 1>& queue,
                     LocalTensor<float> tile, GlobalTensor<float> global) {{
  {slip}
}}""")
    first = caught.value.findings[0]
    assert (first.kind, first.line) == ("compile-error", 6)
    assert advice in first.fix


@pytest.mark.parametrize(
    ("slip", "name"),
    [
        ("__aicore__ int core() { return GetBlockIdx(); }", "GetBlockIdx"),
        ("struct Op { TPipe pipe; };", "TPipe"),
        ("struct Op { GlobalTensor<float> x; };", "GlobalTensor"),
        ("struct Op { AscendC::TQue<TPosition::VECIN, 1> in; };", "TPosition"),
        ("__aicore__ void wait() { PipeBarrier<PIPE_ALL>(); }", "PipeBarrier"),
    ],
)
def test_a_name_without_its_namespace_is_told_where_it_lives(slip, name):
    with pytest.raises(CompileError) as caught:
        build(f'#include "kernel_operator.h"\n{slip}')
    assert f"Write `AscendC::{name}`" in caught.value.findings[0].fix


def test_a_name_of_the_learners_own_is_not_sent_to_the_namespace():
    with pytest.raises(CompileError) as caught:
        build('#include "kernel_operator.h"\nstruct Op { Plan plan; };')
    assert "AscendC" not in caught.value.findings[0].text()
