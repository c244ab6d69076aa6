// Happens-before order on one core, as vector clocks: what each pipe knows the others to have finished.
#pragma once

#include "machine/events.h"

namespace ascendc_sim {

struct Clocks {
  using Times = uint32_t __attribute__((vector_size(kPipes * sizeof(uint32_t)), aligned(4)));

  uint32_t operator[](pipe_t pipe) const { return time[pipe]; }
  void join(const Clocks& other) { time = time > other.time ? time : other.time; }

  Times time = {};
};

class Order : public Listener {
 public:
  // Whether what `earlier` was given at `time` must be finished before the next instruction on `pipe` can start.
  bool finished(pipe_t earlier, uint32_t time, pipe_t pipe) const {
    if (earlier == PIPE_S) return true;
    // The compiler orders vector after vector, and the scalar unit after everything.
    if ((pipe == PIPE_S || (earlier == PIPE_V && pipe == PIPE_V)) && auto_sync_) return true;
    return known_[pipe][earlier] >= time;
  }

  Clocks after_all_of(const Core& core, pipe_t pipe) const;
  void learn(pipe_t pipe, const Clocks& clocks);

  void core_began(const Core& core) override {
    known_ = {};
    auto_sync_ = core.auto_sync;
  }
  void signal(const Core& core, const Handoff& handoff) override;
  void wait(const Core& core, const Handoff& handoff) override;
  void barrier(const Core& core, pipe_t pipe, Site) override;

 private:
  bool auto_sync_ = true;
  std::array<Clocks, kPipes> known_;
  std::array<Clocks, Handoff::kCount> handoffs_;
};

}  // namespace ascendc_sim
