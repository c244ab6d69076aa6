// Which core is running, and small scalar helpers.
#pragma once

#include "ascendc_sim/chip.h"
#include "ascendc_sim/constants.h"
#include "ascendc_sim/dtype.h"
#include "ascendc_sim/language.h"

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
#if ASC_HAS_COUPLED_CORES
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
#endif
};

// The front end finds these calls, so a kernel's cores are known before any starts.
namespace ascendc_sim {
constexpr void default_kernel_type(KernelMetaType) {}
constexpr void kernel_type_of_key(uint64_t, KernelMetaType) {}
}  // namespace ascendc_sim

// Fetches instructions ahead, which changes no result.
#define PRELOAD(length) static_cast<void>(length)

#define KERNEL_TASK_TYPE_DEFAULT(type) ::ascendc_sim::default_kernel_type(type)

namespace AscendC {

constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;

int64_t GetBlockIdx(ASC_SITE);
int64_t GetBlockNum(ASC_SITE);
int64_t GetSubBlockIdx(ASC_SITE);
int64_t GetSubBlockNum(ASC_SITE);
int64_t GetTaskRatio(ASC_SITE);
ASC_API int64_t GetTaskRation(ASC_SITE) { return GetTaskRatio(site); }
void InitSocState(ASC_SITE);

// The scalar unit's estimated time, in ticks of the 50 MHz system counter.
int64_t GetSystemCycle(ASC_SITE);

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
ASC_API int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
ASC_API float ToFloat(const bfloat16_t& value) { return ascendc_sim::widen(value); }
ASC_API bfloat16_t ToBfloat16(const float& value) { return value; }

}  // namespace AscendC

extern ASC_PER_THREAD int32_t g_coreType;

// On the device these begin with `constexpr`, so they can only follow an `if` directly. The semicolon does the same.
// clang-format off
#define ASCEND_IS_AIC (; g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV (; g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC (; g_coreType != ::AscendC::AIC)
#define ASCEND_IS_NOT_AIV (; g_coreType != ::AscendC::AIV)
// clang-format on
