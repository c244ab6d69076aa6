"""Right SIMT kernels give NumPy's results and no finding, and their pictures tell how they reach memory."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from helpers import build, cell, launch, marked_line
from IPython.display import display

from hub_kernel_ext import HubError, step

SOC = "--soc Ascend950"
SOURCE = Path(__file__).with_name("kernels.asc").read_text()
SIMD = """#include "kernel_operator.h"
#include "c_api/asc_simd.h"
#include "simt_api/asc_simt.h"
__simt_vf__ __aicore__ inline void reverse(__gm__ int* y, __ubuf__ int* tile) {
  tile[threadIdx.x] = y[threadIdx.x];
  AscendC::Simt::ThreadBarrier();
  y[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
__global__ __vector__ void mixed(__gm__ int* y) {
  extern __ubuf__ int tile[];
  asc_vf_call<reverse>(dim3(64), y, tile);
}
__simt_vf__ inline void relay(__gm__ int* y) {
  while (*reinterpret_cast<__gm__ volatile int*>(y) != 3 - threadIdx.x / 32) {}
  if (threadIdx.x % 32 == 0) asc_atomic_add(y, 1);
}
__global__ __vector__ void counts(__gm__ int* y) {
  asc_atomic_add(y + 64, 5);
  asc_vf_call<relay>(dim3(128), y);
}
__simt_vf__ inline void await_scalar(__gm__ int* y, __ubuf__ volatile int* box) {
  while (box[0] == 0) {}
  y[threadIdx.x] = box[0];
}
__global__ __vector__ void handed_over(__gm__ int* y) {
  __ubuf__ volatile int box[8];
  box[0] = 0;
  asc_sync_notify(PIPE_S, PIPE_V, EVENT_ID0);
  asc_sync_wait(PIPE_S, PIPE_V, EVENT_ID0);
  asc_vf_call<await_scalar>(dim3(64), y, box);
  box[0] = 7;
}"""
PROGRAM = """#include "acl/acl.h"
#include "simt_api/asc_simt.h"
__global__ void hello() { printf("%d %d\\n", blockIdx.y, threadIdx.y); }
int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  hello<<<dim3(1, 2), dim3(1, 2), 0, nullptr>>>();
  aclrtSynchronizeDevice();
  aclrtResetDevice(0);
  return aclFinalize();
}"""


@cache
def kernels():
    return build(SOURCE, SOC)


def integers(*shape):
    return np.random.default_rng(0).integers(0, 1000, shape, np.int32)


def clean(run):
    assert [each.text() for each in run.findings] == []
    return run


def added(blocks, threads, n):
    x, y = integers(2, n).astype(np.float32)
    z = np.full_like(x, np.nan)
    return clean(kernels().add[blocks, threads](x, y, z, n).expect(z, x + y))


def transposed(pitch):
    x, y = integers(64, 64).astype(np.float32), np.zeros((64, 64), np.float32)
    return clean(kernels().transpose.instantiate(pitch)[(2, 2), (32, 32)](x, y, 64).expect(y, x.T))


def strided(stride):
    x, y = integers(4096 * stride).astype(np.float32), np.zeros(4096, np.float32)
    return clean(kernels().strided[4, 1024](x, y, stride).expect(y, x[::stride]))


@pytest.mark.parametrize(
    ("blocks", "threads", "n"), [(1, 1, 70), (3, 33, 1000), (200, 256, 50_001), (2, 1024, 300_000)]
)
def test_a_grid_covers_any_length(blocks, threads, n):
    assert repr(added(blocks, threads, n)).startswith(f"Correct (add[{blocks}, {threads}]")


def test_elements_that_no_thread_wrote_are_not_proven():
    x, z = np.zeros(100, np.float32), np.zeros(100, np.float32)
    assert "Correct" not in repr(kernels().add[1, 64](x, x, z, 90).expect(z, x))


def test_three_dimensions():
    out = np.zeros((2, 3, 4, 3, 5, 7, 7), np.int32)
    run = clean(kernels().coordinates[(4, 3, 2), (7, 5, 3)](out))
    np.testing.assert_array_equal(out[..., :6], np.moveaxis(np.indices(out.shape[:-1]), 0, -1))
    np.testing.assert_array_equal(out[1, 2, 3, ..., 6].ravel(), np.arange(105) % 32)
    assert "coordinates[(4, 3, 2), (7, 5, 3)]" in repr(run)


def test_dynamic_shared_memory_and_barriers_in_a_loop():
    x, sums = integers(3, 2048), np.zeros(3, np.int32)
    clean(kernels().tree_sum[3, 2048, 2048 * 4](x, sums).expect(sums, x.sum(axis=1)))


def test_a_fence_and_an_atomic_count_hand_data_to_the_last_block():
    x, total = integers(150 * 32), np.zeros(1, np.int32)
    clean(kernels().last_block_sums[150, 32](x, np.zeros(150, np.int32), np.zeros(1, np.uint32), total))
    assert total[0] == x.sum()


def test_blocks_that_spin_on_a_flag_get_on():
    values = integers(20)
    expected = np.cumsum(values[::-1])[::-1]
    clean(kernels().chain[20, 1](values, np.zeros(20, np.int32)))
    np.testing.assert_array_equal(values, expected)


def test_a_lock_orders_its_holders():
    count = np.zeros(1, np.int32)
    clean(kernels().under_a_lock[3, 64](np.zeros(1, np.int32), count))
    assert count[0] == 192


def test_a_compare_and_swap_loop():
    product = np.ones(1, np.int32)
    clean(kernels().multiply_by_swapping[2, 64](product))
    assert product[0] == pow(3, 128, 1009)


def test_lanes_meet_again_after_loops_of_different_lengths():
    starts = np.cumsum([0, *integers(50) % 70, 3000], dtype=np.int32)
    x, sums = integers(starts[-1]), np.zeros(51, np.int32)
    clean(kernels().ragged_rows[2, 96](x, starts, sums, 51).expect(sums, np.diff(np.cumsum([0, *x])[starts])))


def test_warp_functions():
    x, out, lane = integers(8, 32), np.zeros((16, 8, 32), np.int32), np.arange(32)
    clean(kernels().warp_functions[1, 256](x, out))
    odd, by_warp = x & 1, {"axis": 1, "keepdims": True}
    expected = [
        x[:, [5]],
        x[:, lane // 8 * 8 + 3],
        x[:, np.where(lane % 16 >= 3, lane - 3, lane)],
        x[:, np.where(lane % 16 < 13, lane + 3, lane)],
        x[:, lane ^ 6],
        (odd << lane).sum(**by_warp).astype(np.int32),
        *((x > 990).any(**by_warp), (x > 9).all(**by_warp)),
        *(x.sum(**by_warp), x.max(**by_warp), x.min(**by_warp)),
        x[:, lane // 8 * 8 + 2],
        (odd << lane % 8).reshape(8, 4, 8).sum(axis=2).repeat(8, axis=1),
        lane % 8,
        np.arange(256).reshape(8, 32) // 8,
        np.where(odd, (x * odd).sum(**by_warp), (1 - odd).sum(**by_warp)),
    ]
    np.testing.assert_array_equal(out, [np.broadcast_to(each, x.shape) for each in expected])


def test_atomic_operations():
    x, tickets = integers(3 * 64).astype(np.uint32) + 7, np.zeros(192, np.uint32)
    out = np.array([0, 10**6, 0, 10**6, 2**32 - 1, 0, 0, 0, 0], np.uint32)
    total, wide, pair = np.zeros(1, np.float32), np.zeros(1, np.int64), np.zeros(2, np.float16)
    clean(kernels().atomics[3, 64](x, out, tickets, total, wide, pair))
    bits = [np.bitwise_and.reduce(x | 0xFFFF0F00), np.bitwise_or.reduce(x), np.bitwise_xor.reduce(x)]
    assert out.tolist() == [192, 10**6 - x.sum(), x.max(), x.min(), *bits, 192 % 10, -192 % 10]
    assert sorted(tickets) == list(range(192))
    assert (total[0], wide[0], *pair) == (x.sum(), int(x.sum()) << 32, 192, 384)


def test_short_vectors_and_cache_hints():
    x, y = integers(64, 4).astype(np.float32), np.zeros((64, 2), np.float32)
    clean(kernels().vectors[2, 32](x, y).expect(y, np.stack([x[:, 0] + x[:, 1], x[:, 2] * x[:, 3]], axis=1)))


def test_printf_and_assert():
    lines = [f"block {block} thread {thread}: 99" for block in range(2) for thread in range(2)]
    assert sorted(kernels().greet[2, 64](99).stdout.splitlines()) == lines
    (finding,) = launch(kernels().greet[1, 64], 40).findings
    assert (finding.line, finding.thread) == (marked_line(SOURCE, "// assertion"), "40")


def test_a_program_launches_threads():
    assert sorted(clean(cell(PROGRAM, SOC)).stdout.splitlines()) == ["0 0", "0 1", "1 0", "1 1"]


def test_warps_of_a_simt_function_spin_and_the_scalar_unit_keeps_its_atomic_operations():
    y = np.zeros(65, np.int32)
    clean(build(SIMD, SOC).counts[1](y))
    assert (y[0], y[64]) == (4, 5)


def test_threads_wait_for_their_scalar_unit():
    y = np.zeros(64, np.int32)
    build(SIMD, SOC).handed_over[1](y).expect(y, np.full(64, 7))


def test_a_simd_kernel_takes_dynamic_memory_and_no_threads():
    mixed, y = build(SIMD, SOC).mixed, integers(64)
    expected = y[::-1].copy()
    clean(mixed[1, None, 256](y).expect(y, expected))
    with pytest.raises(HubError, match="is a SIMD kernel, so it takes no threads"):
        mixed[1, 64]
    with pytest.raises(HubError, match="need `--soc Ascend950`"):
        build("__global__ __vector__ void plain() {}").plain[1, 64]


@pytest.mark.parametrize(
    ("brackets", "words"),
    [
        (8, "Say how many threads"),
        ((1, 2, 3, 4), "in a tuple"),
        ((1, (1, 1, 1, 1)), "up to three"),
        ((1.5, 32), "up to three"),
        ((1, 32, -1), "number of bytes"),
    ],
)
def test_wrong_brackets(brackets, words):
    with pytest.raises(HubError, match=words):
        kernels().add[brackets]


@pytest.mark.parametrize("stride", [1, 2, 8, 32, 100])
def test_the_tiling_view_counts_the_lines_that_a_warp_takes(stride):
    view, line = strided(stride).view("tiling"), marked_line(SOURCE, "// strided")
    lines = len({thread * stride * 4 // 128 for thread in range(32)})
    verdict = "1 cache line, coalesced" if stride == 1 else f"{lines} cache lines, scattered"
    assert f"line {line}, `x` read: {verdict}\nline {line}, `y` written: 1 cache line, coalesced" in repr(view)
    assert verdict in view._repr_html_()


def test_padding_ends_bank_conflicts():
    """A row of 32 floats is half of the 32 banks of 8 bytes, so a column lies in two of them."""
    plain, padded = transposed(32), transposed(34)
    assert "`tile` read: 16 passes, bank conflicts" in repr(plain.view("tiling"))
    assert "`tile` read: 1 pass, no conflict" in repr(padded.view("tiling"))
    assert padded.estimated_us < plain.estimated_us


def test_the_analysis_gives_lines_their_time_and_keeps_its_floor():
    (kernel,) = strided(32).analysis().kernels
    assert max(kernel.lines, key=lambda each: each.busy_us).line == marked_line(SOURCE, "// strided")
    for run in (strided(32), added(64, 1024, 300_000), transposed(34)):
        (kernel,) = run.analysis().kernels
        assert 0 < kernel.floor_us < kernel.estimated_us


def test_more_threads_hide_more_waiting():
    times = [added(8, threads, 2**16).estimated_us for threads in (32, 128, 1024)]
    assert times == sorted(times, reverse=True)
    assert not math.isclose(times[0], times[-1], rel_tol=0.5)


def test_the_stepper_says_that_a_step_is_all_threads(capsys):
    display(step(transposed(34)))
    assert "all the threads" in capsys.readouterr().out
