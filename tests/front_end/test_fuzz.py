"""Damaged source gives a clear error, never a traceback or a hang, also in the front end."""

import random
import re

import pytest
from helpers import build

from hub_kernel_ext import CompileError
from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.toolchain.additions import Target
from hub_kernel_ext.toolchain.build import Build, Options
from hub_kernel_ext.toolchain.sources import SourceFile

SOURCE = r"""#include "kernel_operator.h"
#define LAUNCH(k, n) k<<<n, nullptr, nullptr>>>(0)
#ifndef TILE
#define TILE 8
#endif
namespace ops {
struct Tiling { uint32_t length = 0, rows[2]; float scale; };
class Op : public Tiling {
 public:
  __aicore__ inline Op() : Tiling{} {}
  __aicore__ inline int operator()(int n) const { return n >> 1; }
};
template <typename T, int n = (4 > 2)>
__global__ __mix__(0, 1) void scale(__gm__ T* x, Tiling tiling, int shift = 0) {
  printf("<<<%d>>> }", n);  /* <<< */
  x[0] = static_cast<T>(tiling.scale) * (float)shift;
}
}  // namespace ops
extern "C" __global__ __vector__ void copy(GM_ADDR x, uint32_t) { assert(x != nullptr); }
void host(void* stream) {
  ops::scale<float, 2><<<1'0, nullptr, stream>>>(nullptr, {}, R"(>>>)"[0]);
  if (stream) ::copy<<<(TILE >> 1), 0, stream>>>(nullptr, 1);
}
"""
CRASHING = f"int deep = {'!' * 500_000}0;"
PIECES = re.findall(r"\w+|<<<|>>>|\s+|.", SOURCE)
EXTRAS = ["<<<", ">>>", "__global__", "template <", "virtual", "...", "#if 0\n", "\n#else\n", "\\\n", "/*", "核", "\0"]


def damaged(seed):
    rng, pieces = random.Random(seed), list(PIECES)
    for _ in range(rng.choice([1, 1, 2, 4, 30])):
        at = rng.randrange(len(pieces) + 1)
        pieces[at : at + rng.choice([0, 1, 1, 3, 20])] = rng.choices(rng.choice([PIECES, EXTRAS]), k=rng.randint(0, 2))
    return "".join(pieces[: rng.choice([None, None, None, rng.randrange(len(pieces) + 1)])])


def read(text):
    """All that happens to a cell before the compiler runs."""
    options = Options(choose_backend("sim", None))
    return Build(options.sources_of(SourceFile.of_cell(text)), Target.KERNELS, options).reading


def test_the_undamaged_source_builds():
    assert set(vars(build(SOURCE))) == {"scale", "copy"}


def test_damaged_source_is_read_within_its_own_lines():
    for seed in range(100):
        reading = read(text := damaged(seed))
        spots = [each.spot for each in (*reading.messages, *reading.faults, *reading.device.functions) if each.spot]
        # One line each for the magic and the end.
        assert all(1 <= spot.line <= text.count("\n") + 2 for spot in spots), seed


@pytest.mark.parametrize("seed", range(24))
def test_damaged_source_builds_or_gets_a_finding_in_the_cell(seed):
    text = damaged(seed)
    try:
        build(text)
    except CompileError as error:
        first = error.findings[0]
        assert first.file == "cell" and 1 <= first.line <= text.count("\n") + 2, first
        assert "ascendc_hub" not in first.message


@pytest.mark.parametrize(
    ("ending", "case"),
    [("void f() {\n  if (1) {}", "unclosed"), ("constexpr int tile =", "unfinished"), ("struct A {}", "semicolon")],
)
def test_a_cell_that_ends_too_early_is_blamed_at_its_own_line(ending, case):
    with pytest.raises(CompileError) as caught:
        build(f"__global__ __vector__ void kernel() {{}}\n{ending}")
    assert (caught.value.findings[0].code, caught.value.findings[0].line) == (f"compile-error.{case}", 3)


@pytest.mark.parametrize(
    "piece", ["(", "{", "<<<", "k<<<", "k<<<1>>>(", "template <", "struct A {", "__global__ void k(", "a.", "#if 1\n"]
)
def test_deep_nesting_does_not_exhaust_the_stack(piece):
    for text in (piece * 3000, f"__global__ void kernel() {{ {piece * 3000} }}"):
        with pytest.raises(CompileError):
            build(text)


def test_a_source_that_brings_the_front_end_down_leaves_the_next_cell_unharmed():
    with pytest.raises(CompileError) as caught:
        build(CRASHING)
    assert caught.value.findings[0].code == "compile-error.unreadable"
    assert callable(build("__global__ __vector__ void after_a_crash() {}").after_a_crash[1])


def test_a_macro_that_never_stops_growing_meets_the_time_limit(monkeypatch):
    doublings = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(60))
    monkeypatch.setenv("ASCENDC_HUB_BUILD_SECONDS", "1")
    with pytest.raises(CompileError) as caught:
        build(f"#define M0\n{doublings}M60")
    assert caught.value.findings[0].code == "timeout.build"
