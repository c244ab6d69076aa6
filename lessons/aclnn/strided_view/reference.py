import numpy as np


def check(answer, rng, rows, columns, first, step):
    matrix = rng.normal(size=(rows, columns)).astype(np.float32)
    expected = np.abs(matrix[1:, first::step])
    run = answer.run(rows, columns, first, step, *expected.shape, files={"x.bin": matrix})
    answer.require("Status" not in run.stdout, f"The slice has the shape {expected.shape}.")
    run.expect(answer.read("y.bin", like=expected), expected)
