"""A load and a store in one expression are both seen, however it is spelt."""

import numpy as np
import pytest
from helpers import build, kinds, launch

HEAD = """#include "kernel_operator.h"
using namespace AscendC;
struct Pair { int32_t first, second; };
__aicore__ void bump(__gm__ int32_t& value) { value += 1; }
"""
UPDATES = [
    "++*y;",
    "(*y)++;",
    "y[0] += 1;",
    "bump(y[0]);",
    "pair->first += 1;",
    "pair->first = pair->first + 1;",
    "Pair copy{pair->first, pair->second}; ++copy.first; pair->first = copy.first;",
    "const int32_t a = pair->first, b = pair->second; pair->second = b; pair->first = a + 1;",
    "GlobalTensor<int32_t> tensor; tensor.SetGlobalBuffer(y); tensor(0) += 1;",
    "++*y; PipeBarrier<PIPE_ALL>();",
    "++*y; for (int i = 1; i < 100; ++i) if (y[i] == 0) return;",
]


def kernel_of(body):
    return build(f"{HEAD}__global__ __vector__ void k(__gm__ int32_t* y) {{ auto pair = (__gm__ Pair*)y; {body} }}").k


@pytest.mark.parametrize("update", UPDATES)
def test_an_update_is_a_store(update):
    kernel, y = kernel_of(update), np.full(100, 5, np.int32)
    run = kernel[1](y).expect(y[:1], 6)
    assert (kinds(run), y.sum()) == ([], 501)
    assert set(kinds(launch(kernel[2], y))) == {"core-race"}


def test_a_load_alone_is_no_store_also_while_another_core_writes_nearby():
    body = "int32_t sum = 0; for (int i = 0; i < 3000; ++i) sum += *y; ++y[16 + 16 * GetBlockIdx()]; if (!sum) ++*y;"
    y = np.full(64, 5, np.int32)
    assert kinds(kernel_of(body)[3](y)) == []
    assert y[::16].tolist() == [5, 6, 6, 6]


def test_an_update_of_on_chip_memory_is_kept():
    body = """TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 32);
    LocalTensor<int32_t> tile = buffer.Get<int32_t>();
    Duplicate(tile, 1, 8);
    ++tile(0);
    GlobalTensor<int32_t> out; out.SetGlobalBuffer(y);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, tile, 8);"""
    y = np.zeros(8, np.int32)
    assert kinds(kernel_of(body)[1](y).expect(y, [2, 1, 1, 1, 1, 1, 1, 1])) == []
