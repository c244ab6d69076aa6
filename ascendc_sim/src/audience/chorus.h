// Several listeners behind one. Their hooks are called directly, so those that do nothing cost nothing.
#pragma once

#include <tuple>

#include "machine/events.h"

namespace ascendc_sim {

template <typename... Members>
class Chorus final : public Listener {
 public:
  explicit Chorus(Members&... members) : members_(members...) {}

  // The hooks below are all that these topics have. A member subscribes to any other by itself.
  void subscribe_to(Core& core) { core.subscribers.add(*this, {Topic::Instructions, Topic::Sync, Topic::Memory}); }

 private:
#define ASC_ALL(call) (std::get<Members&>(members_).Members::call, ...)
  void core_began(const Core& core) override { ASC_ALL(core_began(core)); }
  void core_ended(const Core& core) override { ASC_ALL(core_ended(core)); }
  void cache_flushed(const Core& core, Range addresses) override { ASC_ALL(cache_flushed(core, addresses)); }
  void signal(const Core& core, const Handoff& handoff) override { ASC_ALL(signal(core, handoff)); }
  void wait(const Core& core, const Handoff& handoff) override { ASC_ALL(wait(core, handoff)); }
  void barrier(const Core& core, pipe_t pipe, Site site) override { ASC_ALL(barrier(core, pipe, site)); }
  void scalar_work(const Core& core, float cycles) override { ASC_ALL(scalar_work(core, cycles)); }
  void buffer_made(const Core& core, const Buffer& buffer) override { ASC_ALL(buffer_made(core, buffer)); }
  void buffer_allocated(const Core& core, const Buffer& buffer) override { ASC_ALL(buffer_allocated(core, buffer)); }
#undef ASC_ALL

  [[gnu::flatten]] void instruction(const Core& core, const Instruction& instruction) override {
    ((Members::hears(instruction) ? std::get<Members&>(members_).Members::instruction(core, instruction) : void()),
     ...);
  }

  std::tuple<Members&...> members_;
};

}  // namespace ascendc_sim
