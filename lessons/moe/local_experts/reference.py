import numpy as np


def check(answer, rng, tokens, k, width, blocks):
    is_local = rng.random((tokens, k)) < 0.6
    is_local[tokens // 2], is_local[0] = False, True
    rows = np.full((tokens, k), -1, np.int32)
    rows[is_local] = rng.permutation(is_local.sum())
    results = rng.normal(size=(is_local.sum(), width)).astype(np.float32)
    shared = rng.normal(size=(tokens, width)).astype(np.float32)
    weights = rng.uniform(0.1, 1, (tokens, k)).astype(np.float32)
    expected = shared + np.einsum("tk,tkw->tw", weights * is_local, results[rows].astype(np.float64))
    y = np.full_like(shared, np.nan)
    answer.combine_local[blocks](results, rows, weights, shared, y, tokens, width, k).expect(y, expected, atol=1e-5)
