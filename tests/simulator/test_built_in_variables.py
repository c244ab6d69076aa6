"""`block_idx` and its kin belong to the thread, which the pointer hooks must not take for host memory."""

import numpy as np
from helpers import build, kinds

SOURCE = """
#include "kernel_operator.h"

template <typename T>
__aicore__ inline int64_t through_reference(const T& value) { return value; }

__global__ __vector__ void tell(__gm__ int64_t* y) {
  y[8 * block_idx] = through_reference(block_idx);
  y[8 * block_idx + 1] = through_reference(block_num);
  y[8 * block_idx + 2] = through_reference(g_coreType) == AscendC::AIV;
}
"""


def test_they_can_be_read_through_a_reference():
    y = np.zeros((3, 8), np.int64)
    assert kinds(build(SOURCE).tell[3](y)) == []
    assert y[:, :3].tolist() == [[0, 3, 1], [1, 3, 1], [2, 3, 1]]
