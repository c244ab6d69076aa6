"""The linear layers of lesson 23, against NumPy."""

import numpy as np
import pytest
from helpers import ROOT
from ml_dtypes import bfloat16

from hub_kernel_ext import KernelError, fresh, load

# m, n, k, blocks. The edges are those of a fractal, a slice, a slab and a part, for either dtype.
SHAPES = [
    (1, 1, 1, 1),
    (1, 40, 300, 24),
    (2, 15, 17, 3),
    (15, 17, 31, 1),
    (16, 16, 33, 1),
    (17, 144, 63, 1),
    (16, 160, 65, 1),
    (33, 255, 127, 2),
    (127, 256, 129, 1),
    (128, 257, 255, 1),
    (129, 513, 257, 5),
    (300, 1000, 511, 7),
    (300, 33, 513, 50),
    (3, 18, 65535, 2),
    (1, 4096, 1024, 24),
    (64, 128, 4096, 20),
]


@pytest.fixture(scope="module")
def linear_bf16():
    return load(ROOT / "kernels/llm/linear.asc").linear_bf16


@pytest.fixture(scope="module")
def linear_int8():
    return load(ROOT / "kernels/llm/linear_int8.asc").linear_int8


def bf16_run(kernel, m, n, k, blocks):
    """Whole numbers keep every sum exact, so the only rounding is the last."""
    rng = np.random.default_rng([m, n, k])
    x, w = (rng.integers(-8, 9, (rows, k), np.int8).astype(np.float32) for rows in (m, n))
    y = fresh(np.empty((m, n), bfloat16))
    run = kernel[blocks](x.astype(bfloat16), w.astype(bfloat16), y, m, n, k)
    return run.expect(y, (x @ w.T).astype(bfloat16), rtol=0, atol=0)


@pytest.mark.parametrize(("m", "n", "k", "blocks"), SHAPES)
def test_bfloat16(linear_bf16, m, n, k, blocks):
    assert bf16_run(linear_bf16, m, n, k, blocks).findings == []


@pytest.mark.parametrize(("m", "n", "k", "blocks"), SHAPES)
def test_int8(linear_int8, m, n, k, blocks):
    rng = np.random.default_rng([m, n, k])
    x, w = (rng.integers(-128, 128, (rows, k), np.int8) for rows in (m, n))
    bits = rng.uniform(1e-4, 1e-3, n).astype(np.float32).view(np.uint32)
    used = (bits & 0xFFFFE000).view(np.float32)  # the manual: Fixpipe drops the mantissa's low 13 bits
    y = fresh(np.empty((m, n), np.float16))
    run = linear_int8[blocks](x, w, bits.astype(np.uint64), y, m, n, k)
    assert run.expect(y, x.astype(np.float64) @ w.T.astype(np.float64) * used, rtol=5e-4, atol=1e-7).findings == []


def test_decoding_reads_the_weights_at_nearly_full_bandwidth(linear_bf16):
    analysis = bf16_run(linear_bf16, 1, 4096, 4096, 24).analysis()
    assert analysis.estimated_us < 1.25 * analysis.bandwidth_floor_us


def test_no_tokens_are_no_work(linear_bf16, linear_int8):
    assert linear_bf16[2](None, np.ones((16, 16), bfloat16), None, 0, 16, 16).bytes_moved == 0
    assert linear_int8[2](None, np.ones((16, 16), np.int8), np.ones(16, np.uint64), None, 0, 16, 16).bytes_moved == 0


@pytest.mark.parametrize(("m", "k", "message"), [(1, 0, "k must be"), (1, 65536, "k must be"), (-1, 16, "negative")])
def test_a_size_past_a_limit_is_refused(linear_bf16, linear_int8, m, k, message):
    x, w = np.ones((2, 1, max(k, 1)), np.int8)
    with pytest.raises(KernelError, match=message):
        linear_bf16[1](x.astype(bfloat16), w.astype(bfloat16), np.zeros(1, bfloat16), m, 1, k)
    with pytest.raises(KernelError, match=message):
        linear_int8[1](x, w, np.ones(1, np.uint64), np.zeros(1, np.float16), m, 1, k)
