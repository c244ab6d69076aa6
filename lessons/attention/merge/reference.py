import numpy as np


def check(answer, rng, parts, centre, peak):
    scores, values = rng.normal(centre, 1, (parts, 5)), rng.normal(size=(parts, 5, 64))
    if peak != "none":
        scores[{"first": 0, "last": -1}[peak], 2] += 200
    scores = np.float64(np.float32(scores))
    weights = np.exp(scores - scores.max())
    expected = np.einsum("pk,pkd->d", weights, values) / weights.sum()

    tops = scores.max(axis=1)
    own = np.exp(scores - tops[:, None])
    pieces = (np.float32(each) for each in (tops, own.sum(axis=1), np.einsum("pk,pkd->pd", own, values)))
    out = np.full(64, np.nan, np.float32)
    answer.merge_parts[1](*pieces, out, parts).expect(out, expected, rtol=1e-4, atol=1e-5)
