"""Reductions against a NumPy model of the hardware's tree, which rounds at each level."""

import numpy as np
import pytest
from instructions.unified_buffer import (
    BITS,
    COUNT,
    COUNTER,
    DTYPES,
    LENGTH,
    REALS,
    REGISTER,
    A,
    B,
    D,
    Image,
    Statements,
    assert_same,
    calls,
    every_form,
    generator,
    size,
)

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

COMBINE = {"Sum": (np.add, 0), "Max": (np.maximum, -np.inf), "Min": (np.minimum, np.inf)}
ORDERS = ("VALUE_INDEX", "INDEX_VALUE", "ONLY_VALUE", "ONLY_INDEX")
GROUPS = [("Pair", "Sum"), *((group, how) for group in ("Block", "Repeat") for how in COMBINE)]


def new_name(group, how, t):
    name = {"Pair": "ReducePairElem", "Block": "ReduceDataBlock", "Repeat": "ReduceRepeat"}[group]
    strides = "dr, ab, ar" + (", ReduceOrder(k)" if group == "Repeat" else "")
    return every_form(name, f"ReduceType::{how.upper()}, {t}, {t}", f"D({t}), A({t})", strides, count=False)


def old_name(group, how, t):
    if group != "Repeat":
        return f"{group}Reduce{how}(D({t}), A({t}), r, bits, dr, ab, ar)"
    return f"WholeReduce{how}(D({t}), A({t}), bits, r, dr, ab, ar{'' if how == 'Sum' else ', ReduceOrder(k)'})"


def whole(how, t):
    index = "" if how == "Sum" else ", bool(k)"
    return "; ".join(
        f"if (form == {form}) Reduce{how}(D({t}), A({t}), never.ReinterpretCast<{t}>(), {lanes}{index})"
        for form, lanes in enumerate(["n", "m0, r, ar", "bits, r, ar"])
    )


chip = Statements(
    {
        **{("new", *group, t): new_name(*group, t) for group in GROUPS for t in REALS},
        **{("old", *group, t): old_name(*group, t) for group in GROUPS for t in REALS},
        **{(how, t): whole(how, t) for how in COMBINE for t in REALS},
        "RepeatReduceSum": "RepeatReduceSum(D(float), A(float), r, 64, 0, 1, 2, 8)",
        "sum register": "ReduceSum(D(half), A(half), B(half), n); B(half).SetValue(0, GetAccVal<half>())",
        "extreme register": "WholeReduceMin(D(float), A(float), 64, r, 1, 1, 8); float value, index;"
        "GetReduceMaxMinCount(value, index); B(float).SetValue(0, value); B(float).SetValue(1, index)",
        "unset register": "GetReduceRepeatSumSpr<float>()",
        "offset": "ReduceMax(D(float)[k], A(float), never.ReinterpretCast<float>(), 64, bool(n))",
        "small scratch": "ReduceMax(D(float), A(float), never[REGION - 32].ReinterpretCast<float>(), n)",
        "source as scratch": "ReduceMax(D(float), A(float), A(float), 64)",
        "dst as scratch": "ReduceMax(D(float), A(float), D(float), 64); Duplicate(D(float), D(float).GetValue(0), 8)",
        "tail": "auto x = never.ReinterpretCast<float>(); Duplicate(x, 1.0f, 100); ReduceSum(D(float), x, B(float), n)",
        "rows": "auto x = never.ReinterpretCast<float>(); Duplicate(x, 1.0f, 100); auto sums = x[1024];"
        "WholeReduceSum(sums, x, 64, 2, 1, 1, 8); sums.GetValue(k)",
    }
)


def tree(lanes, how):
    while lanes.shape[-1] > 1:
        pairs = lanes.shape[-1] // 2 * 2
        combined = COMBINE[how][0](lanes[..., 0:pairs:2], lanes[..., 1:pairs:2])
        lanes = np.concatenate([combined, lanes[..., pairs:]], axis=-1)
    return lanes[..., 0]


def first_holding(value, lanes, enabled):
    return np.flatnonzero(((lanes == value) | (np.isnan(lanes) & np.isnan(value))) & enabled)[0]


def result(order, value, index):
    """The elements that one result takes."""
    as_element = np.array([index], f"u{value.itemsize}").view(value.dtype)[0]
    if order == "ONLY_INDEX":
        return np.array([index], np.uint32).view(value.dtype)
    return np.array(
        {"VALUE_INDEX": [value, as_element], "INDEX_VALUE": [as_element, value], "ONLY_VALUE": [value]}[order]
    )


def masked(image, call, dtype, how):
    return np.where(call.enabled, image[A][call.grid("a", dtype)], DTYPES[dtype](COMBINE[how][1]))


@pytest.mark.parametrize("special", [False, True])
@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(("group", "how"), GROUPS)
def test_groups(group, how, dtype, special):
    rng = generator(group, how, dtype, special)
    image = Image(rng, dtype, dtype, special=special)
    width = {"Pair": 2, "Block": 32 // size(dtype), "Repeat": 256 // size(dtype)}[group]
    for turn, call in enumerate(calls(rng, dtype, forms=[LENGTH, BITS, REGISTER, COUNTER])):
        call.numbers.update(dr=rng.integers(1, 4), k=turn % 4)
        order = ORDERS[turn % 4] if group == "Repeat" and how != "Sum" else "ONLY_VALUE"
        lanes = masked(image, call, dtype, how).reshape(len(call.enabled), -1, width)
        enabled, reduced, expected = call.enabled.reshape(lanes.shape), tree(lanes, how), image.copy()
        for at in map(tuple, np.argwhere(enabled.any(axis=2))):
            index = 0 if order == "ONLY_VALUE" else first_holding(reduced[at], lanes[at], enabled[at])
            elements = result(order, reduced[at], index)
            start = (at[0] * call.numbers["dr"] * lanes.shape[1] + at[1]) * len(elements)
            expected[D][start : start + len(elements)] = elements
        for spelling in ("new", "old") if call.numbers["form"] == BITS else ("new",):
            chip.check((spelling, group, how, dtype), image, expected, **call.numbers)


@pytest.mark.parametrize("special", [False, True])
@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("how", COMBINE)
def test_whole_tensor(how, dtype, special):
    rng = generator(how, dtype, special)
    image = Image(rng, dtype, dtype, special=special)
    for turn, call in enumerate(calls(rng, dtype, forms=[COUNT, LENGTH, BITS], each=4)):
        call.numbers.update(ab=1, k=turn % 2 and how != "Sum")
        lanes = masked(image, call, dtype, how)
        rows = tree(lanes, how)
        value = np.add.accumulate(rows)[-1] if how == "Sum" and call.numbers["form"] == COUNT else tree(rows, how)[()]
        expected = image.copy()
        expected[D][0] = value
        if call.numbers["k"]:
            expected[D][:2] = result("VALUE_INDEX", value, first_holding(value, lanes, call.enabled))
        chip.check((how, dtype), image, expected, **call.numbers)


def test_whole_tensor_takes_more_than_255_repeats():
    image = Image(generator(), "float", "float")
    image[A][:] = np.arange(4096) % 7
    sums = [image[A][8 * repeat : 8 * repeat + 3].sum() for repeat in range(300)]
    assert chip.run(("Sum", "float"), image, form=LENGTH, m0=3, r=300, ar=1)[D][0] == sum(sums)


def test_ties_give_the_lowest_enabled_index():
    image = Image(generator(), "float", "float")
    image[A][:] = -np.inf
    after = chip.run(("Max", "float"), image, form=BITS, m0=0b1100, r=3, ar=8, k=1)
    assert after[D].view(np.uint32)[1] == 2


def test_repeat_reduce_sum_has_its_own_argument_order():
    image = Image(generator(), "float", "float", special=False)
    expected = image.copy()
    expected[D][0:6:2] = tree(image[A][:192].reshape(3, 64), "Sum")
    assert_same(chip.run("RepeatReduceSum", image, r=3), expected)


def test_registers_hold_the_last_result():
    image = Image(generator(), "half", "half", "half", special=False)
    after = chip.run("sum register", image, n=300)
    assert after[B][0] == after[D][0] == pytest.approx(image[A][:300].astype(float).sum(), abs=4)
    image = Image(generator(), "float", "float", "float", special=False)
    after = chip.run("extreme register", image, r=9)
    assert (after[B][0], after[B].view(np.uint32)[1]) == (image[A][:576].min(), image[A][:576].argmin())


@pytest.mark.parametrize(
    ("key", "numbers", "found"),
    [
        ("unset register", {}, "uninitialized"),
        ("offset", {"k": 1}, None),
        ("offset", {"k": 1, "n": 1}, "misaligned"),
        ("offset", {"k": 2, "n": 1}, None),
        ("small scratch", {"n": 256}, None),
        ("small scratch", {"n": 320}, "local-out-of-bounds"),
        ("source as scratch", {}, "uninitialized"),
        ("dst as scratch", {}, None),
        ("tail", {"n": 100}, None),
        ("tail", {"n": 101}, "uninitialized"),
        ("rows", {"k": 0}, None),
        ("rows", {"k": 1}, "uninitialized"),
        (("Sum", "float"), {"n": 2**31 - 1}, "local-out-of-bounds"),
        (("old", "Block", "Sum", "half"), {"m0": 1, "r": 256, "dr": 1}, "bad-parameter"),
        (("old", "Block", "Sum", "half"), {"m0": 1, "r": 1, "ar": 65536}, "bad-parameter"),
    ],
)
def test_findings(key, numbers, found):
    assert set(chip.kinds(key, **numbers)) == {found} - {None}
