import numpy as np

from hub_kernel_ext import import_torch, last_run


def check(answer, rng, shape, axes, view):
    torch = import_torch()
    x = rng.uniform(1, 2, shape).astype(np.float32)
    tensor = torch.from_numpy(x).npu()
    if view:
        x, tensor = x.swapaxes(0, -1), tensor.transpose(0, -1)
    means, expected = answer.torch_op("my_ops::mean")(tensor, axes), x.mean(tuple(axes), np.float64)
    answer.require(means.shape == expected.shape, f"The result should have the shape {expected.shape}.")
    last_run().expect(means.reshape(-1), np.ravel(expected))
