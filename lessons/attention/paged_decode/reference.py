import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, lengths, heads, dim, page, blocks):
    (heads, kv_heads), batch, max_pages = heads, len(lengths), -(-max(lengths) // page) + 1
    scale = rng.uniform(0.1, 0.15)
    table = rng.permutation(batch * max_pages).reshape(batch, max_pages).astype(np.int32)
    caches = np.full((2, table.size, page, kv_heads, dim), np.nan, bfloat16)
    q = rng.normal(0, 2, (batch, heads, dim)).astype(bfloat16)
    # Scores are far above or below zero. For one head the first key towers over the rest, and for another the last.
    q[..., :3] = 32, 0, 0
    q[:, 0, 1] = q[:, -1, 2] = 32
    expected = np.empty(q.shape)
    for sequence, length in enumerate(lengths):
        k, v = rng.normal(size=(2, length, kv_heads, dim)).astype(bfloat16)
        k[..., 0] = 64 * (-1) ** sequence
        k[0, :, 1] = k[-1, :, 2] = 48
        token = np.arange(length)
        caches[:, table[sequence, token // page], token % page] = k, v
        table[sequence, -(-length // page) :] = -1
        k, v = (np.float64(each).repeat(heads // kv_heads, axis=1) for each in (k, v))
        scores = scale * np.einsum("hd,thd->ht", np.float64(q[sequence]), k)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        expected[sequence] = np.einsum("ht,thd->hd", weights, v) / weights.sum(axis=1, keepdims=True)
    out = np.full_like(q, np.nan)
    sizes = batch, heads, kv_heads, dim, page, max_pages
    run = answer.paged_decode[blocks](q, *caches, table, np.int32(lengths), out, *sizes, scale)
    run.expect(out, expected, rtol=4e-3, atol=1e-3)
