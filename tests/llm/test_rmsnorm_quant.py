"""The finished kernels of lesson 21, against NumPy in float64."""

from functools import cache

import numpy as np
import pytest
from helpers import ROOT
from ml_dtypes import bfloat16

from hub_kernel_ext import KernelError, fresh, load

EPS = 1e-5
# Around a block, a repeat, a fold, and the widest row with two buffers.
WIDTHS = [1, 15, 16, 17, 63, 64, 65, 127, 128, 129, 193, 1000, 4096, 4097, 7168, 7680, 7681, 8191, 8192]
SIZES = [(7, columns, 3) for columns in WIDTHS] + [(1, 1, 1), (1, 256, 48), (5, 300, 8), (130, 1024, 60)]


@cache
def plain():
    return load(ROOT / "kernels/llm/add_rms_norm.asc").residual_rms_norm


@cache
def quantising():
    return load(ROOT / "kernels/llm/add_rms_norm_quant.asc").add_rms_norm_quant


def problem(rows, columns):
    """The inputs, the rounded sum and the exact result. Rows are plain, small beside eps, large and zero."""
    rng = np.random.default_rng([rows, columns])
    x, residual = (rng.normal(size=(2, rows, columns)) * np.resize([1, 1e-3, 1e4, 0, 1], (rows, 1))).astype(bfloat16)
    x[0, -1], x[-1, 0] = -90, 90
    gamma = (rng.uniform(0.5, 2, columns) * rng.choice([-1, 1], columns)).astype(bfloat16)
    total = (x.astype(np.float64) + residual.astype(np.float64)).astype(bfloat16).astype(np.float64)
    exact = total / np.sqrt((total**2).mean(axis=1, keepdims=True) + EPS) * gamma.astype(np.float64)
    return (x, residual, gamma), total, exact


@pytest.mark.parametrize(("rows", "columns", "blocks"), SIZES)
def test_the_plain_kernel_rounds_once(rows, columns, blocks):
    inputs, expected_total, exact = problem(rows, columns)
    y, total = fresh(inputs[0].copy()), fresh(inputs[0].copy())
    run = plain()[blocks](*inputs, y, total, rows, columns, EPS)
    assert run.expect(total, expected_total, rtol=0, atol=0).expect(y, exact, rtol=4e-3, atol=0).findings == []


@pytest.mark.parametrize(("rows", "columns", "blocks"), SIZES)
def test_the_quantising_kernel_is_within_half_a_step(rows, columns, blocks):
    inputs, expected_total, exact = problem(rows, columns)
    q, scale, total = np.full(exact.shape, -128, np.int8), np.full(rows, np.nan, np.float32), fresh(inputs[0].copy())
    step = np.abs(exact).max(axis=1) / 127
    levels = exact / np.where(step > 0, step, 1)[:, None]
    run = quantising()[blocks](*inputs, q, scale, total, rows, columns, EPS)
    run.expect(total, expected_total, rtol=0, atol=0).expect(scale, step, atol=0).expect(q, levels, atol=0.501)
    assert run.findings == []


def test_the_plain_kernel_works_in_place():
    (x, residual, gamma), total, exact = problem(9, 1001)
    run = plain()[2](x, residual, gamma, x, residual, 9, 1001, EPS)
    assert run.expect(residual, total, rtol=0, atol=0).expect(x, exact, rtol=4e-3, atol=0).findings == []


def test_the_quantising_kernel_may_store_the_sum_over_the_residual():
    (x, residual, gamma), total, exact = problem(9, 1001)
    q, scale = np.empty(x.shape, np.int8), np.empty(9, np.float32)
    run = quantising()[2](x, residual, gamma, q, scale, residual, 9, 1001, EPS)
    assert run.expect(residual, total, rtol=0, atol=0).expect(scale, np.abs(exact).max(axis=1) / 127).findings == []


@pytest.mark.parametrize("columns", [0, 8193])
def test_a_width_past_the_limits_is_refused(columns):
    (x, residual, gamma), _, _ = problem(1, 8193)
    with pytest.raises(KernelError, match="1 to 8192 columns"):
        plain()[1](x, residual, gamma, x.copy(), x.copy(), 1, columns, EPS)
    q, scale = np.empty(x.shape, np.int8), np.empty(1, np.float32)
    with pytest.raises(KernelError, match="1 to 8192 columns"):
        quantising()[1](x, residual, gamma, q, scale, x.copy(), 1, columns, EPS)
