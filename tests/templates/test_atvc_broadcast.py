import numpy as np
import pytest
from helpers import kinds, marked_line
from templates.cpp_text import braces

DTYPES = {"float": np.float32, "int32_t": np.int32, "half": np.float16}
PRELUDE = """
#include "atvc.h"
#include "device_files.h"

template <typename T>
using Traits = ATVC::OpTraits<ATVC::OpInputs<T>, ATVC::OpOutputs<T>>;

template <typename Compute, const auto& Policy>
__global__ __vector__ void Repeat(GM_ADDR x, GM_ADDR y, ATVC::BroadcastParam param) {
  ATVC::Kernel::BroadcastOpTemplate<Compute, Policy>().Run(x, y, &param);  // <-
}

template <typename T, typename Compute = ATVC::BroadcastCompute<Traits<T>>>
void Case(std::string name, std::vector<int64_t> from, std::vector<int64_t> to, int buffers) {
  ATVC::BroadcastPolicy policy;
  ATVC::BroadcastParam param;
  param.nBufferNum = buffers;
  if (!ATVC::Host::CalcBroadcastTiling<Traits<T>>(from, to, &policy, &param)) std::exit(1);
  DeviceArray x(name), y(std::accumulate(to.begin(), to.end(), sizeof(T), std::multiplies<>()));
  const int cores = param.tilingData.coreNum;
  if (policy == ATVC::BROADCAST_POLICY0)
    Repeat<Compute, ATVC::BROADCAST_POLICY0><<<cores, nullptr, nullptr>>>(x.data, y.data, param);
  if (policy == ATVC::BROADCAST_POLICY1)
    Repeat<Compute, ATVC::BROADCAST_POLICY1><<<cores, nullptr, nullptr>>>(x.data, y.data, param);
  y.Save(name + ".out");
}
"""
EDGES = [
    ((1,), (1,)),
    ((), (5, 3)),
    ((7001,), (7001,)),
    ((1,), (400_003,)),
    ((1, 1024), (8, 1024)),
    ((3,), (70_001, 3)),
    ((1, 6151), (53, 6151)),
    ((5, 1), (5, 70_001)),
    ((60_001, 1), (60_001, 5)),
    ((700, 1), (700, 517)),
    ((2048, 1, 1), (2048, 12, 6)),
    ((2, 1, 2, 1, 2, 1, 2, 1), (2, 3, 2, 3, 2, 3, 2, 3)),
    ((1, 3, 1, 3, 1, 3, 1, 3), (2, 3, 2, 3, 2, 3, 2, 3)),
]


def random_shapes(rng):
    rank = rng.integers(1, 7)
    to = np.maximum(1, np.round(10 ** (rng.uniform(2, 5) * rng.dirichlet(np.full(rank, 0.7))))).astype(int)
    return tuple(np.where(rng.integers(2, size=rank), to, 1).tolist()), tuple(to.tolist())


RANDOM = np.random.default_rng(5)
CASES = [(*shapes, dtype) for shapes in [*EDGES, *(random_shapes(RANDOM) for _ in range(16))] for dtype in DTYPES]


def input_of(index):
    shape, _, dtype = CASES[index]
    scale = 2**31 if dtype == "int32_t" else 9
    return np.asarray(np.random.default_rng(index).uniform(-scale, scale, shape)).astype(DTYPES[dtype])


@pytest.fixture(scope="module")
def results(files):
    calls = []
    for index, (shape, to, dtype) in enumerate(CASES):
        files.write(str(index), input_of(index))
        calls.append(f'Case<{dtype}>("{index}", {braces(shape)}, {braces(to)}, {1 + index % 2});')
    run = files.run(PRELUDE + "int main() { Session session;\n" + "\n".join(calls) + "}")
    assert [finding.message for finding in run.findings] == []
    return files


@pytest.mark.parametrize("index", range(len(CASES)), ids=lambda index: str(CASES[index]).replace(" ", ""))
def test_broadcast_matches_numpy(results, index):
    x = input_of(index)
    np.testing.assert_array_equal(results.read(f"{index}.out", x.dtype), np.broadcast_to(x, CASES[index][1]).ravel())


def test_a_compute_class_of_ones_own_is_given_rows_of_whole_blocks(files):
    x = np.random.default_rng(1).normal(size=21).astype(np.float32)
    files.write("row", x)
    files.write("column", x)
    run = files.run(f"""{PRELUDE}
    template <typename>
    struct Doubled {{
      using DataType = float;
      template <int32_t patternID>
      __aicore__ void Compute(AscendC::LocalTensor<float>& src, uint32_t offset, AscendC::LocalTensor<float>& dst,
                              uint32_t dimA, uint32_t dimB) {{
        if (patternID == ATVC::AB_PATTERN::BA) {{
          for (uint32_t b = 0; b < dimB; ++b) AscendC::Muls(dst[b * dimA], src[offset], 2.0f, dimA);
          return;
        }}
        ATVC::SyncDataQueue<AscendC::HardEvent::MTE2_S>();
        for (uint32_t a = 0; a < dimA; ++a) AscendC::Duplicate(dst[a * dimB], 2 * src.GetValue(offset + a), dimB);
      }}
    }};
    int main() {{
      Session session;
      Case<float, Doubled<Traits<float>>>("row", {{21}}, {{21, 21}}, 2);
      Case<float, Doubled<Traits<float>>>("column", {{21, 1}}, {{21, 21}}, 2);
    }}""")
    assert kinds(run) == []
    np.testing.assert_array_equal(files.read("row.out", np.float32), np.tile(2 * x, 21))
    np.testing.assert_array_equal(files.read("column.out", np.float32), np.repeat(2 * x, 21))


def test_the_wrong_policy_is_found_on_the_learners_line(files):
    files.write("eight", np.ones(8, np.float32))
    source = PRELUDE.replace("policy == ", "policy != ")
    source += 'int main() { Session session; Case<float>("eight", {8}, {4, 8}, 2); }'
    finding = files.run(source).findings[0]
    assert (finding.kind, finding.line) == ("crash", marked_line(source))
    assert "another policy" in finding.message


def test_tiler_refuses_bad_input_and_says_why(files):
    refusals = {
        "<Traits<int8_t>>({1}, {8}, &policy, &param)": "2 or 4 bytes",
        "<Traits<float>>({2}, {8}, &policy, &param)": "must be 1, or",
        "<Traits<float>>({8}, {1}, &policy, &param)": "must be 1, or",
        "<Traits<float>>({1, 8}, {8}, &policy, &param)": "more dimensions",
        "<Traits<float>>({1}, {0}, &policy, &param)": "at least one element",
        "<Traits<float>>({}, {}, &policy, &param)": "1 to 8",
        "<Traits<float>>({1}, {1, 1, 1, 1, 1, 1, 1, 1, 1}, &policy, &param)": "1 to 8",
        "<Traits<float>>({1}, {1L << 40, 1L << 40}, &policy, &param)": "too many",
        "<Traits<float>>({1}, {8}, &policy, nullptr)": "null",
        "<ATVC::OpTraits<ATVC::OpInputs<float>, ATVC::OpOutputs<int>>>({1}, {8}, &policy, &param)": "same type",
    }
    calls = "".join(f"if (ATVC::Host::CalcBroadcastTiling{call}) return 1;\n" for call in refusals)
    run = files.run(PRELUDE + "int main() { ATVC::BroadcastPolicy policy; ATVC::BroadcastParam param;\n" + calls + "}")
    assert not run.failed
    for line, reason in zip(run.stdout.splitlines(), refusals.values(), strict=True):
        assert reason in line
