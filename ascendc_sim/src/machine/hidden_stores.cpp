#include "machine/hidden_stores.h"

#include <algorithm>
#include <string_view>

namespace ascendc_sim {
namespace {

std::string_view value_at(Range addresses) {
  return {reinterpret_cast<const char*>(addresses.begin), static_cast<size_t>(addresses.size())};
}

}  // namespace

void HiddenStores::begin_access(Range addresses, Announce announce_store) {
  announce_store_ = announce_store;
  in_hook_ = true;
  for (uint32_t slot = 0; slot < std::min(count_, kLoads); ++slot) {
    if (!addresses_[slot].overlaps(addresses)) continue;
    announce(slot);
    addresses_[slot] = {};
  }
}

void HiddenStores::end_access(Range addresses, bool is_load, Site site) {
  if (is_load) {
    const uint32_t slot = count_ % kLoads;
    if (count_ >= kLoads) announce(slot);
    count_ = count_ + 1 < 2 * kLoads ? count_ + 1 : kLoads;
    addresses_[slot] = addresses;
    loads_[slot].site = site;
    loads_[slot].value = value_at(addresses);
  }
  in_hook_ = false;
}

void HiddenStores::announce() {
  for (uint32_t slot = 0; slot < std::min(count_, kLoads); ++slot) announce(slot);
}

void HiddenStores::take_values() {
  for (uint32_t slot = 0; slot < std::min(count_, kLoads); ++slot) loads_[slot].value = value_at(addresses_[slot]);
}

void HiddenStores::announce_and_forget() {
  in_hook_ = true;
  announce();
  count_ = 0;
  in_hook_ = false;
}

void HiddenStores::announce(uint32_t slot) {
  const Range addresses = addresses_[slot];
  if (addresses.size() > 0 && value_at(addresses) != loads_[slot].value) announce_store_(addresses, loads_[slot].site);
}

}  // namespace ascendc_sim
