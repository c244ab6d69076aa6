#include "acl/runtime.h"
#include "platform/platform_infos_def.h"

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

namespace fe {
namespace {

// Ascend910B for ascend910b.
std::string short_soc_version() {
  std::string name = ascendc_sim::the_machine().chip.operator_name;
  name.front() = std::toupper(name.front());
  name.back() = std::toupper(name.back());
  return name;
}

}  // namespace

bool PlatFormInfos::GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const {
  const ascendc_sim::Chip& simulated = ascendc_sim::the_machine().chip;
  const std::map<std::string, std::string> known = {
      {"version.SoC_version", simulated.soc},
      {"version.Short_SoC_version", short_soc_version()},
      {"version.NpuArch", std::to_string(simulated.architecture)},
      {"SoCInfo.ai_core_cnt", std::to_string(simulated.cube_cores)},
      {"SoCInfo.cube_core_cnt", std::to_string(simulated.cube_cores)},
      {"SoCInfo.vector_core_cnt", std::to_string(simulated.vector_cores)},
  };
  const auto found = known.find(label + "." + key);
  if (found != known.end()) value = found->second;
  return found != known.end();
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional) const {
  const ascendc_sim::Chip& chip = ascendc_sim::the_machine().chip;
  const auto size_of = [](LocalMemType type) {
    uint64_t bytes = 0;
    PlatFormInfos().GetLocalMemSize(type, bytes);
    return bytes;
  };
  using M = LocalMemType;
  platform = {{short_soc_version()},
              {chip.cube_cores, chip.vector_cores, chip.l2_bytes},
              {size_of(M::UB), size_of(M::L1), size_of(M::L0_A), size_of(M::L0_B), size_of(M::L0_C)}};
  optional.soc_version = chip.soc;
  return 0;
}

}  // namespace fe
