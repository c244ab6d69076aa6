#include "machine/variables.h"

#include <cstring>

#include "ascendc_sim/variables.h"
#include "machine/finding.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kMarginBytes = sizeof(Margin);
// A longer read is the copy of a struct, whose unset fields may never be used.
constexpr int64_t kLongestNumber = 8;

[[noreturn]] void report(const char* code, const Variable& variable, Range bytes, Use use, Site site) {
  Finding(code, site)
      .with("name", variable.name)
      .with("other", variable.declared_at)
      .with("verb", verb_for(use != Use::Read))
      .with("byte", bytes.begin - variable.extent.begin)
      .with("has", variable.extent.size());
  // What the core would do next depends on an arbitrary value.
  stop_core(Stop::Exception);
}

// The library's own stores pass no hook, but they change the bytes.
bool is_unset(const Variable& variable, Range bytes) {
  for (int64_t address = bytes.begin; address < bytes.end; ++address) {
    if (variable.stored[address - variable.extent.begin]) return false;
    if (*reinterpret_cast<const uint8_t*>(address) != kUnsetByte) return false;
  }
  return true;
}

}  // namespace

Watch::Watch(const char* name, size_t bytes, bool is_unset, Site site) {
  if (running_core == nullptr) return;
  const auto begin = reinterpret_cast<int64_t>(this + 1);
  const Range extent{begin, begin + static_cast<int64_t>(bytes)};
  // Not through `this`, whose object the compiler knows to be smaller.
  std::memset(reinterpret_cast<void*>(begin - kMarginBytes), kUnsetByte, kMarginBytes + (is_unset ? bytes : 0));
  std::memset(reinterpret_cast<void*>(extent.end), kUnsetByte, kMarginBytes);
  running_core->variables.push_back({name, site, extent, std::vector<bool>(bytes, !is_unset)});
}

Watch::~Watch() {
  if (running_core != nullptr) running_core->variables.pop_back();
}

void touch_variable(Core& core, Range bytes, Use use, Site site) {
  for (Variable& variable : core.variables) {
    const Range extent = variable.extent;
    if (!bytes.overlaps({extent.begin - kMarginBytes, extent.end + kMarginBytes})) continue;
    if (!extent.covers(bytes)) report("local-out-of-bounds.variable", variable, bytes, use, site);
    if (use != Use::Read) {
      std::fill_n(variable.stored.begin() + (bytes.begin - extent.begin), bytes.size(), true);
    } else if (bytes.size() <= kLongestNumber && is_unset(variable, bytes)) {
      report(bytes.covers(extent) ? "uninitialized.variable" : "uninitialized.part", variable, bytes, use, site);
    }
    return;
  }
}

void read_argument(const void* value, size_t bytes, Site site) {
  if (running_core == nullptr) return;
  const auto address = reinterpret_cast<int64_t>(value);
  const Allocation* allocation = running_core->launch->machine.memory().allocation_near(address);
  if (allocation != nullptr && allocation->is_withheld) ask_for_repeat();
  if (*static_cast<const uint8_t*>(value) != kUnsetByte) return;
  touch_variable(*running_core, {address, address + static_cast<int64_t>(bytes)}, Use::Read, site);
}

}  // namespace ascendc_sim
