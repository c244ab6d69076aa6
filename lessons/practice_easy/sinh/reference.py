import numpy as np

PERIOD = 10007  # a large case repeats this many values, which is quick; a prime, so that no tile lines up with it
RANGES = {"float32": (1e-30, 89), "float16": (1.001e-4, 11.75)}
TOLERANCES = {"float32": 1e-5, "float16": 1e-3}


def check(answer, rng, shape, dtype):
    least, most = RANGES[dtype]
    # Most are where an answer changes from one formula to another.
    size = np.exp(rng.uniform(np.log(1e-3), np.log(most), PERIOD))
    size[1::4] = np.exp(rng.uniform(np.log(least), 0, size[1::4].size))
    size[2::16], size[6::64], size[7::64] = most, 0, least
    x = (size * rng.choice([-1, 1], PERIOD)).astype(dtype)
    expected = np.sinh(x.astype(np.float64))
    answer.sinh(np.resize(x, shape)).expect(np.resize(expected, shape), rtol=TOLERANCES[dtype], atol=0)
