"""What the host's size and tiling helpers say is what the kernel's calls need."""

from helpers import kinds, run_program

PROGRAM = r"""
#include <algorithm>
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
  SoftMax(y, mean, variance, x, tmp[7], plan.softmax, {kRows, kPadded, kRows, kColumns});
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
  least[6] = std::min(least[6], most);  // for so few rows, CANN's two sizes are the other way round
  least[7] = GetSoftMaxMinTmpSize(padded, sizeof(T), false);
  SoftMaxTilingFunc(padded, sizeof(T), least[7], host.softmax);
  const ge::Shape bsh({2, 3, kPadded}), original({2, 3, kColumns}), both({2, 3, kPadded, kColumns});
  GetRmsNormMaxMinTmpSize(bsh, sizeof(T), most, least[8]);
  assert(!GetRmsNormTilingInfo(bsh, original, least[8] - 32, sizeof(T), host.rms));
  assert(GetRmsNormTilingInfo(bsh, original, least[8], sizeof(T), host.rms));
  GetLayerNormMaxMinTmpSize(both, sizeof(T), false, most, least[9]);
  GetLayerNormNDTilingInfo(both, least[9], sizeof(T), false, host.layer);
  if (PLANS_FOR_MORE) {
    SoftMaxTilingFunc(padded, sizeof(T), 8192, host.softmax);
    GetRmsNormTilingInfo(bsh, original, 8192, sizeof(T), host.rms);
    GetLayerNormNDTilingInfo(both, 8192, sizeof(T), false, host.layer);
  }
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
    run = run_program(PROGRAM, "-DSHORTFALL=0 -DPLANS_FOR_MORE=0")
    assert kinds(run) == []
    assert [round(float(word), 3) for word in run.stdout.split()] == [1 / 20, 1, 2] * 2


def test_any_less_is_reported_for_every_call():
    run = run_program(PROGRAM, "-DSHORTFALL=32 -DPLANS_FOR_MORE=0")
    assert kinds(run) == ["bad-parameter"] * 10
    assert all("temporary buffer" in finding.message for finding in run.findings)


def test_a_tiling_that_was_made_for_more_space_is_reported():
    run = run_program(PROGRAM, "-DSHORTFALL=0 -DPLANS_FOR_MORE=1")
    assert [finding.code for finding in run.findings] == ["bad-parameter.library-plan"] * 3


# The most and the least, as the helpers of CANN 8.5, 9.0 and 9.1 answer for Atlas A2.
CANN_SIZES = {
    "GetTanhMaxMinTmpSize(S({1000}), 2, 0, M, m)": (8000, 1024),
    "GetSinMaxMinTmpSize(S({1000}), 4, 1, M, m)": (8000, 512),
    "GetLgammaMaxMinTmpSize(S({100}), 2, 0, M, m)": (6656, 6656),
    "GetExpMaxMinTmpSize(S({100}), 2, 0, M, m)": (1600, 1024),
    "GetCeilMaxMinTmpSize(S({100}), 4, 0, M, m)": (400, 256),
    "GetClampMaxMinTmpSize(S({1000}), 2, 0, M, m)": (1000, 128),
    "GetGeluMaxMinTmpSize(S({100}), 2, M, m)": (1200, 768),
    "GetPowerMaxMinTmpSize(S({100}), S({1}), 0, 4, 0, M, m)": (2256, 1536),
    "GetPowerMaxMinTmpSize(S({100}), S({100}), 1, 4, 0, M, m)": (2400, 1536),
    "GetErfcTmpBufferFactorSize(2, M, m)": (16, 0),
    "M = GetSoftMaxMaxTmpSize(S({9, 112}), 4, 0), m = GetSoftMaxMinTmpSize(S({9, 112}), 4, 0)": (6624, 736),
    "M = GetSoftMaxMaxTmpSize(S({9, 112}), 2, 0), m = GetSoftMaxMinTmpSize(S({9, 112}), 2, 0)": (6912, 768),
    "M = GetSoftMaxGradMaxTmpSize(S({2, 64}), 2, 0, 0), m = GetSoftMaxGradMinTmpSize(S({2, 64}), 2, 0, 0)": (
        2304,
        1152,
    ),
    "M = m = GetSoftMaxFlashV2MinTmpSize(S({16, 128}), 2, 4, 1, 1)": (6400, 6400),
    "GetSoftMaxFlashV3MaxMinTmpSize(S({8, 512}), 2, 4, M, m, 0)": (36096, 4512),
    "GetRmsNormMaxMinTmpSize(S({1, 9, 112}), 2, M, m)": (8128, 928),
    "GetLayerNormMaxMinTmpSize(S({1, 9, 112, 100}), 4, 1, M, m)": (8192, 1024),
    "GetLayerNormMaxMinTmpSize(S({9, 100}), 2, 0, 1, 0, M, m)": (15296, 1856),
    "GetNormalizeMaxMinTmpSize(S({9, 112}), 4, 2, 0, 1, 0, M, m)": (15232, 896),
    "GetLayerNormGradMaxMinTmpSize(S({1, 9, 16, 16}), 4, 0, M, m)": (6144, 3456),
    "GetLayerNormGradBetaMaxMinTmpSize(S({1, 9, 16, 16}), 2, 0, M, m)": (2304, 256),
    "GetWelfordUpdateMaxMinTmpSize(S({1, 112}), 2, 4, 0, 0, M, m)": (1536, 768),
    "GetWelfordFinalizeMaxMinTmpSize(S({128}), 4, 0, M, m)": (1536, 1024),
    "GetSumMaxMinTmpSize(1000, 4, 0, M, m)": (64, 64),
    "GetMeanMaxMinTmpSize(100, 2, 4, 0, M, m)": (480, 480),
    "GetReduceSumMaxMinTmpSize(S({8, 128}), ge::DT_FLOAT, AR, 1, 0, M, m)": (2048, 2048),
    "GetReduceProdMaxMinTmpSize(S({3, 100}), ge::DT_FLOAT, AR, 1, 0, M, m)": (608, 608),
    "GetReduceMaxMaxMinTmpSize(S({9, 112}), ge::DT_FLOAT16, RA, 1, 0, M, m)": (1792, 1792),
    "GetReduceAnyMaxMinTmpSize(S({3, 100}), ge::DT_UINT8, AR, 1, 1, M, m)": (352, 352),
    "GetCumSumMaxMinTmpSize(S({17, 16}), 2, 1, 0, M, m)": (3072, 1536),
    "GetTopKMaxMinTmpSize(chip, 32, 9, 0, 0, TopKMode::TOPK_NSMALL, 0, 4, M, m)": (4672, 4672),
    "GetBroadCastMaxMinTmpSize(chip, S({33, 1}), S({33, 9}), 1, 0, M, m)": (3040, 1728),
    "GetPadMaxMinTmpSize(S({3, 100}), 2, M, m)": (19456, 1024),
    "GetTransposeMaxMinTmpSize(S({2, 16, 48, 80}), 2, 1, M, m)": (1536, 512),
    "GetSelectMaxMinTmpSize(S({8, 64}), S({1}), 2, S({8, 96}), 2, 0, M, m)": (2560, 2560),
    "GetDropOutMaxMinTmpSize(S({100}), 2, 0, M, m)": (800, 512),
    "GetAscendQuantMaxMinTmpSize(S({1024}), 4, M, m)": (2048, 512),
    "GetAscendDequantMaxMinTmpSize(S({2, 112}), 4, M, m)": (1632, 1184),
    "GetAscendAntiQuantMaxMinTmpSize(S({64, 128}), S({1, 128}), 0, ge::DT_INT8, ge::DT_BF16, M, m)": (17408, 17408),
}


def test_the_helpers_answer_as_canns_do():
    body = "".join(f'  {call}; std::printf("%u %u\\n", M, m);\n' for call in CANN_SIZES)
    run = run_program(f"""#include <cstdio>
#include "kernel_operator.h"
#include "tiling/tiling_api.h"
using namespace AscendC;
using S = ge::Shape;
int main() {{
  auto& chip = *platform_ascendc::PlatformAscendCManager::GetInstance();
  const auto AR = ReducePattern::AR, RA = ReducePattern::RA;
  uint32_t M, m;
{body}}}""")
    answers = [tuple(map(int, line.split())) for line in run.stdout.splitlines()]
    assert dict(zip(CANN_SIZES, answers, strict=True)) == CANN_SIZES
