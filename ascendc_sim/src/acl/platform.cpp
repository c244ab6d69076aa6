#include "machine/core.h"
#include "machine/settings.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

using ascendc_sim::settings;

uint32_t PlatformAscendC::GetCoreNum() const { return settings().vector_cores; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return settings().cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return settings().vector_cores; }

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& size) const {
  using AscendC::Hardware;
  using ascendc_sim::spec_of;
  constexpr uint64_t kReserved = 256;  // kept back in UB and L1
  switch (type) {
    case CoreMemType::L0_A: size = spec_of(Hardware::L0A).bytes; break;
    case CoreMemType::L0_B: size = spec_of(Hardware::L0B).bytes; break;
    case CoreMemType::L0_C: size = spec_of(Hardware::L0C).bytes; break;
    case CoreMemType::L1: size = spec_of(Hardware::L1).bytes - kReserved; break;
    case CoreMemType::UB: size = spec_of(Hardware::UB).bytes - kReserved; break;
    case CoreMemType::FB: size = spec_of(Hardware::FIXBUF).bytes; break;
    case CoreMemType::BT: size = spec_of(Hardware::BIAS).bytes; break;
    case CoreMemType::L2: size = settings().l2_bytes; break;
    case CoreMemType::HBM: size = settings().device_bytes; break;
    case CoreMemType::RESERVED: size = 0; break;
  }
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
  if (cubes == 0 || vectors == 0 || cubes > vectors) return slices;
  const uint32_t ratio = vectors / cubes;
  return (slices + ratio - 1) / ratio;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char*) {
  static PlatformAscendC platform(nullptr);
  return &platform;
}

}  // namespace platform_ascendc
