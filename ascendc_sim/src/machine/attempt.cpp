#include "machine/attempt.h"

#include <unistd.h>

#include <cstring>

#include "base/segments.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

// A caller that can repeat the launch is spared the copies, unless they are cheaper than that would be.
constexpr int64_t kCheapBytes = 1 << 20;
constexpr int64_t kAlwaysAffordableBytes = 32 << 20;
constexpr useconds_t kBetweenSummons = 200;

}  // namespace

ASC_PER_THREAD Launch* running_part = nullptr;
ASC_PER_THREAD const Attempt* awaited_attempt = nullptr;

Attempt::Attempt(const Launch& whole, size_t parts)
    : whole_(whole),
      running_(parts),
      kernel_code_{
          segment_at(reinterpret_cast<int64_t>(whole.run_body)),
          whole.kernel.run_on_cube ? segment_at(reinterpret_cast<int64_t>(whole.kernel.run_on_cube)) : Range{}},
      room_(whole.machine.settings.can_repeat ? kCheapBytes
                                              : std::max(kAlwaysAffordableBytes, whole.operand_bytes() / 2)) {}

bool Attempt::secure(const Allocation& allocation) {
  // What nobody has written is filled anew when it is read.
  if (allocation.written.empty()) return true;
  const std::lock_guard lock(mutex_);
  if (originals_.count(allocation.base) != 0) return true;
  if (allocation.bytes > room_) return has_lost_originals_ = whole_.machine.settings.can_repeat;
  room_ -= allocation.bytes;
  originals_[allocation.base].assign(allocation.base, allocation.base + allocation.bytes);
  return true;
}

bool Attempt::undo() {
  for (const auto& [base, bytes] : originals_) std::memcpy(base, bytes.data(), bytes.size());
  return !has_lost_originals_;
}

void Attempt::begin_part(size_t part) {
  const std::lock_guard lock(mutex_);
  running_[part] = pthread_self();
}

void Attempt::end_part(size_t part) {
  std::unique_lock lock(mutex_);
  running_[part].reset();
  // Most notice at their next instruction, but a loop need not have one.
  while (is_given_up() && pass_on(kSummons)) {
    lock.unlock();
    usleep(kBetweenSummons);
    lock.lock();
  }
}

bool Attempt::is_in_kernel(int64_t instruction_pointer) const {
  const Range byte{instruction_pointer, instruction_pointer + 1};
  return kernel_code_[0].covers(byte) || kernel_code_[1].covers(byte);
}

bool Attempt::pass_on(int signal) const {
  for (const std::optional<pthread_t>& thread : running_) {
    if (thread) return pthread_kill(*thread, signal) == 0;
  }
  return false;
}

bool gives_up_part() {
  if (running_part == nullptr) return false;
  running_part->attempt->give_up();
  const bool is_on_a_core =
      running_core != nullptr && running_core->stack.covers(addresses_of(__builtin_frame_address(0), 1));
  if (is_on_a_core) running_part->machine.scheduler.abandon_core();
  return true;
}

}  // namespace ascendc_sim
