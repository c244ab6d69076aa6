// Shares the blocks of a launch among the host's cores, where that gives exactly what one thread would.
#pragma once

#include <chrono>
#include <memory>

#include "machine/launch.h"

namespace ascendc_sim {

class Team {
 public:
  Team();
  ~Team();

  // Runs every core, after the listeners have heard that the launch began.
  void run(Launch& launch);

 private:
  // What the earlier launches of a kernel showed.
  struct Record {
    std::chrono::steady_clock::duration latest = {};  // of all threads together
    bool was_given_up = false;
  };

  static int64_t threads_for(const Launch& launch, const Record& record);
  // False if one thread has yet to run it.
  bool attempt(Launch& whole, int64_t threads, Record& record);

  std::vector<std::unique_ptr<Machine>> mirrors_;
  std::map<void (*)(const void*), Record> records_;
};

}  // namespace ascendc_sim
