import re

import numpy as np


def check(answer, rng, rows, columns, first, step):
    matrix = rng.normal(size=(rows, columns)).astype(np.float32)
    expected = np.abs(matrix[1:, first::step])
    run = answer.run(rows, columns, first, step, *expected.shape, files={"x.bin": matrix})
    answer.require("Status" not in run.stdout, f"The slice has the shape {expected.shape}.")
    run.expect(answer.read("y.bin", like=expected), expected)
    places = np.arange(matrix.size).reshape(matrix.shape)[1:, first::step]
    stored, offset = map(int, re.findall(r"Storage: (\S+) elements, offset (\S+)", run.stdout)[-1])
    fits = offset + np.ptp(places) < stored <= matrix.size
    answer.require(fits, f"A storage of {stored} elements does not fit: the matrix has {matrix.size}.")
