"""What the estimates must teach about kernels of the size that lessons use."""

import numpy as np
import pytest
from helpers import build

SOURCE = r"""
#include "kernel_operator.h"
using namespace AscendC;

struct Plan { uint32_t length, tile, buffers, exps, barrier; };

__global__ __vector__ void tiled(GM_ADDR x, GM_ADDR y, GM_ADDR z, Plan plan) {
  const uint32_t share = plan.length / GetBlockNum(), begin = share * GetBlockIdx(), tile = plan.tile;
  GlobalTensor<float> xs, ys, zs;
  xs.SetGlobalBuffer((__gm__ float*)x + begin);
  ys.SetGlobalBuffer((__gm__ float*)y + begin);
  zs.SetGlobalBuffer((__gm__ float*)z + begin);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> first, second;
  TQue<TPosition::VECOUT, 1> sums;
  pipe.InitBuffer(first, plan.buffers, tile * 4);
  pipe.InitBuffer(second, plan.buffers, tile * 4);
  pipe.InitBuffer(sums, plan.buffers, tile * 4);
  for (uint32_t at = 0; at < share; at += tile) {
    LocalTensor<float> a = first.AllocTensor<float>(), b = second.AllocTensor<float>();
    DataCopy(a, xs[at], tile);
    DataCopy(b, ys[at], tile);
    first.EnQue(a);
    second.EnQue(b);
    a = first.DeQue<float>();
    b = second.DeQue<float>();
    LocalTensor<float> sum = sums.AllocTensor<float>();
    for (uint32_t i = 0; i < plan.exps; ++i) Exp(sum, a, tile);
    Add(sum, a, b, tile);
    sums.EnQue(sum);
    first.FreeTensor(a);
    second.FreeTensor(b);
    sum = sums.DeQue<float>();
    DataCopy(zs[at], sum, tile);
    sums.FreeTensor(sum);
    if (plan.barrier) PipeBarrier<PIPE_ALL>();
  }
}

__global__ __vector__ void gather(GM_ADDR x, uint32_t step) {
  GlobalTensor<float> xs;
  xs.SetGlobalBuffer((__gm__ float*)x);
  for (uint32_t i = 0; i < 1024; ++i) xs.GetValue(i * step);
}

// The first `workers` cores each load all of `x`, from different starts.
__global__ __vector__ void load_all(GM_ADDR x, uint32_t length, uint32_t workers) {
  if (GetBlockIdx() >= workers) return;
  GlobalTensor<float> xs;
  xs.SetGlobalBuffer((__gm__ float*)x);
  LocalTensor<float> room(TPosition::VECIN, 0, 16384);
  for (uint32_t at = 0; at < length; at += 16384) {
    DataCopy(room, xs[(at + length / workers * GetBlockIdx()) % length], 16384);
    PipeBarrier<PIPE_MTE2>();
  }
}

__global__ __vector__ void timed(GM_ADDR ticks, uint32_t wait) {
  LocalTensor<float> a(TPosition::VECCALC, 0, 4096), b(TPosition::VECCALC, 0x10100, 4096);
  LocalTensor<float> sum(TPosition::VECCALC, 0x20000, 4096);
  const int64_t before = GetSystemCycle();
  for (int i = 0; i < 1000; ++i) Add(sum, a, b, 4096);
  if (wait) PipeBarrier<PIPE_ALL>();
  *(__gm__ int64_t*)ticks = GetSystemCycle() - before;
}

__global__ __vector__ void sleep_for(uint32_t ticks) {
  const int64_t until = GetSystemCycle() + ticks;
  while (GetSystemCycle() < until) {}
}
"""


@pytest.fixture(scope="module")
def kernels():
    return build(SOURCE)


@pytest.fixture
def estimate(kernels):
    def run(length=3 << 18, cores=8, tile=4096, buffers=2, exps=0, barrier=0):
        x, y, z = (np.ones(length, np.float32) for _ in range(3))
        plan = {"length": length, "tile": tile, "buffers": buffers, "exps": exps, "barrier": barrier}
        return kernels.tiled[cores](x, y, z, plan).estimated_us

    return run


def test_the_same_launch_gets_the_same_estimate(estimate):
    first = estimate()
    estimate(cores=48, tile=256)
    assert estimate() == first


def test_tiny_tiles_cost_more(estimate):
    tiny, small, large = (estimate(tile=tile) for tile in (32, 256, 4096))
    assert tiny > 4 * small > 5 * large


def test_more_cores_help_until_bandwidth_runs_out(estimate):
    one, eight, half, whole = (estimate(length=3 << 20, cores=cores) for cores in (1, 8, 24, 48))
    assert 7 < one / eight < 8
    assert eight / half > 2
    assert half / whole < 1.2


def test_no_launch_beats_the_documented_peak_bandwidth(estimate):
    length = 3 << 20
    assert 2 * 4 * length / estimate(length=length, cores=48) < 1.8e6


def test_more_cores_cost_time_when_there_is_little_work(estimate):
    assert estimate(length=3072, cores=48, tile=64) > estimate(length=3072, cores=4, tile=768)


def test_blocks_beyond_the_cores_run_in_later_waves(estimate):
    assert estimate(length=96 * 4096, cores=96, exps=100) > 1.7 * estimate(length=48 * 4096, cores=48, exps=100)


@pytest.mark.parametrize(("cores", "exps"), [(8, 7), (48, 24)])
def test_double_buffering_helps_when_computing_takes_as_long_as_copying(estimate, cores, exps):
    single, double = (estimate(length=3 << 20, cores=cores, exps=exps, buffers=buffers) for buffers in (1, 2))
    assert 1.2 < single / double < 2


def test_double_buffering_barely_helps_an_add_on_all_cores(estimate):
    single, double = (estimate(length=3 << 20, cores=48, buffers=buffers) for buffers in (1, 2))
    assert 0.999 < single / double < 1.05


def test_a_full_barrier_in_each_tile_undoes_double_buffering(estimate):
    assert estimate(barrier=1) > estimate(buffers=1) > estimate()
    assert estimate(barrier=1) > 1.3 * estimate()


def test_scalar_reads_pay_for_each_new_cache_line(kernels):
    x = np.ones(16 * 1024, np.float32)
    assert kernels.gather[1](x, 16).estimated_us > 5 * kernels.gather[1](x, 1).estimated_us


def test_the_system_counter_times_other_pipes_only_after_a_barrier(kernels):
    published_ticks = 2390  # bank_1
    ticks = np.zeros(1, np.int64)
    kernels.timed[1](ticks, 1)
    assert ticks[0] == pytest.approx(published_ticks, rel=0.05)
    kernels.timed[1](ticks, 0)
    assert ticks[0] < published_ticks / 10


def test_waiting_for_the_system_counter_takes_that_long(kernels):
    assert 100 < kernels.sleep_for[1](5000).estimated_us < 103


def test_a_lone_worker_has_the_bandwidth_that_idle_cores_leave(kernels):
    x = np.ones(1 << 22, np.float32)
    alone, among_idle = (kernels.load_all[cores](x, x.size, 1).estimated_us for cores in (1, 48))
    assert among_idle == pytest.approx(alone, rel=0.02)


def test_cores_that_read_the_same_data_together_share_its_fetching(kernels):
    x = np.ones(1 << 22, np.float32)
    alone, together = (kernels.load_all[cores](x, x.size, cores).estimated_us for cores in (1, 8))
    assert together < alone
