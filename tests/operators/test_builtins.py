import ml_dtypes
import numpy as np
import pytest
from helpers import ROOT, build
from operator_helpers import failure

from hub_kernel_ext import aclnn

DTYPES = [np.float32, np.float16, ml_dtypes.bfloat16, np.int32]
BF16 = ml_dtypes.bfloat16


def values(shape, dtype, seed=0):
    """Small whole numbers, so that sums are exact in every dtype."""
    return np.asarray(np.random.default_rng(seed).integers(-9, 10, shape)).astype(dtype)


def check(result, expected, dtype):
    assert (result.dtype, result.findings) == (dtype, [])
    np.testing.assert_array_equal(result, np.asarray(expected).astype(dtype), strict=True)


@pytest.mark.parametrize("dtype", [*DTYPES, np.int8, np.int16])
@pytest.mark.parametrize("shape", [(), (0, 3), (7,), (3, 4097), (200001,)])
def test_elementwise(dtype, shape):
    x, y = values(shape, dtype), values(shape, dtype, 1)
    wide = x.astype(np.float64)
    check(aclnn.add(x, y, 3), wide + 3 * y.astype(np.float64), dtype)
    check(aclnn.abs(x), np.abs(wide), dtype)
    check(aclnn.muls(x, -2), -2 * wide, dtype)


LOWEST, HIGHEST = -(2**63), 2**63 - 1
EXTREMES = [LOWEST, HIGHEST, LOWEST + 1, -1, 0, 2**31, -(2**31), 2**32 - 1, 2**32, 2**53 + 1]


def any_int64(shape, seed=0):
    """Values from the whole range, beginning with those at which a narrower type or a lost carry would show."""
    x = np.asarray(np.random.default_rng(seed).integers(LOWEST, HIGHEST, shape, np.int64, endpoint=True))
    x.flat[: len(EXTREMES)] = np.roll(EXTREMES, seed)[: x.size]
    return x


@pytest.mark.parametrize("shape", [(), (0, 3), (11,), (3, 4097), (200001,)])
def test_int64_elementwise_is_exact_and_wraps(shape):
    x, y = any_int64(shape), any_int64(shape, 1)
    check(aclnn.abs(x), np.abs(x), np.int64)
    for factor in (1, -3, 2**53 + 1, LOWEST, HIGHEST) if x.size < 100 else (HIGHEST - 2,):
        check(aclnn.add(x, y, factor), np.add(x, np.multiply(y, factor)), np.int64)
        check(aclnn.muls(x, factor), np.multiply(x, factor), np.int64)


@pytest.mark.parametrize(
    ("shape", "dims"),
    [((), ()), ((9001,), (0,)), ((5, 4100), (0,)), ((60, 70), (-1,)), ((3, 4, 5), (0, 2)), ((0, 3), (0,))],
)
def test_int64_sums_are_exact_and_wrap(shape, dims):
    x = any_int64(shape)
    check(aclnn.reduce_sum(x, dims, True), x.sum(dims or None, keepdims=True), np.int64)


def test_int64_is_exact_through_broadcasting_and_promotion():
    x, narrow = any_int64((4, 1, 5)), np.full((3, 1), 2**31 - 1, np.int32)
    check(aclnn.add(narrow, x, 2**40 + 1), narrow + (2**40 + 1) * x, np.int64)
    check(aclnn.add(x, x, out=np.zeros(x.shape, np.int32)), x + x, np.int32)
    check(aclnn.muls(x, 0.5), x.astype(np.float32) / 2, np.float32)
    check(aclnn.muls(np.array([True, False]), HIGHEST), [HIGHEST, 0], np.int64)
    check(aclnn.reduce_sum(narrow, [0], out=np.zeros(1, np.int64)), [3 * (2**31 - 1)], np.int64)


def test_broadcasting_and_promotion():
    x, y = values((4, 1, 5), np.float16), values((3, 1), np.int32)
    check(aclnn.add(x, y, 0.5), x + 0.5 * y, np.float16)
    check(aclnn.add(x, x.astype(BF16)), 2 * x, np.float32)
    check(aclnn.muls(y, 0.5), y / 2, np.float32)
    check(aclnn.add(y, y, out=np.zeros((3, 1), np.float32)), 2 * y, np.float32)
    check(aclnn.add(np.int32([2**30 + 1]), np.int32([2**29 + 1])), [2**30 + 2**29 + 2], np.int32)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("shape", "dims"),
    [
        ((), ()),
        ((9001,), (0,)),
        ((5, 4100), (0,)),
        ((60, 70), (-1,)),
        ((3, 4, 5), (0, 2)),
        ((3, 4, 5), (1,)),
        ((3, 4), ()),
        ((0, 3), (0,)),
        ((0, 3), (1,)),
    ],
)
def test_reduce_sum(dtype, shape, dims):
    x = values(shape, dtype)
    for keep in (False, True):
        check(aclnn.reduce_sum(x, dims, keep), x.astype(np.float64).sum(dims or None, keepdims=keep), dtype)


@pytest.mark.parametrize(
    ("dtype", "alphas"),
    [
        (np.float32, (np.float32, np.float64)),
        (BF16, (np.float32, np.float64)),
        (np.float16, (np.float16, np.float64)),
        (np.int32, (np.int32, np.int64)),
    ],
)
def test_foreach_takes_just_the_documented_alphas(dtype, alphas):
    shapes = [(), (2, 3), (9000,), (1,) * 8, *[(5,)] * 60]
    x1, x2 = ([values(shape, dtype, seed) for shape in shapes] for seed in (0, 1))
    for alpha in (np.float32, np.float16, np.float64, np.int32, np.int64, np.int8):
        if alpha not in alphas:
            assert "161002: alpha" in failure(aclnn.foreach_add_list_v2, x1[:1], x2[:1], alpha(2)).message
            continue
        out = aclnn.foreach_add_list_v2(x1, x2, alpha(2))
        assert len(out.run.launches) == 1
        for result, a, b in zip(out, x1, x2, strict=True):
            check(result, a.astype(np.float64) + 2 * b.astype(np.float64), dtype)


def test_foreach_allows_a_larger_output_and_rounds_once():
    x = np.random.default_rng(0).normal(size=100).astype(np.float16)
    out = np.full(120, 7, np.float16)
    aclnn.foreach_add_list_v2([x], [x], 1.2, out=[out])
    wide = x.astype(np.float32)
    np.testing.assert_array_equal(out, np.r_[wide + wide * np.float32(1.2), [7] * 20].astype(np.float16))


F, H, N, B = (np.ones((2, 3), dtype) for dtype in (np.float32, np.float16, np.int32, np.int8))
DEEP = np.ones((1,) * 9, np.float32)


@pytest.mark.parametrize(
    ("x1", "x2", "alpha", "out", "words"),
    [
        (None, [F], 1.0, [F], "161001: x1"),
        ([F], None, 1.0, [F], "161001: x2"),
        ([F], [F], None, [F], "161001: alpha"),
        ([F], [None], 1.0, [F], "161001: x2[0]"),
        ([B], [B], 1, [B], "161002: x1 has dtype INT8"),
        ([N.astype(np.int64)], [N.astype(np.int64)], 1, [N.astype(np.int64)], "161002: x1 has dtype INT64"),
        ([F], [H], 1.0, [F], "161002: x2[0] has dtype"),
        ([F], [F], 1.0, [H], "161002: out[0] has dtype"),
        ([F, H], [F, H], 1.0, [F, H], "161002: x1[1] has dtype"),
        ([F], [F.T], 1.0, [F], "161002: x2[0] has shape"),
        ([F], [F], 1.0, [F[0]], "161002: out[0] has fewer"),
        ([F], [F, F], 1.0, [F], "161002: x1 has 1 tensors"),
        ([DEEP], [DEEP], 1.0, [DEEP], "161002: x1[0] has 9 dimensions"),
        ([F[0, :1]], [F[0, :1]], 1.0, [DEEP], "161002: out[0] has 9 dimensions"),
        ([F[:0]], [F[:0]], 1.0, [F], "161002: x1[0] is empty"),
        ([], [], 1.0, [], "161002: x1 is an empty list"),
    ],
)
def test_foreach_refusals(x1, x2, alpha, out, words):
    assert words in failure(aclnn.foreach_add_list_v2, x1, x2, alpha, out=out).message


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: aclnn.add(F, F.T), "do not broadcast"),
        (lambda: aclnn.add(N, N, 0.5), "alpha is DOUBLE"),
        (lambda: aclnn.add(F, F, out=N.copy()), "cannot be cast to INT32"),
        (lambda: aclnn.add(DEEP, DEEP), "9 dimensions"),
        (lambda: aclnn.abs(F, out=F[0].copy()), "out has shape [3]"),
        (lambda: aclnn.abs(N.astype(np.uint32)), "unsupported dtype UINT32"),
        (lambda: aclnn.reduce_sum(F, [2]), "dims has 2"),
        (lambda: aclnn.reduce_sum(F, [1, -1]), "twice"),
    ],
)
def test_other_refusals(call, words):
    message = failure(call).message
    assert "161002" in message
    assert words in message


def test_a_dtype_of_the_real_operator_is_not_called_wrong():
    assert failure(aclnn.abs, F.astype(np.float64)).kind == "not-simulated"


def test_a_run_has_pictures():
    html = aclnn.abs(values(20000, np.float32)).run._repr_mimebundle_()["text/html"]
    assert all(f"<summary>{name}</summary>" in html for name in ("Tiling", "Memory", "Timeline"))


def test_the_kernels_obey_the_rules_of_a_learners_cell():
    includes = '#include "aclnn/elementwise.h"\n#include "aclnn/reduce_sum.h"\n#include "aclnn/int64.h"'
    x, y = values((3, 50), np.float32), np.zeros(3, np.float32)
    build(includes, f"-I {ROOT / 'kernels'}").sum_rows.instantiate("float")[2](x, y, 3, 50).expect(y, x.sum(1))
