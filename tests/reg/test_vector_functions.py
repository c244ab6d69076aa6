"""The checks, the stepper and the profile inside vector functions."""

from functools import cache

import numpy as np
import pytest
from helpers import build, kinds, launch, marked_line
from register_helpers import SOC, kernel_of, run, source_of
from register_mistakes import C_API, MISTAKES, make

from hub_kernel_ext import step

SHOW = "StoreAlign(z, d, all)"
FEW = "uint32_t left = 8; p = UpdateMask<T>(left);"
HARMLESS = {
    "a masked store of a tail": f"{FEW} LoadAlign(d, x + 248); Exp(d, d, all); StoreAlign(z + 248, d, p)",
    "a masked sum of a tail": f"{FEW} LoadAlign(d, x + 248); Reduce(d, d, p); {SHOW}",
    "a tail that is selected away": f"{FEW} LoadAlign(e, x + 248); Select(d, e, a, p); {SHOW}",
    "a tail in memory that is not copied out": "LoadAlign(d, x + 248); StoreAlign(IN(T, blank), d, all)",
    "a mask that hides a doubtful one": f"{FEW} LoadAlign(d, x + 248); Compare(q, d, d, all); "
    "And(q, q, p, all); StoreAlign(z, d, q)",
    "an empty store far away": "p = CreateMask<T, MaskPattern::ALLF>(); StoreAlign(z + 9000, a, p)",
    "a barrier": "StoreAlign(z, a, all); LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>(); LoadAlign(d, z)",
    "one register stored and loaded": "StoreAlign(z, a, all); LoadAlign(a, z)",
    "work in place": f"LoadAlign(d, z); Neg(d, d, all); {SHOW}",
    "one line on several buffers": f"for (int i = 0; i < 4; ++i) LoadAlign(d, (i % 2 ? y : x) + i / 2 * 64); {SHOW}",
    "scalars with a barrier": "z[1] = x[2]; LocalMemBar<MemType::SCALAR_STORE, MemType::VEC_LOAD>(); LoadAlign(d, z)",
}
HARMFUL = {
    "a sum of a tail": ("local-out-of-bounds", f"LoadAlign(d, x + 248); Reduce(d, d, all); {SHOW}"),
    "merging into an unset register": ("uninitialized", f"{FEW} Add<T, MaskMergeMode::MERGING>(d, a, b, p); {SHOW}"),
    "an unset mask": ("uninitialized", "StoreAlign(z, a, q)"),
    "an unset index": ("uninitialized", "Scatter(z, a, AS(uint32_t, e), all)"),
    "an unset offset": ("uninitialized", "AddrReg offset; LoadAlign(d, x, offset)"),
    "a never-written scalar": ("uninitialized", "z[0] = IN(T, blank)[3]"),
    "a scalar after a store": ("missing-sync", "StoreAlign(z, a, all); z[99] = z[1]"),
    "a load after a scalar": ("missing-sync", "z[0] = 1; LoadAlign(d, z)"),
    "a gather past the end": (
        "local-out-of-bounds",
        f"Duplicate(AS(uint32_t, e), 4000000000u); Gather(d, x, AS(uint32_t, e), all); {SHOW}",
    ),
    "a scatter past the end": (
        "local-out-of-bounds",
        "Arange(AS(int32_t, e), -5); Scatter(z, a, AS(uint32_t, e), all)",
    ),
    "too long a store": ("bad-parameter", "Store(z, a, 65)"),
}
BODIES = [*HARMLESS.values(), *(text for _, text in HARMFUL.values())]
ADD = """#include "kernel_operator.h"
using namespace AscendC;

__simd_vf__ inline void SumVF(__ubuf__ float* z, __ubuf__ float* x, uint32_t left, uint16_t turns) {
  Reg::RegTensor<float> first, power;
  for (uint16_t i = 0; i < turns; ++i) {
    Reg::MaskReg tail = Reg::UpdateMask<float>(left);
    Reg::LoadAlign(first, x + i * 64);  // load
    Reg::Exp(power, first, tail);  // exp
    Reg::Add(power, power, first, tail);  // add
    Reg::StoreAlign(z + i * 64, power, tail);
  }
}

__global__ __vector__ void kernel(__gm__ float* x, __gm__ float* z, uint32_t count, bool waits) {
  InitSocState();
  GlobalTensor<float> xs, zs;
  xs.SetGlobalBuffer(x + GetBlockIdx() * count);
  zs.SetGlobalBuffer(z + GetBlockIdx() * count);
  LocalMemAllocator<> ub;
  LocalTensor<float> in = ub.Alloc<float>(count), out = ub.Alloc<float>(count);
  DataCopy(in, xs, count);
  if (waits) PipeBarrier<PIPE_ALL>();
  asc_vf_call<SumVF>((__ubuf__ float*)out.GetPhyAddr(), (__ubuf__ float*)in.GetPhyAddr(), count,
                     CeilDivision(count, 64));
  PipeBarrier<PIPE_ALL>();
  DataCopy(zs, out, count);
  PipeBarrier<PIPE_ALL>();
}"""


@cache
def bench():
    return kernel_of([("float", text) for text in BODIES])


@cache
def add():
    return build(ADD, SOC).kernel


def added(count, blocks=1, waits=True):
    x = np.linspace(0, 1, count * blocks, dtype=np.float32)
    z = np.zeros_like(x)
    return launch(add()[blocks], x, z, count, waits), x, z


def own_kinds(result):
    return [kind for kind in kinds(result) if kind != "unused-input"]


@pytest.mark.parametrize("name", HARMLESS)
def test_what_does_no_harm_is_no_finding(name):
    assert own_kinds(run(bench(), BODIES.index(HARMLESS[name]))[0]) == []


@pytest.mark.parametrize("name", HARMFUL)
def test_what_does_harm_is_a_finding(name):
    kind, text = HARMFUL[name]
    assert set(own_kinds(run(bench(), BODIES.index(text))[0])) == {kind}


@pytest.mark.parametrize("code", MISTAKES)
def test_a_finding_names_the_line_at_fault(code):
    text = MISTAKES[code][1]
    source = source_of(list(MISTAKES.values()), C_API)
    first = source[: source.index(f") {text}; }}")].count("\n") + 2
    expected = first + text.partition("// <-")[0].count("\n")
    assert [each.place.line for each in make(code).findings if each.kind == code.partition(".")[0]] == [expected]


def test_a_load_that_does_not_wait_for_its_copy_is_named():
    result = added(104, waits=False)[0]
    assert [(each.kind, each.place.line) for each in result.findings] == [("missing-sync", marked_line(ADD, "// load"))]


def test_many_cores_give_the_same_as_numpy():
    result, x, z = added(16392, blocks=64)
    assert kinds(result) == []
    np.testing.assert_allclose(z, np.exp(x) + x, rtol=1e-6)


def test_the_stepper_shows_registers_and_masks_by_name():
    result, x, _ = added(104)
    stepper = step(result, line=marked_line(ADD, "// add"))
    np.testing.assert_allclose(stepper.values("power"), np.exp(x[:64]) + x[:64], rtol=1e-6)
    stepper.controls["step"].value += 5
    assert stepper.values("tail").tolist() == [1] * 40 + [0] * 24
    assert stepper.values("first").tolist() == [*x[64:].tolist(), *[None] * 24]


def test_each_line_has_its_time():
    lines = {each.place.line: each for each in added(16384)[0].analysis().lines if each.place}
    exp, plain = (lines[marked_line(ADD, mark)] for mark in ("// exp", "// add"))
    assert exp.count == plain.count == 256
    assert exp.busy_us > 2 * plain.busy_us > 0
