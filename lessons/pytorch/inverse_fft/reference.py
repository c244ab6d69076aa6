import numpy as np

from hub_kernel_ext import import_torch, last_run


def check(answer, rng, shape):
    x = (rng.normal(size=shape) + 1j * rng.normal(size=shape)).astype(np.complex64)
    expected = np.fft.ifft(x.astype(np.complex128))
    y = answer.torch_op("practice::ifft")(import_torch().from_numpy(x).npu())
    last_run().expect(y, expected)
