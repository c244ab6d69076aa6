"""The checks hear a long scalar loop many elements at a time. That must hide no mistake in its middle."""

import numpy as np
import pytest
from helpers import build, kinds, launch, marked_line

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
using Ints = __gm__ int32_t*;

__aicore__ GlobalTensor<int32_t> tensor(Ints at) {
  GlobalTensor<int32_t> made;
  made.SetGlobalBuffer(at);
  return made;
}

__global__ __vector__ void shift(Ints x, Ints y, int count) {
  GlobalTensor<int32_t> xs = tensor(x), ys = tensor(y);
  for (int i = 0; i < count; ++i) ys.SetValue(i, xs.GetValue(i) + 1);  // <- shift
}

__global__ __vector__ void running_sum(Ints x, int count) {
  for (int i = 1; i < count; ++i) x[i] += x[i - 1];
}

// Core 0 stores one element, somewhere in what core 1 walks through.
__global__ __vector__ void intrude(Ints y, int count, int at, int value, bool reads) {
  if (GetBlockIdx() == 0) {
    y[at] = value;
    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(tensor(y));
    return;
  }
  int sum = 0;
  for (int i = 0; i < count; ++i) reads ? void(sum += y[i]) : void(y[i] = 7);  // <- walk
}

__global__ __vector__ void then_copy(Ints y, int count, bool flushes) {
  TPipe pipe;
  TBuf<> room;
  pipe.InitBuffer(room, 32);
  for (int i = 0; i < count; ++i) y[i] = i;
  if (flushes) DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(tensor(y));
  DataCopy(room.Get<int32_t>(), tensor(y)[count - 8], 8);
}
"""
COUNT = 10_000


@pytest.fixture(scope="module")
def k():
    return build(SOURCE)


def values():
    return np.random.default_rng(0).integers(0, 100, COUNT, np.int32)


@pytest.mark.parametrize("count", [4096, 4097, 4097 + 64, 4098 + 64, COUNT])
def test_every_element_is_stored_counted_and_drawn(k, count):
    x, y = values(), np.zeros(COUNT, np.int32)
    run = k.shift[1](x, y, count)
    np.testing.assert_array_equal(y, np.where(np.arange(COUNT) < count, x + 1, 0))
    assert (run.findings, run.launches[0].activity.scalar_accesses) == ([], 2 * count)
    for tensor in run.launches[0].trace.tensors:
        sweeps = tensor.sweeps
        tiles = [
            (each.first_tile + n * each.tile_step, each.begin + n * each.step)
            for each in sweeps
            for n in range(each.repeats)
        ]
        assert sorted(tiles) == [(n, 4 * n) for n in range(count)]


def test_each_element_takes_as_long_as_in_a_short_loop(k):
    x, y = values(), np.zeros(COUNT, np.int32)
    first, second, third = (k.shift[1](x, y, count).estimated_us for count in (1024, 2048, 9216))
    assert third - second == pytest.approx(7 * (second - first), rel=1e-3)


def test_a_loop_sees_its_own_stores(k):
    x = values()
    expected = np.cumsum(x)
    k.running_sum[1](x, COUNT).expect(x, expected)


def test_an_overrun_is_caught_at_its_first_element(k):
    findings = launch(k.shift[1], values(), np.zeros(COUNT - 16, np.int32), COUNT).findings
    assert {(each.kind, each.line) for each in findings} >= {("gm-out-of-bounds", marked_line(SOURCE, "// <- shift"))}
    assert findings[0].tile == COUNT - 16


@pytest.mark.parametrize("reads", [True, False])
@pytest.mark.parametrize("at", [5000, 5031, COUNT - 1])
def test_a_race_on_one_element_is_an_error(k, at, reads):
    run = launch(k.intrude[2], values(), COUNT, at, -1, reads)
    assert [(each.kind, each.line) for each in run.findings if each.is_error][:1] == [
        ("core-race", marked_line(SOURCE, "// <- walk"))
    ]


@pytest.mark.parametrize(("flushes", "expected"), [(True, []), (False, ["missing-sync"])])
def test_the_last_stores_are_heard_before_the_next_call(k, flushes, expected):
    assert kinds(launch(k.then_copy[1], values(), COUNT, flushes)) == expected
