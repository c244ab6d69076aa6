"""The Matmul library and its host tiling against NumPy, over seeded random shapes, types and tilings."""

import ml_dtypes
import numpy as np
import pytest
from cube_models import (
    C0,
    HERE,
    TILING_FIELDS,
    nz,
    product,
    quantised,
    raw,
    scale_word,
    tiling,
    values,
    workspace,
)
from helpers import ROOT, build, kinds, launch, run_program

# By the kernels' `variant`: the inputs' type, C's and the bias's.
VARIANTS = [
    ("half", np.float32, np.float32),
    ("half", np.float16, np.float16),
    ("bfloat16", ml_dtypes.bfloat16, np.float32),
    ("float", np.float32, np.float32),
    ("int8", np.int32, np.int32),
    ("int8", np.float16, np.int32),
    ("int4", np.int32, np.int32),
    ("half", np.float32, np.float32),
]
QUANTISED, IN_NZ = 5, 7
WORKSPACE = workspace()


@pytest.fixture(scope="module")
def kernels():
    return build((HERE / "matmul.asc").read_text())


def check_product(kernels, rng, variant, words, transposes, mixed):
    name, c_type, bias_type = VARIANTS[variant]
    fields = dict(zip(TILING_FIELDS, words.tolist(), strict=True))
    m, n, k, cores = (fields[key] for key in ("M", "N", "Ka", "usedCoreNum"))
    a, b, bias = values(rng, name, m, k), values(rng, name, k, n), rng.integers(-9, 9, n).astype(bias_type)
    sums, scales, scale = product(a, b) + bias * fields["isBias"], None, 0
    if variant == QUANTISED:
        factors = rng.choice([0.75, 0.5], n if rng.integers(2) else 1) / 64
        sums, scales = quantised(sums, factors, 0, c_type), np.array([*map(scale_word, factors)], np.uint64)
        scale = scales[0] if scales.size == 1 else 0
    lay_out = (lambda matrix: nz(matrix, 16)) if variant == IN_NZ else np.asarray
    inputs = [raw(lay_out(each.T if flag else each), name) for each, flag in zip((a, b), transposes, strict=True)]
    expected = lay_out(sums.astype(c_type))
    c = np.full(expected.shape, 77, c_type)
    flags = {"transpose_a": bool(transposes[0]), "transpose_b": bool(transposes[1]), "by_blocks": bool(rng.integers(2))}
    kernel = kernels.served[(cores + 1) // 2] if mixed else kernels.on_cubes[cores]
    run = kernel(variant, *inputs, bias, scales, c, WORKSPACE if mixed else None, words, flags | {"scale": scale})
    assert kinds(run) == []
    np.testing.assert_array_equal(c, expected, f"{fields} {flags}")


@pytest.mark.parametrize("variant", range(len(VARIANTS)))
def test_any_legal_tiling_gives_the_product(kernels, variant):
    rng = np.random.default_rng(variant)
    name = VARIANTS[variant][0]
    unit, fractal = 16 if variant == IN_NZ else 2 if name == "int4" else 1, max(16, C0[name])
    for trial in range(16):
        m, n, k = unit * rng.integers(1, np.array([100, 100, 300]) // unit)
        single, (base_m, base_n, base_k) = fractal * rng.integers(1, 5, 2), fractal * rng.integers(1, 3, 3)
        (step_a, step_b), doubled = rng.integers(1, 4, 2), rng.integers(1, 3, 5)
        words = tiling(
            *(m, n, k),
            **{"singleCoreM": single[0], "singleCoreN": single[1], "baseM": base_m, "baseN": base_n, "baseK": base_k},
            **{"stepKa": step_a, "stepKb": step_b, "depthA1": step_a * doubled[0], "depthB1": step_b * doubled[1]},
            **dict(zip(("dbL0A", "dbL0B", "dbL0C"), doubled[2:], strict=True)),
            usedCoreNum=np.prod(-(-np.array([m, n]) // single)),
            isBias=rng.integers(2),
            iterateOrder=rng.integers(2),
        )
        transposes = rng.integers(2, size=2) * [name != "int4", 1]
        check_product(kernels, rng, variant, words, transposes, mixed=trial % 4 == 0 and words[0] <= 48)


HOST = """
#include <cstdio>
#include "tiling/tiling_api.h"
using namespace matmul_tiling;

int main() {
  const int requests[][9] = {REQUESTS};
  for (const auto [dtype, m, n, k, cores, bias, transposeA, transposeB, base] : requests) {
    MultiCoreMatmulTiling api(*platform_ascendc::PlatformAscendCManager::GetInstance());
    api.SetDim(cores);
    api.SetAType(TPosition::GM, CubeFormat::ND, static_cast<DataType>(dtype), transposeA);
    api.SetBType(TPosition::GM, CubeFormat::ND, static_cast<DataType>(dtype), transposeB);
    api.SetCType(TPosition::GM, CubeFormat::ND, dtype == 2 ? DataType::DT_INT32 : DataType::DT_FLOAT);
    api.SetOrgShape(m, n, k);
    api.SetShape(m, n, k);
    api.SetFixSplit(base, base);
    api.EnableBias(bias);
    optiling::TCubeTiling tiling;
    if (api.GetTiling(tiling) == -1) return 1;
    int words[50];
    tiling.SaveToBuffer(words, sizeof words);
    for (const int word : words) std::printf("%d ", word);
  }
}
"""


def test_host_tilings_obey_the_documented_constraints_and_run(kernels):
    rng = np.random.default_rng(0)
    shapes = np.exp(rng.uniform(0, np.log(np.repeat([[400], [40000]], [24, 300], 0)), (324, 3))).astype(int)
    requests = np.column_stack([rng.integers(0, 3, 324), shapes, rng.integers([1, 0, 0, 0], [25, 2, 2, 2], (324, 4))])
    requests = np.column_stack([requests, np.where((shapes[:, :2] >= 64).all(1) & (rng.random(324) < 0.3), 64, -1)])
    listed = ", ".join("{" + ", ".join(map(str, row)) + "}" for row in requests)
    tilings = np.array(run_program(HOST.replace("REQUESTS", listed)).stdout.split(), np.int32).reshape(324, 50)

    t = dict(zip(TILING_FIELDS, tilings.T.astype(np.int64), strict=True))
    size, (m, n, k) = np.array([4, 2, 1])[requests[:, 0]], shapes.T
    assert (t["usedCoreNum"] == -(-m // t["singleCoreM"]) * -(-n // t["singleCoreN"])).all()
    assert ((t["usedCoreNum"] <= requests[:, 4]) & (t["singleCoreK"] == k)).all()
    assert not ((t["baseM"] | t["baseN"] | t["baseK"]) % 16).any()
    assert (t["baseM"] * t["baseK"] * size * t["dbL0A"]).max() <= 64 << 10
    assert (t["baseN"] * t["baseK"] * size * t["dbL0B"]).max() <= 64 << 10
    assert (t["baseM"] * t["baseN"] * 4 * t["dbL0C"]).max() <= 128 << 10
    in_l1 = (t["baseM"] * t["depthA1"] + t["baseN"] * t["depthB1"]) * t["baseK"] * size + t["isBias"] * t["baseN"] * 4
    assert in_l1.max() <= 512 << 10
    assert (t["baseM"][requests[:, 8] > 0] == 64).all()
    for request, words in zip(requests[:24], tilings, strict=False):
        check_product(kernels, rng, (3, 0, 4)[request[0]], words, request[6:8], mixed=False)


@pytest.fixture
def operands():
    rng = np.random.default_rng(0)
    return values(rng, "half", 48, 64), values(rng, "half", 64, 32), np.zeros((48, 32), np.float32)


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("way", ["IterateAll", "in place", "packed", "asynchronous"])
def test_results_reach_the_unified_buffer(kernels, operands, way, order):
    a, b, c = operands
    number = ["IterateAll", "in place", "packed", "asynchronous"].index(way)
    run = kernels.through_ub[1](number, a, b, c, np.zeros_like(c), WORKSPACE, tiling(48, 32, 64, iterateOrder=order))
    blocks = product(a, b).reshape(3, 16, 2, 16).transpose((0, 2, 1, 3) if order else (2, 0, 1, 3))
    assert kinds(run.expect(c, product(a, b) if number < 2 else blocks.reshape(c.shape))) == []


@pytest.mark.parametrize("atomic", [False, True])
def test_k_can_be_summed_in_parts(kernels, operands, atomic):
    a, b, c = operands
    c += 1
    bias, words = np.arange(32, dtype=np.float32), tiling(48, 32, 64, baseM=48, baseN=32, isBias=1, dbL0C=2)
    kernels.in_halves[1](atomic, a, b, bias, c, words).expect(c, product(a, b) + bias + atomic)


@pytest.mark.parametrize(("interleaved", "count_b"), [(False, 4), (False, 2), (True, 4)])
def test_batches(kernels, interleaved, count_b):
    rng = np.random.default_rng(0)
    a, b, bias = values(rng, "half", 4, 20, 24), values(rng, "half", count_b, 40, 24), values(rng, "float", 4, 1, 40)
    expected = product(a, b.repeat(4 // count_b, 0).swapaxes(1, 2)) + bias
    if interleaved:
        a, b, expected = (each.swapaxes(0, 1).copy() for each in (a, b, expected))
    layouts = {"As": 20, "Ad": 24, "Bs": 40, "Bd": 24, "Cs": 20, "Cd": 40, "Ag": 4, "Bg": count_b, "Cg": 4}
    words, c = tiling(20, 40, 24, isBias=1, BatchNum=4, **layouts), np.zeros(expected.shape, np.float32)
    kernels.batched[1](interleaved, a, b, bias, c, WORKSPACE, words, count_b).expect(c, expected)


def test_a_callback_fetches_a_and_a_policy_keeps_the_upper_triangle(kernels, operands):
    a, b, c = operands
    kept = np.kron(np.triu(np.ones((3, 2))), np.ones((16, 16)))
    kernels.customised[1](np.zeros_like(a), a, b, c, tiling(48, 32, 64)).expect(c, product(a, b) * kept)


def test_the_reference_matmul_takes_any_shape_and_shows_the_cube_pipes():
    kernel = build((ROOT / "kernels/matmul.asc").read_text()).matmul_half
    rng = np.random.default_rng(0)
    for m, n, k in [(1, 1, 1), (129, 257, 65), (300, 17, 700), (256, 512, 512)]:
        a, b, c = values(rng, "half", m, k), values(rng, "half", k, n), np.zeros((m, n), np.float32)
        run = kernel[3](a, b, c, m, n, k).expect(c, product(a, b))
        assert kinds(run) == []
    page = run.view("memory", "timeline")._repr_html_()
    for shown in ("L1", "L0A", "L0B", "L0C", "Matmul A", "MTE1", "FIX"):
        assert shown in page
    # One core's 128 x 256 x 512 parts take the cube 4096 cycles each, and the first core has two.
    assert 2 * 4096 / 1850 < run.estimated_us < 30


def test_the_reference_fused_kernel():
    kernel = build((ROOT / "kernels/matmul_leaky_relu.asc").read_text()).matmul_leaky_relu
    rng = np.random.default_rng(0)
    for blocks, m, n, k in [(1, 128, 128, 1), (2, 384, 384, 200)]:
        a, b, bias = values(rng, "half", m, k), values(rng, "half", k, n), values(rng, "float", n)
        c, sums = np.zeros((m, n), np.float32), product(a, b) + bias
        assert kinds(kernel[blocks](a, b, bias, c, WORKSPACE, m, n, k).expect(c, np.maximum(sums, sums / 8))) == []


def test_a_wild_tiling_gives_findings_and_never_a_crash(kernels):
    rng, data, seen = np.random.default_rng(0), np.zeros(1 << 16, np.uint8), set()
    for trial in range(40):
        words = tiling(40, 40, 40, isBias=1)
        words[rng.integers(1, 33, 3)] = rng.choice([-(2**31), -1, 0, 1, 2, 16, 17, 48, 256, 4080, 2**31 - 1], 3)
        words[5:7] = np.clip(words[5:7], 1, 4080)  # the test's kernel divides by these
        words[1] = np.clip(words[1], 1, 4080)
        options = {"transpose_a": trial % 3 == 0, "transpose_b": trial % 5 == 0, "by_blocks": trial % 7 == 0}
        arguments = (trial % 8, data, data, data, data, data.copy(), None, words, options | {"scale": 0})
        seen |= set(kinds(launch(kernels.on_cubes[1], *arguments)))
    assert {"bad-parameter", "local-overflow", "gm-out-of-bounds"} <= seen
    assert not {"crash", "timeout"} & seen
