#include "base/settings.h"

#include <unistd.h>

#include <cstdlib>

namespace ascendc_sim {
namespace {

int64_t setting(const std::string& name, int64_t otherwise) {
  const char* text = std::getenv(("ASCENDC_SIM_" + name).c_str());
  return text != nullptr ? std::atoll(text) : otherwise;
}

}  // namespace

Settings read_settings() {
  Settings settings;
  settings.device_bytes = setting("DEVICE_BYTES", int64_t{8} << 30);
  settings.fresh_byte = setting("FRESH_BYTE", kPoison);
  settings.flips_bits = setting("FLIP_BITS", 0) != 0;
  settings.prefixes_prints = setting("PRINT_PREFIX", 0) != 0;
  settings.trace_events = setting("TRACE_EVENTS", 16384);
  settings.steps = setting("STEPS", 0);
  settings.step_at = setting("STEP_AT", 1);
  if (const char* path = std::getenv("ASCENDC_SIM_STEP_FILE")) settings.step_file = path;
  settings.step_core = setting("STEP_CORE", 0);
  settings.step_cube = setting("STEP_CUBE", 0) != 0;
  settings.report_fd = setting("REPORT_FD", STDERR_FILENO);
  settings.threads = setting("THREADS", 0);
  settings.can_repeat = setting("CAN_REPEAT", 0) != 0;
  settings.only_estimates = setting("ONLY_ESTIMATES", 0) != 0;
  return settings;
}

}  // namespace ascendc_sim
