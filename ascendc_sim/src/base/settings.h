// The limits of the run, read from ASCENDC_SIM_* variables.
#pragma once

#include <cstdint>
#include <string>

namespace ascendc_sim {

// Never-written memory reads as this byte: NaN for floats, -1 for integers. For global memory, see `fresh_byte`.
constexpr uint8_t kPoison = 0xFF;

struct Settings {
  uint64_t device_bytes;
  uint8_t fresh_byte;    // what never-written global memory holds
  bool flips_bits;       // one of each upload and each kernel output: a grader sees by them which way a result came
  bool prefixes_prints;  // with the core's name, as CANN 9.1 does
  uint64_t trace_events;
  int64_t steps;          // how many calls of one core to record
  int64_t step_at;        // one that must be among them, from 1
  std::string step_file;  // for what is too large for the report
  int64_t step_core;
  bool step_cube;
  int report_fd;
  int64_t threads;      // that share every launch which can be shared; 0 leaves that to the launch's size and the host
  bool can_repeat;      // the caller has the inputs, and launches again when the report asks it to
  bool only_estimates;  // instructions are neither checked nor carried out, which makes calibration quick
};

Settings read_settings();

}  // namespace ascendc_sim
