"""NumPy models of the cube's layouts, and test data that every cube type holds exactly."""

from pathlib import Path

import ml_dtypes
import numpy as np

HERE = Path(__file__).parent / "cube"

# In the order of the kernels' `type` argument. int4 values are kept in int8 until they are packed.
TYPES = {"half": np.float16, "bfloat16": ml_dtypes.bfloat16, "float": np.float32, "int8": np.int8, "int4": np.int8}
C0 = {"half": 16, "bfloat16": 16, "float": 8, "int8": 32, "int4": 64}


def type_number(name):
    return list(TYPES).index(name)


def sum_type(name):
    return np.int32 if name.startswith("int") else np.float32


def values(rng, name, *shape):
    most = 128 if name == "int8" else 8
    return rng.integers(-most, most, shape).astype(TYPES[name])


def raw(array, name=None):
    """The bytes of an array, as the device holds them."""
    flat = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return flat[0::2] & 15 | flat[1::2] << 4 if name == "int4" else flat.copy()


def round_up(value, unit):
    return -(-value // unit) * unit


def padded(matrix, rows, columns, value=0):
    """Grown to multiples of these sizes."""
    growth = [(0, -size % unit) for size, unit in zip(matrix.shape, (rows, columns), strict=True)]
    return np.pad(matrix.astype(np.float64), growth, constant_values=value).astype(matrix.dtype)


def fractals(matrix, width, value=0):
    """Indexed by fractal row, fractal column, row and column."""
    grown = padded(matrix, 16, width, value)
    return grown.reshape(-1, 16, grown.shape[1] // width, width).transpose(0, 2, 1, 3)


def nz(matrix, width, value=0):
    return fractals(matrix, width, value).transpose(1, 0, 2, 3)


def product(a, b):
    return a.astype(np.float64) @ b.astype(np.float64)


def scale_word(scale, offset=0, signed=True):
    """A quantising parameter of Fixpipe. `scale` must fit in 10 bits of fraction."""
    return int(np.float32(scale).view(np.uint32)) | (int(offset) & 511) << 37 | signed << 46


def quantised(sums, scale, offset, dtype):
    scaled = sums.astype(np.float32) * np.float32(scale)
    if dtype == np.float16:
        return scaled.astype(dtype)
    limits = np.iinfo(dtype)
    return np.clip(np.clip(np.rint(scaled), -256, 255) + offset, limits.min, limits.max).astype(dtype)


# The fields of a TCubeTiling, as programs that build one word by word know them.
_SIZES = "usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM stepN"
_MODES = "isBias transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM"
_BUFFERS = "singleBatchN stepKa stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C"
_LAYOUTS = [matrix + axis for matrix in "ABC" for axis in "bsngd"]
TILING_FIELDS = [*f"{_SIZES} {_MODES} {_BUFFERS}".split(), *_LAYOUTS, "BatchNum", "mxTypePara"]


def tiling(m, n, k, **fields):
    """For one core and the smallest base blocks, unless the fields say otherwise."""
    shape = {"M": m, "N": n, "Ka": k, "Kb": k, "singleCoreM": m, "singleCoreN": n, "singleCoreK": k}
    given = shape | {"baseM": 16, "baseN": 16, "baseK": 16, "isBias": 0, "iterateOrder": 0} | fields
    return np.array([given.get(name, 1) for name in TILING_FIELDS], np.int32)


def workspace():
    return np.zeros(16 << 20, np.uint8)
