// An attempt to run a launch on several threads, each with some of its blocks. It counts only if nothing happens that
// depends on the order of the blocks. Otherwise it is given up and undone, and one thread runs the launch.
#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <mutex>

#include "machine/launch.h"

namespace ascendc_sim {

class Attempt {
 public:
  // Asks a thread whether it is in the kernel's own code, and has to be fetched from there.
  static constexpr int kSummons = SIGURG;

  Attempt(const Launch& whole, size_t parts);

  bool is_given_up() const { return is_given_up_.load(std::memory_order_relaxed); }
  void give_up() { is_given_up_ = true; }

  // Before a part's first store to an allocation. False if that could not be undone.
  bool secure(const Allocation& allocation);
  // False if it has to leave that to the caller.
  bool undo();

  // On the part's own thread. The end of one that has been given up waits for the others to stop.
  void begin_part(size_t part);
  void end_part(size_t part);

  // These two are for signal handlers.
  bool is_in_kernel(int64_t instruction_pointer) const;
  // To the thread of the first part that is still running. False if there is none.
  bool pass_on(int signal) const;

 private:
  const Launch& whole_;
  std::atomic<bool> is_given_up_ = false;
  std::mutex mutex_;
  std::vector<std::optional<pthread_t>> running_;  // by part
  std::array<Range, 2> kernel_code_;
  std::map<uint8_t*, std::vector<uint8_t>> originals_;
  int64_t room_;  // for more of them
  bool has_lost_originals_ = false;
};

// Of this thread, while it runs one.
extern ASC_PER_THREAD Launch* running_part;
// Of the thread that waits for the others.
extern ASC_PER_THREAD const Attempt* awaited_attempt;

// Before anything that a part must not do, such as reporting or printing. It does not return to a core of a part, and
// is true elsewhere in one.
bool gives_up_part();

}  // namespace ascendc_sim
