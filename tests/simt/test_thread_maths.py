"""The maths of threads, against NumPy and Python's own. One kernel computes every row."""

import math
from fractions import Fraction
from functools import cache
from statistics import NormalDist

import ml_dtypes
import numpy as np
import pytest
from helpers import build

COUNT = 64
RANDOM = np.random.default_rng(0)
# a lies within (0, 1), b within (1, 9), and c around 0 with some ties.
A, B = RANDOM.uniform(0.02, 0.98, COUNT).astype(np.float32), RANDOM.uniform(1, 9, COUNT).astype(np.float32)
C = np.concatenate([np.arange(-4, 4, 0.5), RANDOM.normal(0, 30, COUNT - 16)]).astype(np.float32)
I, J = RANDOM.integers(-(2**31), 2**31, (2, COUNT), np.int32)  # noqa: E741
a, b, c = (each.astype(np.float64) for each in (A, B, C))
i, j = I.astype(object), J.astype(object)
u, v = i % 2**32, j % 2**32


def each(function, *arrays):
    return np.array(list(map(function, *arrays)), np.float64)


def away(x):
    return np.sign(x) * np.floor(np.abs(x) + 0.5)


def bessel(order, x, sign):
    terms = (Fraction(sign) ** k * (Fraction(x) / 2) ** (2 * k + order) / math.factorial(k) for k in range(40))
    return float(sum(term / math.factorial(k + order) for k, term in enumerate(terms)))


def rounded(x, dtype, mode):
    """To a narrower float, by its neighbours."""
    near = x.astype(dtype)
    down, up = (np.nextafter(near, np.full_like(near, side)) for side in (-np.inf, np.inf))
    low = np.where(near.astype(np.float64) > x, down, near).astype(np.float64)
    high = np.where(near.astype(np.float64) < x, up, near).astype(np.float64)
    return {"rn": near.astype(np.float64), "rd": low, "ru": high, "rz": np.where(x > 0, low, high)}[mode]


H, G = A.astype(np.float16), B.astype(np.float16)
BF = A.astype(ml_dtypes.bfloat16).astype(np.float64)
WHOLE = {"rn": np.rint, "rz": np.trunc, "rd": np.floor, "ru": np.ceil, "rna": away}
CLOSE = {
    **{f"{name}f(a)": getattr(np, name)(a) for name in ("exp", "exp2", "log", "sqrt", "sin", "tanh", "cbrt", "log1p")},
    "exp10f(a)": 10**a,
    "powf(b, a)": b**a,
    "rsqrtf(b)": b**-0.5,
    "rcbrtf(b)": b ** (-1 / 3),
    "sinpif(b)": np.sin(np.pi * b),
    "cospif(b)": np.cos(np.pi * b),
    "tanpif(b)": np.tan(np.pi * b),
    "erfinvf(a)": each(NormalDist().inv_cdf, (a + 1) / 2) / math.sqrt(2),
    "erfcinvf(a)": -each(NormalDist().inv_cdf, a / 2) / math.sqrt(2),
    "erfcxf(b)": np.exp(b * b) * each(math.erfc, b),
    "normcdff(a)": each(NormalDist().cdf, a),
    "normcdfinvf(a)": each(NormalDist().inv_cdf, a),
    "cyl_bessel_i0f(b)": np.i0(b),
    "cyl_bessel_i1f(b)": each(lambda x: bessel(1, x, 1), b),
    "jnf(2, b)": each(lambda x: bessel(2, x, -1), b),
    "fdividef(a, b)": a / b,
    "rhypotf(a, b)": 1 / np.hypot(a, b),
    "norm3df(a, b, c)": np.sqrt(a * a + b * b + c * c),
    "rnorm4df(a, b, c, a)": (2 * a * a + b * b + c * c) ** -0.5,
    "(sincosf(b, &s, &t), s - t)": np.sin(b) - np.cos(b),
    "(sincospif(a, &s, &t), s - t)": np.sin(np.pi * a) - np.cos(np.pi * a),
    "Simt::Exp(a)": np.exp(a),
    "Simt::Atan2(a, c)": np.arctan2(a, c),
    "Simt::Erf(a)": each(math.erf, a),
    "Simt::Lgamma(b)": each(math.lgamma, b),
}
EXACT = {
    **{f"__float2int_{mode}(c)": whole(c) for mode, whole in WHOLE.items()},
    **{f"__float2uint_{mode}(c)": np.maximum(whole(c), 0) for mode, whole in WHOLE.items()},
    **{f"__int2float_{mode}(i)": rounded(I.astype(np.float64), np.float32, mode) for mode in ("rn", "rz", "rd", "ru")},
    **{f"float(__float2half_{mode}(c))": rounded(c, np.float16, mode) for mode in ("rn", "rz", "rd", "ru")},
    "float(__float2bfloat16_rn(c))": C.astype(ml_dtypes.bfloat16),
    "float(__float2bfloat16_rz(c))": (C.view(np.uint32) & 0xFFFF0000).view(np.float32),
    "float(__float2half_rn_sat(c * 4096))": np.clip(c * 4096, -65504, 65504).astype(np.float16),
    "__float2int_rz(c * 1e9f)": np.clip(np.trunc(C * np.float32(1e9)).astype(np.float64), -(2**31), 2**31 - 1),
    "lroundf(c)": away(c),
    "llrintf(c)": np.rint(c),
    "ilogbf(b)": np.floor(np.log2(b)),
    "(s = modff(c, &t), t)": np.trunc(c),
    "(s = frexpf(c, &n), n)": np.frexp(c)[1],
    "__saturatef(c)": np.clip(c, 0, 1),
    "__float_as_int(c)": C.view(np.int32),
    "float(half(a) * half(b) + half(a))": H * G + H,
    "float(__hfma(half(a), half(b), half(a)))": (H.astype(np.float64) * G + H).astype(np.float16),
    "float(hsqrt(half(b)))": np.sqrt(G),
    "float((make_half2(a, b) + make_half2(b, b)).x)": H + G,
    "float(__hmaxx2(make_half2(b, a), make_half2(a, b)).y)": G,
    "__hgt(half(c), half(b))": C.astype(np.float16) > G,
    "float(bfloat16_t(a) * bfloat16_t(a))": (BF * BF).astype(ml_dtypes.bfloat16),
    "__e4m3x22float2(fp8(c, __ASC_E4M3)).x": C.astype(ml_dtypes.float8_e4m3fn),
    "__e4m3x22float2(fp8(c * 64, __ASC_E4M3)).x": np.clip(C * 64, -448, 448).astype(ml_dtypes.float8_e4m3fn),
    "__mulhi(i, j)": i * j >> 32,
    "__umulhi(i, j)": u * v >> 32,
    "__hadd(i, j)": i + j >> 1,
    "__urhadd(i, j)": u + v + 1 >> 1,
    "__usad(i, j, 0)": abs(u - v),
    "__umul24(i, j)": (u % 2**24) * (v % 2**24) % 2**32,
    "__popc(unsigned(i))": [each.bit_count() for each in u],
    "__clz(i >> 9 & 0xFFFFF)": [32 - (each >> 9 & 0xFFFFF).bit_length() for each in u],
    "__ffs(i)": [(each & -each).bit_length() for each in u],
    "__brev(unsigned(i))": [int(f"{each:032b}"[::-1], 2) for each in u],
    "__byte_perm(i, j, 0x5410)": u % 2**16 + (v % 2**16 << 16),
    "Simt::MulHi(i, j)": i * j >> 32,
    "Simt::UintDiv<uint32_t>(unsigned(i) / 2, magic, shift)": u // 2 // 37,
    "Simt::Max(i, j)": np.maximum(I, J),
    "Simt::Abs(c)": np.abs(c),
    "Simt::Cast<int32_t, float, RoundMode::CAST_FLOOR>(c)": np.floor(c),
}
ROWS = [*CLOSE, *EXACT]
SOURCE = """#include "kernel_operator.h"
#include "simt_api/asc_fp8.h"
using namespace AscendC;

__simt_callee__ inline float8_e4m3x2_t fp8(float x, __asc_fp8_interpretation_t format) {
  return __builtin_bit_cast(float8_e4m3x2_t, __asc_cvt_float2_to_fp8x2(make_float2(x, 0), __ASC_SATFINITE, format));
}

__simt_vf__ inline void rows(__gm__ float* floats, __gm__ int* integers, __gm__ double* out,
                             uint32_t magic, uint32_t shift) {
  const int at = threadIdx.x, count = blockDim.x, i = integers[at], j = integers[count + at];
  const float a = floats[at], b = floats[count + at], c = floats[2 * count + at];
  float s, t;
  int n;
ROWS
}

__global__ __vector__ void maths(__gm__ float* floats, __gm__ int* integers, __gm__ double* out) {
  uint32_t magic, shift;
  GetUintDivMagicAndShift(magic, shift, 37u);
  asc_vf_call<rows>(dim3(64), floats, integers, out, magic, shift);
}""".replace("ROWS", "\n".join(f"  out[{at} * count + at] = {row};" for at, row in enumerate(ROWS)))


@cache
def results():
    out = np.full((len(ROWS), COUNT), np.nan)
    run = build(SOURCE, "--soc Ascend950").maths[1](np.stack([A, B, C]), np.stack([I, J]), out)
    assert [each.text() for each in run.findings] == []
    return dict(zip(ROWS, out, strict=True))


@pytest.mark.parametrize("row", CLOSE)
def test_close(row):
    np.testing.assert_allclose(results()[row], CLOSE[row], rtol=1e-6, atol=2e-7)


@pytest.mark.parametrize("row", EXACT)
def test_exact(row):
    np.testing.assert_array_equal(results()[row], np.asarray(EXACT[row]).astype(np.float64))
