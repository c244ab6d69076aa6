"""Compare and Select against NumPy."""

import operator

import numpy as np
import pytest
from helpers import build, kinds, launch
from instructions.unified_buffer import (
    BITS,
    COUNT,
    LENGTH,
    REALS,
    REGISTER,
    A,
    B,
    C,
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

MODES = ("lt", "gt", "eq", "le", "ge", "ne")
CHOOSE = "const CMPMODE modes[] = {" + ", ".join(f"CMPMODE::{mode.upper()}" for mode in MODES) + "};"
SELECTIONS = ("CMPMASK_SPR", "TENSOR_SCALAR_MODE", "TENSOR_TENSOR_MODE")


def compare(name, t):
    second, params = (f"B({t})", "BINARY") if name == "Compare" else (f"S({t})", "UNARY")
    return CHOOSE + every_form(name, f"{t}, uint8_t", f"d, A({t}), {second}, modes[k]", params, register=False)


def select(mode, t):
    second = f"S({t})" if mode == "TENSOR_SCALAR_MODE" else f"B({t})"
    through_register = {
        "CMPMASK_SPR": f"SetCmpMask(c); Select<{t}, SELMODE::VSEL_{mode}>(D({t}), A({t}), B({t}), r, BINARY)",
        "TENSOR_SCALAR_MODE": f"never.ReinterpretCast<{t}>().SetValue(0, S({t})); SetCmpMask(never);"
        f"Select(D({t}), c, A({t}), r, BINARY)",
        "TENSOR_TENSOR_MODE": "never.ReinterpretCast<uint64_t>().SetValue(0, c.GetPhyAddr()); SetCmpMask(never);"
        f"Select<{t}, SELMODE::VSEL_{mode}>(D({t}), A({t}), B({t}), r, BINARY)",
    }[mode]
    operands = f"D({t}), c, A({t}), {second}, SELMODE::VSEL_{mode}"
    return (
        every_form("Select", f"{t}, uint8_t", operands, "BINARY", register=False)
        + f"; if (form == 3) {{ {through_register}; }}"
    )


COMPARISONS = {
    (name, t): compare(name, t) for name in ("Compare", "Compares", "CompareScalar") for t in (*REALS, "int32_t")
}
chip = Statements(
    {
        **COMPARISONS,
        **{(mode, t): select(mode, t) for mode in SELECTIONS for t in REALS},
        **{("register", t): f"{CHOOSE} Compare(A({t}), B({t}), modes[k], bits, BINARY); GetCmpMask(d)" for t in REALS},
        "wrong mode": "Select(D(float), c, A(float), 0.0f, SELMODE::VSEL_TENSOR_TENSOR_MODE, 64)",
        "unset register": "GetCmpMask(d)",
        "ragged tile": "auto x = never.ReinterpretCast<float>(); auto positive = never[1024]; Duplicate(x, 1.0f, 100);"
        "Compares(positive, x, 0.0f, CMPMODE::GT, 128);"
        "Select(D(float), positive, x, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, n)",
        "select away": "Duplicate(C(uint16_t), uint16_t(k), 4);"
        "Select(D(float), c, never.ReinterpretCast<float>(), 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64)",
        "never chosen": "Select(D(float), never, A(float), B(float), SELMODE::VSEL_TENSOR_TENSOR_MODE, 64)",
    }
)


@pytest.mark.parametrize(("name", "dtype"), COMPARISONS)
def test_compare(name, dtype):
    rng = generator(name, dtype)
    image = Image(rng, "uint8_t", dtype, dtype)
    for turn, call in enumerate(calls(rng, dtype, forms=[COUNT, LENGTH, BITS], each=6)):
        mode = "eq" if dtype == "int32_t" else MODES[turn % 6]
        scalar = image[A][turn]
        # The mask has no effect: every lane of every repeat is compared.
        b = image[B][call.grid("b", dtype)] if name == "Compare" else scalar
        packed = np.packbits(getattr(operator, mode)(image[A][call.grid("a", dtype)], b), bitorder="little")
        expected = image.copy()
        expected[D][: packed.size] = packed
        call.numbers.update(n=call.enabled.size, k=MODES.index(mode), s=bits_of(scalar))
        chip.check((name, dtype), image, expected, **call.numbers)


@pytest.mark.parametrize("dtype", REALS)
def test_compare_into_the_register(dtype):
    rng = generator(dtype)
    image = Image(rng, "uint8_t", dtype, dtype)
    for k, call in enumerate(calls(rng, dtype, forms=[BITS], each=6)):
        holds = getattr(operator, MODES[k])(image[A][call.grid("a", dtype)[0]], image[B][call.grid("b", dtype)[0]])
        got = np.unpackbits(chip.run(("register", dtype), image, k=k, **call.numbers)[D], bitorder="little")
        assert np.array_equal(got[: 256 // size(dtype)][call.enabled[0]], holds[call.enabled[0]])


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("mode", SELECTIONS)
def test_select(mode, dtype):
    rng = generator(mode, dtype)
    image = Image(rng, dtype, dtype, dtype, "uint8_t")
    for call in calls(rng, dtype, forms=[COUNT, LENGTH, BITS, REGISTER], each=3):
        bits = np.unpackbits(image[C], bitorder="little")[: call.enabled.size].reshape(call.enabled.shape)
        if mode == "CMPMASK_SPR":
            bits[:] = bits[0]
        scalar, expected = values(rng, dtype, 1)[0], image.copy()
        b = scalar if mode == "TENSOR_SCALAR_MODE" else image[B][call.at("b", dtype)]
        expected[D][call.at("d", dtype)] = np.where(bits[call.enabled], image[A][call.at("a", dtype)], b)
        chip.check((mode, dtype), image, expected, s=bits_of(scalar), **call.numbers)


@pytest.mark.parametrize(
    ("key", "numbers", "found"),
    [
        (("Compare", "float"), {"n": 100}, "bad-parameter"),
        (("Compare", "int32_t"), {"n": 64, "k": 0}, "unsupported"),
        ("wrong mode", {}, "bad-parameter"),
        ("unset register", {}, "uninitialized"),
        ("ragged tile", {"n": 100}, None),
        ("ragged tile", {"n": 105}, "uninitialized"),
        ("select away", {"k": 0}, None),
        ("select away", {"k": 4}, "uninitialized"),
        ("never chosen", {}, "uninitialized"),
    ],
)
def test_findings(key, numbers, found):
    assert set(chip.kinds(key, **numbers)) == {found} - {None}


def test_select_needs_the_last_8_kb():
    kernel = build("""
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __vector__ void choose(uint32_t bytes) {
          TPipe pipe;
          TBuf<> buffer;
          pipe.InitBuffer(buffer, bytes);
          LocalTensor<float> x = buffer.Get<float>();
          Duplicate(x, 0.0f, 128);
          Select(x, x[64].ReinterpretCast<uint8_t>(), x, 1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
        }""").choose
    assert kinds(launch(kernel[1], 184 * 1024)) == []
    assert kinds(launch(kernel[1], 184 * 1024 + 32)) == ["local-overflow"]
