"""Mistakes with the cube and with Matmul are named at their line, and the same kernels without them are clean."""

import re

import numpy as np
import pytest
from cube_models import HERE, product, values, workspace
from helpers import build, kinds, launch, run_program

from hub_kernel_ext import CompileError
from hub_kernel_ext.catalogue import is_tolerated

SOURCE = (HERE / "mistakes.asc").read_text()
MISTAKES = [
    (name, code, number)
    for number, line in enumerate(SOURCE.splitlines(), 2)
    for name, code in re.findall(r"(\w+): ([a-z-]+\.[a-z0-9-]+)", line.partition("// <-")[2])
]
NUMBERS = {name: number for number, (name, _, _) in enumerate(MISTAKES, 1)}
FIRST_LIBRARY_LINE = SOURCE[: SOURCE.index("using Half")].count("\n")

RNG = np.random.default_rng(0)
A, B, BIAS = values(RNG, "half", 56, 64), values(RNG, "half", 64, 40), values(RNG, "float", 40)
SMALL = values(RNG, "half", 16, 16), values(RNG, "half", 16, 16)


@pytest.fixture(scope="module")
def kernels():
    return build(SOURCE.replace("MISTAKES", ", ".join(NUMBERS)))


def codes(run):
    return {finding.code for finding in run.findings}


@pytest.mark.parametrize(("name", "code", "line"), MISTAKES, ids=list(NUMBERS))
def test_the_mistake_is_named_at_its_line(kernels, name, code, line):
    if line < FIRST_LIBRARY_LINE:
        run = launch(kernels.by_hand[1], *SMALL, np.zeros((16, 16), np.float32), NUMBERS[name])
    else:
        run = launch(kernels.library[4], A, B, BIAS, np.zeros((56, 40), np.float32), NUMBERS[name])
    errors = [each for each in run.findings if each.is_error or is_tolerated(each.code)]
    assert (code, line) in {(finding.code, finding.line) for finding in errors}
    assert errors[0].line == line
    assert not re.search(r"[{}?]", errors[0].message)


def test_the_twins_are_clean(kernels):
    small, large = np.zeros((2, 16, 16), np.float32), np.zeros((2, 56, 40), np.float32)
    runs = [
        kernels.by_hand[1](*SMALL, small[0], 0).expect(small[0], 2 * product(*SMALL)),
        kernels.by_hand_mixed[1](*SMALL, small[1]).expect(small[1], 2 * product(*SMALL)),
        kernels.library[4](A, B, BIAS, large[0], 0).expect(large[0], product(A, B) + BIAS),
        kernels.library_mixed[2](A, B, BIAS, large[1], 0, workspace()).expect(large[1], product(A, B) + BIAS),
    ]
    assert [kinds(run) for run in runs] == [[]] * 4


@pytest.mark.parametrize(
    ("blocks", "mistake", "workspace_bytes", "code"),
    [
        (1, NUMBERS["wrong_offset"], 16 << 20, "core-race.matmul-output"),
        (2, 0, 1024, "gm-invalid-pointer.matmul-workspace"),
        (2, -1, 16 << 20, "deadlock.core-left"),
    ],
)
def test_mistakes_of_mixed_kernels(kernels, blocks, mistake, workspace_bytes, code):
    c = np.zeros((56, 40), np.float32)
    assert codes(launch(kernels.library_mixed[blocks], A, B, BIAS, c, mistake, workspace()[:workspace_bytes])) == {code}


def test_matmul_needs_a_cube_core(kernels):
    run = launch(kernels.library_on_vectors[4], A, B, BIAS, np.zeros((56, 40), np.float32), 0)
    assert codes(run) == {"unsupported.matmul-without-cube"}


@pytest.mark.parametrize("waits", [False, True])
def test_an_asynchronous_product_must_be_awaited(kernels, waits):
    run = launch(kernels.read_back[1], *SMALL, np.zeros((16, 16), np.float32), workspace(), waits)
    assert kinds(run) == ([] if waits else ["core-race"])


def test_types_that_the_cube_refuses_stop_the_build():
    source = """#include "lib/matmul_intf.h"
using namespace AscendC;
template <typename T> using M = MatmulType<TPosition::GM, CubeFormat::ND, T>;
__global__ __cube__ void refused() {
  Mmad(LocalTensor<half>(), LocalTensor<half>(), LocalTensor<half>(), MmadParams());
  Fixpipe(GlobalTensor<float>(), LocalTensor<int32_t>(), FixpipeParamsV220());
  Matmul<M<half>, M<float>, M<float>> mm;
}"""
    with pytest.raises(CompileError) as raised:
        build(source)
    found = sorted((finding.line, finding.code) for finding in raised.value.findings)
    assert found == [(6, "unsupported.mmad-types"), (7, "unsupported.fixpipe-types"), (8, "unsupported.matmul-types")]


def test_get_tiling_says_why_it_fails():
    run = run_program("""#include <cstdio>
#include "tiling/tiling_api.h"
int main() {
  const int requests[][4] = {{0, 0, 0}, {64, 24, 16}, {64, 128, 16}, {512, 256, 256}, {64, -1, -1, 16}};
  for (const auto [size, baseM, baseN, most] : requests) {
    matmul_tiling::MultiCoreMatmulTiling api;
    api.SetShape(size, size, size);
    api.SetFixSplit(baseM, baseN);
    api.SetSingleRange(most);
    TCubeTiling tiling;
    std::printf("%d ", static_cast<int>(api.GetTiling(tiling)));
  }
}""")
    assert run.stdout.split() == ["-1"] * 5
    reasons = ["shape", "base-alignment", "base-too-large", "memory", "split"]
    assert [finding.code for finding in run.findings] == [f"no-tiling.{reason}" for reason in reasons]


MMAD = "Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), MmadParams());"


@pytest.mark.parametrize(
    ("body", "printed"),
    [
        ("int Fixpipe = 0;", "vector"),
        (MMAD, "cube"),
        (f"{MMAD} TQue<TPosition::VECIN, 1>().AllocTensor<float>();", "cube vector vector"),
    ],
)
def test_a_kernel_that_states_no_type_gets_the_cores_that_its_source_needs(body, printed):
    source = f"""#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void untyped() {{
  if (GetBlockIdx() > 99) {{ {body} }}
  if ASCEND_IS_AIC AscendC::printf("cube ");
  else AscendC::printf("vector ");
}}"""
    assert build(source).untyped[1]().stdout.split() == printed.split()
