// A mistake in the simulated program, on its way to the report.
#pragma once

#include <optional>
#include <utility>

#include "machine/chip.h"
#include "report/sites.h"
#include "report/terms.h"

namespace ascendc_sim {

class Instruction;

// A moment of the running core, kept for a finding that only what follows can decide.
struct Occasion {
  Occasion(const char* name, Site at, uint32_t nth = 0);
  explicit Occasion(const Instruction& instruction);

  const char* call;
  Site site;
  uint32_t visit;
  uint32_t core;
  int64_t core_index;
  CoreKind core_kind;
  uint32_t instruction;  // which of the core's, from 1: this one, or else the latest
  size_t findings_before;
  const std::vector<Site>* callers;  // lives as long as the launch
};

// A finding, sent when the temporary dies. `code` is "kind.case", a key of the catalogue, which holds the words;
// `with` gives the values that they name. Repeats of one code, site and variant are only counted.
class Finding {
 public:
  Finding(const char* code, Site site, uint64_t variant = 0);
  Finding(const char* code, const Instruction& instruction, uint64_t variant = 0);
  Finding(const char* code, const Occasion& occasion, uint64_t variant = 0);
  Finding(Finding&& other) noexcept : record_(std::exchange(other.record_, std::nullopt)) {}
  ~Finding();

  template <typename T>
  Finding& with(const char* name, const T& value) {
    if (record_) record_->field(name, value);
    return *this;
  }

 private:
  Finding(const char* code, Site site, uint64_t variant, const Instruction* instruction);

  std::optional<Json> record_;
};

// Ends the process after a finding that leaves nothing to go on with.
[[noreturn]] void abandon_run();

}  // namespace ascendc_sim
