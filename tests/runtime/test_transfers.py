"""Large arrays take shortcuts to the worker, which must never show."""

import numpy as np
import pytest
from helpers import build, kinds, launch

from hub_kernel_ext.runtime.peer_memory import PeerMemory

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
// y = x, or y += x, for the first `count` elements.
__global__ __vector__ void store(__gm__ float* x, __gm__ float* y, uint32_t count, bool adds, bool atomically) {
  constexpr uint32_t TILE = 8192;
  GlobalTensor<float> xs, ys;
  xs.SetGlobalBuffer(x);
  ys.SetGlobalBuffer(y);
  TPipe pipe;
  TBuf<> room;
  pipe.InitBuffer(room, 2 * TILE * 4);
  const LocalTensor<float> a = room.Get<float>(), b = a[TILE];
  if (atomically) SetAtomicAdd<float>();
  for (uint32_t at = GetBlockIdx() * TILE; at < count; at += GetBlockNum() * TILE) {
    DataCopy(a, xs[at], TILE);
    if (adds) DataCopy(b, ys[at], TILE);
    PipeBarrier<PIPE_ALL>();
    if (adds) Add(a, a, b, TILE);
    PipeBarrier<PIPE_ALL>();
    DataCopy(ys[at], a, TILE);
    PipeBarrier<PIPE_ALL>();
  }
  SetAtomicNone();
}
"""
COUNT = 1 << 20


@pytest.fixture
def store():
    """After a launch that only overwrote `y`."""
    kernel = build(SOURCE).store[4]
    kernel(*arrays(0), COUNT, False, False)
    return kernel


def arrays(seed):
    return [np.random.default_rng([seed, each]).random(COUNT, np.float32) for each in range(2)]


@pytest.mark.parametrize("way", [(True, False), (False, True)])
def test_an_output_that_becomes_an_input_has_its_values(store, way):
    x, y = arrays(1)
    expected = x + y
    assert store(x, y, COUNT, *way).findings == []
    np.testing.assert_array_equal(y, expected)


@pytest.mark.parametrize("count", [0, COUNT // 2, COUNT])
def test_what_a_later_launch_does_not_write_stays(store, count):
    x, y = arrays(2)
    expected = np.concatenate([x[:count], y[count:]])
    assert store(x, y, count, False, False).findings == []
    np.testing.assert_array_equal(y, expected)


def test_a_mistake_is_told_once_and_the_next_launch_is_right(store):
    x, y = arrays(3)
    assert kinds(launch(store, x, y[: COUNT // 2], COUNT, False, False)) == ["gm-out-of-bounds"]
    store(x, y, COUNT, False, False).expect(y, x)


def test_arrays_arrive_where_the_system_forbids_the_direct_way(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(PeerMemory, "_copy", refuse)
    monkeypatch.setenv("ASCENDC_HUB_THREADS", "5")  # for a new worker
    store, (x, y) = build(SOURCE).store[4], arrays(4)
    for adds in (False, False, True):
        store(x, y, COUNT, adds, False)
    np.testing.assert_array_equal(y, 2 * x)
