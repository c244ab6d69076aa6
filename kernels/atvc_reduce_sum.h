// ReduceSum with ATVC: the kernel, and the launch that picks its instance.
#pragma once

#include "atvc.h"

template <typename T>
using SumTraits = ATVC::OpTraits<ATVC::OpInputs<T>, ATVC::OpOutputs<T>>;

template <typename Traits, const auto& Policy>
__global__ __aicore__ void ReduceSumCustom(GM_ADDR x, GM_ADDR y, ATVC::ReduceParam param) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);  // vector cores that may call SyncAll
  auto op = ATVC::Kernel::ReduceOpTemplate<ATVC::ReduceSumCompute<Traits>, Policy>();
  op.Run(x, y, &param);
}

// The policy is a value here and a template argument there, so each needs a branch. False if none matches.
template <typename Traits>
bool LaunchSum(uint8_t* x, uint8_t* y, ATVC::ReduceParam param, ATVC::ReducePolicy policy, void* stream) {
  const uint32_t cores = param.tilingData.coreNum;
  // clang-format off
#define TRY(n)                                                                                \
  if (policy == ATVC::REDUCE_POLICY##n) {                                                     \
    ReduceSumCustom<Traits, ATVC::REDUCE_POLICY##n><<<cores, nullptr, stream>>>(x, y, param); \
    return true;                                                                              \
  }
  TRY(0) TRY(1) TRY(2) TRY(3) TRY(4) TRY(5) TRY(6) TRY(7) TRY(8) TRY(9) TRY(10) TRY(11)
  TRY(12) TRY(13) TRY(14) TRY(15) TRY(16) TRY(17) TRY(18) TRY(19) TRY(20) TRY(21) TRY(22)
#undef TRY
  return false;
  // clang-format on
}
