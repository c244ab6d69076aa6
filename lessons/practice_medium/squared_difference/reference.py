import numpy as np

TOLERANCES = {"float32": 1e-6, "float16": 2e-3}


def check(answer, rng, shapes, dtype):
    a, b = ((rng.random(shape, np.float32) * 200 - 100).astype(dtype) for shape in shapes)
    answer.squared_difference(a, b).expect((a.astype(np.float64) - b) ** 2, rtol=TOLERANCES[dtype], atol=1e-7)
