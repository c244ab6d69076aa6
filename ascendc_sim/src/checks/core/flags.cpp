// Flags and modes that are set twice or left set, and event ids that a queue or the system may also hold.
#include "machine/flags.h"

#include "checks/core/checks.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

// Queues draw on the same ids as SetFlag. This counts the flags that they have raised between two pipes.
uint32_t raised_by_queues(const Core& core, uint32_t flag, const Buffer** example = nullptr) {
  uint32_t count = 0;
  for (const Queue& queue : core.queues) {
    for (uint32_t copy = 0; copy < queue.copies && queue.holds_events; ++copy) {
      const Buffer& buffer = core.buffers[queue.first_buffer + copy];
      if (!buffer.signalled || buffer.signal_from != source_of(flag) || buffer.signal_to != target_of(flag)) continue;
      if (example != nullptr) *example = &buffer;
      ++count;
    }
  }
  return count;
}

void check_hand_picked(const Core& core, uint32_t flag, Site site) {
  if (core.pipe.fetched_events[flag]) return;
  const Buffer* buffer = nullptr;
  if (flag % kEventIds >= core.chip.first_system_event) {
    describe_flag(Finding("event-id.reserved", site), flag);
  } else if (flag % kEventIds < raised_by_queues(core, flag, &buffer)) {
    describe_flag(Finding("event-id.hand-picked", site), flag)
        .with("buffer", *buffer)
        .with("other", buffer->changed_at);
  }
}

// In a mixed kernel, CANN has each kind of core skip the flags of the other.
void check_pipes(const Core& core, uint32_t flag, Site site) {
  for (const pipe_t pipe : {source_of(flag), target_of(flag)}) {
    if (core.has_pipe(pipe) || core.launch->is_mixed()) continue;
    describe_flag(Finding("flag-misuse.absent-pipe", site), flag).with("pipe", name_of(pipe));
  }
}

class FlagCheck : public Listener {
  struct SecondSet {
    Occasion occasion;
    Site first;
  };

  void core_began(const Core&) override { second_sets_.clear(); }

  void setting_flag(const Core& core, uint32_t flag, Site site) override {
    if (core.flags[flag]) second_sets_.try_emplace(flag, SecondSet{{"SetFlag", site}, set_at_[flag]});
    check_pipes(core, flag, site);
    check_hand_picked(core, flag, site);
    set_at_[flag] = site;
  }

  // Shipped kernels set a flag twice and then wait twice.
  void flag_lowered(const Core&, uint32_t flag) override { report_second_set("flag-misuse.set-ahead", flag); }

  void draining_surplus(const Core& core) override {
    for (const auto& [flag, count] : core.surplus_sets) report_second_set("flag-misuse.set-twice", flag, false);
  }

  bool report_second_set(const char* code, uint32_t flag, bool is_over = true) {
    const auto second = second_sets_.find(flag);
    if (second == second_sets_.end()) return false;
    if (second->second.first.file != nullptr)
      describe_flag(Finding(code, second->second.occasion), flag)
          .with("other", std::exchange(second->second.first, {}));
    if (is_over) second_sets_.erase(second);
    return true;
  }

  void releasing_event(const Core& core, uint32_t flag, Site site) override {
    if (!core.pipe.reserved_events[flag]) describe_flag(Finding("event-id.never-allocated", site), flag);
  }

  void queue_took_event(const Core& core, const Handoff& handoff) override {
    const uint32_t first = (handoff.from * kPipes + handoff.to) * kEventIds;
    for (uint32_t flag = first; flag < first + kEventIds; ++flag) {
      if (!core.flags[flag] || core.pipe.reserved_events[flag]) continue;
      // A fetched id is the very one that the next queue call takes.
      if (!core.pipe.fetched_events[flag] && flag - first >= raised_by_queues(core, flag)) continue;
      describe_flag(Finding("event-id.not-reserved", handoff.site), flag)
          .with("call", handoff.call)
          .with("other", set_at_[flag]);
    }
  }

  void kernel_returned(const Core& core) override {
    if (core.flags.any()) report_left_set(core);
    if (core.registers.atomic != Atomic::None) Finding("flag-misuse.atomic-left-on", core.registers.atomic_set_at);
    if (core.registers.mask.counts) Finding("flag-misuse.counter-left-on", core.registers.mask_mode_set_at);
    if (core.registers.locked_mutexes != 0) Finding("flag-misuse.mutex-left-locked", core.registers.mutex_locked_at);
    if (const Site set_at = core.registers.copy_loops_set_at; set_at.file != nullptr)
      Finding("flag-misuse.loops-left-on", set_at);
  }

  void report_left_set(const Core& core) {
    for (uint32_t flag = 0; flag < kFlags; ++flag) {
      if (core.flags[flag] && !report_second_set("flag-misuse.set-twice", flag))
        describe_flag(Finding("flag-misuse.left-set", set_at_[flag]), flag);
    }
  }

  std::array<Site, kFlags> set_at_ = {};  // of the flags that are set
  std::map<uint32_t, SecondSet> second_sets_;
};

}  // namespace

std::unique_ptr<Listener> make_flag_check() { return std::make_unique<FlagCheck>(); }

}  // namespace ascendc_sim
