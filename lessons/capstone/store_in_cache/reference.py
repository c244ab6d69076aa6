import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, start, tokens, width, page, blocks):
    table = rng.permutation((start + tokens) // page + 4).astype(np.int32)
    k, v = rng.normal(size=(2, tokens, width)).astype(bfloat16)
    k_cache, v_cache = expected = rng.normal(size=(2, table.size, page, width)).astype(bfloat16)
    expected = expected.copy()
    positions = start + np.arange(tokens)
    expected[:, table[positions // page], positions % page] = k, v
    run = answer.store_in_cache[blocks](k, v, k_cache, v_cache, table, start, tokens, width, page)
    for cache, right in zip((k_cache, v_cache), expected, strict=True):
        run.expect(cache, right, rtol=0, atol=0, partial=True)
