// Happens-before order between cores: what each knows the others to have finished.
#pragma once

#include "checks/core/order.h"
#include "checks/races.h"

namespace ascendc_sim {

class MeetingOrder : public LaunchListener {
 public:
  // Before the core begins.
  void attach(const Core& core, Order& own);

  // Whether `earlier` must be finished before the next instruction on this pipe can start.
  bool finished(const Stamp& earlier, const Core& core, pipe_t pipe) const {
    const State& state = cores_[core.slot];
    if (earlier.core == core.id) return state.own->finished(earlier.pipe, earlier.time, pipe);
    return has_finished(earlier, state.others) || (state.by_pipe && has_finished(earlier, *state.by_pipe->known[pipe]));
  }

  uint32_t last_published(const Core& core) const { return cores_[core.slot].published; }

  struct Flag {
    uint32_t time;
    int id;
    pipe_t pipe;
    Site site;
  };
  // The first that was set after `earlier` on its core, if `core` has waited for it. It cannot have been on that pipe.
  const Flag* flag_after(const Stamp& earlier, const Core& core) const;

  // A store that another core may poll for, and a poll that has seen one.
  void note_store(const Instruction& store);
  void learn_from_store(const Core& core, const Stamp& store);

  void launch_began(const Launch&) override;
  void publish(const Core& core, const Meeting& meeting) override;
  void acquire(const Core& core, const Meeting& meeting) override;

  // Only where a single pipe can wait for another core.
  void signal(const Core& core, const Handoff& handoff) override;
  void wait(const Core& core, const Handoff& handoff) override;
  void barrier(const Core& core, pipe_t pipe, Site) override;

 private:
  using Knowledge = std::shared_ptr<const std::vector<Clocks>>;

  // What pipes know beyond what the whole core does. It passes from one to another as their own clocks do.
  struct ByPipe {
    ByPipe() { known.fill(std::make_shared<std::vector<Clocks>>()); }
    void learn(pipe_t pipe, const std::vector<Clocks>& news);

    std::array<Knowledge, kPipes> known;
    std::array<Knowledge, Handoff::kCount> handoffs;
  };

  struct State {
    Order* own = nullptr;
    std::vector<Clocks> others;  // by core id
    uint32_t published = 0;
    std::shared_ptr<ByPipe> by_pipe;
  };

  static bool has_finished(const Stamp& earlier, const std::vector<Clocks>& known) {
    return earlier.core < known.size() && known[earlier.core][earlier.pipe] >= earlier.time;
  }

  static void join(std::vector<Clocks>& into, const std::vector<Clocks>& from);

  std::vector<State> cores_;
  std::vector<std::vector<Clocks>> channels_;
  std::map<uint32_t, std::vector<Flag>> flags_;                          // by core id, in order
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Clocks>> stores_;  // by core id and time: what was finished then
};

}  // namespace ascendc_sim
