"""What the host's size and tiling helpers say is what the kernel's calls need."""

from helpers import kinds, run_program

PROGRAM = r"""
#include <cmath>
#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace AscendC;

constexpr uint32_t kRows = 6, kColumns = 20, kPadded = 32;
namespace optiling {
BEGIN_TILING_DATA_DEF(HostPlan)
TILING_DATA_FIELD_DEF_ARR(uint32_t, 10, scratch);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
TILING_DATA_FIELD_DEF_STRUCT(RmsNormTiling, rms);
TILING_DATA_FIELD_DEF_STRUCT(LayerNormTiling, layer);
END_TILING_DATA_DEF;
}
struct Plan {
  uint32_t scratch[10];
  SoftMaxTiling softmax;
  RmsNormTiling rms;
  LayerNormTiling layer;
};

template <typename T>
__global__ __vector__ void calls(Plan plan, uint32_t shortfall) {
  TPipe pipe;
  TBuf<> buffers[6];
  for (TBuf<>& buffer : buffers) pipe.InitBuffer(buffer, 8192);
  LocalTensor<T> x = buffers[0].Get<T>(), y = buffers[1].Get<T>(), ones = buffers[2].Get<T>();
  LocalTensor<T> mean = buffers[3].Get<T>(), variance = buffers[4].Get<T>();
  LocalTensor<uint8_t> tmp[10];
  for (int i = 0; i < 10; ++i) tmp[i] = buffers[5].Get<uint8_t>(plan.scratch[i] - shortfall);
  Duplicate(x, T(0), kRows * kPadded);
  for (uint32_t row = 0; row < kRows; ++row) Duplicate(x[row * kPadded], T(2), kColumns);
  Duplicate(ones, T(1), kPadded);
  const uint32_t count = kRows * kPadded, shape[] = {kRows, kColumns}, column[] = {kRows, 1};
  Tanh(y, x, tmp[0], count);
  Gelu(y, x, tmp[1], count);
  Power(y, x, T(2), tmp[2], count);
  ClampMin(y, x, tmp[3], T(1), count);
  Sum(y, x, tmp[4], {kRows, kPadded, kColumns});
  ReduceMax<T, Pattern::Reduce::AR>(y, x, tmp[5], shape, true);
  Broadcast<T, 2, 1>(y, x, shape, column, tmp[6]);
  SoftMax(y, x, tmp[7], plan.softmax, {kRows, kPadded, kRows, kColumns});
  const float share = y.GetValue(5 * kPadded);
  RmsNorm(y, x, ones, tmp[8], T(0), plan.rms);
  LayerNorm(x, mean, variance, x, ones, ones, tmp[9], T(1), plan.layer);
  AscendC::printf("%f %f %f\n", share, float(y.GetValue(5 * kPadded)), float(mean.GetValue(5)));
}

template <typename T>
void launch(ge::DataType dtype) {
  const ge::Shape real({kRows, kColumns}), padded({kRows, kPadded});
  auto& platform = *platform_ascendc::PlatformAscendCManager::GetInstance();
  optiling::HostPlan host;
  uint32_t most, *least = host.get_scratch();
  GetTanhMaxMinTmpSize(padded, sizeof(T), false, most, least[0]);
  least[1] = GetGeluMinTmpSize(padded, sizeof(T));
  GetPowerMaxMinTmpSize(padded, ge::Shape({1}), false, sizeof(T), false, most, least[2]);
  GetClampMaxMinTmpSize(padded, sizeof(T), false, most, least[3]);
  GetSumMaxMinTmpSize(kColumns, sizeof(T), false, most, least[4]);
  GetReduceMaxMaxMinTmpSize(real, dtype, ReducePattern::AR, true, false, most, least[5]);
  GetBroadCastMaxMinTmpSize(platform, ge::Shape({kRows, 1}), real, sizeof(T), false, most, least[6]);
  least[7] = GetSoftMaxMinTmpSize(padded, sizeof(T), false);
  SoftMaxTilingFunc(padded, sizeof(T), least[7], host.softmax);
  const ge::Shape bsh({2, 3, kPadded}), original({2, 3, kColumns}), both({2, 3, kPadded, kColumns});
  GetRmsNormMaxMinTmpSize(bsh, sizeof(T), most, least[8]);
  assert(!GetRmsNormTilingInfo(bsh, original, least[8] - 32, sizeof(T), host.rms));
  assert(GetRmsNormTilingInfo(bsh, original, least[8], sizeof(T), host.rms));
  GetLayerNormMaxMinTmpSize(both, sizeof(T), false, most, least[9]);
  GetLayerNormNDTilingInfo(both, most, sizeof(T), false, host.layer);
  Plan plan;
  host.SaveToBuffer(&plan, sizeof plan);
  calls<T><<<1, nullptr, nullptr>>>(plan, SHORTFALL);
  aclrtSynchronizeDevice();
}

int main() {
  static_assert(sizeof(SoftMaxTiling) == 64 && sizeof(RmsNormTiling) == 48 && sizeof(LayerNormTiling) == 104);
  aclInit(nullptr);
  aclrtSetDevice(0);
  launch<float>(ge::DT_FLOAT);
  launch<half>(ge::DT_FLOAT16);
  aclrtResetDevice(0);
  aclFinalize();
}
"""


def test_the_least_scratch_is_enough_and_the_tilings_carry_the_shape():
    run = run_program(PROGRAM, "-DSHORTFALL=0")
    assert kinds(run) == []
    assert [round(float(word), 3) for word in run.stdout.split()] == [1 / 20, 1, 2] * 2


def test_any_less_is_reported_for_every_call():
    run = run_program(PROGRAM, "-DSHORTFALL=32")
    assert kinds(run) == ["bad-parameter"] * 10
    assert all("temporary buffer" in finding.message for finding in run.findings)
