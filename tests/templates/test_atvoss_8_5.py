"""The interface of release 8.5: tensors in host memory, and the builders of `EleWise`."""

import numpy as np
import pytest

DTYPES = {"float": np.float32, "half": np.float16, "int32_t": np.int32}
PRELUDE = """
#include "atvoss.h"
#include "device_files.h"
using Atvoss::ParamUsage, Atvoss::Pattern, Atvoss::CastMode, Atvoss::Shape;
using namespace Atvoss::EleWise;

template <typename T>
std::vector<T> Read(const std::string& name) {
  std::vector<T> values(std::ifstream(PathOf(name), std::ios::ate).tellg() / sizeof(T));
  std::ifstream(PathOf(name)).read((char*)values.data(), values.size() * sizeof(T));
  return values;
}

template <typename Compute, typename In, typename Out, typename Tile, uint32_t cores = 48,
          KernelPolicySegment segments = KernelPolicySegment::Auto, uint32_t bytes = 190 * 1024>
void Case(std::string name, uint32_t missing = 0) {
  static constexpr BlockPolicy<Tile> block{bytes, Tile{}};
  static constexpr KernelPolicy kernel{cores, segments};
  std::vector<In> x = Read<In>(name);
  std::vector<Out> z(x.size() - missing, Out(1));
  uint32_t xShape[] = {1, uint32_t(x.size())}, zShape[] = {uint32_t(z.size())};
  auto arguments = Atvoss::ArgumentsBuilder{}.attr("format", std::string("ND"))
                       .output(Atvoss::Tensor<Out>(z.data(), zShape))
                       .input(Atvoss::Tensor<In>(x.data(), xShape), 2.0f).build();
  Atvoss::DeviceAdapter<KernelBuilder<BlockBuilder<Compute, block, BlockConfig, BlockScheduleWithTPipe>, kernel>> op;
  if (op.Run(arguments) == 0) std::ofstream(PathOf(name + ".z")).write((char*)z.data(), z.size() * sizeof(Out));
}

#define COMPUTE(Name, In, Out, usage, ...)                                 \\
  struct Name {                                                            \\
    template <template <typename> class Tensor>                            \\
    __host_aicore__ constexpr auto Compute() const {                       \\
      auto x = Atvoss::PlaceHolder<1, Tensor<In>, ParamUsage::in>();       \\
      auto s = Atvoss::PlaceHolder<2, float>();                            \\
      auto z = Atvoss::PlaceHolder<3, Tensor<Out>, ParamUsage::usage>();   \\
      return (__VA_ARGS__);                                                \\
    }                                                                      \\
  };
"""
RANDOM = np.random.default_rng(85)
REALS = RANDOM.uniform(-50, 50, 21 * 239)
INTEGERS = np.r_[-(2**31), 2**31 - 1, -40:40, RANDOM.integers(-(2**31), 2**31, 3000)]
DIVISORS = [1, -1, 2, 3, -7, 1000, 2**24 + 1, 2**31 - 1, -(2**31) + 1]
# The dtypes, the usage of z, the steps, the policies, and what z becomes from 1.
CASES = {
    "Widen": ("half", "float", "out", "z = Cast<CastMode::CAST_NONE>(x)", "Shape<32>", lambda x: x),
    "Floor": ("float", "int32_t", "out", "z = Cast<CastMode::CAST_FLOOR>(x)", "Shape<100>, 3", np.floor),
    "Update": (
        *("float", "float", "in_out", "z = z + Power<2>(x * s)", "Shape<64>, 7, KernelPolicySegment::FullAddTail"),
        lambda x: 1 + (2 * x) ** 2,
    ),
    "Means": (
        *("float", "float", "out", "z = ReduceSum<Pattern::AR>(x), z = Broadcast<Pattern::AB>(z), z = Divs<21>(z)"),
        "Shape<4, 21>, 5, KernelPolicySegment::FullAddTail",
        lambda x: np.repeat(x.reshape(-1, 21).mean(1), 21),
    ),
    **{
        f"Quotient{index}": (
            *("int32_t", "int32_t", "out", f"z = Divs<{divisor}>(x)", "Shape<500>, 1"),
            lambda x, divisor=divisor: (np.abs(x) // abs(divisor) * np.sign(x) * np.sign(divisor)).astype(np.int32),
        )
        for index, divisor in enumerate(DIVISORS)
    },
}


def input_of(name):
    dtype = CASES[name][0]
    return (INTEGERS if dtype == "int32_t" else REALS).astype(DTYPES[dtype])


@pytest.fixture(scope="module")
def run(files):
    source, calls = PRELUDE, []
    for name, (dtype, out, usage, steps, policies, _) in CASES.items():
        files.write(name, input_of(name))
        source += f"COMPUTE({name}, {dtype}, {out}, {usage}, {steps})\n"
        calls.append(f'Case<{name}, {dtype}, {out}, {policies}>("{name}");')
    # The first two set up ACL themselves. The others must leave the session's as it is.
    run = files.run(f"{source} int main() {{ {''.join(calls[:2])} Session session; {''.join(calls[2:])} }}")
    assert [finding.message for finding in run.findings] == []
    return run


@pytest.mark.parametrize("name", CASES)
def test_expression_matches_numpy(files, run, name):
    x, (_, out, *_, reference) = input_of(name), CASES[name]
    actual = files.read(f"{name}.z", DTYPES[out])
    expected = reference(x.astype(np.int64 if x.dtype == np.int32 else np.float64))
    np.testing.assert_allclose(actual, expected, rtol=0 if out == "int32_t" else 1e-6, atol=1e-5)


def test_the_policy_limits_the_cores(run):
    assert [launch.blocks for launch in run.launches[:4]] == [48, 3, 7, 5]


def test_run_refuses_what_cannot_work_and_says_why(files):
    files.write("ones", np.ones(64, np.float32))
    run = files.run(f"""{PRELUDE} COMPUTE(Copy, float, float, out, z = x)
    int main() {{
      Case<Copy, float, float, Shape<64>, 48, KernelPolicySegment::Auto, 1023>("ones");
      Case<Copy, float, float, Shape<64>, 0>("ones");
      Case<Copy, float, float, Shape<64>>("ones", 1);
    }}""")
    assert run.findings == [] and run.launches == []
    for line, reason in zip(run.stdout.splitlines(), ["ubSizeMax", "no core", "fewer elements"], strict=True):
        assert reason in line
