"""Ascend 950 as a chip: its names, and what a source for one chip is told on another."""

import pytest
from helpers import build, marked_line

from hub_kernel_ext import CompileError, HubError, core_counts

A2, A950 = "--soc Ascend910B1", "--soc Ascend950"


def refusal(statement, line, before=""):
    source = f"""#include "kernel_operator.h"
        {before}
        template <typename T> __aicore__ inline AscendC::LocalTensor<T> t() {{ return {{}}; }}
        __global__ __vector__ void kernel() {{
          {statement};  // <-
        }}"""
    with pytest.raises(CompileError) as raised:
        build(source, line)
    (finding,) = raised.value.findings
    assert finding.line == marked_line(source)
    return finding


@pytest.mark.parametrize(
    ("soc", "vectors"),
    [
        ("Ascend950", 64),
        ("ascend950pr_957b", 56),
        ("Ascend950DT_95A2", 72),
        ("Ascend950PR_950z", 8),
        ("Ascend910_9599", 72),
    ],
)
def test_each_full_name_has_its_cores(soc, vectors):
    assert tuple(core_counts(soc)) == (vectors, vectors // 2)


def test_a_model_that_does_not_exist_is_shown_those_of_its_family():
    with pytest.raises(HubError, match="Ascend950DT_9596"):
        core_counts("Ascend950PR_1234")


def test_a_release_before_the_chip_is_refused_only_if_the_cell_asks_for_it(monkeypatch):
    source = '#include "kernel_operator.h"\n__global__ __vector__ void kernel() { AscendC::DisableDmaAtomic(); }'
    with pytest.raises(HubError, match=r"needs CANN 9\.0"):
        build(source, f"{A950} --cann 8.5")
    monkeypatch.setenv("ASCENDC_HUB_CANN", "8.5")
    assert build(source, A950).kernel


@pytest.mark.parametrize(
    ("statement", "before", "name"),
    [
        ("AscendC::Subs(t<float>(), t<float>(), 1.0f, 8)", "", "Subs"),
        ("t<fp8_e4m3fn_t>()", "", "fp8_e4m3fn_t"),
        ("using namespace AscendC::MicroAPI", "", "MicroAPI"),
        ("f()", "__simd_vf__ inline void f() {}  // <-", "__simd_vf__"),
        ("", '#include "simt_api/asc_simt.h"  // <-', "simt_api/asc_simt.h"),
    ],
)
def test_a_name_of_the_950_says_so_on_a2(statement, before, name):
    finding = refusal(statement, A2, before)
    assert finding.kind == "unsupported"
    assert finding.message == f"`{name}` belongs to Ascend 950, and this is built for Atlas A2."
    assert A950 in finding.fix


@pytest.mark.parametrize(
    ("name", "kind"), [("AlltoAllvWrite", "not-simulated"), ("RpSort16", "unsupported"), ("Juggle", "compile-error")]
)
def test_a_name_that_is_missing_on_the_950(name, kind):
    assert refusal(f"AscendC::{name}(1)", A950).kind == kind
