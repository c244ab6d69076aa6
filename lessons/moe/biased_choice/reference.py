import numpy as np


def check(answer, rng, experts, most_k, tokens, blocks):
    k = min(most_k, experts)
    # Eighths add exactly, and often tie. Some biases are far below zero, to beat a padding that is merely small.
    affinity = np.float32(rng.integers(1, 9, (tokens, experts)) / 8)
    bias = np.float32(rng.integers(-12, 4, experts) / 8 - 4096 * rng.integers(0, 2))
    best = np.argsort(-(affinity + bias), axis=1, kind="stable")[:, :k]
    own = np.take_along_axis(affinity.astype(np.float64), best, axis=1)
    chosen, weights = np.full((tokens, k), -1, np.int32), np.full((tokens, k), np.nan, np.float32)
    run = answer.biased_choice[blocks](affinity, bias, chosen, weights, tokens, experts, k)
    run.expect(chosen, best).expect(weights, own / own.sum(axis=1, keepdims=True))
