// The report: one JSON record a line, written as things happen, so that a killed run loses nothing.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "ascendc_sim/site.h"
#include "report/json.h"

// In a function with a C ABI: the line that called it, as a return address.
#define ASC_CALLER (::ascendc_sim::Site{static_cast<const char*>(__builtin_return_address(0)), 0})

namespace ascendc_sim {

class Instruction;

void write_json(Json& json, const Site& site);

Json begin_record(const char* type);
void send_record(Json& record);

// Return addresses, innermost first.
std::vector<Site> call_stack();

// A finding, sent when the temporary dies. `code` is "kind.case", a key of the catalogue, which holds the words;
// `with` gives the values that they name. Repeats of one code, site and variant are only counted.
class Finding {
 public:
  Finding(const char* code, Site site, uint64_t variant = 0);
  Finding(const char* code, const Instruction& instruction, uint64_t variant = 0);
  Finding(Finding&& other) noexcept : record_(std::exchange(other.record_, std::nullopt)) {}
  ~Finding();

  template <typename T>
  Finding& with(const char* name, const T& value) {
    if (record_) record_->field(name, value);
    return *this;
  }

 private:
  std::optional<Json> record_;
};

// Sends the counts of the findings that have repeated.
void send_repeat_counts();
void forget_findings();

// Ends the process after a finding that leaves nothing to go on with.
[[noreturn]] void abandon_run();

}  // namespace ascendc_sim
