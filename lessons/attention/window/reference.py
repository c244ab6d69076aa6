import numpy as np


def check(answer, rng, rows, first_query, first_key, window):
    back = (first_query + np.arange(rows))[:, None] - (first_key + np.arange(64))
    seen = (back >= 0) & (back < window)
    scores = np.where(seen, rng.normal(size=seen.shape), np.nan).astype(np.float32)
    out = np.zeros_like(scores)
    expected = np.where(seen, scores, -3.0e38)
    answer.hide_tile[1](scores, out, rows, first_query, first_key, window).expect(out, expected)
