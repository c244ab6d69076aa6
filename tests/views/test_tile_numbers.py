"""A tile is what the learner's loop calls one, however many copies move it."""

import re
from functools import cache

import numpy as np
import pytest
from helpers import build
from view_helpers import outcome, page

TILES, TILE = 5, 64
KERNEL = """
__global__ __vector__ void {name}(GM_ADDR x, GM_ADDR y, int bad) {{
  TPipe pipe;
  TBuf<TPosition::VECCALC> rooms[4];
  for (auto& room : rooms) pipe.InitBuffer(room, 5 * N * sizeof(float));
  LocalTensor<float> in[2] = {{rooms[0].Get<float>(), rooms[1].Get<float>()}};
  LocalTensor<float> out[2] = {{rooms[2].Get<float>(), rooms[3].Get<float>()}};
  GlobalTensor<float> gx, gy;
  gx.SetGlobalBuffer((__gm__ float*)x);
  gy.SetGlobalBuffer((__gm__ float*)y);
  for (int t = 0; t < 5; ++t) {{ {body} }}
}}"""
PRELUDE = """#include "kernel_operator.h"
using namespace AscendC;
constexpr int N = 64, H = N / 2;
#define LOAD(to, at, count) DataCopy(to, gx[at], count), PipeBarrier<PIPE_ALL>()
#define WORK(to, from, count) Muls(to, from, t == bad ? 3.0f : 2.0f, count), PipeBarrier<PIPE_ALL>()
#define STORE(from, at, count) DataCopy(gy[at], from, count), PipeBarrier<PIPE_ALL>()"""
LOOPS = {
    "stored_in_halves": """LOAD(in[0], t * N, N); WORK(out[0], in[0], N);
        STORE(out[0], t * N, H);
        STORE(out[0][H], t * N + H, H);""",
    "upper_half_first": """LOAD(in[0], t * N, N); WORK(out[0], in[0], N);
        STORE(out[0][H], t * N + H, H);
        STORE(out[0], t * N, H);""",
    "moved_in_quarters": """for (int at = 0; at < N; at += 16) LOAD(in[0][at], t * N + at, 16);
        WORK(out[0], in[0], N);
        for (int at = 0; at < N; at += 16) STORE(out[0][at], t * N + at, 16);""",
    "computed_in_halves": """LOAD(in[0], t * N, N);
        for (int at = 0; at < N; at += H) WORK(out[0], in[0][at], H), STORE(out[0], t * N + at, H);""",
    "uneven_pieces_in_place": """LOAD(in[0], t * N, N); WORK(in[0], in[0], N);
        STORE(in[0], t * N, 8);
        STORE(in[0][8], t * N + 8, N - 8);""",
    "loaded_ahead": """if (t == 0) LOAD(in[0], 0, N);
        if (t < 4) LOAD(in[(t + 1) % 2], (t + 1) * N, N);
        WORK(out[t % 2], in[t % 2], N); STORE(out[t % 2], t * N, N);""",
    "loaded_ahead_in_one_buffer": """if (t == 0) LOAD(in[0], 0, N);
        if (t < 4) LOAD(in[0][(t + 1) % 2 * N], (t + 1) * N, N);
        WORK(out[0][t % 2 * N], in[0][t % 2 * N], N); STORE(out[0][t % 2 * N], t * N, N);""",
    "never_loaded": """Duplicate(in[0], 1.0f, N); PipeBarrier<PIPE_ALL>(); WORK(out[0], in[0], N);
        STORE(out[0], t * N, H);
        STORE(out[0][H], t * N + H, H);""",
}


@cache
def kernels():
    return build(PRELUDE + "".join(KERNEL.format(name=name, body=body) for name, body in LOOPS.items()))


def spoiling(loop, tile):
    x = np.ones(TILES * TILE, np.float32)
    y = np.zeros_like(x)
    return outcome(lambda: getattr(kernels(), loop)[1](x, y, tile).expect(y, 2 * x))


@pytest.mark.parametrize("loop", LOOPS)
def test_a_wrong_tile_is_named_by_its_turn_of_the_loop(loop):
    said = [re.search(r"They are (.*)\.", repr(spoiling(loop, tile)))[1] for tile in (0, 1, 3, 4)]
    assert said == [f"all in core 0's {tile}" for tile in ("first tile", "tile 1", "tile 3", "last tile")]


@pytest.mark.parametrize("loop", ["stored_in_halves", "upper_half_first", "moved_in_quarters"])
def test_the_tiling_counts_tiles_not_copies(loop):
    tiling = page(spoiling(loop, -1)).panel("Tiling")
    assert tiling.tooltips("in") == tiling.tooltips("out") == ["core 0, tiles 0 to 4: elements 0 to 319"]


def test_a_tile_that_is_loaded_ahead_is_one_of_its_own():
    loads = page(spoiling("loaded_ahead", -1)).panel("Tiling").tooltips("in")
    assert loads == ["core 0, tile 0: elements 0 to 63", "core 0, tiles 1 to 4: elements 64 to 319"]
