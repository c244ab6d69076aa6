"""The mixture-of-experts kernels of lesson 26, against NumPy."""

from functools import cache

import numpy as np
import pytest
from helpers import ROOT
from ml_dtypes import bfloat16

from hub_kernel_ext import KernelError, fresh, load


@cache
def module(name):
    return load(ROOT / f"kernels/llm/{name}.asc")


def blank(shape, dtype):
    return fresh(np.empty(shape, dtype))


def top_k(scores, k, blocks):
    chosen, weights = blank((len(scores), k), np.int32), blank((len(scores), k), np.float32)
    return module("moe_top_k").moe_top_k[blocks](scores, chosen, weights, *scores.shape, k), chosen, weights


def scatter(x, chosen, experts, blocks, counted=None):
    (tokens, hidden), k, kernels = x.shape, chosen.shape[1], module("moe_scatter")
    counts = blank((counted or blocks, experts), np.int32)
    ordered, rows, ends = blank((tokens * k, hidden), bfloat16), blank(chosen.shape, np.int32), blank(experts, np.int32)
    assert not kernels.moe_count[len(counts)](chosen, counts, tokens, experts, k, len(counts)).findings
    run = kernels.moe_scatter[blocks](x, chosen, counts, ordered, rows, ends, tokens, hidden, experts, k, len(counts))
    return run, ordered, rows, ends


def combine(results, rows, weights, blocks):
    (tokens, k), hidden = rows.shape, results.shape[1]
    y = blank((tokens, hidden), bfloat16)
    return module("moe_combine").moe_combine[blocks](results, rows, weights, y, tokens, hidden, k), y


def grouped(x, w, ends, blocks):
    y = blank((len(x), w.shape[1]), bfloat16)
    return module("grouped_matmul").grouped_matmul[blocks](x, w, np.int32(ends), y, *w.shape), y


@pytest.mark.parametrize("kind", ["spread", "tied", "masked"])
@pytest.mark.parametrize(
    ("tokens", "experts", "k", "blocks"),
    [
        (1, 1, 1, 1),
        (3, 8, 8, 48),
        (15, 31, 2, 1),
        (16, 33, 7, 1),
        (17, 127, 8, 1),
        (512, 128, 8, 48),
        (70, 129, 6, 2),
        (9, 256, 8, 100),
        (33, 257, 1, 2),
        (20, 384, 8, 3),
        (50, 512, 5, 1),
    ],
)
def test_top_k(kind, tokens, experts, k, blocks):
    rng = np.random.default_rng([tokens, experts])
    scores = rng.integers(-203, -200, (tokens, experts)) if kind == "tied" else rng.normal(0, 3, (tokens, experts))
    scores = scores.astype(bfloat16)
    if kind == "masked":
        scores[:, :-1] = -np.inf  # which ties with the kernel's padding
    exact = scores.astype(np.float64)
    best = np.argsort(-exact, axis=1, kind="stable")[:, :k]
    powers = np.exp(np.take_along_axis(exact, best, axis=1))
    run, chosen, weights = top_k(scores, k, blocks)
    assert not run.expect(chosen, best).expect(weights, powers / powers.sum(axis=1, keepdims=True)).findings


PAIRS = [
    (1, 1, 1, 1, 1),
    (2, 15, 7, 2, 48),
    (33, 17, 9, 3, 16),
    (100, 16, 8, 8, 17),
    (513, 200, 128, 8, 48),
    (150, 33, 512, 5, 100),
    (5, 8192, 512, 8, 2),
    (1100, 8, 3, 8, 1),
]


@pytest.mark.parametrize("is_lopsided", [False, True])
@pytest.mark.parametrize(("tokens", "hidden", "experts", "k", "blocks"), PAIRS)
def test_scatter(is_lopsided, tokens, hidden, experts, k, blocks):
    rng = np.random.default_rng([tokens, hidden])
    x = rng.normal(size=(tokens, hidden)).astype(bfloat16)
    chosen = rng.integers(0, experts, (tokens, k), np.int32)
    if is_lopsided:
        chosen[rng.random(chosen.shape) < 0.95] = experts - 1
    order = np.argsort(chosen.ravel(), kind="stable")
    run, ordered, rows, ends = scatter(x, chosen, experts, blocks)
    run.expect(ordered, x[order // k], rtol=0, atol=0).expect(rows, np.argsort(order).reshape(tokens, k))
    assert not run.expect(ends, np.bincount(chosen.ravel(), minlength=experts).cumsum()).findings


@pytest.mark.parametrize(("tokens", "hidden", "k", "blocks"), [(t, h, k, blocks) for t, h, _, k, blocks in PAIRS])
def test_combine(tokens, hidden, k, blocks):
    rng = np.random.default_rng([tokens, hidden])
    results = rng.normal(size=(tokens * k, hidden)).astype(bfloat16)
    rows, weights = np.int32(rng.permutation(tokens * k)).reshape(tokens, k), rng.random((tokens, k), np.float32)
    expected = np.einsum("tk,tkh->th", weights, results[rows].astype(np.float64))
    run, y = combine(results, rows, weights, blocks)
    assert not run.expect(y, expected, rtol=2**-8, atol=1e-5).findings  # one rounding


@pytest.mark.parametrize(
    ("sizes", "n", "k", "blocks"),
    [
        ([1], 1, 1, 1),
        ([0, 0, 2, 0], 17, 33, 24),
        ([15, 16, 17, 1, 0], 255, 65, 2),
        ([127, 0, 128, 129], 257, 15, 5),
        ([2, 700, 0, 3], 513, 257, 24),
        ([0, 2, 3, 0] * 32, 40, 64, 50),
        ([3, 2], 16, 65535, 1),
    ],
)
def test_grouped_matmul(sizes, n, k, blocks):
    """Whole numbers keep every sum exact, so the only rounding is the last."""
    rng, ends = np.random.default_rng([n, k]), np.cumsum(sizes)
    x, w = (np.float32(rng.integers(-8, 9, shape)) for shape in ((ends[-1], k), (len(sizes), n, k)))
    expected = np.concatenate([rows @ own.T for rows, own in zip(np.split(x, ends[:-1]), w, strict=True)])
    run, y = grouped(x.astype(bfloat16), w.astype(bfloat16), ends, blocks)
    assert not run.expect(y, expected.astype(bfloat16), rtol=0, atol=0).findings


@pytest.mark.parametrize("sizes", [[0, 1024, 0, 0], [128] * 8])
def test_grouped_matmul_shares_its_parts_whatever_the_groups(sizes):
    x, w = np.ones((1024, 1024), bfloat16), np.ones((len(sizes), 128, 1024), bfloat16)
    alone, shared = (grouped(x, w, np.cumsum(sizes), blocks)[0].estimated_us for blocks in (1, 8))
    assert shared < alone / 4


def test_no_tokens_leave_every_expert_empty():
    assert not top_k(np.ones((0, 4), bfloat16), 2, 3)[0].findings
    run, ordered, rows, ends = scatter(np.ones((0, 16), bfloat16), np.zeros((0, 2), np.int32), 4, 3)
    assert not run.expect(ends, np.zeros(4)).findings
    assert not grouped(ordered, np.ones((4, 16, 16), bfloat16), ends, 3)[0].findings
    assert not combine(ordered, rows, np.ones((0, 2), np.float32), 3)[0].findings


def ones(*shape):
    return np.ones(shape, bfloat16)


@pytest.mark.parametrize(
    ("launch", "message"),
    [
        (lambda: top_k(ones(1, 16), 9, 1), "k <= 8"),
        (lambda: top_k(ones(1, 2), 3, 1), "k <= experts"),
        (lambda: top_k(ones(1, 513), 1, 1), "experts <= 512"),
        (lambda: scatter(ones(1, 8), np.int32([[4]]), 4, 1), "no expert 4"),
        (lambda: scatter(ones(1, 8), np.int32([[-1]]), 4, 1), "no expert -1"),
        (lambda: scatter(ones(1, 8), np.int32([[0]]), 513, 1), "experts <= 512"),
        (lambda: scatter(ones(1, 8193), np.int32([[0]]), 4, 1), "hidden <= 8192"),
        (lambda: scatter(ones(8, 8), np.zeros((8, 1), np.int32), 4, 2, counted=4), "for each block"),
        (lambda: scatter(ones(8, 8), np.zeros((8, 1), np.int32), 4, 4, counted=2), "for each block"),
        (lambda: combine(ones(1, 8), np.int32([[1]]), np.float32([[1]]), 1), "no row 1"),
        (lambda: combine(ones(1, 8193), np.int32([[0]]), np.float32([[1]]), 1), "hidden <= 8192"),
        (lambda: grouped(ones(2, 16), ones(2, 16, 16), [2, 1], 1), "never fall"),
        (lambda: grouped(ones(1, 65536), ones(1, 1, 65536), [1], 1), "k <= 65535"),
    ],
)
def test_an_input_past_a_limit_is_refused(launch, message):
    with pytest.raises(KernelError, match=message):
        launch()
