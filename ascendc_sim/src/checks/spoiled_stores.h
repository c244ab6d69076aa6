// Never-written data that a launch has stored in global memory. A later store may replace it, as when each row is
// stored with the rest of its last block, so only what is left at the end is reported.
#pragma once

#include <memory>

#include "machine/events.h"
#include "machine/finding.h"
#include "machine/instruction.h"
#include "machine/unwritten.h"

namespace ascendc_sim {

// Where never-written data came from: a buffer, or global memory.
struct Blame {
  std::optional<Buffer> buffer;
  const Allocation* allocation;
  std::optional<Origin> short_write;  // that stopped just before it
  std::optional<Culprit> culprit = {};

  Finding& describe(Finding&& finding) const;
};

class SpoiledStores : public LaunchListener {
 public:
  bool any() const { return !by_allocation_.empty(); }
  void add(const Instruction& store, const char* code, const Blame& blame, const std::vector<Range>& ranges);
  void replace(const Allocation& allocation, Range range);
  void for_each_in(const Allocation& allocation, Range range, const std::function<void(Range)>& visit) const;

 private:
  struct Store {
    uint64_t turn;
    Occasion occasion;
    const char* code;
    Blame blame;
    const Allocation* target;
    uint32_t element;
  };
  struct Stretch {
    int64_t end;
    std::shared_ptr<const Store> store;
  };

  void launch_ended(const Launch& launch) override;
  void part_ended(const Launch& part) override { launch_ended(part); }

  std::map<const Allocation*, std::map<int64_t, Stretch>> by_allocation_;
  uint64_t turns_ = 0;
};

}  // namespace ascendc_sim
