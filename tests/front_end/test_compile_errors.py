"""The compile errors that every beginner meets come with advice of their own, and all with what a learner needs."""

import re

import pytest
from helpers import build

from hub_kernel_ext import CompileError

BY_ADDRESS_SPACE = "__aicore__ void put(float*) {}\n__aicore__ void put(__gm__ float*) {}"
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


def first_finding(body, before=""):
    with pytest.raises(CompileError) as caught:
        build(f'#include "kernel_operator.h"\n{before}\n__global__ __vector__ void k(GM_ADDR x) {{\n{body}\n}}')
    return caught.value.findings[0]


@pytest.mark.parametrize(
    ("call", "declared"),
    [
        ("AscendC::Add(t, t);", "Add(const LocalTensor<T>& dst, "),
        ("AscendC::GetBlockIdx(1, 2);", "int64_t GetBlockIdx()"),
        ("AscendC::GetBlockIdx(1);", "int64_t GetBlockIdx()"),
        ("t.SetValue();", "SetValue("),
        ("AscendC::DataCopyParams p(1, 2);", "DataCopyParams("),
        ("own(x, x);", "void own(int count, float scale = 1)"),
    ],
)
def test_a_call_that_fits_no_overload_shows_them_without_the_simulators_parameters(call, declared):
    finding = first_finding(
        f"AscendC::LocalTensor<float> t; {call}", "__aicore__ void own(int count, float scale = 1);"
    )
    assert declared in finding.message
    assert not re.search("(?i)site|ascendc_sim|__attribute__", finding.text())


def test_an_enumerator_is_told_its_enum():
    assert first_finding("AscendC::TBuf<VECCALC> buffer;").fix == "Write `AscendC::TPosition::VECCALC`."


def test_the_device_compiler_is_spoken_for_only_where_it_is_known():
    assert "would refuse" in first_finding("int a = (1;").device
    assert first_finding("AscendC::Unheard(x);").device == ""


def test_what_only_the_simulators_compiler_refuses_is_not_blamed_on_the_source():
    finding = first_finding("", BY_ADDRESS_SPACE)
    assert (finding.kind, finding.line) == ("not-simulated", 4)


def test_an_instance_that_does_not_exist_is_named():
    kernel = build("template <typename T> __global__ __vector__ void k() {}").k
    with pytest.raises(CompileError, match="`k<3>` is not an instance"):
        kernel.instantiate(3)
