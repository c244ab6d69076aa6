import numpy as np

PERIOD = 10007  # a large case repeats this many values, which is quick; a prime, so that no tile lines up with it


def check(answer, rng, shape, dtype, value):
    attributes, value = ([], 1) if value == "default" else ([value], value)
    if dtype == "float32":
        x, a, b = rng.uniform(-10, 10, (3, PERIOD)).astype(dtype)
        expected, tolerance = x + float(np.float32(value)) * a.astype(np.float64) * b, 1e-5
    else:
        limits = (128, 128, 128) if dtype == "int8" else (90_000_000, 4000, 4000)
        x, a, b = (rng.integers(-limit, limit, PERIOD).astype(dtype) for limit in limits)
        expected, tolerance = (x + int(value) * a.astype(np.int64) * b).astype(dtype), 0
    y = answer.addcmul(*(np.resize(each, shape) for each in (x, a, b)), *attributes)
    y.expect(np.resize(expected, shape), rtol=tolerance, atol=tolerance)
