#include "machine/hidden_stores.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/copy_element.h"

namespace ascendc_sim {
namespace {

std::string_view value_at(Range addresses) {
  return {reinterpret_cast<const char*>(addresses.begin), static_cast<size_t>(addresses.size())};
}

// Of at most 8 bytes.
uint64_t word_at(Range addresses) {
  uint64_t word = 0;
  copy_element(&word, reinterpret_cast<const void*>(addresses.begin), addresses.size());
  return word;
}

}  // namespace

void HiddenStores::Load::take_value(Range addresses) {
  addresses.size() <= 8 ? void(value = word_at(addresses)) : void(long_value = value_at(addresses));
}

bool HiddenStores::Load::has_changed(Range addresses) const {
  return addresses.size() <= 8 ? value != word_at(addresses) : long_value != value_at(addresses);
}

void HiddenStores::begin_access(Range addresses, Announce announce_store) {
  announce_store_ = announce_store;
  in_hook_ = true;
  int64_t overlaps = 0;
  for (uint32_t slot = 0; slot < kLoads; ++slot)
    overlaps |= (begins_[slot] - addresses.end) & (addresses.begin - ends_[slot]);
  for (uint32_t slot = 0; overlaps < 0 && slot < kLoads; ++slot) {
    if (!addresses_in(slot).overlaps(addresses)) continue;
    announce(slot);
    ends_[slot] = 0;
  }
}

void HiddenStores::end_access(Range addresses, bool is_load, Site site) {
  if (is_load) {
    const uint32_t slot = count_ % kLoads;
    announce(slot);
    count_ = count_ + 1 < 2 * kLoads ? count_ + 1 : kLoads;
    begins_[slot] = addresses.begin;
    ends_[slot] = addresses.end;
    loads_[slot].site = site;
    loads_[slot].take_value(addresses);
  }
  in_hook_ = false;
}

void HiddenStores::announce() {
  for (uint32_t slot = 0; slot < std::min(count_, kLoads); ++slot) announce(slot);
}

void HiddenStores::take_values() {
  for (uint32_t slot = 0; slot < kLoads; ++slot) {
    if (ends_[slot] != 0) loads_[slot].take_value(addresses_in(slot));
  }
}

void HiddenStores::announce_and_forget() {
  in_hook_ = true;
  announce();
  std::fill_n(ends_.begin(), std::min(std::exchange(count_, 0), kLoads), 0);
  in_hook_ = false;
}

void HiddenStores::announce(uint32_t slot) {
  const Range addresses = addresses_in(slot);
  if (addresses.end != 0 && loads_[slot].has_changed(addresses)) announce_store_(addresses, loads_[slot].site);
}

}  // namespace ascendc_sim
