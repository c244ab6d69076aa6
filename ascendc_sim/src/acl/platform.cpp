#include "acl/runtime.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {

using ascendc_sim::the_machine;

uint32_t PlatformAscendC::GetCoreNum() const { return the_machine().chip.vector_cores; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return the_machine().chip.cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return the_machine().chip.vector_cores; }

void PlatformAscendC::GetCoreMemSize(const CoreMemType& type, uint64_t& size) const {
  using AscendC::Hardware;
  const auto usable = [&](Hardware memory) {
    const ascendc_sim::MemorySpec& spec = the_machine().chip.spec_of(memory);
    return spec.bytes - spec.reserved;
  };
  switch (type) {
    case CoreMemType::L0_A: size = usable(Hardware::L0A); break;
    case CoreMemType::L0_B: size = usable(Hardware::L0B); break;
    case CoreMemType::L0_C: size = usable(Hardware::L0C); break;
    case CoreMemType::L1: size = usable(Hardware::L1); break;
    case CoreMemType::UB: size = usable(Hardware::UB) - reserved_bytes_; break;
    case CoreMemType::FB: size = usable(Hardware::FIXBUF); break;
    case CoreMemType::BT: size = usable(Hardware::BIAS); break;
    case CoreMemType::L2: size = the_machine().chip.l2_bytes; break;
    case CoreMemType::HBM: size = the_machine().settings.device_bytes; break;
    case CoreMemType::RESERVED: size = 0; break;
  }
}

uint32_t PlatformAscendC::CalcTschBlockDim(uint32_t slices, uint32_t cubes, uint32_t vectors) const {
  if (cubes == 0 || vectors == 0 || cubes > vectors) return slices;
  const uint32_t ratio = vectors / cubes;
  return (slices + ratio - 1) / ratio;
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char*) { return &ascendc_sim::runtime().platform; }

}  // namespace platform_ascendc
