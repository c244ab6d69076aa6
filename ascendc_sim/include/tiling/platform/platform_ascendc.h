// What host tiling code may ask about the chip.
#pragma once

#include <cstdint>

#include "ascendc_sim/chip.h"

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A = 0, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class SocVersion { ASCEND910 = 0, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, RESERVED_VERSION = 99999 };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos*) {}

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }
  uint32_t GetLibApiWorkSpaceSize() const { return ASC_SYSTEM_WORKSPACE_BYTES; }
  SocVersion GetSocVersion() const { return SocVersion::ASC_SOC_VERSION; }
};

class PlatformAscendCManager {
 public:
  // The answer is always the simulated chip, which is the one the kernel will run on.
  static PlatformAscendC* GetInstance(const char* customSocVersion = nullptr);
};

}  // namespace platform_ascendc
