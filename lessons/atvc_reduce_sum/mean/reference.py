import numpy as np

from hub_kernel_ext import import_torch, last_run


def check(answer, rng, shape, axes, view):
    torch = import_torch()
    # Their sums are exact in float, in any order.
    x = rng.integers(-300, 300, shape).astype(np.float32)
    tensor = torch.from_numpy(x).npu()
    if view:
        x, tensor = x.swapaxes(0, -1), tensor.transpose(0, -1)
    expected = x.mean(tuple(axes), np.float64)
    means = answer.torch_op("my_ops::mean")(tensor, axes)
    answer.require(means.shape == expected.shape, f"The result should have the shape {expected.shape}.")
    last_run().expect(means.reshape(-1), np.ravel(expected))
