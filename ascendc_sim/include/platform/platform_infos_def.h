// The chip, as the framework describes it. PlatformAscendC is the documented way to the same facts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tiling/platform/platform_ascendc.h"

namespace fe {

enum class LocalMemType { L0_A = 0, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const { return chip().GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type) const {
    return type == "AiCore" || type == "CubeCore" ? chip().GetCoreNumAic() : chip().GetCoreNumAiv();
  }
  void GetLocalMemSize(const LocalMemType& type, uint64_t& size) const {
    chip().GetCoreMemSize(static_cast<platform_ascendc::CoreMemType>(type), size);
  }

  // False for an entry that the simulator does not have.
  bool GetPlatformRes(const std::string& label, const std::string& key, std::string& value) const;
  bool GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& value) const {
    return GetPlatformRes(label, key, value);
  }

 private:
  static platform_ascendc::PlatformAscendC chip() { return platform_ascendc::PlatformAscendC(nullptr); }
};

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt, vector_core_cnt;
    uint64_t l2_size;
  } soc_info;
  struct {
    uint64_t ub_size, l1_size, l0_a_size, l0_b_size, l0_c_size;
  } ai_core_spec;
};

struct OptionalInfo {
  std::string soc_version;
};

class PlatformInfoManager {
 public:
  static PlatformInfoManager Instance() { return {}; }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform, OptionalInfo& optional) const;
};

}  // namespace fe
