// Global memory: allocations in one reserved arena, so that any address can be told from a host address.
#pragma once

#include <optional>
#include <string>

#include "ascendc_sim/site.h"
#include "machine/range_set.h"
#include "report/json.h"

namespace ascendc_sim {

// Never-written memory reads as this byte: NaN for floats, -1 for integers. For global memory, see `fresh_byte`.
constexpr uint8_t kPoison = 0xFF;

struct Allocation {
  // Overruns up to this far still touch memory of the simulator's own, so the run can go on.
  static constexpr int64_t kSlack = 256 << 10;

  uint64_t id;
  uint8_t* base;
  int64_t bytes;
  Site made_at;
  bool shared_with_host;
  bool freed = false;
  Site freed_at = {};
  std::string name = {};  // the kernel parameter that it was last passed as
  RangeSet written = {};
  std::optional<RangeSet> changed = {};  // since watch_changes

  // Its place in the current launch's list of allocations.
  uint64_t launch = 0;
  uint32_t slot = 0;

  void note_write(Range range) {
    written.add(range);
    if (changed) changed->add(range);
  }

  // Filled when it is first read, so that an allocation costs nothing until then.
  void fill_unwritten(Range range);
};

void write_json(Json& json, const Allocation& allocation);

// Null when the device is full.
Allocation* allocate(int64_t bytes, Site site, bool shared_with_host = false);
void release(Allocation& allocation, Site site);

// The allocation, live or freed, that an address lies in or beside. Null for a host address.
Allocation* allocation_near(uint64_t address);

const std::map<uint64_t, Allocation>& allocations();
uint64_t bytes_in_use();
Range arena();

// From now on, the allocations that exist keep what is written to them, and ACL's copies are counted.
void watch_changes();
uint64_t& bytes_copied_since_watch();

// For a process that runs one independent launch after another: forgets the freed allocations and reuses
// their pages, which saves faulting them in again.
void recycle_device_memory();
void return_spare_pages();

}  // namespace ascendc_sim
