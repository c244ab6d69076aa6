// A long scalar loop that walks through global memory is announced many elements at a time. Nothing else happens on
// the core in between: any other call announces them first.
#pragma once

#include <array>
#include <cstdint>

#include "ascendc_sim/tensor.h"
#include "base/copy_element.h"

namespace ascendc_sim {

class Instruction;

class Streaks {
 public:
  // True if the access is the next of a streak, and so needs no announcement yet.
  [[gnu::always_inline]] bool take(const char* call, bool writes, const Global& element, uint32_t bytes, Site site) {
    for (uint32_t i = 0; i < open_; ++i) {
      const Streak& streak = streaks_[i];
      if (streak.next == element.address_ && streak.site.line == site.line && streak.site.file == site.file &&
          streak.call == call && streak.writes == writes && streak.bytes == bytes &&
          streak.allocation == element.allocation_ && streak.next + bytes <= streak.limit) {
        return extend(i);
      }
    }
    return false;
  }

  // An access that has been announced by itself may begin one.
  void offer(const Instruction& instruction);

  bool has_news() const { return waiting_ != 0; }
  void announce();

 private:
  static constexpr uint32_t kStreaks = 8, kMostElements = 64, kMostBytes = 8;
  // In elements that streaks have taken. Where they do not pay, they rest.
  static constexpr int32_t kMostCredit = 256, kPrice = 4, kRest = 4096;

  struct Streak {
    uint64_t next, limit;
    Site site;
    const char* call;
    Allocation* allocation;
    uint32_t bytes, count;
    bool writes;
    std::array<uint8_t, kMostElements * kMostBytes> overwritten;
  };

  [[gnu::always_inline]] bool extend(uint32_t index) {
    Streak& streak = streaks_[index];
    if (streak.count == kMostElements) {
      announce();
      if (open_ == 0) return false;
    }
    if (streak.count == 0) order_[waiting_++] = index;
    const auto* element = reinterpret_cast<const void*>(streak.next);
    if (streak.writes) copy_element(&streak.overwritten[streak.count * streak.bytes], element, streak.bytes);
    ++streak.count;
    streak.next += streak.bytes;
    return true;
  }

  static void announce(Streak& streak);
  void earn(int32_t elements);

  uint32_t open_ = 0, waiting_ = 0, opened_ = 0;
  int32_t credit_ = kMostCredit, rest_ = 0;
  std::array<uint8_t, kStreaks> order_;  // those with news, the earliest first
  std::array<Streak, kStreaks> streaks_;
};

}  // namespace ascendc_sim
