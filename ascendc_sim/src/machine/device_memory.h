// Global memory: allocations in one reserved arena, so that any address can be told from a host address.
#pragma once

#include <optional>
#include <string>

#include "ascendc_sim/site.h"
#include "base/range_set.h"
#include "base/settings.h"
#include "report/json.h"
#include "report/terms.h"

namespace ascendc_sim {

struct Allocation {
  // Overruns up to this far still touch memory of the simulator's own, so the run can go on.
  static constexpr int64_t kSlack = 256 << 10;

  uint64_t id;  // 0: the system workspace, which is outside the arena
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

  bool is_sealed = false;
  bool is_withheld = false;  // the caller has its contents, and expects the kernel only to overwrite them

  Phrase shown_name() const;

  void note_write(Range range) {
    written.add(range);
    if (changed) changed->add(range);
  }

  // On a board, the C library can read a file into device memory, and no hook sees that. A broken seal shows it.
  void seal();
  void inspect_seal();

  // Filled when it is first read, so that an allocation costs nothing until then.
  void fill_unwritten(Range range, uint8_t fresh_byte);
};

void write_json(Json& json, const Allocation& allocation);

class DeviceMemory {
 public:
  explicit DeviceMemory(const Settings& settings);
  // The same bytes, with a copy of what is known of each allocation that it is asked for. It only finds allocations.
  DeviceMemory(const Settings& settings, DeviceMemory& original);
  DeviceMemory(const DeviceMemory&) = delete;

  // Null when the device is full.
  Allocation* allocate(int64_t bytes, Site site, bool shared_with_host = false);
  void release(Allocation& allocation, Site site);

  // The allocation, live or freed, that an address lies in or beside. Null for a host address.
  Allocation* allocation_near(uint64_t address);

  const std::map<uint64_t, Allocation>& allocations() const { return blocks_; }
  void inspect_seals() {
    for (auto& [address, allocation] : blocks_) allocation.inspect_seal();
  }
  uint64_t bytes_in_use() const { return in_use_; }
  Range arena() const { return {static_cast<int64_t>(base_), static_cast<int64_t>(base_ + size_)}; }

  // From now on, the allocations that exist keep what is written to them, and ACL's copies are counted.
  void watch_changes();
  void note_copy(uint64_t bytes) { copied_ += bytes; }
  uint64_t bytes_copied_since_watch() const { return copied_; }

  // For a process that runs one independent launch after another: forgets the freed allocations and reuses
  // their pages, which saves faulting them in again.
  void recycle();
  void return_spare_pages();

 private:
  uint64_t place(uint64_t bytes);
  Allocation* copy_near(uint64_t address);

  const Settings& settings_;
  DeviceMemory* original_ = nullptr;
  uint64_t base_, size_, next_, opened_;
  uint64_t in_use_ = 0;
  uint64_t made_ = 0;
  uint64_t copied_ = 0;
  bool keeps_pages_ = false;
  std::map<uint64_t, Allocation> blocks_;
};

}  // namespace ascendc_sim
