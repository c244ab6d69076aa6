// A block whose threads all wait for something outside it: another block, or their own core's scalar unit.
#include "machine/finding.h"
#include "simt/block.h"

namespace ascendc_sim::simt {
namespace {

// The scalar units of all cores may have to hand something on, one after another.
constexpr uint32_t kPatienceForCores = 100;
// A scalar unit that has read this often without a store is polling.
constexpr uint32_t kScalarPolls = 128;

}  // namespace

bool Block::wait_for_others(uint32_t patience) {
  const uint64_t before = grid_->progress;
  yield_core();
  fruitless_waits_ = grid_->progress == before ? fruitless_waits_ + 1 : 0;
  return fruitless_waits_ < patience;
}

void Block::report_endless_wait() {
  const Warp& warp = *std::find_if(warps_.begin(), warps_.end(), [](const Warp& each) { return each.ready != 0; });
  Thread* first = &threads_[(&warp - warps_.data()) * kLanes];
  thread_ = first + __builtin_ctz(warp.ready);
  // A lane that is held up behind the loop, and has to do with what it polls.
  const Thread* held = nullptr;
  for_each_lane(warp.at_call, [&](uint32_t lane) {
    const int64_t polled = thread_->shared_on_purpose;
    if (polled != 0 && (first[lane].called_for == polled || first[lane].shared_on_purpose == polled))
      held = &first[lane];
  });
  const Launch& launch = *core_->launch;
  const bool is_crowded = launch.blocks > launch.blocks_at_once() && thread_->shared_on_purpose != 0;
  // The blocks that wait for one that has been stopped need no finding.
  if (launch.device_error == 0) {
    Finding finding(held != nullptr ? "deadlock.in-warp"
                    : is_crowded    ? "deadlock.unstarted-blocks"
                                    : "deadlock.thread-loop",
                    thread_->call.site);
    finding.with("thread", name_of(*thread_));
    if (held != nullptr) finding.with("other_thread", name_of(*held)).with("other", held->call.site);
    if (is_crowded) finding.with("blocks", launch.blocks).with("cores", launch.blocks_at_once());
  }
  stop_core(Stop::Hang);
}

void Block::leave_unfinished() {
  is_beside_scalar_unit_ = grid_->needs_scalar_unit = past_->has_unfinished_threads = true;
  races_.ignore_shared_memory();
  announce();
  leave();
  ++grid_->progress;
  scalar_polls_ = 0;
  if (!std::exchange(past_->is_listening, true))
    core_->subscribers.add_without_lifetimes(*this, {Topic::Instructions, Topic::Sync, Topic::Flags});
}

void Block::go_on(bool to_the_end) {
  if (!past_->has_unfinished_threads || core_->threads != nullptr) return;
  core_->hidden_stores.announce_and_forget();
  enter();
  memory_.learn_of_shared_memory();
  const uint64_t before = memory_.changes;
  bool has_ended = run();
  for (; to_the_end && !has_ended; has_ended = run()) {
    if (!wait_for_others(kPatienceForCores)) report_endless_wait();
  }
  if (!has_ended && memory_.changes == before) yield_core();
  has_ended ? end() : announce();
  leave();
}

void Block::instruction(const Core&, const Instruction& instruction) {
  if (instruction.pipe == PIPE_V) return go_on(true);
  if (instruction.kind != Instruction::Kind::Scalar || !instruction.is_on_chip) return;
  scalar_polls_ = instruction.begin()->writes() ? 0 : scalar_polls_ + 1;
  if (scalar_polls_ % kScalarPolls == kScalarPolls - 1) go_on(false);
}

void Block::signal(const Core&, const Handoff& handoff) {
  if (handoff.from == PIPE_V) go_on(true);
}

void Block::barrier(const Core&, pipe_t pipe, Site) {
  if (pipe == PIPE_V || pipe == PIPE_ALL) go_on(true);
}

void Block::kernel_returned(const Core&) { go_on(true); }

}  // namespace ascendc_sim::simt
