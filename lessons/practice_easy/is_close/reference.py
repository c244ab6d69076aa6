import numpy as np

PERIOD = 10007  # a large case repeats this many values, which is quick; a prime, so that no tile lines up with it
LARGEST = {"float32": 1e30, "float16": 65504}


def check(answer, rng, shape, dtype, tolerances):
    attributes = [] if tolerances == "default" else tolerances
    rtol, atol = np.float32(attributes or [1e-5, 1e-8]).tolist()
    most = LARGEST[dtype]
    b = (rng.normal(size=PERIOD) * 10 ** rng.uniform(-4, 4, PERIOD)).astype(dtype).astype(np.float64)
    b[4::9] = 0
    nearly_one = 1 + rng.choice([-1, 1], PERIOD) * 10 ** rng.uniform(-4, 0, PERIOD)
    a = b + rng.choice([-1, 1], PERIOD) * nearly_one * (atol + rtol * np.abs(b))
    a[3::10] = rng.normal(size=a[3::10].size)
    a[5::50], b[5::50] = most, -most / 2
    a, b = (np.clip(each, -most, most).astype(dtype).astype(np.float64) for each in (a, b))

    bound = atol + rtol * np.abs(b)
    a = np.where(np.abs(np.abs(a - b) - bound) < 2e-5 * bound, b, a)  # too near to call
    if (rtol, atol) == (0.25, 0.5):
        a[7::20], b[7::20] = -3, -2  # exactly on the bound
    expected = np.abs(a - b) <= atol + rtol * np.abs(b)
    y = answer.is_close(*(np.resize(each.astype(dtype), shape) for each in (a, b)), *attributes)
    y.expect(np.resize(expected, shape))
    answer.require(np.all(np.asarray(y).view(np.uint8) <= 1), "Each byte of `y` must be 0 or 1.")
