#include "machine/settings.h"

#include <unistd.h>

#include <cstdlib>

#include "machine/device_memory.h"

namespace ascendc_sim {
namespace {

Settings read_settings() {
  const char* soc = std::getenv("ASCENDC_SIM_SOC");
  const auto cubes = static_cast<uint32_t>(setting("CUBE_CORES", 24));
  return {soc != nullptr ? soc : "Ascend910B1",
          cubes,
          2 * cubes,
          static_cast<double>(setting("MEGAHERTZ", 1850)),
          static_cast<uint64_t>(setting("L2_MIB", 192)) << 20,
          static_cast<uint64_t>(setting("DEVICE_BYTES", int64_t{8} << 30)),
          static_cast<uint8_t>(setting("FRESH_BYTE", kPoison)),
          setting("FLIP_BITS", 0) != 0,
          static_cast<uint64_t>(setting("TRACE_EVENTS", 16384)),
          setting("STEPS", 0),
          setting("STEP_CORE", 0),
          setting("STEP_CUBE", 0) != 0,
          static_cast<int>(setting("REPORT_FD", STDERR_FILENO))};
}

Settings& current() {
  static auto* values = new Settings(read_settings());
  return *values;
}

}  // namespace

int64_t setting(const std::string& name, int64_t otherwise) {
  const char* text = std::getenv(("ASCENDC_SIM_" + name).c_str());
  return text != nullptr ? std::atoll(text) : otherwise;
}

const Settings& settings() { return current(); }
void reload_settings() { current() = read_settings(); }

}  // namespace ascendc_sim
