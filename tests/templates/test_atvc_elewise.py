import numpy as np
from helpers import kinds, marked_line

MIXED = """
#include "atvc.h"
#include "device_files.h"
using AscendC::LocalTensor;
using Traits = ATVC::OpTraits<ATVC::OpInputs<float, half>, ATVC::OpOutputs<float, int32_t>, ATVC::OpTemps<float>>;

template <typename>
struct ScaleAndFloor {
  __aicore__ void operator()(LocalTensor<float> x, LocalTensor<half> y, LocalTensor<float> sum,
                             LocalTensor<int32_t> floor, LocalTensor<float> wide, float scale) {
    AscendC::Cast(wide, y, AscendC::RoundMode::CAST_NONE, wide.GetSize());
    AscendC::Muls(wide, wide, scale, y.GetSize());
    AscendC::Add(sum, x, wide, sum.GetSize() + OVERRUN);  // <-
    AscendC::Cast(floor, sum, AscendC::RoundMode::CAST_FLOOR, x.GetSize());
  }
};

__global__ __vector__ void Mixed(GM_ADDR x, GM_ADDR y, GM_ADDR sum, GM_ADDR floor,
                                 ATVC::EleWiseParam param, float scale) {
  ATVC::Kernel::EleWiseOpTemplate<ScaleAndFloor<Traits>>().Run(x, y, sum, floor, &param, scale);
}

void Case(int32_t count, ATVC::Host::EleWiseTilingHyperParam hyper) {
  const std::string name = std::to_string(count);
  ATVC::EleWiseParam param;
  if (!ATVC::Host::CalcEleWiseTiling<Traits>(count, param, hyper)) std::exit(1);
  DeviceArray x(name + ".x"), y(name + ".y"), sum(x.bytes), floor(x.bytes);
  Mixed<<<param.tilingData.blockNum, nullptr, nullptr>>>(x.data, y.data, sum.data, floor.data, param, 0.5f);
  sum.Save(name + ".sum");
  floor.Save(name + ".floor");
}
"""


def write_inputs(files, count):
    x, y = np.random.default_rng(count).uniform(-9, 9, (2, count))
    x, y = x.astype(np.float32), y.astype(np.float16)
    files.write(f"{count}.x", x)
    files.write(f"{count}.y", y)
    return x + y.astype(np.float32) * np.float32(0.5)


def test_any_count_with_mixed_types_a_temporary_and_a_scalar(files):
    counts = [1, 31, 32, 33, 1023, 8192, *np.random.default_rng(3).integers(100, 400_000, 8).tolist()]
    hypers = ["{}", "{256, 0.5f, 1}", "{128 * 1024, 0.96f, 2, {1, 2, 3}, {1, 1, 1, 1}}"]
    expected = {count: write_inputs(files, count) for count in counts}
    calls = "".join(f"Case({count}, {hypers[index % 3]});" for index, count in enumerate(counts))
    run = files.run(f"#define OVERRUN 0\n{MIXED} int main() {{ Session session; {calls} }}")
    assert kinds(run) == []
    for count, total in expected.items():
        np.testing.assert_array_equal(files.read(f"{count}.sum", np.float32), total)
        np.testing.assert_array_equal(files.read(f"{count}.floor", np.int32), np.floor(total))


def test_a_mistake_in_the_functor_is_found_on_its_line(files):
    write_inputs(files, 4096)
    source = f"#define OVERRUN 64\n{MIXED} int main() {{ Session session; Case(4096, {{}}); }}"
    finding = files.run(source).findings[0]
    assert (finding.kind, finding.line) == ("local-out-of-bounds", marked_line(source))


def test_more_inputs_than_can_be_double_buffered(files):
    x = np.arange(70_001, dtype=np.int32)
    files.write("x", x)
    run = files.run("""
    #include "atvc.h"
    #include "device_files.h"
    using Traits = ATVC::OpTraits<ATVC::OpInputs<int, int, int, int, int>, ATVC::OpOutputs<int>>;
    template <typename>
    struct AddFive {
      template <typename T>
      __aicore__ void operator()(T a, T b, T c, T d, T e, T sum) {
        AscendC::Add(sum, a, b, sum.GetSize());
        for (const T& next : {c, d, e}) AscendC::Add(sum, sum, next, sum.GetSize());
      }
    };
    __global__ __vector__ void Five(GM_ADDR x, GM_ADDR sum, ATVC::EleWiseParam param) {
      ATVC::Kernel::EleWiseOpTemplate<AddFive<Traits>>().Run(x, x, x, x, x, sum, &param);
    }
    int main() {
      Session session;
      DeviceArray x("x"), sum(x.bytes);
      ATVC::EleWiseParam param;
      ATVC::Host::CalcEleWiseTiling<Traits>(x.bytes / sizeof(int), param);
      Five<<<param.tilingData.blockNum, nullptr, session.stream>>>(x.data, sum.data, param);
      sum.Save("sum");
    }""")
    assert kinds(run) == []
    np.testing.assert_array_equal(files.read("sum", np.int32), 5 * x)


def test_tiler_refuses_bad_input_and_says_why(files):
    refusals = {
        "0, param": "positive",
        "-5, param": "positive",
        "64, param, {0}": "singleCoreBaseLine",
        "64, param, {512, 1.0f}": "ubSizeLimitThreshold",
        "64, param, {512, 0.9f, 3}": "nBufferNum",
        "64, param, {512, 0.9f, 2, {2, 1, 3}}": "splitDataShape",
        "64, param, {512, 0.9f, 2, {1, 2, 3}, {4, 0, 4, 4}}": "dataSplitFactor",
    }
    calls = "".join(f"if (ATVC::Host::CalcEleWiseTiling<Traits>({call})) return 1;\n" for call in refusals)
    run = files.run(f"""
    #include "elewise/host/elewise_host.h"
    using Traits = ATVC::OpTraits<ATVC::OpInputs<float>, ATVC::OpOutputs<float>>;
    int main() {{ ATVC::EleWiseParam param; {calls} }}""")
    assert not run.failed
    for line, reason in zip(run.stdout.splitlines(), refusals.values(), strict=True):
        assert reason in line
