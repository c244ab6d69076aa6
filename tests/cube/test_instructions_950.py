"""The cube instructions of Ascend 950 against NumPy."""

import ml_dtypes
import numpy as np
import pytest
from cube.models_950 import BITS, HIFLOAT8, built, numbers, packed, scales_for
from cube_models import nz, raw, scale_word
from helpers import kinds

from ascendc_sim import chips

M, N, USED_M, USED_N = 64, 128, 50, 100
WAYS = ["rows", "columns", "transposed", "fractals", "bit mode", "image", "image transposed", "squares", "backwards"]
TYPES = [
    ("half",) * 2,
    ("float",) * 2,
    ("int8",) * 2,
    ("e4m3", "e5m2"),
    ("hif8",) * 2,
    ("e5m2", "e4m3"),
    ("e2m1", "e1m2"),
]
HALF, FLOAT, INT8, FP8, HIF8, MX_FP8, MX_FP4 = range(7)


@pytest.fixture(scope="module")
def kernels():
    return built("instructions_950.asc")


def stored(codes, name, way):
    c0 = 256 // BITS.get(name, 8)
    if way == "fractals":
        return packed(codes.reshape(len(codes), -1, c0).swapaxes(0, 1), name)
    if way == "backwards":
        return packed(codes.reshape(len(codes), -1, c0)[:, ::-1], name)
    return packed(codes.T if way in ("columns", "transposed", "image transposed", "squares") else codes, name)


def multiply(kernels, kind, a, b, *, ways=("rows", "rows"), scales=(None, None), bias=None, hf32=False):
    c = np.zeros((USED_M, USED_N), np.int32 if kind == INT8 else np.float32)
    how = {"type": kind, "k": a.shape[1], "way_a": WAYS.index(ways[0]), "way_b": WAYS.index(ways[1]), "hf32": hf32}
    run = kernels.multiply[1](*map(stored, (a, b), TYPES[kind], ways), *scales, bias, c, how)
    assert kinds(run) == []
    return c, run


@pytest.mark.parametrize(
    ("kind", "way_a", "way_b"),
    [
        *((kind, *ways) for kind in range(7) for ways in (("rows", "transposed"), ("transposed", "fractals"))),
        *((kind, "columns", "backwards") for kind in (HALF, FLOAT, FP8)),
        *((kind, way, "image transposed") for kind in (HALF, FLOAT, INT8) for way in ("image", "image transposed")),
        (FLOAT, "bit mode", "squares"),
    ],
)
def test_every_way_into_l0_gives_the_product(kernels, kind, way_a, way_b):
    rng, depth = np.random.default_rng(kind), 96 if kind == FLOAT else 192
    (a, left), (b, right) = (numbers(rng, name, rows, depth) for name, rows in zip(TYPES[kind], (M, N), strict=True))
    scales = [None, None]
    if kind >= MX_FP8:
        (scales[0], left), (scales[1], right) = scales_for(rng, left), scales_for(rng, right)
    bias = rng.integers(-9, 9, N).astype(ml_dtypes.bfloat16) if way_a == "rows" and kind != INT8 else None
    c, _ = multiply(kernels, kind, a, b, ways=(way_a, way_b), scales=scales, bias=bias)
    np.testing.assert_array_equal(c, (left @ right.T + (0 if bias is None else bias.astype(float)))[:USED_M, :USED_N])


def test_hf32_keeps_ten_bits_of_fraction(kernels):
    a = np.random.default_rng(0).uniform(1, 2, (M, 96)).astype(np.float32)
    c, _ = multiply(kernels, FLOAT, a, np.eye(N, 96, dtype=np.float32), hf32=True)
    np.testing.assert_array_equal(c[:, :96], a[:USED_M].astype(np.float16))


@pytest.mark.parametrize(
    ("kind", "hf32", "depth_per_cycle"),
    [
        (HALF, False, 16),
        (FLOAT, False, 1),
        (FLOAT, True, 8),
        (FP8, False, 32),
        (MX_FP8, False, 32),
        (MX_FP4, False, 64),
    ],
)
def test_the_cube_has_its_documented_rates(kernels, kind, hf32, depth_per_cycle):
    rng = np.random.default_rng(0)
    (a, left), (b, right) = (numbers(rng, name, rows, 64) for name, rows in zip(TYPES[kind], (M, N), strict=True))
    _, run = multiply(kernels, kind, a, b, scales=[scales_for(rng, each)[0] for each in (left, right)], hf32=hf32)
    (line,) = (each for each in run.analysis().lines if each.pipe == "M" and each.busy_us > 0)
    start_up = next(each for each in chips.families() if "950" in each.name).design.cost["vector_start"]
    assert line.busy_us * 1650 == pytest.approx(4 * 8 * 64 / depth_per_cycle + start_up, rel=0.01)


def operands(name="half"):
    rng = np.random.default_rng(1)
    (a, left), (b, right) = numbers(rng, name, M, 64), numbers(rng, name, N, 64)
    return a, b, left @ right.T


@pytest.mark.parametrize("for_each_column", [False, True])
@pytest.mark.parametrize(
    ("form", "dtype"),
    list(enumerate([ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, np.float16, ml_dtypes.bfloat16, np.float32])),
)
def test_fixpipe_scales_into_the_new_types(kernels, form, dtype, for_each_column):
    a, b, sums = operands("half" if form else "int8")
    factors = np.random.default_rng(2).choice([0.375, 1.5], N if for_each_column else 1)
    words = np.array([*map(scale_word, factors)], np.uint64)
    if form == 4:
        expected = np.stack([(half[::2] * factors[: N // 2]).T for half in np.hsplit(sums, 2)])
    else:
        expected = np.clip(sums * factors, -448, 448) if form == 1 else sums * factors
    expected = (nz(expected, 16) if form == 2 else expected).astype(dtype)
    c = np.zeros(expected.nbytes, np.uint8)
    assert kinds(kernels.drain[1](a, b, words if for_each_column else None, c, form, words[0])) == []
    np.testing.assert_array_equal(c, raw(expected))


def test_the_older_parameters_count_the_stride_of_matrices_in_rows(kernels):
    (a, b, sums), c = operands(), np.zeros((2, M, N // 2), np.float32)
    assert kinds(kernels.two_matrices[1](a, b, c)) == []
    np.testing.assert_array_equal(c, np.hsplit(sums, 2))


def test_a_dump_calls_the_bias_table_what_the_device_does(kernels):
    assert "position=BIAS" in kernels.dump_bias[1](np.ones(16, np.float32)).stdout


def test_fixpipe_rounds_ties_away_for_hifloat8(kernels):
    a, c = np.zeros((M, 64), np.float16), np.zeros((M, N), np.uint8)
    a[0, :4] = 9, 6, 3.7, 16
    kernels.drain[1](a, np.eye(N, 64, dtype=np.float16), None, c, 5, scale_word(0.5))
    assert [HIFLOAT8.get(code) for code in c[0, 1:5]] == [3, 1.875, 8, 0]
    assert c[0, 0] == 0x21
    a[0, 0] = 8.5
    kernels.drain[1](a, np.eye(N, 64, dtype=np.float16), None, c, 5, scale_word(0.5))
    assert c[0, 0] == 0x21  # 4.25 lies between 4 and 4.5


@pytest.mark.parametrize(
    ("layout", "halves", "receiver"), [(0, 0, 0), (1, 0, 1), (2, 0, 1), (0, 1, 0), (0, 2, 1), (1, 1, 0), (1, 2, 0)]
)
def test_fixpipe_writes_into_the_unified_buffers(kernels, layout, halves, receiver):
    a, b, sums = operands()
    parts = np.split(sums, 2, halves - 1) if halves else [sums]
    expected = np.concatenate([[part, nz(part, 16), part.T][layout].ravel() for part in parts])
    # Enough blocks for threads to share them.
    c = np.zeros((32, M * N), np.float32)
    assert kinds(kernels.to_ub[32](a, b, c, layout, halves, receiver).expect(c, np.tile(expected, (32, 1)))) == []


def test_the_vector_cores_fill_l1_and_the_cube_core_hands_it_back(kernels):
    x, y = np.arange(32 * 48, dtype=np.float16).reshape(32, 48), np.zeros(32 * 48, np.float16)
    assert kinds(kernels.through_l1[1](x, y).expect(y, nz(x, 16).ravel())) == []


@pytest.mark.parametrize("by_columns", [False, True])
def test_a_small_c0_packs_rows_of_four(kernels, by_columns):
    x, y = np.arange(1, 16, dtype=np.float16).reshape(5, 3), np.ones((8, 4), np.float16)
    kernels.small_c0[1](x.T.copy() if by_columns else x, y, by_columns).expect(y, np.pad(x, [(0, 3), (0, 1)]))
