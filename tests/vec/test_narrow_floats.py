"""Every code of each narrow float through Cast, and every bfloat16 or half back to it."""

from functools import cache

import ml_dtypes
import numpy as np
import pytest
from helpers import build, launch

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
template <typename To, typename From, RoundMode mode>
__aicore__ inline void convert(GM_ADDR y, GM_ADDR x, uint32_t y_bytes, uint32_t x_bytes, uint32_t n) {
  GlobalTensor<uint8_t> in, out;
  in.SetGlobalBuffer(x + block_idx * x_bytes);
  out.SetGlobalBuffer(y + block_idx * y_bytes);
  LocalTensor<uint8_t> a(TPosition::VECCALC, 0, x_bytes), b(TPosition::VECCALC, 65536, y_bytes);
  DataCopy(a, in, x_bytes);
  PipeBarrier<PIPE_ALL>();
  Cast(b.ReinterpretCast<To>(), a.ReinterpretCast<From>(), mode, n);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, b, y_bytes);
}
#define BOTH_WAYS(name, Narrow, Wide, mode) \\
  if (which == name) convert<Wide, Narrow, RoundMode::CAST_NONE>(y, x, y_bytes, x_bytes, n); \\
  if (which == -name) convert<Narrow, Wide, RoundMode::mode>(y, x, y_bytes, x_bytes, n)
__global__ __vector__ void cast(GM_ADDR y, GM_ADDR x, uint32_t y_bytes, uint32_t x_bytes, uint32_t n, int which) {
  BOTH_WAYS(1, fp8_e4m3fn_t, float, CAST_RINT);
  BOTH_WAYS(2, fp8_e5m2_t, float, CAST_RINT);
  BOTH_WAYS(3, hifloat8_t, float, CAST_ROUND);
  BOTH_WAYS(4, fp4x2_e2m1_t, bfloat16_t, CAST_RINT);
  BOTH_WAYS(5, fp4x2_e1m2_t, bfloat16_t, CAST_RINT);
}
__global__ __vector__ void first(__gm__ float* y, __gm__ fp8_e4m3fn_t* x) { *y = ToFloat(*x); }
"""
E4M3, E5M2, HIFLOAT8, E2M1, E1M2 = range(1, 6)
CODES = np.arange(256, dtype=np.uint8)
BFLOATS = np.arange(65536, dtype=np.uint16).view(ml_dtypes.bfloat16)


@cache
def kernels():
    return build(SOURCE, "--soc Ascend950")


def cast(which, x, y):
    blocks, count = max(1, x.size // 8192), max(x.size, y.size)
    run = launch(kernels().cast[blocks], y, x, y.nbytes // blocks, x.nbytes // blocks, count // blocks, which)
    assert not run.failed, run.findings
    return y


def nibbles(packed):
    return np.stack([packed & 15, packed >> 4], 1).ravel()


def hifloat8(code):
    """From the format's definition: a prefix says how many bits the exponent has."""
    sign, bits = -1 if code & 128 else 1, f"{code & 127:07b}"
    if bits.startswith("0000"):
        return sign * 2.0 ** (int(bits, 2) - 23) if code & 7 else (np.nan if sign < 0 else 0.0)
    if bits == "1101111":
        return sign * np.inf
    prefix, width = next(
        each for each in [("11", 4), ("10", 3), ("01", 2), ("001", 1), ("0001", 0)] if bits.startswith(each[0])
    )
    field, fraction = bits[len(prefix) :][:width], bits[len(prefix) + width :]
    exponent = (-1 if field[0] == "1" else 1) * int("1" + field[1:], 2) if width else 0
    return sign * 2.0**exponent * (1 + int(fraction, 2) / 2 ** len(fraction))


@pytest.mark.parametrize(("which", "kind"), [(E4M3, ml_dtypes.float8_e4m3fn), (E5M2, ml_dtypes.float8_e5m2)])
def test_float8_is_that_of_ml_dtypes(which, kind):
    np.testing.assert_array_equal(
        cast(which, CODES.view(kind), np.zeros(256, np.float32)), CODES.view(kind).astype(np.float32)
    )
    # The bfloat16s hold every tie, and the floats next to them lie on either side of it.
    for step in (-1, 0, 1):
        x = (BFLOATS.astype(np.float32).view(np.int32) + np.int32(step)).view(np.float32)
        got = cast(-which, x, np.zeros(x.size, kind))
        np.testing.assert_array_equal(got.astype(np.float32), x.astype(kind).astype(np.float32))


def test_hifloat8_rounds_to_the_nearest_and_ties_away_from_zero():
    values = np.array([hifloat8(int(code)) for code in CODES], np.float32)
    np.testing.assert_array_equal(cast(HIFLOAT8, CODES, np.zeros(256, np.float32)), values)
    steps = np.unique(np.abs(values[np.isfinite(values)]))
    x = BFLOATS.astype(np.float32)
    x = np.where(np.abs(x) <= steps[-1], x, 0)
    nearest = steps[np.searchsorted((steps[1:] + steps[:-1]) / 2, np.abs(x), "right")]
    np.testing.assert_array_equal(values[cast(-HIFLOAT8, x, np.zeros(x.size, np.uint8))], np.copysign(nearest, x))


@pytest.mark.parametrize("which", [E2M1, E1M2])
def test_float4_packs_two_to_a_byte_from_the_low_bits(which):
    x = np.where(np.isfinite(BFLOATS.astype(np.float32)), BFLOATS, BFLOATS[0])
    if which == E2M1:
        values = CODES[:16].view(ml_dtypes.float4_e2m1fn).astype(np.float32)
        rounded = x.astype(np.float32).astype(ml_dtypes.float4_e2m1fn).astype(np.float32)
    else:
        values = np.concatenate([np.arange(8) / 4, -np.arange(8) / 4])
        rounded = np.clip(np.rint(x.astype(np.float64) * 4) / 4, -1.75, 1.75)
    np.testing.assert_array_equal(cast(which, CODES, np.zeros(512, x.dtype)).astype(np.float32), values[nibbles(CODES)])
    np.testing.assert_array_equal(values[nibbles(cast(-which, x, np.zeros(x.size // 2, np.uint8)))], rounded)


def test_a_typed_pointer_takes_an_array_of_ml_dtypes():
    y = np.zeros(1, np.float32)
    kernels().first[1](y, np.array([1.75], ml_dtypes.float8_e4m3fn))
    assert y[0] == 1.75
