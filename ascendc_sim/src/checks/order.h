// Happens-before order, as vector clocks: what each pipe knows to be finished, on its own core and on others.
#pragma once

#include "machine/events.h"

namespace ascendc_sim {

// An instruction, by when it was issued on its core.
struct Stamp {
  uint32_t core;
  uint32_t time;
  uint32_t origin;
  pipe_t pipe;
};

class Order : public Listener {
 public:
  // Whether `earlier` must be finished before the next instruction on this pipe can start.
  bool finished(const Stamp& earlier, const Core& core, pipe_t pipe) const {
    const State& state = cores_[core.slot];
    if (earlier.core != core.id) {
      return earlier.core < state.others.size() && state.others[earlier.core][earlier.pipe] >= earlier.time;
    }
    return finished_here(earlier.pipe, earlier.time, core, pipe);
  }

  bool finished_here(pipe_t earlier, uint32_t time, const Core& core, pipe_t pipe) const {
    // The compiler orders vector after vector, and the scalar unit with everything.
    if (earlier == PIPE_S || pipe == PIPE_S || (earlier == PIPE_V && pipe == PIPE_V)) return true;
    return cores_[core.slot].known[pipe][earlier] >= time;
  }

  uint32_t last_published(const Core& core) const { return cores_[core.slot].published; }

  void core_began(const Core& core) override;
  void signal(const Core& core, const Handoff& handoff) override;
  void wait(const Core& core, const Handoff& handoff) override;
  void barrier(const Core& core, pipe_t pipe, Site) override;
  void publish(const Core& core, const Meeting& meeting) override;
  void acquire(const Core& core, const Meeting& meeting) override;

 private:
  using Clock = uint32_t __attribute__((vector_size(kPipes * sizeof(uint32_t)), aligned(4)));
  struct Clocks {
    Clock time = {};
    uint32_t operator[](pipe_t pipe) const { return time[pipe]; }
    void join(const Clocks& other) { time = time > other.time ? time : other.time; }
  };

  struct State {
    std::array<Clocks, kPipes> known;
    std::vector<Clocks> others;  // by core id
    uint32_t published = 0;
    std::array<Clocks, Handoff::kCount> handoffs;
  };

  Clocks after_all_of(const Core& core, pipe_t pipe) const;
  void learn(const Core& core, pipe_t pipe, const Clocks& clocks);
  static void join(std::vector<Clocks>& into, const std::vector<Clocks>& from);

  std::vector<State> cores_;
  std::vector<std::vector<Clocks>> channels_;
};

}  // namespace ascendc_sim
