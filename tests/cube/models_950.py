"""Numbers in the types of Ascend 950's cube, as their bytes and their values."""

import ml_dtypes
import numpy as np
from cube_models import HERE, raw
from helpers import build

SOC = "--soc Ascend950"

# ml_dtypes lacks these two. HiFloat8 is from its paper: a prefix says how many exponent bits follow.
HIFLOAT8 = {
    0x00: 0,
    0x08: 1,
    0x0C: 1.5,
    0x0F: 1.875,
    0x10: 2,
    0x14: 3,
    0x18: 0.5,
    0x20: 4,
    0x22: 5,
    0x28: 8,
    0x30: 0.25,
}
E1M2 = np.arange(8) / 4
IN_ML_DTYPES = {
    "half": np.float16,
    "float": np.float32,
    "int8": np.int8,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
    "e2m1": ml_dtypes.float4_e2m1fn,
}
BITS = {"half": 16, "float": 32, "e2m1": 4, "e1m2": 4}


def numbers(rng, name, *shape):
    """Codes, one in each element, and their values. Sums of their products are exact in a float."""
    signs = rng.integers(2, size=shape)
    if name == "hif8":
        codes = rng.choice(list(HIFLOAT8), shape).astype(np.uint8)
        signs *= codes != 0
        return (codes | signs << 7).astype(np.uint8), np.vectorize(HIFLOAT8.get, [float])(codes) * (1 - 2 * signs)
    if name == "e1m2":
        codes = rng.integers(8, size=shape)
        return (codes | signs << 3).astype(np.uint8), E1M2[codes] * (1 - 2 * signs)
    codes = (rng.integers(-12, 13, shape) / (1 if name == "int8" else 2)).astype(IN_ML_DTYPES[name])
    return codes, codes.astype(np.float64)


def packed(codes, name):
    return raw(codes, "int4" if BITS.get(name) == 4 else None)


def scales_for(rng, values):
    """For rows along K: the codes of the scales, and the scaled values."""
    rows, depth = values.shape
    factors = 2.0 ** rng.integers(-2, 2, (rows, -(-depth // 64) * 2))
    return factors.astype(ml_dtypes.float8_e8m0fnu).view(np.uint8), values * factors.repeat(32, 1)[:, :depth]


def built(name):
    return build((HERE / name).read_text(), SOC)
