#include "machine/streaks.h"

#include "machine/instruction.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

// Until then, the timeline tells each access from the next.
constexpr uint32_t kVisitsToBegin = 4096;
constexpr int64_t kMostReadAhead = 64 << 10;

}  // namespace

void Streaks::offer(const Instruction& instruction) {
  if (instruction.visit < kVisitsToBegin) return;
  if (rest_ > 0) return void(--rest_);
  const Launch& launch = *instruction.core.launch;
  const Access& access = *instruction.global;
  if (launch.has_findings || launch.machine.settings.steps > 0 || access.use == Use::Atomic ||
      access.element > kMostBytes) {
    return;
  }
  Range room{access.hull.end, access.allocation->bytes};
  if (access.use == Use::Read) {
    // Never-written bytes are filled in as they are announced.
    room.end = std::min(room.end, room.begin + kMostReadAhead);
    if (!access.allocation->written.covers(room)) return earn(0);
  }
  const auto base = reinterpret_cast<uint64_t>(access.allocation->base);
  Streak& streak = streaks_[opened_++ % kStreaks];
  std::tie(streak.next, streak.limit) = std::pair(base + room.begin, base + room.end);
  std::tie(streak.site, streak.call, streak.allocation) =
      std::tie(instruction.site, instruction.name, access.allocation);
  std::tie(streak.bytes, streak.count, streak.writes) = std::tuple(access.element, 0, access.writes());
  open_ = std::min(opened_, kStreaks);
  earn(0);
}

void Streaks::earn(int32_t elements) {
  credit_ = std::min(credit_ + elements - kPrice, kMostCredit);
  if (credit_ >= 0) return;
  open_ = opened_ = 0;
  credit_ = kMostCredit;
  rest_ = kRest;
}

void Streaks::announce() {
  for (uint32_t i = 0, waiting = std::exchange(waiting_, 0); i < waiting; ++i) {
    earn(streaks_[order_[i]].count);
    announce(streaks_[order_[i]]);
  }
  // From the first finding on, each access is counted.
  if (running_core->launch->has_findings) open_ = opened_ = 0;
}

void Streaks::announce(Streak& streak) {
  const uint32_t count = std::exchange(streak.count, 0), bytes = count * streak.bytes;
  auto* data = reinterpret_cast<uint8_t*>(streak.next - bytes);
  Instruction instruction(streak.call, Instruction::Kind::Scalar, PIPE_S, streak.site);
  instruction.elements = count;
  instruction.core.visits[instruction.origin] += count - 1;
  const Global first{streak.next - bytes, bytes, streak.allocation};
  instruction.add_elements(streak.writes ? Use::Write : Use::Read, first, streak.bytes);
  // Listeners expect memory as it was before a store.
  if (streak.writes) std::swap_ranges(data, data + bytes, streak.overwritten.data());
  instruction.issue();
  if (streak.writes) std::memcpy(data, streak.overwritten.data(), bytes);
}

}  // namespace ascendc_sim
