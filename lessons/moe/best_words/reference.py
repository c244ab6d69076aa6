import numpy as np


def check(answer, rng, length, scores):
    values = {
        "random": rng.normal(size=length) - 10,
        "tied": rng.integers(-3, 3, length),
        "rising": np.arange(length),
        "falling": -np.arange(length),
        "one list": rng.random(length) + (np.arange(length) // 32 == length // 64),  # the middle one has all the best
    }[scores].astype(np.float32)
    words = np.full(32, 2**32 - 1, np.uint32)
    answer.best_words[1](values, words, length).expect(words, np.argsort(-values, kind="stable")[:32])
