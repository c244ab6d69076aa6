// The hooks of -fsanitize=bounds,return, with which the learner's code is compiled. No sanitizer runtime is linked.
#include <cstring>

#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

// These three are laid out by the compiler.
struct SourceLocation {
  const char* file;
  uint32_t line;
  uint32_t column;
};

struct TypeDescriptor {
  uint16_t kind;
  uint16_t info;  // of an integer: twice the logarithm of its bits, plus one if it is signed
  char name[1];
};

struct OutOfBounds {
  SourceLocation location;
  const TypeDescriptor* array;
  const TypeDescriptor* index;
};

int64_t value_of(const TypeDescriptor& type, uint64_t bits) {
  const int unused = 64 - std::min(64, 1 << (type.info >> 1));
  return (type.info & 1) != 0 ? static_cast<int64_t>(bits << unused) >> unused : static_cast<int64_t>(bits);
}

}  // namespace
}  // namespace ascendc_sim

using namespace ascendc_sim;

// The learner's code is linked with --wrap for these.
extern "C" {

void __wrap___ubsan_handle_out_of_bounds(void* data, void* index) {
  const OutOfBounds& fault = *static_cast<const OutOfBounds*>(data);
  const char* bracket = std::strchr(fault.array->name, '[');
  const int64_t length = bracket != nullptr ? std::atoll(bracket + 1) : 0;
  const int64_t value = value_of(*fault.index, reinterpret_cast<uint64_t>(index));
  const Site site{fault.location.file, fault.location.line};
  // An array of one element may stand for the data that follows its struct.
  if (running_core == nullptr || (length <= 1 && value > 0)) return;
  Finding("local-out-of-bounds.array", site).with("index", value).with("length", length);
  stop_core(Stop::Exception);
}

void __wrap___ubsan_handle_missing_return(void* data) {
  const SourceLocation& function = *static_cast<const SourceLocation*>(data);
  Finding("crash.missing-return", Site{function.file, function.line});
  if (running_core == nullptr) abandon_run();
  stop_core(Stop::Exception);
}
}
