"""Every Cast pair in every mode, against exact rational arithmetic."""

import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest
from instructions.unified_buffer import (
    COUNT,
    DTYPES,
    LENGTH,
    A,
    B,
    D,
    Image,
    Statements,
    bits_of,
    calls,
    every_form,
    generator,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

MODES = NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD = range(7)
FIVE = (RINT, FLOOR, CEIL, ROUND, TRUNC)
PAIRS = {
    **dict.fromkeys([("int8_t", "half"), ("uint8_t", "half"), ("half", "float"), ("bfloat16_t", "float")], (NONE,)),
    **dict.fromkeys([("int16_t", "float"), ("int32_t", "int16_t"), ("int32_t", "int64_t")], (NONE,)),
    ("int64_t", "int32_t"): (NONE,),
    **dict.fromkeys(
        [("half", "int8_t"), ("half", "uint8_t"), ("int16_t", "half"), ("int32_t", "float")], (NONE, *FIVE)
    ),
    ("float", "half"): (NONE, *FIVE, ODD),
    **dict.fromkeys([("half", "int16_t"), ("half", "int32_t"), ("bfloat16_t", "int32_t"), ("int64_t", "float")], FIVE),
    **{("float", to): FIVE for to in ("bfloat16_t", "int16_t", "int32_t", "int64_t", "float")},
}
INT4 = [("half", "int4b_t"), ("int4b_t", "half")]
TABLE = (
    "float scales[16]; int16_t offsets[16]; bool signs[16];"
    "for (int i = 0; i < 16; ++i) scales[i] = 0.25f * i, offsets[i] = 7 - i, signs[i] = true;"
    "SetDeqScale(never.ReinterpretCast<uint64_t>(), VdeqInfo(scales, offsets, signs));"
)

chip = Statements(
    {
        **{
            (source, to): every_form("Cast", f"{to}, {source}", f"D({to}), A({source}), RoundMode(k)", "UNARY")
            for source, to in [*PAIRS, *INT4]
        },
        "scaled": "SetDeqScale(S(half)); Cast(D(half), A(int32_t), RoundMode::CAST_NONE, n)",
        "unscaled": "Cast(D(half), A(int32_t), RoundMode::CAST_NONE, 8)",
        "CastDequant": "SetDeqScale(S(half)); CastDequant(D(half), A(int32_t), n)",
        "AddDeqRelu": "SetDeqScale(S(half)); AddDeqRelu(D(half), A(int32_t), B(int32_t), n)",
        "unsigned bytes": "SetDeqScale(0.5f, -20, false); CastDeq<uint8_t, int16_t, false, false>(d, A(int16_t), n)",
        "byte table": TABLE + "CastDequant<int8_t, int16_t, true, true>(D(int8_t), A(int16_t), n)",
        "saturated add": "SetSaturationFlag<SaturationMode::FLOAT>(true); Add(D(half), A(half), B(half), n)",
        "wrapped": "SetSaturationFlag<SaturationMode::CAST>(false); Cast(D(int16_t), A(int32_t), RoundMode(0), n)",
        **{
            ("scalar", to, mode): f"for (int i = 0; i < n; ++i) D({to}).SetValue(i, {call}(A(float).GetValue(i)))"
            for to, mode, call in [
                ("half", NONE, "half"),
                ("bfloat16_t", NONE, "Cast"),
                ("bfloat16_t", RINT, "ToBfloat16"),
                ("half", ODD, "ScalarCast<float, half, RoundMode::CAST_ODD>"),
                *(("int32_t", mode, f"Cast<float, int32_t, RoundMode({mode})>") for mode in FIVE[:4]),
            ]
        },
    }
)


def whole(exact, mode):
    low = math.floor(exact)
    if mode == ODD:
        return low if exact == low else low | 1
    if mode == ROUND:
        return math.floor(abs(exact) + Fraction(1, 2)) * (1 if exact > 0 else -1)
    return {FLOOR: math.floor, CEIL: math.ceil, TRUNC: math.trunc}.get(mode, round)(exact)


def convert_one(value, source, to, mode):
    if "int" in to:
        least, most = (-8, 7) if to == "int4b_t" else (np.iinfo(DTYPES[to]).min, np.iinfo(DTYPES[to]).max)
        return 0 if value != value else whole(Fraction(min(max(value, least), most)), mode)
    if value == 0 or not math.isfinite(value):
        return value
    if source == to:
        return float(whole(Fraction(value), mode))
    info = ml_dtypes.finfo(DTYPES[to])
    exponent = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    step = Fraction(2) ** (max(exponent - 1, info.minexp) - info.nmant)
    result = float(whole(Fraction(value) / step, mode) * step)
    if abs(result) <= float(info.max):
        return result
    stays_finite = mode in (TRUNC, ODD, FLOOR if value > 0 else CEIL)
    return math.copysign(float(info.max) if stays_finite else math.inf, value)


def convert(values, source, to, mode):
    exact = values.tolist() if "int" in source else values.astype(np.float64).tolist()
    return np.array([convert_one(value, source, to, mode) for value in exact])


def sources(rng, to, source):
    image = Image(rng, to, source)
    if source == "float":
        # Exact ties of half and bfloat16, and numbers either side of where half overflows.
        words = image[A].view(np.uint32)
        words[1::8] = words[1::8] & 0xFFFFE000 | 0x1000
        words[2::8] = words[2::8] & 0xFFFF0000 | 0x8000
        image[A][3::32] = rng.choice([65504, 65519, 65520, -65520, 2.0**31, -(2.0**31), 2.0**63, 3e-8], 128)
    return image


@pytest.mark.parametrize(("source", "to"), PAIRS)
def test_pair(source, to):
    rng = generator(source, to)
    image, modes = sources(rng, to, source), PAIRS[source, to]
    for turn, call in enumerate(calls(rng, to, source)):
        mode, expected = modes[turn % len(modes)], image.copy()
        expected[D][call.at("d", to)] = convert(image[A][call.at("a", source)], source, to, mode)
        chip.check((source, to), image, expected, k=mode, **call.numbers)
    for mode in MODES:
        assert chip.kinds((source, to), n=8, k=mode) == ([] if mode in modes else ["unsupported"])


@pytest.mark.parametrize("mode", [NONE, *FIVE])
def test_to_int4(mode):
    image = Image(generator(mode), "uint8_t", "half")
    nibbles = convert(image[A][:384], "half", "int4b_t", mode) & 15
    packed, expected = nibbles[0::2] | nibbles[1::2] << 4, image.copy()
    expected[D][:150] = packed[:150]
    chip.check(INT4[0], image, expected, form=COUNT, n=300, k=mode)
    expected = image.copy()
    expected[D][:288].reshape(3, 96)[:, :35] = packed.reshape(3, 64)[:, :35]
    chip.check(INT4[0], image, expected, form=LENGTH, m0=70, r=3, db=1, ab=1, dr=3, ar=8, k=mode)


def test_from_int4():
    image = Image(generator(), "half", "int8_t")
    expected = image.copy()
    expected[D][:300] = np.stack([image[A] << 4 >> 4, image[A] >> 4], axis=1).ravel()[:300]
    chip.check(INT4[1], image, expected, n=300)
    assert chip.kinds(INT4[1], n=301) == ["bad-parameter"]


@pytest.mark.parametrize("key", ["scaled", "CastDequant", "AddDeqRelu"])
def test_scaled_to_half(key):
    image, scale = Image(generator(key), "half", "int32_t", "int32_t"), np.float16(0.013)
    integers = np.maximum(image[A] + image[B], 0) if key == "AddDeqRelu" else image[A]
    expected = image.copy()
    expected[D][:500] = integers[:500] * np.float64(scale)
    chip.check(key, image, expected, n=500, s=bits_of(scale))
    assert chip.kinds("unscaled") == ["uninitialized"]


def test_scaled_to_bytes_fills_half_of_each_block():
    image = Image(generator(), "uint8_t", "int16_t")
    rows, expected = image[A][:320].reshape(20, 16), image.copy()
    expected[D][:640].reshape(20, 32)[:, :16] = np.clip(np.rint(rows * 0.5) - 20, 0, 255)
    chip.check("unsigned bytes", image, expected, n=320)
    lane, expected = np.arange(16), image.copy()
    expected[D].view(np.int8)[:640].reshape(20, 32)[:, 16:] = np.clip(np.rint(rows * 0.25 * lane) + 7 - lane, -128, 127)
    chip.check("byte table", image, expected, n=320)


def test_saturation_modes():
    image = Image(generator(), "half", "half", "half")
    expected = image.copy()
    expected[D][:999] = np.nan_to_num(image[A] + image[B])[:999]
    chip.check("saturated add", image, expected, n=999)
    image = Image(generator(), "int16_t", "int32_t")
    expected = image.copy()
    expected[D][:999] = image[A][:999].astype(np.int16)
    chip.check("wrapped", image, expected, n=999)


@pytest.mark.parametrize("key", [key for key in chip.keys if key[0] == "scalar"])
def test_scalars(key):
    _, to, mode = key
    image = sources(generator(key), to, "float")
    expected = image.copy()
    expected[D][:1000] = convert(image[A][:1000], "float", to, mode)
    chip.check(key, image, expected, n=1000)
