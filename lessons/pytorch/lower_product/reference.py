import numpy as np

from hub_kernel_ext import import_torch, last_run


def check(answer, rng, n):
    torch = import_torch()
    numbers = (rng.normal(size=(n + 1, n)) + 1j * rng.normal(size=(n + 1, n))).astype(np.complex64)
    matrix, x = numbers[:n], numbers[n]
    expected = np.tril(matrix.astype(np.complex128)) @ x
    y = answer.torch_op("practice::tril_mv")(torch.from_numpy(matrix).npu(), torch.from_numpy(x).npu())
    last_run().expect(y, expected, atol=1e-4)
