"""Each cube instruction against a NumPy model, over seeded random shapes and types."""

import re

import ml_dtypes
import numpy as np
import pytest
from cube_models import (
    C0,
    HERE,
    TYPES,
    fractals,
    nz,
    padded,
    product,
    quantised,
    raw,
    round_up,
    scale_word,
    sum_type,
    type_number,
    values,
)
from helpers import build, kinds, launch

TRIALS = 12
WILD_TRIALS = 40
WINDOW = 32  # fractals
FROM_L1, FROM_GM, SQUARES, IMAGE, FILL = range(5)


@pytest.fixture(scope="module")
def kernels():
    return build((HERE / "instructions.asc").read_text())


@pytest.fixture
def rng(request):
    return np.random.default_rng(list(request.node.name.encode()))


def parameters(*numbers):
    return np.array([*numbers, *[0] * 8], np.int32)


def probe(kernels, name, source, before, to_b, form, *numbers):
    """The first fractals of L0A or L0B, which held `before`, after one instruction."""
    c0 = C0[name]
    out = np.zeros((c0, 16 * WINDOW) if to_b else (16 * WINDOW, c0), sum_type(name))
    identity = raw(padded(np.eye(c0).astype(TYPES[name]), 16, c0), name)
    data = raw(source, name)
    arguments = (data, data.size, raw(before, name), identity, out, c0, bool(to_b), form, parameters(*numbers))
    assert "error" not in {finding.severity for finding in kernels.probe[1](type_number(name), *arguments).findings}
    return (out.T if to_b else out).reshape(before.shape).astype(before.dtype)


@pytest.mark.parametrize("name", TYPES)
def test_load_data_moves_whole_fractals(kernels, rng, name):
    for _ in range(TRIALS):
        source, expected = values(rng, name, 2, WINDOW, 16, C0[name])
        repeats, stride, gap, form, to_b = rng.integers([0, 0, 0, 0, 0], [8, 3, 4, 2, 2])
        transposes, descends = form == FROM_L1 and C0[name] == 16 and rng.integers(2), form == FROM_GM and to_b
        seen = probe(kernels, name, source, expected, to_b, form, 15, repeats, stride, gap, transposes, descends)
        for repeat in range(repeats):
            fractal = source[15 + (-repeat if descends else repeat) * stride]
            expected[repeat * (gap + 1)] = fractal.T if transposes else fractal
        np.testing.assert_array_equal(seen, expected)


@pytest.mark.parametrize("name", TYPES)
def test_load_data_with_transpose_turns_squares(kernels, rng, name):
    c0 = C0[name]
    count = max(c0, 16) ** 2 // (16 * c0)
    for _ in range(TRIALS):
        source, expected = values(rng, name, 2, WINDOW, 16, c0)
        first, repeats, stride = rng.integers([0, 1, 0], [2, 4, 3])
        gap, fractal_gap = (count - 1 + rng.integers(3), 0) if rng.integers(2) else (0, repeats - 1 + rng.integers(3))
        to_b = name == "int4" or rng.integers(2)
        seen = probe(kernels, name, source, expected, to_b, SQUARES, first, repeats, stride, gap, fractal_gap, 0)
        axis = 1 if name == "float" else 0
        for repeat in range(repeats):
            square = np.concatenate(source.reshape(-1, count, 16, c0)[first + repeat * stride], axis)
            for at, fractal in enumerate(np.split(square.T, count, axis)):
                expected[repeat * (gap + 1) + at * (fractal_gap + 1)] = fractal
        np.testing.assert_array_equal(seen, expected)


@pytest.mark.parametrize("name", ["half", "bfloat16", "float", "int8"])
def test_load_data_unrolls_convolution_windows(kernels, rng, name):
    c0 = C0[name]
    for _ in range(TRIALS):
        pads, (height, width) = rng.integers(0, 3, 4), rng.integers(12, 16, 2)
        (stride_w, stride_h, dilation_w, dilation_h), (filter_w, filter_h) = (
            rng.integers(1, 3, 4),
            rng.integers(1, 4, 2),
        )
        image, before = values(rng, name, 3, height, width, c0), values(rng, name, WINDOW, 16, c0)
        grown = np.pad(image.astype(np.float32), [(0, 0), pads[2:], pads[:2], (0, 0)], constant_values=3)
        reach = (dilation_h * (filter_h - 1) + 1, dilation_w * (filter_w - 1) + 1)
        windows = np.lib.stride_tricks.sliding_window_view(grown, reach, (1, 2))
        windows = windows[:, ::stride_h, ::stride_w, :, ::dilation_h, ::dilation_w]
        unrolled = windows.transpose(1, 2, 0, 4, 5, 3).reshape(-1, 3 * filter_h * filter_w * c0)
        top, left = rng.integers(unrolled.shape[0] - 15), c0 * rng.integers(unrolled.shape[1] // c0 - 1)
        rows = 16 if unrolled.shape[0] - top < 32 else 32
        part = unrolled[top : top + rows, left : left + 2 * c0].astype(TYPES[name])
        to_b, transposes = rng.integers(2, size=2) * (name != "int8")
        shape = (height, width, 3 * c0, 2 * c0, rows, left, top)
        window = (stride_w, stride_h, filter_w, filter_h, dilation_w, dilation_h)
        seen = probe(kernels, name, image, before, to_b, IMAGE, *pads, *shape, *window, transposes, 3)
        laid_out = nz(part.T, c0) if to_b else fractals(part.T if transposes else part, c0)
        before[: laid_out.size // (16 * c0)] = laid_out.reshape(-1, 16, c0)
        np.testing.assert_array_equal(seen, before)


def test_fill_writes_spaced_runs_of_fractals(kernels, rng):
    for _ in range(TRIALS):
        source, expected = values(rng, "float", 2, WINDOW, 16, 8)
        repeats, run, gap, to_b = rng.integers(0, [5, 4, 4, 2])
        seen = probe(kernels, "float", source, expected, to_b, FILL, repeats, run, gap, np.float32(2.5).view(np.int32))
        for repeat in range(repeats):
            expected[repeat * (run + gap) :][:run] = 2.5
        np.testing.assert_array_equal(seen, expected)


@pytest.mark.parametrize("name", ["half", "float", "int8"])
def test_nd_to_nz_pads_rows_and_leaves_the_gaps(kernels, rng, name):
    c0 = C0[name]
    for _ in range(TRIALS):
        count, rows, columns, row_stride, slack = rng.integers(1, [4, 24, 3 * c0, 3, 4])
        source = values(rng, name, count, rows + slack, columns + slack)
        blocks = round_up(columns, c0) // c0
        image = values(rng, name, count, blocks, rows * row_stride + slack, c0)
        expected = image.copy()
        for matrix, into in zip(source, expected, strict=True):
            split = padded(matrix[:rows, :columns], 1, c0).reshape(rows, blocks, c0)
            into[:, : rows * row_stride : row_stride] = split.swapaxes(0, 1)
        shape = (count, rows, columns, source[0].size, columns + slack, image.shape[2], row_stride, image[0].size)
        kernels.to_nz[1](type_number(name), source, image, image.nbytes, parameters(*shape))
        np.testing.assert_array_equal(image, expected)


def test_nz_to_nd_undoes_nd_to_nz_in_the_unified_buffer(kernels, rng):
    for _ in range(TRIALS):
        rows, columns = rng.integers(1, 40), 16 * rng.integers(1, 6)
        x, y = values(rng, "half", rows, columns), np.full((rows, columns + 5), 99, np.float16)
        expected = np.hstack([x, y[:, columns:]])
        kernels.through_ub[1](x, y, rows, columns, columns + 5).expect(y, expected)


def multiply(kernels, name, a, b, bias, start=0, align_k=False, hf32=False):
    # NaN in the padding shows that it takes no part.
    c0, junk = C0[name], 7 if name.startswith("int") else np.nan
    (m, k), n = a.shape, b.shape[1]
    left = padded(a, 1, 16 * c0, junk) if m == 1 else fractals(padded(a, 1, 16 if align_k else 1, junk), c0, junk)
    left, right = raw(left, name), raw(nz(b.T, c0, junk), name)
    c = np.zeros((m, n), sum_type(name))
    sizes = {"m": m, "n": n, "k": k, "a_bytes": left.size, "b_bytes": right.size}
    options = {"start": start, "align_k": bool(align_k), "hf32": hf32}
    assert kinds(kernels.multiply[1](type_number(name), left, right, bias, c, sizes | options)) == []
    return c


@pytest.mark.parametrize("name", TYPES)
def test_mmad_sums_from_zero_from_earlier_sums_or_from_a_bias(kernels, rng, name):
    for trial in range(2 * TRIALS):
        m, n, k = (1 if trial % 7 == 0 else rng.integers(2, 70)), *rng.integers(1, 130, 2)
        start = trial % 5 if trial % 5 != 3 or sum_type(name) == np.float32 else 2
        a, b = values(rng, name, m, k), values(rng, name, k, n)
        bias = rng.integers(-99, 99, 256).astype(np.float16 if start == 3 else sum_type(name))
        c = multiply(kernels, name, a, b, bias, start, name == "float" and trial % 2)
        np.testing.assert_array_equal(c, product(a, b) * (2 if start == 1 else 1) + (bias[:n] if start > 1 else 0))


def test_mmad_sums_of_int8_are_exact_beyond_a_floats_precision(kernels):
    a, b = np.full((16, 4095), -127, np.int8), np.full((4095, 16), -127, np.int8)
    assert (multiply(kernels, "int8", a, b, None) == 127 * 127 * 4095).all()


def test_mmad_keeps_float_precision_unless_hf32_is_on(kernels, rng):
    a, one = rng.uniform(1, 2, (16, 16)).astype(np.float32), np.eye(16, dtype=np.float32)
    np.testing.assert_array_equal(multiply(kernels, "float", a, one, None), a)
    np.testing.assert_array_equal(multiply(kernels, "float", a, one, None, hf32=True), np.rint(a * 2048) / 2048)


def test_mmad_carries_infinity_and_nan(kernels):
    a, b = np.ones((16, 16), np.float16), np.ones((16, 16), np.float16)
    a[0, 0], a[1, 1], b[0, 2] = np.inf, np.nan, 0
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(multiply(kernels, "half", a, b, None), product(a, b))


def test_sparse_mmad_picks_two_of_every_four(kernels, rng):
    for _ in range(TRIALS):
        m, n, k = rng.integers(1, 4, 3) * [16, 16, 64]
        a, dense = values(rng, "int8", m, k), values(rng, "int8", n, k // 2)
        positions = np.sort(rng.permuted(np.tile(np.arange(4), (n, k // 4, 1)), axis=2)[..., :2])
        b = np.zeros((n, k // 4, 4))
        np.put_along_axis(b, positions, dense.reshape(n, -1, 2), axis=2)
        pairs = nz((positions - [0, 1]).reshape(n, -1), 32).reshape(-1, 4)
        index = (pairs << [0, 2, 4, 6]).sum(axis=1).astype(np.uint8)
        c = np.zeros((m, n), np.int32)
        run = kernels.multiply_sparse[1](raw(fractals(a, 32)), raw(nz(dense, 32)), index, c, m, n, k)
        run.expect(c, product(a, b.reshape(n, k).T))


# Input type, output type, and the QuantMode_t for a single scale.
CONVERSIONS = [
    ("half", np.float32, 0),
    ("half", np.float16, 1),
    ("half", ml_dtypes.bfloat16, 2),
    ("half", np.int8, 5),
    ("half", np.uint8, 5),
    ("int8", np.int32, 0),
    ("int8", np.float16, 3),
    ("int8", np.int8, 7),
]


@pytest.mark.parametrize("pair", range(len(CONVERSIONS)))
def test_fixpipe_converts_and_lays_out(kernels, rng, pair):
    name, dtype, mode = CONVERSIONS[pair]
    size = np.dtype(dtype).itemsize
    for trial in range(2 * TRIALS):
        route = trial % (3 if mode else 2)
        nd, relu, per_column = route != 2 and rng.integers(2), rng.integers(2), mode >= 3 and rng.integers(2)
        split, atomic = pair == 0 and not nd and rng.integers(2), mode == 0 and rng.integers(2)
        width = 32 if size == 1 else 8 if split else 16
        m, n = rng.integers(1, 50), rng.integers(1, 100) if nd else min(width, 16) * rng.integers(1, 7)
        a, b = values(rng, name, round_up(m, 16), C0[name]), values(rng, name, C0[name], round_up(n, 16))
        sums = product(a, b)[:m, :n].clip(0 if relu else None)

        scales = rng.choice([0.75, 0.5, 0.125], 128) / (1 if name == "half" else 256)
        offsets = rng.integers(-20, 20, 128)
        words = np.array(
            [scale_word(*each, dtype != np.uint8) for each in zip(scales, offsets, strict=True)], np.uint64
        )
        used = slice(n if per_column else 1)
        results = quantised(sums, scales[used], offsets[used], dtype) if mode >= 3 else sums.astype(dtype)
        if nd:
            out, stride = np.ones((m, n + 3), dtype), n + 3
            expected = np.hstack([results + atomic, out[:, n:]])
        else:
            out, stride = np.ones((round_up(n, width) // width, (m + 2) * width), dtype), (m + 2) * width * size // 32
            expected = out.copy()
            for column, into in enumerate(expected):
                part = results[:, column * width :][:, :width]
                into[: part.size] = part.reshape(-1) + atomic

        flags = {"nd": bool(nd), "relu": bool(relu), "split": bool(split), "atomic": bool(atomic)}
        options = {"m": m, "n": n, "stride": stride, "mode": mode + per_column, "scale": words[0], "route": route}
        operands = raw(fractals(a, C0[name])), raw(nz(b.T, C0[name]))
        kernels.write_out[1](pair, *operands, words, out, options | flags | {"bytes": out.nbytes})
        np.testing.assert_array_equal(out, expected.astype(dtype), str(options | flags))


def test_fixpipe_may_write_over_its_own_scales(kernels, rng):
    a, b, out = values(rng, "half", 32, 16), values(rng, "half", 16, 32), np.zeros((32, 32), np.int8)
    flags = dict.fromkeys(("nd", "relu", "split", "atomic"), False)
    options = {"m": 32, "n": 32, "stride": 32, "mode": 6, "scale": 0, "route": 3, "bytes": 1024} | flags
    words = np.full(128, scale_word(0.5), np.uint64)
    run = kernels.write_out[1](3, raw(fractals(a, 16)), raw(nz(b.T, 16)), words, out, options)
    run.expect(out, quantised(product(a, b), 0.5, 0, np.int8))


def test_a_raw_pointer_into_global_memory_or_l1_can_be_dumped():
    kernel = build("""#include "kernel_operator.h"
#include "utils/debug/asc_dump.h"
__global__ __cube__ void show(__gm__ int32_t* x) {
  AscendC::GlobalTensor<int32_t> global;
  global.SetGlobalBuffer(x);
  AscendC::LocalTensor<int32_t> l1(AscendC::TPosition::A1, 64, 8);
  AscendC::DataCopy(l1, global[8], 8);
  asc_dump_gm(x, 1, 2);
  asc_dump_l1buf((__cbuf__ int32_t*)l1.GetPhyAddr(), 2, 2);
}""").show
    printed = kernel[1](np.arange(100, 116, dtype=np.int32)).stdout
    assert re.search(r"desc=1.*position=GM.*100, 101.*desc=2.*position=L1.*108, 109", printed, re.DOTALL)


def test_wild_parameters_give_findings_and_never_a_crash(kernels, rng):
    data, seen = np.zeros(32 << 10, np.uint8), set()
    for trial in range(WILD_TRIALS):
        wild = [int(each) for each in rng.choice([0, 1, 1, 2, 16, 17, 32, 64, 255, 4095, 65535], 20)]
        flags = [bool(each) for each in rng.integers(2, size=4)]
        kind, out = trial // 4 % 5, np.zeros(128 << 10, np.uint8)
        if trial % 4 == 0:
            shown = (data, data, out, list(C0.values())[kind], flags[0], rng.integers(5), parameters(*wild))
            run = launch(kernels.probe[1], kind, data, data.size, *shown)
        elif trial % 4 == 1:
            run = launch(kernels.to_nz[1], kind, data, out, out.size, parameters(*wild))
        elif trial % 4 == 2:
            sizes = dict(zip(("m", "n", "k", "start", "align_k", "hf32"), [*wild[:3], kind, *flags], strict=False))
            run = launch(kernels.multiply[1], kind, data, data, data, out, sizes | {"a_bytes": 512, "b_bytes": 512})
        else:
            pair = rng.integers(len(CONVERSIONS))
            names = ("m", "n", "stride", "scale", "nd", "relu", "split", "atomic", "mode", "route", "bytes")
            given = [*wild[:4], *flags, CONVERSIONS[pair][2], rng.integers(3), 1024]
            run = launch(kernels.write_out[1], pair, data, data, data, out, dict(zip(names, given, strict=True)))
        seen |= set(kinds(run))
    assert {"bad-parameter", "local-out-of-bounds"} <= seen
    assert not {"crash", "timeout"} & seen
