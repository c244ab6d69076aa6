// g++ calls no hook for a store to an address that it has just hooked a load from, as in `++*p` or `p->sum += x`.
// So the latest loads through pointers are kept, and one whose bytes have changed is announced as a store. The
// compiler forgets its loads at every call, and so do we.
#pragma once

#include <array>
#include <string>

#include "ascendc_sim/site.h"
#include "base/range_set.h"

namespace ascendc_sim {

class HiddenStores {
 public:
  using Announce = void (*)(Range addresses, Site site);

  bool may_exist() const { return count_ > 0 && !in_hook_; }

  // Around the announcement of an access through a pointer.
  void begin_access(Range addresses, Announce announce_store);
  void end_access(Range addresses, bool is_load, Site site);

  // Around a turn of other cores in the middle of such an access: what they store is not this core's.
  void announce();
  void take_values();

  void announce_and_forget();

 private:
  static constexpr uint32_t kLoads = 32;

  struct Load {
    Site site = {};
    uint64_t value = 0;
    std::string long_value = {};

    void take_value(Range addresses);
    bool has_changed(Range addresses) const;
  };

  void announce(uint32_t slot);

  Range addresses_in(uint32_t slot) const { return {begins_[slot], ends_[slot]}; }

  std::array<int64_t, kLoads> begins_ = {},
                              ends_ = {};  // apart, for the host's SIMD. An end is 0 where there is no load
  std::array<Load, kLoads> loads_ = {};
  Announce announce_store_ = nullptr;
  uint32_t count_ = 0;
  bool in_hook_ = false;
};

}  // namespace ascendc_sim
