"""The W8A8 product of lesson 24, against NumPy."""

import numpy as np
import pytest
from helpers import ROOT
from ml_dtypes import bfloat16

from hub_kernel_ext import KernelError, fresh, load

# m, n, k, blocks. The edges are those of a 32-byte block, a fractal, a repeat, a vector core's half and a tile.
SHAPES = [
    (1, 1, 1, 1),
    (1, 300, 70, 24),
    (2, 7, 31, 1),
    (3, 9, 33, 2),
    (15, 17, 127, 1),
    (17, 63, 129, 1),
    (18, 65, 32, 1),
    (127, 255, 511, 1),
    (128, 256, 64, 1),
    (129, 257, 513, 1),
    (300, 1000, 100, 5),
    (130, 33, 40, 24),
    (2, 256 * 40, 16, 1),  # more tiles than a flag can count
    (8, 1024, 3072, 20),
]


@pytest.fixture(scope="module")
def w8a8_matmul():
    return load(ROOT / "kernels/llm/w8a8_matmul.asc").w8a8_matmul


def operands(m, n, k):
    rng = np.random.default_rng([m, n, k])
    x, w = (rng.integers(-128, 128, (rows, k), np.int8) for rows in (m, n))
    x_scale, w_scale = (rng.uniform(0.001, 0.1, rows).astype(np.float32) for rows in (m, n))
    return x, x_scale, w, w_scale


def checked(kernel, blocks, x, x_scale, w, w_scale):
    """Within half a step of bfloat16, and the little that three roundings to float add."""
    expected = x.astype(np.float64) @ w.T.astype(np.float64) * x_scale[:, None] * w_scale
    y, workspace = fresh(np.empty(expected.shape, bfloat16)), fresh(np.empty((blocks, 2, 128, 256), np.int32))
    run = kernel[blocks](x, x_scale, w, w_scale, y, workspace, *y.shape, x.shape[1])
    assert run.expect(y, expected, rtol=2**-8 + 1e-6, atol=0).findings == []
    return run


@pytest.mark.parametrize(("m", "n", "k", "blocks"), SHAPES)
def test_ragged_sizes(w8a8_matmul, m, n, k, blocks):
    checked(w8a8_matmul, blocks, *operands(m, n, k))


def test_the_largest_sums_and_a_token_of_zeros(w8a8_matmul):
    x, x_scale, w, w_scale = operands(3, 2, 65535)
    x[0], x[1], x_scale[1], w[0], w[1] = -128, 0, 0, -128, 127
    checked(w8a8_matmul, 1, x, x_scale, w, w_scale)


def test_it_takes_what_the_quantiser_of_lesson_21_makes(w8a8_matmul):
    m, n, k = 37, 300, 333
    x, residual = np.random.default_rng(0).normal(size=(2, m, k)).astype(bfloat16)
    q, scale, w, w_scale = operands(m, n, k)
    quantise = load(ROOT / "kernels/llm/add_rms_norm_quant.asc").add_rms_norm_quant
    quantise[8](x, residual, np.ones(k, bfloat16), fresh(q), fresh(scale), np.empty_like(x), m, k, 1e-6)
    y, workspace = fresh(np.empty((m, n), bfloat16)), np.empty((3, 2, 128, 256), np.int32)
    run = w8a8_matmul[3](q, scale, w, w_scale, y, workspace, m, n, k)

    summed = x.astype(np.float64) + residual.astype(np.float64)
    expected = summed / np.sqrt(np.mean(summed**2, axis=1, keepdims=True)) @ (w.T * w_scale)
    assert run.findings == []
    # A step is about 0.025 of a row's RMS, and rounding to it errs by 0.29 steps.
    assert np.linalg.norm(y.astype(np.float64) - expected) < 0.01 * np.linalg.norm(expected)


def test_the_vector_work_hides_behind_the_product(w8a8_matmul):
    m, n, k = 512, 6144, 1024
    x, x_scale, w, w_scale = operands(m, n, k)
    cube_only = load(ROOT / "kernels/llm/linear_int8.asc").linear_int8
    alone = cube_only[24](x, w, w_scale.view(np.uint32).astype(np.uint64), np.zeros((m, n), np.float16), m, n, k)
    assert checked(w8a8_matmul, 24, x, x_scale, w, w_scale).estimated_us < 1.25 * alone.estimated_us


def test_no_tokens_are_no_work(w8a8_matmul):
    _, _, w, w_scale = operands(0, 16, 16)
    assert w8a8_matmul[2](None, None, w, w_scale, None, None, 0, 16, 16).bytes_moved == 0


@pytest.mark.parametrize(
    ("sizes", "message"),
    [((1, 1, 0), "k must"), ((1, 1, 65536), "k must"), ((-1, 1, 1), "m and n"), ((1, 2**30 + 1, 1), "m and n")],
)
def test_a_size_past_a_limit_is_refused(w8a8_matmul, sizes, message):
    with pytest.raises(KernelError, match=message):
        w8a8_matmul[1](*operands(1, 1, 1), np.zeros(1, bfloat16), np.zeros(2 * 128 * 256, np.int32), *sizes)
