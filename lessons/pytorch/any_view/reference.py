import numpy as np

from hub_kernel_ext import import_torch, last_run


def check(answer, rng, rows, view):
    pick = {
        "whole": lambda a: a,
        "last row": lambda a: a[-1],
        "transposed": lambda a: a.T,
        "one element": lambda a: a[-1:, -1:],
        "nearly a tile": lambda a: a.reshape(-1)[1:2048],
        "every other row": lambda a: a[::2],
        "some columns": lambda a: a[:, 5:20],
    }[view]
    x = rng.normal(size=(rows, 37)).astype(np.float32)
    expected = pick(x).astype(np.float64) ** 2
    y = answer.torch_op("practice::square")(pick(import_torch().from_numpy(x).npu()))
    last_run().expect(y, expected)
