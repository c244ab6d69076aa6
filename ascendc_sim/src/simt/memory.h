// Judges each access of a thread as it happens: where it goes, and whether that was ever written.
#pragma once

#include "checks/byte_bits.h"
#include "simt/races.h"

namespace ascendc_sim::simt {

class Memory {
 public:
  Memory(Requests& requests, Races& races) : requests_(requests), races_(races) {}

  // `body` is what the threads copy their parameters from.
  void begin(Core& core, Grid& grid, Range body);
  // After the scalar unit has had a turn.
  void learn_of_shared_memory();

  // What is not the same for every access from one place.
  struct Manner {
    const char* call;
    Touch touch;
    uint32_t alignment;
    bool is_uncached = false;
  };

  // Before the access is made. Null if it goes to neither global nor shared memory, or past the end.
  [[gnu::always_inline]] Tally* access(Thread& thread, Site site, const Manner& manner, int64_t address,
                                       uint32_t bytes) {
    Tally* tally = requests_.find(site, [&](const Tally& each) {
      return each.touch == manner.touch && each.bytes == bytes && each.region->holds(address, bytes);
    });
    if (tally == nullptr && (tally = first_access(thread, site, manner, address, bytes)) == nullptr) return nullptr;
    Region& region = *tally->region;
    if (region.shadow == nullptr) return nullptr;
    if ((address & (manner.alignment - 1)) != 0) report_misaligned(*tally, address, manner.alignment);
    const int64_t offset = address - region.base;
    races_.check(*tally, offset);
    if (!region.written.covers({address, address + bytes})) note_unwritten(*tally, offset);
    requests_.add(*tally, thread, offset);
    return tally;
  }

  // Through the compiler's hooks, which leave out a store to where a load has just been.
  [[gnu::always_inline]] void access_by_pointer(Thread& thread, Site site, bool is_store, int64_t address,
                                                uint32_t bytes, uint32_t alignment) {
    if (is_store) {
      for (uint32_t i = std::min(loads_, kMostLoads); i-- > 0;) {
        if (recent_[i].address < address + bytes && address < recent_[i].end) settle(thread, recent_[i]);
      }
      access(thread, site, {kThreadStore, Touch::Store, alignment}, address, bytes);
      ++changes;
    } else if (const Tally* tally = access(thread, site, {kThreadLoad, Touch::Load, alignment}, address, bytes)) {
      Load& load = recent_[loads_ % kMostLoads];
      if (loads_++ >= kMostLoads) settle(thread, load);
      load = {address, address + bytes, digest_of(address, bytes), tally};
    }
  }

  // At each call into the library, where the compiler forgets its loads too.
  [[gnu::always_inline]] void settle(Thread& thread) {
    for (uint32_t i = 0, count = std::min(std::exchange(loads_, 0), kMostLoads); i < count; ++i)
      settle(thread, recent_[i]);
  }

  // The requests have been served, and so their stores are on record.
  void forget_new_stores() { new_stores_.clear(); }

  uint64_t changes = 0;  // grows with each store that may have changed memory

 private:
  static constexpr uint32_t kMostLoads = 32;

  struct Load {
    int64_t address, end;
    uint64_t digest;
    const Tally* tally;
  };

  [[gnu::always_inline]] static uint64_t digest_of(int64_t address, uint32_t bytes) {
    if (bytes != 4) return digest_of_any(address, bytes);
    uint32_t word;
    std::memcpy(&word, reinterpret_cast<const void*>(address), 4);
    return word;
  }
  static uint64_t digest_of_any(int64_t address, uint32_t bytes);

  [[gnu::always_inline]] void settle(Thread& thread, Load& load) {
    if (load.end != 0 && digest_of(load.address, load.end - load.address) != load.digest)
      add_hidden_store(thread, load);
    load.end = 0;
  }
  void add_hidden_store(Thread& thread, const Load& load);

  Tally* first_access(Thread& thread, Site site, const Manner& manner, int64_t address, uint32_t bytes);
  Region* find_region(Origin at, Touch touch, Range addresses);
  Region* global_region(Origin at, Touch touch, Range addresses, Allocation& allocation);
  Region* shared_region(Origin at, Touch touch, Range addresses);
  Region* known_region(const Region& wanted);
  void note_unwritten(Tally& tally, int64_t offset);
  void report_unwritten(const Tally& tally, int64_t offset);
  void report_misaligned(const Tally& tally, int64_t address, uint32_t alignment);

  Requests& requests_;
  Races& races_;
  Core* core_ = nullptr;
  Grid* grid_ = nullptr;
  Range body_ = {};
  std::deque<Region> regions_;
  ByteBits unwritten_;  // of the Unified Buffer. Empty until it is needed
  std::vector<std::pair<Allocation*, Range>> new_stores_;
  std::array<Load, kMostLoads> recent_;
  uint32_t loads_ = 0;
};

}  // namespace ascendc_sim::simt
