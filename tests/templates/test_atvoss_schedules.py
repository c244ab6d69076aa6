import numpy as np
from helpers import kinds

PRELUDE = """
#include "atvoss.h"
#include "device_files.h"
using namespace Atvoss;

struct Scale {
  template <template <typename> class Tensor>
  __host_aicore__ constexpr auto Compute() const {
    return PlaceHolder<3, Tensor<float>, ParamUsage::OUT>() = PlaceHolder<1, Tensor<float>>() * PlaceHolder<2, float>();
  }
};
"""
X = np.random.default_rng(2).normal(size=5003).astype(np.float32)


def test_schedules_of_ones_own_read_attributes_and_carry_their_own_configuration(files):
    files.write("x", X)
    run = files.run(f"""{PRELUDE}
    struct Labelled : Ele::DefaultBlockConfig {{ int label; }};

    template <typename Compute, const auto& policy, typename Config, typename Arch>
    struct Telling : Ele::BaseBlockSchedule<Compute, policy, Config, Arch> {{
      using Base = Ele::BaseBlockSchedule<Compute, policy, Config, Arch>;
      template <typename Arguments, typename KernelConfig>
      static bool MakeScheduleConfig(const Arguments& arguments, const KernelConfig& kernel, Config& config) {{
        config.label = std::get<0>(std::get<1>(arguments)).value;
        return config.label > 0 && Base::MakeScheduleConfig(arguments, kernel, config);
      }}
      template <typename Arguments>
      __aicore__ void Run(Config& config, Arguments& arguments) {{
        Base::Run(config, arguments);
        AscendC::printf("%d: %u * %u + %u\\n", config.label, config.wholeLoop, config.basicNum, config.tileCnt);
      }}
    }};

    template <typename Block, const auto& policy, typename Config>
    struct TwoCores : Ele::BaseKernelSchedule<Block, policy, Config> {{
      template <typename Arguments>
      static bool MakeScheduleConfig(const Arguments&, Config& config) {{
        config = {{2, 1, 1, 1403, 1200}};
        return true;
      }}
    }};

    int main() {{
      Session session;
      DeviceArray xData("x"), yData(xData.bytes);
      uint64_t shape[] = {{5003}};
      Tensor<float> x((float*)xData.data, shape), y((float*)yData.data, shape);
      float factor = 3;
      using Block = Ele::BlockBuilder<Scale, Arch::DAV_3510, Ele::defaultBlockPolicy, Labelled, Telling>;
      DeviceAdapter<Ele::KernelBuilder<Block, Ele::defaultKernelPolicy, Ele::DefaultKernelConfig, TwoCores>> op;
      if (op.Run(ArgumentsBuilder{{}}.inputOutput(x, factor, y).attr("label", 0).build()) != -1) return 1;
      op.Run(ArgumentsBuilder{{}}.attr("label", 9).inputOutput(x, factor, y).build());
      yData.Save("y");
    }}""")
    assert kinds(run) == []
    assert run.stdout.splitlines() == ["9: 2 * 1024 + 352", "9: 2 * 1024 + 555"]
    np.testing.assert_array_equal(files.read("y", np.float32), 3 * X)


def test_a_kernel_of_ones_own_can_run_a_builder(files):
    files.write("x", X)
    run = files.run(f"""{PRELUDE}
    using Block = EleWise::BlockBuilder<Scale>;
    using Kernel = EleWise::KernelBuilder<Block>;
    struct Param {{
      Kernel::ScheduleClz::ParamStruct kernelParam;
      Block::ScheduleClz::ParamStruct blockParam;
    }};
    __global__ __vector__ void Own(Param param, GM_ADDR x, GM_ADDR y) {{
      AscendC::TPipe pipe;
      Kernel().Run(param, x, -2.0f, y);
    }}
    int main() {{
      Session session;
      DeviceArray x("x"), y(x.bytes);
      Param param;
      if (!Kernel::ScheduleClz::MakeKernelParam({{5003}}, param.kernelParam)) return 1;
      if (!Block::ScheduleClz::MakeBlockParam(param.blockParam)) return 1;
      Own<<<param.kernelParam.blockNum, nullptr, nullptr>>>(param, x.data, y.data);
      y.Save("own");
    }}""")
    assert kinds(run) == []
    np.testing.assert_array_equal(files.read("own", np.float32), -2 * X)
