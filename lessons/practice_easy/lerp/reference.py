import numpy as np

PERIOD = 10007  # a large case repeats this many values, which is quick; a prime, so that no tile lines up with it
TOLERANCES = {"float32": 1e-5, "float16": 0.02}


def check(answer, rng, shape, dtype, weight):
    a, b = (rng.uniform(-8, 8, (2, PERIOD)) * rng.choice([1, 1, 0.01], (2, PERIOD))).astype(dtype)
    if weight == "each":
        w, weight_shape = rng.uniform(-0.1, 1.1, PERIOD).clip(0, 1).astype(dtype), shape
    else:
        w, weight_shape = np.full(PERIOD, weight, dtype), [1, 1] if len(shape) == 3 else [1]
    expected = a + w * (b.astype(np.float64) - a)
    y = answer.lerp(np.resize(a, shape), np.resize(b, shape), np.resize(w, weight_shape))
    y.expect(np.resize(expected, shape), rtol=0, atol=TOLERANCES[dtype])
    ends = np.flatnonzero(np.resize((w == 0) | (w == 1), y.size))
    is_exact = np.array_equal(np.asarray(y).ravel()[ends], np.where(w == 0, a, b)[ends % PERIOD])
    answer.require(is_exact, "A weight of 0 must give exactly `a`, and a weight of 1 exactly `b`.")
