import ml_dtypes  # noqa: F401 (it teaches NumPy the name "bfloat16")
import numpy as np


def check(answer, rng, shape, ignore_index, dtype):
    rows, classes = shape
    logits = 8 * rng.random(shape, np.float32) + np.linspace(0, 4, classes, dtype=np.float32)
    target = rng.integers(classes, size=rows, dtype=np.int32)
    if rows * classes < 2**21:  # in the timed case, nothing can be skipped
        logits += rng.choice([-850, 0, 850], (rows, 1))
        target[0], target[1::4], target[3::4] = 0, classes - 1, ignore_index
        # Softmax forgives a maximum that is a little off. A peak that towers over its row does not.
        logits[2::4, -1] += 120
        logits[4::4, min(63, classes - 1)] += 120
        logits[1::4, : classes * 3 // 4] = -np.inf
        logits[:1, 1::3] = -np.inf
    logits = logits.astype(dtype)
    expected = np.zeros(rows)
    for row in np.flatnonzero(target != ignore_index):
        wide = logits[row].astype(np.float64)
        wide -= wide.max()
        expected[row] = np.log(np.exp(wide).sum()) - wide[target[row]]
    logits[target == ignore_index] = np.nan
    answer.cross_entropy(logits, target, ignore_index).expect(expected, rtol=1e-5, atol=5e-4)
