"""Lane-by-lane instructions against NumPy, in the count, mask, register and counter forms."""

import numpy as np
import pytest
from instructions.unified_buffer import (
    BITS,
    COUNT,
    DTYPES,
    LENGTH,
    REALS,
    REGISTER,
    A,
    B,
    D,
    Image,
    Statements,
    bits_of,
    calls,
    every_form,
    generator,
    size,
    values,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

NUMBERS = (*REALS, "int16_t", "int32_t")
WORDS = ("int16_t", "uint16_t")
INTEGERS = (*WORDS, "int32_t", "uint32_t")
MOVABLE = (*REALS, "bfloat16_t", *INTEGERS)


def exactly(function):
    return lambda a, _: function(a.astype(np.float64))


# name: (second operand, dtypes, model, units in the last place)
PLAIN = {
    "Add": ("tensor", NUMBERS, np.add, 0),
    "Sub": ("tensor", NUMBERS, np.subtract, 0),
    "Mul": ("tensor", NUMBERS, np.multiply, 0),
    "Div": ("tensor", REALS, np.divide, 0),
    "Max": ("tensor", NUMBERS, np.maximum, 0),
    "Min": ("tensor", NUMBERS, np.minimum, 0),
    "AddRelu": ("tensor", (*REALS, "int16_t"), lambda a, b: np.maximum(a + b, 0), 0),
    "SubRelu": ("tensor", (*REALS, "int16_t"), lambda a, b: np.maximum(a - b, 0), 0),
    "And": ("tensor", WORDS, np.bitwise_and, 0),
    "Or": ("tensor", WORDS, np.bitwise_or, 0),
    "Adds": ("scalar", NUMBERS, np.add, 0),
    "Muls": ("scalar", NUMBERS, np.multiply, 0),
    "Maxs": ("scalar", NUMBERS, np.maximum, 0),
    "Mins": ("scalar", NUMBERS, np.minimum, 0),
    "LeakyRelu": ("scalar", REALS, lambda a, b: np.where(a < 0, a * b, a), 0),
    "Not": (None, WORDS, lambda a, _: ~a, 0),
    "Abs": (None, REALS, exactly(np.abs), 0),
    "Relu": (None, (*REALS, "int32_t"), lambda a, _: np.maximum(a, 0), 0),
    "Exp": (None, REALS, exactly(np.exp), 1),
    "Ln": (None, REALS, exactly(np.log), 1),
    "Sqrt": (None, REALS, exactly(np.sqrt), 0),
    "Rsqrt": (None, REALS, exactly(lambda a: 1 / np.sqrt(a)), 1),
    "Reciprocal": (None, REALS, exactly(lambda a: 1 / a), 0),
}

SAME = [("half", "half"), ("float", "float")]
NARROWING = [("half", "float"), ("int8_t", "half"), ("int8_t", "int16_t")]
FUSED = {
    "Axpy": ([*SAME, ("float", "half")], lambda a, b, d: a * b + d),
    "MulAddDst": ([*SAME, ("float", "half")], lambda a, b, d: a * b + d),
    "FusedMulAdd": (SAME, lambda a, b, d: a * d + b),
    "MulAddRelu": (SAME, lambda a, b, d: np.maximum(a * d + b, 0)),
    "FusedMulAddRelu": (SAME, lambda a, b, d: np.maximum(a * d + b, 0)),
    "AddReluCast": (NARROWING, lambda a, b, d: np.maximum(a + b, 0)),
    "SubReluCast": (NARROWING, lambda a, b, d: np.maximum(a - b, 0)),
    "MulCast": ([("int8_t", "half"), ("uint8_t", "half")], lambda a, b, d: a * b),
}


def statement(name, second, to, source, types):
    operands = f"D({to}), A({source})" + {"tensor": f", B({source})", "scalar": f", S({source})", None: ""}[second]
    return every_form(name, types, operands, "BINARY" if second == "tensor" else "UNARY")


PLAIN_CASES = {(name, t): statement(name, row[0], t, t, t) for name, row in PLAIN.items() for t in row[1]}
FUSED_CASES = {
    (name, to, source): statement(
        name, "scalar" if name == "Axpy" else "tensor", to, source, to if pairs is SAME else f"{to}, {source}"
    )
    for name, (pairs, _) in FUSED.items()
    for to, source in pairs
}
SHIFT_CASES = {(name, t): statement(name, "scalar", t, t, t) for name in ("ShiftLeft", "ShiftRight") for t in INTEGERS}
chip = Statements(
    {
        **PLAIN_CASES,
        **FUSED_CASES,
        **SHIFT_CASES,
        **{("rounded", t): f"ShiftRight(D({t}), A({t}), S({t}), m0, r, UNARY, true)" for t in INTEGERS},
        **{("Duplicate", t): every_form("Duplicate", t, f"D({t}), S({t})", "db, dr") for t in MOVABLE},
        **{
            ("Copy", t): every_form("Copy", t, f"D({t}), A({t})", "CopyRepeatParams(db, ab, dr, ar)", count=False)
            for t in MOVABLE
        },
        **{
            ("CreateVecIndex", t): f"auto x = D({t});"
            + every_form("CreateVecIndex", t, f"x, S({t})", "db, dr", register=False)
            for t in NUMBERS
        },
        "wide And": "And(D(uint32_t), A(uint32_t), B(uint32_t), n)",
        "in place": "Add(D(float), D(float), B(float), m0, r, BINARY)",
        "accumulate": "Add(D(float), A(float), D(float), 64, r, {1, 1, 1, 0, 8, 0})",
        "shifted": "Adds(D(float)[8], D(float), 1.0f, n)",
        "widen in place": "Axpy(D(float), D(half), half(1), n)",
        "add never": "Add(D(float), A(float), never.ReinterpretCast<float>(), m0, r, BINARY)",
        "half never": "Duplicate(never.ReinterpretCast<float>(), 1.0f, 32, 4, 1, 8);"
        "Add(D(float), A(float), never.ReinterpretCast<float>(), m0, r, BINARY)",
        "axpy never": "auto x = never.ReinterpretCast<float>(); Axpy(x, A(float), 1.0f, 64); Abs(D(float), x, 64)",
    }
)
PACKED = {"db": 1, "ab": 1, "bb": 1, "dr": 8, "ar": 8, "br": 8}


@pytest.mark.parametrize(("name", "dtype"), PLAIN_CASES)
def test_plain(name, dtype):
    second, _, model, ulps = PLAIN[name]
    rng = generator(name, dtype)
    image = Image(rng, dtype, dtype, dtype)
    for call in calls(rng, dtype):
        scalar = values(rng, dtype, 1)[0]
        expected = image.copy()
        b = image[B][call.at("b", dtype)] if second == "tensor" else scalar
        expected[D][call.at("d", dtype)] = model(image[A][call.at("a", dtype)], b)
        chip.check((name, dtype), image, expected, ulps, s=bits_of(scalar), **call.numbers)


@pytest.mark.parametrize(("name", "to", "source"), FUSED_CASES)
def test_fused(name, to, source):
    rng = generator(name, to, source)
    image = Image(rng, to, source, source)
    for call in calls(rng, to, source):
        scalar = values(rng, source, 1)[0]
        written = call.at("d", to)
        b = scalar if name == "Axpy" else image[B][call.at("b", source)]
        result = FUSED[name][1](*(np.float64(x) for x in (image[A][call.at("a", source)], b, image[D][written])))
        if size(to) == 1:
            result = np.nan_to_num(np.rint(np.float32(result))).clip(np.iinfo(DTYPES[to]).min, np.iinfo(DTYPES[to]).max)
        expected = image.copy()
        expected[D][written] = result
        chip.check((name, to, source), image, expected, int(to == "half"), s=bits_of(scalar), **call.numbers)


@pytest.mark.parametrize(("name", "dtype"), [*SHIFT_CASES, *(("rounded", t) for t in INTEGERS)])
def test_shift(name, dtype):
    rng = generator(name, dtype)
    image, width = Image(rng, dtype, dtype), 8 * size(dtype)
    signed = not dtype.startswith("u")
    chosen = calls(rng, dtype, forms=[LENGTH], each=6) if name == "rounded" else calls(rng, dtype)
    for call, bits in zip(chosen, [0, width, *rng.integers(1, width, 10)], strict=False):
        a = image[A][call.at("a", dtype)].astype(np.int64)
        if name == "ShiftLeft":
            result = (a << bits) % 2 ** (width - signed) - (a < 0) * 2 ** (width - 1)
        else:
            result = (a >> bits) + (a >> (bits - 1) & 1 if name == "rounded" and signed and bits else 0)
        expected = image.copy()
        expected[D][call.at("d", dtype)] = result
        chip.check((name, dtype), image, expected, s=bits, **call.numbers)


@pytest.mark.parametrize("dtype", MOVABLE)
def test_duplicate_and_copy(dtype):
    rng = generator(dtype)
    image = Image(rng, dtype, dtype)
    for call in calls(rng, dtype):
        scalar, expected = values(rng, dtype, 1)[0], image.copy()
        expected[D][call.at("d", dtype)] = scalar
        chip.check(("Duplicate", dtype), image, expected, s=bits_of(scalar), **call.numbers)
        if call.numbers["form"] in (LENGTH, BITS, REGISTER):
            expected[D][call.at("d", dtype)] = image[A][call.at("a", dtype)]
            chip.check(("Copy", dtype), image, expected, **call.numbers)


def test_copy_in_counter_mode_counts_each_repeat():
    image = Image(generator(), "float", "float")
    expected = image.copy()
    expected[D][: 3 * 104].reshape(3, 104)[:, :100] = image[A][: 3 * 128].reshape(3, 128)[:, :100]
    chip.check(("Copy", "float"), image, expected, form=4, n=100, r=3, db=1, ab=1, dr=13, ar=16)


@pytest.mark.parametrize("dtype", NUMBERS)
def test_create_vec_index(dtype):
    rng = generator(dtype)
    image = Image(rng, dtype)
    for call in calls(rng, dtype, forms=[COUNT, LENGTH, BITS]):
        first, expected = DTYPES[dtype](rng.integers(-300, 300)), image.copy()
        expected[D][call.at("d", dtype)] = int(first) + np.flatnonzero(call.enabled)
        chip.check(("CreateVecIndex", dtype), image, expected, s=bits_of(first), **call.numbers)


def test_and_counts_16_bit_lanes_of_32_bit_tensors():
    image = Image(generator(), "uint32_t", "uint32_t", "uint32_t")
    expected = image.copy()
    expected[D][:50] = image[A][:50] & image[B][:50]
    chip.check("wide And", image, expected, n=100)


def test_accumulating_into_src1_with_a_zero_stride():
    image = Image(generator(), "float", "float", special=False)
    expected = image.copy()
    for row in image[A][: 5 * 64].reshape(5, 64):
        expected[D][:64] += row
    chip.check("accumulate", image, expected, r=5)


@pytest.mark.parametrize("numbers", [{"form": COUNT, "n": 0}, {"form": LENGTH, "r": 3}, {"form": LENGTH, "m0": 64}])
def test_nothing_to_do(numbers):
    image = Image(generator(), "float", "float", "float")
    chip.check(("Add", "float"), image, image, **PACKED, **numbers)


@pytest.mark.parametrize(
    ("key", "numbers", "found"),
    [
        (("Add", "float"), {"form": LENGTH, "m0": 65, "r": 1}, "bad-parameter"),
        (("Add", "float"), {"form": LENGTH, "m0": 64, "r": 256}, "bad-parameter"),
        (("Add", "float"), {"form": BITS, "m0": 1, "m1": 1, "r": 1}, "bad-parameter"),
        (("Add", "float"), {"form": LENGTH, "m0": 64, "r": 1, "db": 0}, "bad-parameter"),
        (("Add", "float"), {"n": -1}, "bad-parameter"),
        (("Add", "float"), {"n": 4097}, "local-out-of-bounds"),
        (("Add", "float"), {"n": 2**31 - 1}, "local-out-of-bounds"),
        (("Add", "float"), {"form": 4, "n": 2**31 - 1, "ab": 0}, "local-out-of-bounds"),
        (("Add", "float"), {"form": LENGTH, "m0": 8, "r": 4, "br": 170}, None),
        (("Add", "float"), {"form": LENGTH, "m0": 17, "r": 4, "br": 170}, "local-out-of-bounds"),
        (("ShiftLeft", "int16_t"), {"n": 8, "s": 17}, "bad-parameter"),
        (("Copy", "half"), {"form": LENGTH, "m0": 8, "r": 1, "ar": 4096}, "bad-parameter"),
        ("in place", {"m0": 40, "r": 3, "db": 2, "ab": 2, "dr": 16, "ar": 16}, None),
        ("in place", {"m0": 64, "r": 3, "ar": 0}, "bad-parameter"),
        ("in place", {"m0": 64, "r": 3, "ar": 4, "dr": 4}, "bad-parameter"),
        ("shifted", {"n": 64}, "bad-parameter"),
        ("widen in place", {"n": 64}, "bad-parameter"),
        ("add never", {"m0": 1, "r": 1}, "uninitialized"),
        ("half never", {"m0": 32, "r": 4}, None),
        ("half never", {"m0": 64, "r": 4, "bb": 0}, None),
        ("half never", {"m0": 33, "r": 4}, "uninitialized"),
        ("axpy never", {}, "uninitialized"),
    ],
)
def test_findings(key, numbers, found):
    assert set(chip.kinds(key, **{**PACKED, **numbers})) == {found} - {None}
