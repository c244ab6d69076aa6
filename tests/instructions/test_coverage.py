"""What the documentation lists, and what a learner is told about the rest."""

import pytest
from helpers import build, marked_line

from ascendc_sim import api_table
from hub_kernel_ext import CompileError
from hub_kernel_ext.backends.manual import page_of


def refusal(statement):
    source = f"""
        #include "kernel_operator.h"
        template <typename T> __aicore__ inline AscendC::LocalTensor<T> t() {{ return {{}}; }}
        __global__ __vector__ void kernel() {{
          {statement};  // <-
        }}"""
    with pytest.raises(CompileError) as raised:
        build(source)
    (finding,) = raised.value.findings
    assert finding.line == marked_line(source)
    return finding


def test_the_manuals_declarations_and_the_name_lists_match_the_headers():
    stale = [path.name for path, text in api_table.refreshed().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `python -m ascendc_sim.api_table`"


def test_the_manual_leaves_out_an_overload_that_only_refuses():
    statement = "DataCopyPad(t<half>(), t<half>(), AscendC::DataCopyParams{}, AscendC::Nd2NzParams{})"
    assert refusal(statement).kind == "not-simulated"
    assert "Nd2NzParams" not in page_of("DataCopyPad", soc="Ascend910B1").text


@pytest.mark.parametrize(
    ("statement", "kind", "words"),
    [
        ("AscendC::BilinearInterpolation(1)", "not-simulated", "BilinearInterpolation"),
        ("AscendC::TPipe pipe; pipe.InitSpmBuffer(1)", "not-simulated", "InitSpmBuffer"),
        ("AscendC::TensorTrait<int> at;  // <-\n at = missing", "not-simulated", "TensorTrait"),
        ("DataCopy(t<half>(), t<half>(), AscendC::Nd2NzParams{})", "not-simulated", "from ND in UB"),
        ("AscendC::Subs(t<float>(), t<float>(), 1.0f, 8)", "unsupported", "Subs"),
        ("AscendC::Addd(t<float>(), t<float>(), t<float>(), 8)", "compile-error", "Addd"),
        ("Size(1)", "compile-error", "Size"),
        ("SetAtomicAdd<float>()", "compile-error", "SetAtomicAdd"),
        ("ReduceSum(t<int32_t>(), t<int32_t>(), t<int32_t>(), 8)", "unsupported", "int32_t"),
        ("Add(t<bfloat16_t>(), t<bfloat16_t>(), t<bfloat16_t>(), 8)", "unsupported", "bfloat16_t"),
        ("Axpy(t<half>(), t<float>(), 1.0f, 8)", "unsupported", "float(half)"),
        ("Compares(t<float>(), t<float>(), 1.0f, AscendC::CMPMODE::LT, 64)", "unsupported", "uint8_t"),
        ("Cast(t<int8_t>(), t<float>(), AscendC::RoundMode::CAST_RINT, 8)", "unsupported", "int8_t"),
        ("Transpose(t<float>(), t<float>())", "unsupported", "float"),
        ("Copy(t<float>(), t<float>(), 8)", "unsupported", "Copy"),
    ],
)
def test_refusals(statement, kind, words):
    finding = refusal(statement)
    assert finding.kind == kind
    assert words in finding.message
