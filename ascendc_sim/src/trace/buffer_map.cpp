#include "machine/launch.h"
#include "trace/trace.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostBuffers = 256;

class BufferMap : public LaunchListener {
  void launch_began(const Launch&) override {
    for (std::vector<Buffer>& buffers : buffers_) buffers.clear();
  }

  // Idle cores often return before they set up any buffer.
  void core_ended(const Core& core) override {
    std::vector<Buffer>& kept = buffers_[static_cast<int>(core.kind)];
    if (kept.empty())
      kept.assign(core.buffers.begin() + 1, core.buffers.begin() + std::min(core.buffers.size(), kMostBuffers));
  }

  void append(LaunchListener& in_the_next_part, const Renumbering&) override {
    for (size_t kind = 0; kind < std::size(buffers_); ++kind) {
      if (buffers_[kind].empty()) buffers_[kind] = static_cast<BufferMap&>(in_the_next_part).buffers_[kind];
    }
  }

  void describe(const Launch&, Json& json) override {
    json.key("buffers").begin_array();
    for (const std::vector<Buffer>& buffers : buffers_) {
      for (const Buffer& buffer : buffers) {
        const MemorySpec& spec = spec_of(buffer.memory);
        json.begin_object()
            .field("name", buffer)
            .field("copy", buffer.copy)
            .field("position", name_of(buffer.position));
        json.field("memory", spec.name).field("capacity", spec.bytes).field("address", buffer.extent.begin);
        json.field("bytes", buffer.extent.size()).end_object();
      }
    }
    json.end_array();
  }

  std::vector<Buffer> buffers_[2];
};

}  // namespace

std::unique_ptr<LaunchListener> make_buffer_map() { return std::make_unique<BufferMap>(); }

}  // namespace ascendc_sim
