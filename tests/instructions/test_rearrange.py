"""Gathers, transposes and sorts against NumPy's indexing."""

import numpy as np
import pytest
from instructions.unified_buffer import (
    BITS,
    COUNT,
    LENGTH,
    REALS,
    A,
    B,
    D,
    Image,
    Statements,
    assert_same,
    calls,
    generator,
    size,
)

WIDTHS = ("half", "uint32_t")
ALL_WIDTHS = ("int8_t", "half", "float")
BLOCK_LISTS = {
    "tensors": "LocalTensor<{t}> to[16], from[16];"
    "for (int i = 0; i < 16; ++i) to[i] = d[i * db * 32].ReinterpretCast<{t}>(),"
    "from[i] = a[i * ab * 32].ReinterpretCast<{t}>();",
    "addresses": "uint64_t to[16], from[16];"
    "for (int i = 0; i < 16; ++i) to[i] = d[i * db * 32].GetPhyAddr(), from[i] = a[i * ab * 32].GetPhyAddr();",
    "stored": "auto to = never.ReinterpretCast<uint64_t>(), from = to[16]; for (int i = 0; i < 16; ++i)"
    "to.SetValue(i, d[i * db * 32].GetPhyAddr()), from.SetValue(i, a[i * ab * 32].GetPhyAddr());",
}
MERGE = (
    "const uint16_t lengths[] = {{uint16_t(db), uint16_t(ab), uint16_t(bb), uint16_t(dr)}}; auto x = A(uint64_t);"
    "const auto at = [&](int i) {{ return x[i].ReinterpretCast<{t}>(); }};"
    "MrgSort(D({t}), MrgSortSrcList<{t}>(at(0), at(db), at(db + ab), at(db + ab + bb)),"
    "{{lengths, s != 0, uint16_t(k), uint16_t(r)}});"
    "uint16_t taken[4]; if (s) GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);"
    "for (int i = 0; i < 4 && s; ++i) B(uint16_t).SetValue(i, taken[i])"
)

chip = Statements(
    {
        **{("Brcb", t): f"Brcb(D({t}), A({t}), r, BrcbRepeatParams(db, dr))" for t in WIDTHS},
        **{
            ("Gather", t): "; ".join(
                f"if (form == {form}) Gather(D({t}), A({t}), B(uint32_t), k, {lanes})"
                for form, lanes in enumerate(["n", "m0, r, dr", "bits, r, dr"])
            )
            for t in WIDTHS
        },
        "Gatherb": "Gatherb(D(uint16_t), A(uint16_t), B(uint32_t), r, GatherRepeatParams(db, dr))",
        **{
            ("GatherMask", t): "uint64_t kept; GatherMaskParams params(ab, r, ar, br);"
            f"if (k) GatherMask(D({t}), A({t}), k, n != 0, n, params, kept);"
            f"else GatherMask(D({t}), A({t}), B(uint{8 * size(t)}_t), n != 0, n, params, kept);"
            "C(uint64_t).SetValue(0, kept)"
            for t in WIDTHS
        },
        "Transpose": "Transpose(D(half), k ? D(half) : A(half))",
        **{
            ("Transpose", t): f"Transpose(D({t}), A({t}), never, TransposeParamsExt(r, n, ab, bb, TransposeType(k)))"
            for t in ALL_WIDTHS
        },
        **{
            (kind, t): text.format(t=t)
            + f"TransDataTo5HD<{t}>(to, from, TransDataTo5HDParams(k & 1, k & 2, r, dr, ar))"
            for kind, text in BLOCK_LISTS.items()
            for t in ALL_WIDTHS
        },
        **{("Sort32", t): f"Sort32(D({t}), A({t}), B(uint32_t), r)" for t in REALS},
        **{("MrgSort", t): MERGE.format(t=t) for t in REALS},
        **{
            (
                "Sort",
                t,
            ): f"LocalTensor<{t}> scores, sorted = never.ReinterpretCast<{t}>(), tmp = sorted[GetSortLen<{t}>(1024)];"
            f"Concat(scores, A({t}), tmp, 2 * r); Sort<{t}, true>(sorted, scores, B(uint32_t), tmp, r);"
            f"Extract(D({t}), B(uint32_t), sorted, r)"
            for t in REALS
        },
        "Brcb in place": "Brcb(D(float), D(float), 1, {1, 8})",
        "Brcb of one": "auto x = never.ReinterpretCast<float>(); x.SetValue(0, 1); Brcb(x[8], x, 1, {1, 8});"
        "x.GetValue(8 + k)",
        "Gather one": "auto x = never.ReinterpretCast<float>(); x.SetValue(3, 1); B(uint32_t).SetValue(0, k);"
        "Gather(D(float), x, B(uint32_t), 0, 1)",
        "Gather by nothing": "Gather(D(float), A(float), never.ReinterpretCast<uint32_t>(), 0, 8)",
        "Transpose a row": "auto x = never.ReinterpretCast<half>(); Duplicate(x, half(1), 16); Transpose(x, x);"
        "x.GetValue(k)",
    }
)


@pytest.mark.parametrize("dtype", WIDTHS)
def test_brcb(dtype):
    rng = generator(dtype)
    image = Image(rng, dtype, dtype)
    for call in calls(rng, dtype, forms=[LENGTH], each=6):
        grid, expected = call.grid("d", dtype).reshape(-1, 32 // size(dtype)), image.copy()
        expected[D][grid] = image[A][: len(grid), None]
        chip.check(("Brcb", dtype), image, expected, **call.numbers)


@pytest.mark.parametrize("dtype", WIDTHS)
def test_gather(dtype):
    rng = generator(dtype)
    image = Image(rng, dtype, dtype, "uint32_t")
    indices = rng.integers(0, 2000, image[B].size)
    image[B][:] = indices * size(dtype)
    for call in calls(rng, dtype, forms=[COUNT, LENGTH, BITS], each=3):
        base, expected = rng.integers(100), image.copy()
        call.numbers.update(db=1, dr=rng.integers(8, 20), k=base * size(dtype))
        expected[D][call.at("d", dtype)] = image[A][base + indices[np.flatnonzero(call.enabled)]]
        chip.check(("Gather", dtype), image, expected, **call.numbers)


def test_gatherb():
    rng = generator()
    image = Image(rng, "uint16_t", "uint16_t", "uint32_t")
    blocks = rng.integers(0, 512, image[B].size)
    image[B][:] = 32 * blocks
    for call in calls(rng, "half", forms=[LENGTH], each=6):
        grid, expected = call.grid("d", "half").reshape(-1, 16), image.copy()
        expected[D][grid] = image[A].reshape(-1, 16)[blocks[: len(grid)]]
        chip.check("Gatherb", image, expected, **call.numbers)


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("pattern", range(8))
def test_gather_mask(pattern, dtype):
    rng = generator(pattern, dtype)
    image = Image(rng, dtype, dtype, "uint8_t", "int64_t")
    for count in (0, *rng.integers(1, 300, 3)):
        ab, r, ar, br = rng.integers(0, 3), rng.integers(1, 5), rng.integers(0, 20), rng.integers(0, 3)
        repeat, lane = np.indices((r, count or 256 // size(dtype)))
        period, phase = [(1, 0), (2, 0), (2, 1), (4, 0), (4, 1), (4, 2), (4, 3), (1, 0)][pattern]
        given = np.unpackbits(image[B], bitorder="little")[repeat * br * 256 + lane] == 1
        per_block = 32 // size(dtype)
        elements = image[A][(repeat * ar + lane // per_block * ab) * per_block + lane % per_block]
        kept, expected = elements[lane % period == phase if pattern else given], image.copy()
        expected[D][: kept.size], expected[3][0] = kept, kept.size
        chip.check(("GatherMask", dtype), image, expected, k=pattern, n=count, ab=ab, r=r, ar=ar, br=br)


@pytest.mark.parametrize("source", [A, D])
def test_transpose_16_by_16(source):
    image = Image(generator(), "half", "half")
    expected = image.copy()
    expected[D][:256] = image[source][:256].reshape(16, 16).T.ravel()
    chip.check("Transpose", image, expected, k=source == D)


@pytest.mark.parametrize("dtype", ALL_WIDTHS)
def test_transpose_between_nchw_and_nhwc(dtype):
    image, (n, c, h, w) = Image(generator(dtype), dtype, dtype), (2, 5, 4, 24)
    for kind, shape, axes in [(11, (n, c, h, w), (0, 2, 3, 1)), (12, (n, h, w, c), (0, 3, 1, 2))]:
        expected = image.copy()
        expected[D][:960] = image[A][:960].reshape(shape).transpose(axes).ravel()
        chip.check(("Transpose", dtype), image, expected, k=kind, r=n, n=c, ab=h, bb=w)


@pytest.mark.parametrize("dtype", ALL_WIDTHS)
@pytest.mark.parametrize("kind", BLOCK_LISTS)
def test_trans_data_to_5hd(kind, dtype):
    image = Image(generator(kind, dtype), dtype, dtype)
    layouts = [(1, 1, 1, 0, 0), (3, 1, 3, 16, 1), (2, 2, 5, 1, 2), (1, 1, 1, 16, 3)]
    for halves, (r, db, ab, dr, ar) in enumerate(layouts):
        expected = image.copy()
        to, source = (array.reshape(-1, 32 // size(dtype)) for array in (expected[D], image[A]))
        for repeat in [1] if r == 1 else range(r):
            rows, written = source[np.arange(16) * ab + repeat * ar], np.arange(16) * db + repeat * dr
            if size(dtype) == 1:
                to.reshape(-1, 2, 16)[written, halves & 1] = rows.reshape(16, 2, 16)[:, halves >> 1].T
            else:
                to[written] = rows.T.reshape(16, -1)
        chip.check((kind, dtype), image, expected, k=halves, r=r, db=db, ab=ab, dr=dr, ar=ar)


def records(scores, indices):
    return scores.view(f"u{scores.itemsize}").astype(np.int64) | indices.astype(np.int64) << 32


def descending(scores):
    """A stable order, largest first, with NaN before all."""
    return np.lexsort((-scores, ~np.isnan(scores)))


@pytest.mark.parametrize("dtype", REALS)
def test_sort32(dtype):
    image = Image(generator(dtype), "int64_t", dtype, "uint32_t")
    order = (descending(image[A][:288].reshape(9, 32)) + 32 * np.arange(9)[:, None]).ravel()
    expected = image.copy()
    expected[D][:288] = records(image[A][order], image[B][order])
    chip.check(("Sort32", dtype), image, expected, r=9)


@pytest.mark.parametrize("dtype", REALS)
def test_full_sort(dtype):
    image = Image(generator(dtype), dtype, dtype, "uint32_t")
    order, expected = descending(image[A][:672]), image.copy()
    expected[D][:672], expected[B][:672] = image[A][order], image[B][order]
    chip.check(("Sort", dtype), image, expected, r=21)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(
    ("lengths", "used", "repeats", "suspend"),
    [
        ((32,) * 4, 4, 3, False),
        ((5, 90, 0, 33), 4, 1, False),
        ((7, 20, 9, 9), 2, 1, False),
        ((40, 3, 20, 1), 3, 1, True),
    ],
)
def test_merge(lengths, used, repeats, suspend, dtype):
    rng = generator(lengths, dtype)
    image, pool = Image(rng, "int64_t", "int64_t", "uint16_t"), Image(rng, dtype)[D]
    ends = np.cumsum(lengths * repeats)
    scores = np.concatenate([part[descending(part)] for part in np.split(pool[: ends[-1]], ends[:-1])])
    image[A][: scores.size] = records(scores, np.arange(scores.size))
    expected = image.copy()
    for first in range(0, scores.size, sum(lengths)):
        order = first + descending(scores[first : first + sum(lengths[:used])])
        if suspend:
            order = order[: np.flatnonzero(np.isin(order, ends[:used] - 1))[0] + 1]
            expected[B][:4] = np.bincount(np.searchsorted(ends, order, side="right"), minlength=4)
        expected[D][first : first + order.size] = image[A][order]
    numbers = dict(zip(("db", "ab", "bb", "dr"), lengths, strict=True))
    assert_same(chip.run(("MrgSort", dtype), image, k=2**used - 1, r=repeats, s=suspend, **numbers), expected)


@pytest.mark.parametrize(
    ("key", "numbers", "found"),
    [
        ("Brcb in place", {}, "bad-parameter"),
        (("Brcb", "half"), {"r": 1, "db": 0}, "bad-parameter"),
        (("Brcb", "half"), {"r": 2, "db": 1, "dr": 1100}, "local-out-of-bounds"),
        ("Brcb of one", {"k": 7}, None),
        ("Brcb of one", {"k": 8}, "uninitialized"),
        ("Gather one", {"k": 12}, None),
        ("Gather one", {"k": 16}, "uninitialized"),
        ("Gather one", {"k": 16384}, "local-out-of-bounds"),
        (("Gather", "uint32_t"), {"n": 8, "k": 3}, "misaligned"),
        (("GatherMask", "half"), {"k": 8, "r": 1}, "bad-parameter"),
        (("GatherMask", "half"), {"k": 7, "r": 65535, "n": 90000}, "bad-parameter"),
        ("Transpose a row", {"k": 16}, None),
        ("Transpose a row", {"k": 1}, "uninitialized"),
        (("Transpose", "half"), {"k": 11, "r": 1, "n": 2, "ab": 3, "bb": 3}, "bad-parameter"),
        (("Transpose", "half"), {"k": 11, "r": 1, "n": 31, "ab": 4, "bb": 4}, "local-out-of-bounds"),
        (("Transpose", "float"), {"k": 10, "ab": 16, "bb": 16}, "unsupported"),
        (("Sort32", "half"), {"r": 256}, "bad-parameter"),
        (("MrgSort", "half"), {"k": 5, "r": 1}, "bad-parameter"),
        (("MrgSort", "half"), {"k": 3, "r": 2, "db": 4, "ab": 4}, "bad-parameter"),
    ],
)
def test_findings(key, numbers, found):
    assert set(chip.kinds(key, **numbers)) == {found} - {None}


def test_offsets_that_nothing_wrote_are_reported():
    assert set(chip.kinds("Gather by nothing")) & {"uninitialized", "local-out-of-bounds"}
