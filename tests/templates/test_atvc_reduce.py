from typing import NamedTuple

import numpy as np
import pytest
from helpers import kinds, marked_line
from templates.cpp_text import braces

PRELUDE = """
#include "atvc.h"
#include "device_files.h"

template <typename T>
using Traits = ATVC::OpTraits<ATVC::OpInputs<T>, ATVC::OpOutputs<T>>;
"""
KERNEL = """
template <typename T, const auto& Policy>
__global__ __aicore__ void Sum(GM_ADDR x, GM_ADDR y, ATVC::ReduceParam param) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
  auto op = ATVC::Kernel::ReduceOpTemplate<ATVC::ReduceSumCompute<Traits<T>>, Policy>();
  op.Run(x, y, &param);  // <-
}
"""
CASE = """
#define TRY(n) if (policy == ATVC::REDUCE_POLICY##n) \\
  ++matches, number = n, \\
  Sum<T, ATVC::REDUCE_POLICY##n><<<param.tilingData.coreNum, nullptr, nullptr>>>(x.data, y.data, param);

template <typename T>
void Case(std::string name, std::vector<int64_t> shape, std::vector<int64_t> dims,
          ATVC::Host::ReduceTilingHyperParam hyper) {
  ATVC::ReducePolicy policy = {-1, -1, -1};
  ATVC::ReduceParam param;
  if (!ATVC::Host::CalcReduceTiling<Traits<T>>(shape, dims, &policy, &param, hyper)) std::exit(1);
  DeviceArray x(name), y(param.tilingData.outSize * sizeof(T)), workspace(param.workspaceSize);
  param.workspaceAddr = reinterpret_cast<uint64_t>(workspace.data);
  int matches = 0, number = -1;
  POLICIES
  y.Save(name + ".sum");
  printf("%d %d %d %d %d\\n", matches, number, policy.patternID,
         param.tilingData.coreNum, int(param.tilingData.groupR));
}
""".replace("POLICIES", " ".join(f"TRY({n})" for n in range(23)))


class Choice(NamedTuple):
    matches: int
    policy: int
    pattern: int
    cores: int
    group: int


# What the vendor's tiler gives on 48 cores: the policy, the cores and groupR.
KNOWN_CHOICES = {
    ((8, 2048), (0,)): (9, 32, 1),
    ((8, 2048), (1,)): (2, 8, 1),
    ((8, 2048), (0, 1)): (1, 43, 43),
    ((4096, 64), (0,)): (5, 41, 41),
}
EDGES = [
    ((1,), (0,)),
    ((5000, 1), (-1,)),
    ((8, 16, 32), (0, 2)),
    ((700_001,), (0,)),
    ((50_001, 3), (0,)),
    ((300_000, 2), (0,)),
    ((13_001, 3), (1,)),
    ((3, 40_003), (1,)),
    ((3, 120_001), (0,)),
    ((49, 12_301), (-1,)),
    ((300, 2050), (0,)),
    ((700, 517), (0,)),
    ((70, 3, 333), (0, 2)),
    ((40, 2, 9, 70), (0, 2)),
    ((2, 3, 2, 3, 2, 3, 2, 3), (0, 2, 4, 6)),
    ((2, 3, 2, 3, 2, 3, 2, 3), (7, 5, 3, 1)),
]


def random_case(rng):
    rank = rng.integers(1, 9)
    shape = np.maximum(1, np.round(10 ** (rng.uniform(2, 5.3) * rng.dirichlet(np.full(rank, 0.7))))).astype(int)
    dims = rng.choice(rank, rng.integers(1, rank + 1), replace=False)
    return tuple(shape.tolist()), tuple((dims - rank * rng.integers(2, size=dims.size)).tolist())


RANDOM = np.random.default_rng(14)
SHAPES = [*KNOWN_CHOICES, *EDGES, *(random_case(RANDOM) for _ in range(60))]
CASES = [(shape, dims, dtype) for shape, dims in SHAPES for dtype in ("float", "int32_t")]


def input_of(index):
    shape, _, dtype = CASES[index]
    rng = np.random.default_rng(index)
    return (
        rng.uniform(-1, 2, shape).astype(np.float32)
        if dtype == "float"
        else rng.integers(-(2**31), 2**31, shape, np.int32)
    )


@pytest.fixture(scope="module")
def choices(files):
    calls = []
    for index, (shape, dims, dtype) in enumerate(CASES):
        files.write(str(index), input_of(index))
        hyper = "{54 * 1024, 256, 0.95}" if index % 3 == 2 and (shape, dims) not in KNOWN_CHOICES else "{}"
        calls.append(f'Case<{dtype}>("{index}", {braces(shape)}, {braces(dims)}, {hyper});')
    run = files.run(PRELUDE + KERNEL + CASE + "int main() { Session session;\n" + "\n".join(calls) + "}")
    assert [finding.message for finding in run.findings] == []
    return [Choice(*map(int, line.split())) for line in run.stdout.splitlines()]


@pytest.mark.parametrize("index", range(len(CASES)), ids=lambda index: str(CASES[index]).replace(" ", ""))
def test_sum_matches_numpy(files, choices, index):
    x, dims = input_of(index), CASES[index][1]
    result = files.read(f"{index}.sum", x.dtype)
    assert choices[index].matches == 1
    if x.dtype == np.int32:
        np.testing.assert_array_equal(result, x.sum(dims, np.int32).ravel())
    else:
        np.testing.assert_allclose(result, x.sum(dims, np.float64).ravel(), rtol=1e-5, atol=1e-5)


def test_cases_reach_every_pattern_with_and_without_a_shared_output(choices):
    reached = {(choice.pattern, choice.group > 1) for choice in choices}
    assert reached == {(100, False)} | {(pattern, shared) for pattern in (11, 20, 31, 40) for shared in (False, True)}


@pytest.mark.parametrize(("case", "expected"), KNOWN_CHOICES.items())
def test_tiler_agrees_with_the_vendors_known_choices(choices, case, expected):
    choice = choices[CASES.index((*case, "float"))]
    assert (choice.policy, choice.cores, choice.group) == expected


def test_tiler_refuses_bad_input_and_says_why(files):
    refusals = {
        "<Traits<half>>({8}, {0}, &policy, &param)": "float or int32_t",
        "<Traits<float>>({8, 4}, {2}, &policy, &param)": "out of range",
        "<Traits<float>>({8, 4}, {-3}, &policy, &param)": "out of range",
        "<Traits<float>>({8, 4}, {1, -1}, &policy, &param)": "twice",
        "<Traits<float>>({8, 4}, {}, &policy, &param)": "at least one dimension",
        "<Traits<float>>({8, 0}, {0}, &policy, &param)": "at least one element",
        "<Traits<float>>({}, {0}, &policy, &param)": "1 to 8",
        "<Traits<float>>({1, 1, 1, 1, 1, 1, 1, 1, 1}, {0}, &policy, &param)": "1 to 8",
        "<Traits<float>>({1L << 40, 1L << 40}, {0}, &policy, &param)": "too many",
        "<Traits<float>>({8}, {0}, nullptr, &param)": "null",
        "<Traits<float>>({8}, {0}, &policy, &param, {1024})": "basicBlock",
        "<ATVC::OpTraits<ATVC::OpInputs<float>, ATVC::OpOutputs<int>>>({8}, {0}, &policy, &param)": "same type",
    }
    calls = "".join(f"if (ATVC::Host::CalcReduceTiling{call}) return 1;\n" for call in refusals)
    run = files.run(PRELUDE + "int main() { ATVC::ReducePolicy policy; ATVC::ReduceParam param;\n" + calls + "}")
    assert not run.failed
    for line, reason in zip(run.stdout.splitlines(), refusals.values(), strict=True):
        assert reason in line


@pytest.mark.parametrize(
    ("policy", "cores", "kind", "words"),
    [
        (5, "param.tilingData.coreNum", "gm-invalid-pointer", "null"),
        (9, "param.tilingData.coreNum", "crash", "another policy"),
        (5, "8", "crash", "coreNum cores"),
    ],
    ids=["no workspace", "wrong policy", "wrong core count"],
)
def test_a_wrong_launch_is_found_on_the_learners_line(files, policy, cores, kind, words):
    files.write("ones", np.ones((4096, 64), np.float32))
    source = f"""{PRELUDE}{KERNEL}
    int main() {{
      Session session;
      ATVC::ReducePolicy policy;
      ATVC::ReduceParam param;
      ATVC::Host::CalcReduceTiling<Traits<float>>({{4096, 64}}, {{0}}, &policy, &param);
      DeviceArray x("ones"), y(64 * sizeof(float));
      Sum<float, ATVC::REDUCE_POLICY{policy}><<<{cores}, nullptr, session.stream>>>(x.data, y.data, param);
      aclrtSynchronizeStream(session.stream);
    }}"""
    run = files.run(source)
    assert set(kinds(run)) == {kind}
    assert run.findings[0].line == marked_line(source)
    assert words in run.findings[0].message
