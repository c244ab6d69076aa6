import numpy as np


def check(answer, rng, repeats):
    z = rng.normal(size=64 * repeats).astype(np.float32)
    expected = z.view(np.complex64).conj().view(np.float32)
    answer.conjugate[1](z, repeats).expect(z, expected, rtol=0, atol=0, partial=True)
