import numpy as np


def check(answer, rng, columns, blocks):
    centres = [300, -300, 0, 1e30, -3.39e38]
    # Whoever overlooks one of these peaks overflows.
    peaks = [0, columns - 1, columns // 2, 4095, 4096, columns - 2, rng.integers(columns)]
    x = rng.normal(0, 2, (len(centres) + len(peaks), columns))
    x[: len(centres)] += np.array(centres)[:, None]
    x[np.arange(len(centres), len(x)), np.array(peaks) % columns] += 200
    x = x.astype(np.float32)
    y = np.full_like(x, np.nan)
    powers = np.exp(x.astype(np.float64) - x.max(axis=1, keepdims=True))
    expected = powers / powers.sum(axis=1, keepdims=True)
    # In a long row every result is tiny, and the default atol would pass zeros.
    answer.long_softmax[blocks](x, y, len(x), columns).expect(y, expected, rtol=1e-4, atol=1e-12)
