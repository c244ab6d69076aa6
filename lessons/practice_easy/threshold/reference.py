import numpy as np

PERIOD = 10007  # a large case repeats this many values, which is quick; a prime, so that no tile lines up with it


def check(answer, rng, shape, dtype, threshold, value):
    if dtype == "int32":
        edges = np.clip([threshold - 1, threshold, threshold + 1, -(2**31), 2**31 - 1], -(2**31), 2**31 - 1)
        x = rng.integers(-(2**31), 2**31, PERIOD) >> rng.integers(0, 31, PERIOD)
    else:
        below, above = np.nextafter(np.array(threshold, dtype), np.array([-np.inf, np.inf], dtype))
        edges = [below, threshold, above, np.nan, -np.inf, np.inf]
        x = rng.normal(threshold, 5, PERIOD)
    x = np.where(rng.random(PERIOD) < 0.4, rng.choice(edges, PERIOD), x).astype(dtype)
    expected = np.where(x.astype(np.float64) <= threshold, value, x).astype(dtype)
    answer.threshold(np.resize(x, shape), threshold, value).expect(np.resize(expected, shape), rtol=0, atol=0)
