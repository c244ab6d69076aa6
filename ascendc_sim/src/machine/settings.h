// The chip being simulated and the limits of the run, read from ASCENDC_SIM_* variables.
#pragma once

#include <cstdint>
#include <string>

namespace ascendc_sim {

struct Settings {
  std::string soc;
  uint32_t cube_cores;
  uint32_t vector_cores;
  double megahertz;
  uint64_t l2_bytes;
  uint64_t device_bytes;
  uint8_t fresh_byte;  // what never-written global memory holds
  bool flips_bits;     // one of each upload and each kernel output: a grader sees by them which way a result came
  uint64_t trace_events;
  int64_t steps;  // how many calls of one core to record
  int64_t step_core;
  bool step_cube;
  int report_fd;
};

const Settings& settings();
void reload_settings();

// A numeric ASCENDC_SIM_<name> variable.
int64_t setting(const std::string& name, int64_t otherwise);

}  // namespace ascendc_sim
