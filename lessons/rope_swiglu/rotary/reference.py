import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, tokens, heads, dim, blocks):
    x = rng.normal(size=(tokens, heads, dim)).astype(bfloat16)
    angles = rng.uniform(0, 2 * np.pi, (300, dim // 2))
    table = np.hstack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    positions = rng.integers(len(table), size=tokens, dtype=np.int32)
    positions[0], positions[-1] = 0, len(table) - 1
    a, b = np.split(x.astype(np.float64), 2, axis=-1)
    cos, sin = np.split(table[positions, None], 2, axis=-1)
    expected = np.concatenate([a * cos - b * sin, b * cos + a * sin], axis=-1)
    y = np.full_like(x, np.nan)
    # Half a step of bfloat16 is at most 0.39%.
    answer.rotary[blocks](x, table, positions, y, tokens, heads, dim).expect(y, expected, rtol=4e-3, atol=1e-5)
