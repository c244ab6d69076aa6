"""The Matmul library on Ascend 950 against NumPy: what it adds, and the tests of Atlas A2 once more."""

from functools import cache

import ml_dtypes
import numpy as np
import pytest
from cube import test_matmul as on_a2
from cube.models_950 import SOC, built, numbers, packed, scales_for
from cube_models import HERE, TILING_FIELDS, product, scale_word, tiling, values
from helpers import ROOT, build, kinds, launch, run_program

TYPES = [("e4m3", "e5m2"), ("hif8",) * 2, ("half",) * 2, ("e5m2", "e4m3"), ("e2m1", "e1m2"), ("e2m1",) * 2]
SCALED_HALF, BY_COLUMNS, FIRST_MX, NZ_SCALES = 0, 2, 3, 5
FLAGS = ("transpose_a", "transpose_b", "transpose_scale_a", "transpose_scale_b")


@cache
def own():
    return built("matmul_950.asc")


@pytest.fixture(scope="module")
def kernels():
    source = (HERE / "matmul.asc").read_text()
    return build(source.replace("share_out<int4b_t,", "share_out<int8_t,"), SOC)


def stored_scales(codes, variant, k_is_inner):
    if variant == NZ_SCALES:
        return (
            np.pad(codes, [(0, -len(codes) % 16), (0, 0)]).reshape(-1, 16, codes.shape[1] // 2, 2).swapaxes(1, 2).copy()
        )
    return codes if k_is_inner else codes.reshape(len(codes), -1, 2).swapaxes(0, 1).copy()


def check_product(rng, variant, words, flags):
    m, n, k = (words[TILING_FIELDS.index(name)] for name in ("M", "N", "Ka"))
    (a, left), (b, right) = (numbers(rng, name, rows, k) for name, rows in zip(TYPES[variant], (m, n), strict=True))
    scales = [None, None]
    if variant >= FIRST_MX:
        (of_a, left), (of_b, right) = scales_for(rng, left), scales_for(rng, right)
        scales = [stored_scales(of_a, variant, not flags[2]), stored_scales(of_b, variant, flags[3])]
    by_columns, bias = variant == BY_COLUMNS, rng.integers(-9, 9, n).astype(ml_dtypes.bfloat16)
    inputs = map(packed, (a.T if flags[0] != by_columns else a, b if flags[1] != by_columns else b.T), TYPES[variant])
    expected = left @ right.T + bias.astype(float)
    expected = (expected * 0.75).astype(np.float16) if variant == SCALED_HALF else expected.astype(np.float32)
    expected = expected.T if by_columns else expected
    c = np.full(expected.shape, 77, expected.dtype)
    options = dict(zip(FLAGS, flags, strict=True)) | {"scale": scale_word(0.75) if variant == SCALED_HALF else 0}
    assert kinds(own().product[1](variant, *inputs, *scales, bias, c, words, options)) == []
    np.testing.assert_array_equal(c, expected, f"{words} {flags}")


@pytest.mark.parametrize("variant", range(len(TYPES)))
def test_the_new_types_and_formats_with_any_tiling(variant):
    rng = np.random.default_rng(variant)
    for _ in range(8):
        (m, n, k), step = 2 * rng.integers(1, (70, 70, 200)), int(rng.integers(1, 3))
        base = dict(zip(("baseM", "baseN", "baseK"), 64 * rng.integers(1, 3, 3), strict=True))
        depths = {"stepKa": step, "stepKb": step, "depthA1": 2 * step, "depthB1": 2 * step, "dbL0A": 2, "dbL0B": 2}
        words = tiling(m, n, k, isBias=1, mxTypePara=0x01010100 + rng.integers(1, 4), **base, **depths)
        check_product(rng, variant, words, [bool(each) for each in rng.integers(2, size=4)])


def test_get_tiling_suits_mx_and_uses_the_larger_l0c():
    source = """#include <cstdio>
#include "tiling/tiling_api.h"
using namespace matmul_tiling;
int main() {
  MatmulApiTiling api;
  api.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT8_E5M2);
  api.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT8_E4M3FN, true);
  api.SetMadType(MatrixMadType::MXMODE), api.EnableBias(true), api.SetShape(256, 512, 160);
  TCubeTiling tiling;
  api.GetTiling(tiling);
  for (size_t i = 0; i < sizeof tiling / 4; ++i) printf("%d ", reinterpret_cast<int32_t*>(&tiling)[i]);
}"""
    words = np.array(run_program(source, SOC).stdout.split(), np.int32)
    assert words[TILING_FIELDS.index("baseM")] * words[TILING_FIELDS.index("baseN")] * 4 == 256 << 10
    check_product(np.random.default_rng(0), FIRST_MX, words, [False, True, False, True])


def test_a_missing_scale_is_named():
    data, options = np.zeros(4096, np.uint8), dict.fromkeys(FLAGS, False) | {"scale": 0}
    words = tiling(16, 16, 64, baseK=64, isBias=1)
    run = launch(own().product[1], FIRST_MX, data, data, data, None, data, data.copy(), words, options)
    assert "SetTensorScaleB" in run.findings[0].message


def split(by_rows, *, at_once=False):
    rng = np.random.default_rng(0)
    a, b, c = values(rng, "half", 45, 40), values(rng, "half", 40, 32), np.ones((2, 2, 512), np.float32)
    run = launch(own().split[1], by_rows, a, b, c, on_a2.WORKSPACE, tiling(45, 32, 40, baseM=32, baseN=32), at_once)
    return run, c, product(a, b)


@pytest.mark.parametrize("by_rows", [True, False])
def test_each_vector_core_gets_half_of_each_block(by_rows):
    run, c, sums = split(by_rows)
    halves = [np.array_split(block, 2, 0 if by_rows else 1) for block in (sums[:32], sums[32:])]
    assert (
        kinds(run.expect(c, [[np.pad(each.ravel(), (0, 512 - each.size)) for each in pair] for pair in halves])) == []
    )


@pytest.mark.parametrize("variant", [each for each, types in enumerate(on_a2.VARIANTS) if types[0] != "int4"])
def test_the_types_of_a2(kernels, variant):
    rng = np.random.default_rng(variant)
    for mixed in (False, True):
        words = tiling(96, 160, 224, usedCoreNum=2, singleCoreM=48, baseM=32, baseN=64, baseK=64, isBias=1)
        on_a2.check_product(kernels, rng, variant, words, rng.integers(2, size=2) * (variant != 5), mixed)


def test_the_reference_kernels_and_the_direct_path():
    rng = np.random.default_rng(0)
    a, b, bias = values(rng, "half", 384, 200), values(rng, "half", 200, 384), values(rng, "float", 384)
    c, sums = np.zeros((384, 384), np.float32), product(a, b)
    plain = build((ROOT / "kernels/matmul.asc").read_text(), SOC).matmul_half
    assert kinds(plain[3](a, b, c, 384, 384, 200).expect(c, sums)) == []
    fused = build((ROOT / "kernels/matmul_leaky_relu.asc").read_text(), SOC).matmul_leaky_relu
    run = fused[2](a, b, bias, c, on_a2.WORKSPACE, 384, 384, 200).expect(c, np.maximum(sums + bias, (sums + bias) / 8))
    assert kinds(run) == []
    # No vector core loads a result: MTE2 works only where the cube core fetches its inputs.
    (taking,) = {each.line for each in run.analysis().lines if each.pipe == "FIX"}
    assert not [each for each in run.analysis().lines if each.line == taking and each.pipe == "MTE2"]


operands = on_a2.operands
test_k_can_be_summed_in_parts = on_a2.test_k_can_be_summed_in_parts
test_batches = on_a2.test_batches
