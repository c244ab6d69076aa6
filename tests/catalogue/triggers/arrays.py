"""What Python finds from the arrays of a launch, and from what `expect` is shown."""

from functools import cache

import numpy as np
from helpers import build

SOURCE = """#include "kernel_operator.h"
__global__ __vector__ void ones(__gm__ int32_t* y, int count) {
  for (int i = 0; i < count; ++i) y[i] = 1;
}
__global__ __vector__ void despite_const(const __gm__ int32_t* x) { *(__gm__ int32_t*)x = 1; }
"""


@cache
def kernels():
    return build(SOURCE)


def half_written():
    y = np.ones(8, np.int32)
    return kernels().ones[1](y, 4).expect(y, np.ones(8))


def nothing_written():
    return kernels().ones[1](np.zeros(8, np.int32), 0).expect(np.arange(3), np.arange(3))


def written_again():
    y = np.zeros(8, np.int32)
    first = kernels().ones[1](y, 8)
    kernels().ones[1](y, 4)
    return first.expect(y, np.ones(8))


def read_only():
    x = np.zeros(8, np.int32)
    x.flags.writeable = False
    return kernels().despite_const[1](x)


TRIGGERS = {
    "gm-invalid-pointer.read-only": read_only,
    "unwritten-output.expect": half_written,
    "unwritten-output.nothing": nothing_written,
    "unwritten-output.overwritten": written_again,
}
