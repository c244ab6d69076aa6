// What host tiling code may ask about the chip.
#pragma once

#include <cstdint>

#include "ascendc_sim/chip.h"
#include "platform/soc_spec.h"

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A = 0, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// Each name keeps one number in all releases, since the simulator's library serves them all.
// clang-format off
enum class SocVersion {
  ASCEND910 = 0, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND910_95, ASCEND910_55, AS31XM1, ASCEND031, ASCEND035,
  ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A,
  SD3403 = 19, KIRINX90, KIRIN9030,
#if ASC_CANN != 805
  ASCEND950 = ASCEND910_95,
#endif
#if ASC_CANN != 901
  MC62CM12A = 18,
#endif
#if ASC_CANN == 0 || ASC_CANN == 901
  MC62 = 18, ASCEND350 = 22, MC32DM11A,
#endif
  RESERVED_VERSION = 99999
};
// clang-format on

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos*) {}

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumVector() const { return 0; }  // those that belong to no AI core
  void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
  void ReserveLocalMemory(ReservedSize size) { reserved_bytes_ = 8192 << static_cast<int>(size); }
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
#if ASC_CANN != 805
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschBlockDim(sliceNum, aicCoreNum, aivCoreNum);
  }
#endif
  uint32_t GetLibApiWorkSpaceSize() const { return ASC_SYSTEM_WORKSPACE_BYTES; }
  SocVersion GetSocVersion() const { return SocVersion::ASC_SOC_VERSION; }
#if ASC_ARCHITECTURE == 3510
  uint32_t GetVecRegLen() const { return 256; }
#endif
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(ASC_ARCHITECTURE); }

 private:
  uint32_t reserved_bytes_ = 0;  // of UB
};

class PlatformAscendCManager {
 public:
  // The answer is always the simulated chip, which is the one the kernel will run on.
  static PlatformAscendC* GetInstance(const char* customSocVersion = nullptr);
  PlatformAscendCManager() = delete;
  ~PlatformAscendCManager() = delete;
};

}  // namespace platform_ascendc
