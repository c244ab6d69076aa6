"""Each mistake of threads is found at its line, and names a thread."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from helpers import build, cell, launch, marked_line

from hub_kernel_ext import CompileError

SOC = "--soc Ascend950"
SOURCES = {name: Path(__file__).with_name(f"{name}.asc").read_text() for name in ("mistakes", "hybrid_mistakes")}
_KERNEL = re.compile(r"__global__ .*?void (\w+)")


class Mistake(NamedTuple):
    source: str
    line: int
    code: str
    brackets: object


def _mistakes():
    for source, text in SOURCES.items():
        for mark in re.finditer(r"// <- (\S+) \[(.*)\]", text):
            # A SIMT function stands before its kernel.
            start = max(text.rfind(word, 0, mark.start()) for word in ("\n__global__", "\n__simt_vf__"))
            line = text.count("\n", 0, mark.start()) + 2
            yield _KERNEL.search(text, start)[1], Mistake(source, line, mark[1], ast.literal_eval(mark[2]))


MISTAKES = dict(_mistakes())
SIMT, HYBRID = '#include "simt_api/asc_simt.h"\n', '#include "kernel_operator.h"\n'
CALLS_F = "\n__global__ __vector__ void k(__gm__ float* x) { asc_vf_call<f>(dim3(1), x); }"
REFUSED = {
    "compile-error.cuda-name": SIMT + "__global__ void k() { __syncthreads(); }  // <-",
    "compile-error.simt-header": "__global__ void k(float* x) { x[0] = sinf(x[1]); }  // <-",
    "unsupported.outside-threads": HYBRID
    + "__global__ __vector__ void k(__gm__ int* y) { y[threadIdx.x] = 1; }  // <-",
    "unsupported.simd-in-threads": HYBRID
    + "__simt_vf__ void f(__gm__ float*) { AscendC::PipeBarrier<PIPE_V>(); }  // <-"
    + CALLS_F,
    "unsupported.simt-function-call": HYBRID
    + "__simt_vf__ void f() {}\n__global__ __vector__ void k() { f(); }  // <-",
    "unsupported.simt-pointer": HYBRID + "__simt_vf__ void f(float* x) {}  // <-" + CALLS_F,
    "unsupported.simt-maths": SIMT + "__global__ void k(float* x) { x[0] = exp(x[1]); }  // <-",
    "unsupported.simt-launch": SIMT + "__global__ void k() {}\nint main() { k<<<1, nullptr, nullptr>>>(); }  // <-",
    "unsupported.launch-bounds": SIMT + "__global__ __launch_bounds__(4096) void k() {}  // <-",
    "unsupported.simt-dtype": SIMT + "__global__ void k(float* x) { asc_atomic_and(x, 1); }  // <-",
    "unsupported.tile-size": '#include "simt_api/cooperative_groups.h"\nusing namespace cooperative_groups;\n'
    "__global__ void k() { tiled_partition<64>(this_thread_block()); }  // <-",
}


@cache
def kernels(source):
    return build(SOURCES[source], SOC)


def run_mistake(name):
    mistake = MISTAKES[name]
    kernel = getattr(kernels(mistake.source), name)
    return launch(kernel[mistake.brackets], np.arange(4096, dtype=np.float32), np.zeros(4096, np.int32))


def refuse(code):
    return cell(REFUSED[code], SOC)


def run_with_too_many_places():
    """The marks of the race check can tell 2048 places apart."""
    stores = "\n".join(f"y[{at}] = 1;" for at in range(2100))
    return build(f"__global__ void long_one(int* y) {{\n{stores}\n}}", SOC).long_one[1, 1](np.zeros(2100, np.int32))


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_the_only_finding(name):
    findings = run_mistake(name).findings
    assert [each.code for each in findings] == [MISTAKES[name].code], [each.text() for each in findings]
    assert MISTAKES[name].line in [each.line for each in (findings[0].place, *findings[0].related) if each]
    assert (findings[0].thread is None) == (name in ("too_many", "past_its_bound", "barrier_of_a_core"))


@pytest.mark.parametrize("code", REFUSED)
def test_what_the_device_refuses_does_not_build(code):
    with pytest.raises(CompileError) as caught:
        refuse(code)
    assert [(each.code, each.line) for each in caught.value.findings] == [(code, marked_line(REFUSED[code]))]


@pytest.mark.parametrize("opening", [SIMT, ""])
def test_threads_on_another_chip_name_the_one_that_has_them(opening):
    with pytest.raises(CompileError, match="--soc Ascend950"):
        cell(opening + "__global__ void k(int* y) { y[threadIdx.x] = 1; }")


def test_a_finding_names_its_thread_and_element():
    (finding,) = run_mistake("no_guard").findings
    assert (finding.block, finding.thread) == ("4", "96")
    assert "block 4, thread 96" in finding.text()
    assert "element 4,096 of `y`" in finding.message


def test_a_race_names_both_threads_and_the_array():
    (finding,) = run_mistake("no_barrier").findings
    assert finding.message.startswith(
        "Thread 32 of block 0 writes element 32 of `tile`, which thread 31 of block 0 reads"
    )


@pytest.mark.parametrize(("before", "after", "mark"), [(False, True, "early read"), (True, False, "early copy")])
def test_threads_and_copies_must_wait_for_each_other(before, after, mark):
    run = launch(kernels("hybrid_mistakes").staged[1], np.ones(128, np.float32), before, after)
    line = marked_line(SOURCES["hybrid_mistakes"], mark)
    assert [(each.kind, each.line) for each in run.findings] == [("missing-sync", line)]


def test_threads_and_copies_that_wait_are_right():
    x = np.arange(128, dtype=np.float32)
    assert kernels("hybrid_mistakes").staged[1](x, True, True).findings == []
    np.testing.assert_array_equal(x[64:], 2 * np.arange(64))
