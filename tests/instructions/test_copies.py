"""Every form of DataCopy and DataCopyPad, and atomic stores, against NumPy slices."""

import numpy as np
import pytest
from helpers import kinds
from instructions.unified_buffer import A, D, Image, Statements, assert_same, bits_of, generator, size, values

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

SIZES = ("int8_t", "half", "float", "int64_t")
ROUTES = {"in": "D({t}), G({t})", "out": "G({t}), A({t})", "within": "D({t}), A({t})"}
ATOMIC = {"Add": np.add, "Max": np.maximum, "Min": np.minimum}
ATOMIC_DTYPES = ("int8_t", "int16_t", "int32_t", "half", "bfloat16_t", "float")
ROWS = "DataCopyExtParams(r, n, ar, dr, 0)"
SLICES = (
    "SliceInfo wide[] = {SliceInfo(k, n, 7, 3, 87), SliceInfo(0, 2, 1, 1, 3), SliceInfo(1, 2, 0, 1, 3)};"
    "SliceInfo packed[] = {SliceInfo(0, 47, 0, 3, 48), SliceInfo(0, 1, 0, 1, 2), SliceInfo(0, 1, 0, 1, 2)};"
)

chip = Statements(
    {
        **{
            ("count", way, t): f"DataCopy({operands.format(t=t)}, n)" for way, operands in ROUTES.items() for t in SIZES
        },
        **{
            ("blocks", way): f"DataCopy({operands.format(t='half')}, DataCopyParams(r, n, ar, dr))"
            for way, operands in ROUTES.items()
        },
        **{
            ("pad", t): f"DataCopyPad(D({t}), G({t})[k], {ROWS}, DataCopyPadExtParams<{t}>(true, db, ab, S({t})))"
            for t in SIZES
        },
        **{("unpad", t): f"DataCopyPad(G({t})[k], A({t}), {ROWS})" for t in SIZES},
        "old pad": "DataCopyPad(D(half), G(half), DataCopyParams(1, 6, 0, 0), DataCopyPadParams(true, 0, 13, s))",
        "set pad": "SetPadValue(S(half)); DataCopyPad(D(half), G(half), {1, 6, 0, 0, 0}, {false, 0, 13, 0})",
        "no pad value": "DataCopyPad(D(half), G(half), {1, 6, 0, 0, 0}, {false, 0, 13, 0})",
        "filler": "auto x = never.ReinterpretCast<half>(); DataCopyPad(x, G(half), {1, 6, 0, 0, 0}, {});"
        "D(half).SetValue(0, x.GetValue(k))",
        **{
            (how, t): f"SetAtomic{how}<{t}>(); DataCopy(G({t}), A({t}), 256); SetAtomicNone();"
            f"DataCopy(G({t})[256], A({t}), 256)"
            for how in ATOMIC
            for t in ATOMIC_DTYPES
        },
        "retyped": "SetAtomicAdd<half>(); SetAtomicType<float>(); DataCopyPad(G(float), A(float), {1, 12, 0, 0, 0});"
        "DisableDmaAtomic()",
        "slice in": SLICES + "DataCopy(D(float), G(float), packed, wide, r)",
        "slice out": SLICES + "DataCopy(G(float), A(float), wide, packed, r)",
        "InitOutput": "InitOutput(G(half)[k], n, S(half))",
    }
)


def setting(rng, dtype):
    """An image and a global tensor, with copies of both to change."""
    image, other = Image(rng, dtype, dtype), values(rng, dtype, 16384 // size(dtype))
    return image, other, image.copy(), other.copy()


def check(key, image, other, expected, expected_other, **numbers):
    after = other.copy()
    assert_same(chip.run(key, image, after, **numbers), expected, note=f"{key} {numbers}")
    assert np.all((after == expected_other) | ((after != after) & (expected_other != expected_other)))


def ends(way, image, other, expected, expected_other):
    return (expected_other if way == "out" else expected[D]), (other if way == "in" else image[A])


@pytest.mark.parametrize("dtype", SIZES)
@pytest.mark.parametrize("way", ROUTES)
def test_count(way, dtype):
    rng = generator(way, dtype)
    for blocks in (0, 1, rng.integers(2, 512), 512):
        state, count = setting(rng, dtype), blocks * 32 // size(dtype)
        dst, src = ends(way, *state)
        dst[:count] = src[:count]
        check(("count", way, dtype), *state, n=count)


def test_a_count_is_rounded_down_to_whole_blocks():
    image, other, expected, _ = setting(generator(), "float")
    expected[D][:8] = other[:8]
    assert kinds(chip.launch(("count", "in", "float"), image, other, n=15)) == ["copy-truncated"]
    assert_same(image, expected)


@pytest.mark.parametrize("way", ROUTES)
def test_blocks_with_gaps(way):
    rng = generator(way)
    for rows, length, src_gap, dst_gap in rng.integers(0, 7, (12, 4)):
        state = setting(rng, "half")
        dst, src = (side.reshape(-1, 16) for side in ends(way, *state))
        for row in range(rows):
            dst[row * (length + dst_gap) :][:length] = src[row * (length + src_gap) :][:length]
        check(("blocks", way), *state, r=rows, n=length, ar=src_gap, dr=dst_gap)


@pytest.mark.parametrize("dtype", SIZES)
def test_padded_rows_in(dtype):
    rng, element, per_block = generator(dtype), size(dtype), 32 // size(dtype)
    for _ in range(10):
        image, other, expected, _ = state = setting(rng, dtype)
        rows, length, start, src_gap, dst_gap = rng.integers([1, 1, 0, 0, 0], [6, 70, 9, 9, 3])
        left, right = rng.integers([0, 1], per_block + 1)
        value = values(rng, dtype, 1)[0] * (element < 8)
        width = -(-(left + length + right) // per_block) * per_block
        for row in range(rows):
            line = expected[D][row * (width + dst_gap * per_block) :][:width]
            line[:] = value
            line[left : left + length] = other[start + row * (length + src_gap) :][:length]
        numbers = {"r": rows, "n": length * element, "ar": src_gap * element, "dr": dst_gap, "k": start}
        check(("pad", dtype), *state, db=left, ab=right, s=bits_of(value.astype(image[D].dtype)), **numbers)


@pytest.mark.parametrize("dtype", SIZES)
def test_exact_rows_out(dtype):
    rng, element, per_block = generator(dtype), size(dtype), 32 // size(dtype)
    for _ in range(10):
        image, _, _, expected = state = setting(rng, dtype)
        rows, length, start, src_gap, dst_gap = rng.integers([1, 1, 0, 0, 0], [6, 70, 9, 3, 9])
        pitch = (-(-length // per_block) + src_gap) * per_block
        for row in range(rows):
            expected[start + row * (length + dst_gap) :][:length] = image[A][row * pitch :][:length]
        check(("unpad", dtype), *state, r=rows, n=length * element, ar=src_gap, dr=dst_gap * element, k=start)


@pytest.mark.parametrize("key", ["old pad", "set pad"])
def test_other_ways_to_give_the_padding(key):
    _, other, expected, _ = state = setting(generator(), "half")
    expected[D][:16] = [*other[:3], *[2.5] * 13]
    check(key, *state, s=bits_of(np.float16(2.5)))


@pytest.mark.parametrize("dtype", ATOMIC_DTYPES)
@pytest.mark.parametrize("how", ATOMIC)
def test_atomic_stores(how, dtype):
    image, other, _, expected = state = setting(generator(how, dtype), dtype)
    expected[:256], expected[256:512] = ATOMIC[how](other[:256], image[A][:256]), image[A][:256]
    check((how, dtype), *state)


def test_set_atomic_type():
    image, _, _, expected = state = setting(generator(), "float")
    expected[:3] += image[A][:3]
    check("retyped", *state)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize("way", ["in", "out"])
def test_slices(way, dimensions):
    state = setting(generator(), "float")
    cut = np.arange(3 * 3 * 87).reshape(3, 3, 87)[:, :, np.r_[16:40, 47:71]]
    wide = [cut[0, 0], cut[0, ::2], cut[1:, ::2]][dimensions - 1].ravel()
    dst, src = ends(way, *state)
    if way == "in":
        dst[: wide.size] = src[wide]
    else:
        dst[wide] = src[: wide.size]
    check(f"slice {way}", *state, k=16, n=70, r=dimensions)


def test_init_output():
    *_, expected = state = setting(generator(), "half")
    expected[3:1004] = -7
    check("InitOutput", *state, k=3, n=1001, s=bits_of(np.float16(-7)))


@pytest.mark.parametrize(
    ("key", "numbers", "found"),
    [
        (("blocks", "within"), {"r": 4096}, "bad-parameter"),
        (("pad", "float"), {"r": 1, "n": 6, "ab": 1}, "bad-parameter"),
        (("pad", "float"), {"r": 1, "n": 32, "ab": 9}, "bad-parameter"),
        (("pad", "int64_t"), {"r": 1, "n": 8, "ab": 1, "s": 1}, "bad-parameter"),
        (("unpad", "float"), {"r": 1, "n": 64}, "gm-out-of-bounds"),
        ("no pad value", {}, "uninitialized"),
        ("filler", {"k": 2}, None),
        ("filler", {"k": 3}, "uninitialized"),
        ("slice in", {"k": 16, "n": 69, "r": 1}, "bad-parameter"),
        ("slice in", {"k": 16, "n": 87, "r": 2}, "bad-parameter"),
        ("InitOutput", {"n": 64}, "gm-out-of-bounds"),
    ],
)
def test_findings(key, numbers, found):
    assert set(chip.kinds(key, **numbers)) == {found} - {None}
