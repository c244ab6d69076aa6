// A queue's buffer may be used only while the kernel holds it, and must be given back. A queue has a depth.
#include "checks/core/checks.h"
#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {
namespace {

using State = Buffer::State;

class BufferStateCheck : public Listener {
  void suspect(const Core&, const Instruction& instruction) override {
    for (const Access& access : instruction) {
      if (access.buffer == nullptr || access.buffer->state == State::Held) continue;
      const State state = access.buffer->state;
      if (state == State::Queued && (instruction.pipe == PIPE_S || instruction.pipe == access.buffer->signal_from) &&
          !access.writes())
        continue;
      Finding(state == State::Free     ? "queue-misuse.used-after-free"
              : state == State::Queued ? "queue-misuse.used-while-queued"
                                       : "queue-misuse.used-after-reset",
              instruction)
          .with("buffer", *access.buffer)
          .with("other", access.buffer->changed_at);
    }
  }

  void enqueuing(const Core&, const Queue& queue, const Buffer& buffer, Site site) override {
    if (queue.depth > 0 && static_cast<int32_t>(queue.queued) >= queue.depth) report_full(queue, buffer, site);
  }

  [[gnu::noinline]] static void report_full(const Queue& queue, const Buffer& buffer, Site site) {
    Finding("queue-misuse.full", site).with("buffer", buffer).with("depth", queue.depth);
  }

  void buffer_viewed(const Core&, const Buffer& buffer, int64_t bytes, Site site) override {
    if (bytes <= buffer.extent.size()) return;
    Finding("local-out-of-bounds.view", site)
        .with("buffer", buffer)
        .with("wanted", bytes)
        .with("has", buffer.extent.size());
  }

  void buffer_retired(const Core&, const Buffer& buffer, State before) override {
    if (buffer.owner != Buffer::Owner::Queue || before == State::Free) return;
    Finding(before == State::Held ? "leak.tensor" : "queue-misuse.left-queued", buffer.changed_at)
        .with("buffer", buffer);
  }
};

}  // namespace

std::unique_ptr<Listener> make_buffer_state_check() { return std::make_unique<BufferStateCheck>(); }

}  // namespace ascendc_sim
