// Where never-written data comes from. Registers carry it past the check that follows it through memory.
#pragma once

#include <functional>

#include "machine/core.h"
#include "machine/device_memory.h"
#include "machine/finding.h"

namespace ascendc_sim {

// A call that left some lanes arbitrary. It is at fault only if they reach a result.
struct Culprit {
  const char* code;
  Occasion occasion;
  std::function<void(Finding&)> describe;

  void report(const Phrase& outcome) const { describe(Finding(code, occasion).with("outcome", outcome)); }
};

// Of a buffer's never-written data. With nothing set, it is from the buffer itself.
struct Provenance {
  uint32_t buffer = 0;
  const Allocation* allocation = nullptr;
  bool is_stale = false;  // it was written in an earlier turn of a queue's only buffer
  std::optional<uint32_t> short_write = {};
  const Culprit* culprit = nullptr;  // lives as long as the core
};

class Unwritten {
 public:
  // A bit for each byte of the Unified Buffer.
  virtual void* bits_of_ub() = 0;
  virtual Provenance provenance_of(uint32_t buffer, Range bad) const = 0;
  virtual void inherit(uint32_t buffer, const Provenance& provenance) = 0;
  virtual void note_write(uint32_t buffer, Range hull, uint32_t origin) = 0;

 protected:
  ~Unwritten() = default;
};

// In a core's slot. Null where nothing is checked.
struct UnwrittenOfSlot {
  Unwritten* check = nullptr;
};

}  // namespace ascendc_sim
