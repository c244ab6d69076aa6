// Records one core call by call. It listens only to launches for which ASCENDC_SIM_STEPS asks.
#include "machine/finding.h"
#include "machine/instruction.h"
#include "machine/machine.h"
#include "trace/trace.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kSampleBytes = 64;
constexpr size_t kMostBuffers = 256;

struct Operand {
  uint32_t buffer;  // 0: global memory
  Phrase tensor;
  bool writes;
  uint32_t element;
  Range range;  // from the start of the buffer or tensor
  DType dtype = DType::Other;
};

// Empty for a type whose values the stepper cannot show.
const char* type_name(DType dtype) {
  return dtype == DType::Other || dtype == DType::Int4 ? "" : name_of(dtype).text();
}

const char* code_of(Buffer::State state) {
  switch (state) {
    case Buffer::State::Free: return "free";
    case Buffer::State::Held: return "held";
    case Buffer::State::Queued: return "queued";
    case Buffer::State::Retired: break;
  }
  return "retired";
}

struct Step {
  const char* call;
  Site site;
  pipe_t pipe = PIPE_S;
  pipe_t to = PIPE_S;   // of a flag
  uint32_t buffer = 0;  // that a queue call moved to `state`
  Buffer::State state = Buffer::State::Free;
  std::vector<Operand> operands = {};
  std::string sample = {};  // the first bytes written, in hexadecimal
};

class Steps : public LaunchListener {
  void launch_began(const Launch& launch) override {
    const Settings& settings = launch.machine.settings;
    most_ = settings.steps;
    index_ = settings.step_core;
    kind_ = settings.step_cube ? Core::Kind::Cube : Core::Kind::Vector;
    steps_.clear();
    buffers_.clear();
    total_ = 0;
  }

  void core_ended(const Core& core) override {
    if (!follows(core)) return;
    take_sample(core);
    buffers_.assign(core.buffers.begin() + 1, core.buffers.begin() + std::min(core.buffers.size(), kMostBuffers));
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    Step* step = add(core, {instruction.name, instruction.site, instruction.pipe});
    if (step == nullptr) return;
    for (const Access& access : instruction) {
      if (access.allocation != nullptr) {
        step->operands.push_back({0, access.allocation->shown_name(), access.writes(), access.element, access.hull});
      } else if (access.buffer != nullptr) {
        const int64_t base = access.buffer->extent.begin;
        const Range range{access.hull.begin - base, access.hull.end - base};
        const DType dtype = access.dtype != DType::Other ? access.dtype : access.buffer->pointed_as;
        step->operands.push_back(
            {id_of(core, *access.buffer), Name(""), access.writes(), access.element, range, dtype});
        if (access.writes() && access.contained && &access == instruction.begin()) plan_sample(access);
      }
    }
  }

  void buffer_changed(const Core& core, const Buffer& buffer, Buffer::State, const char* call) override {
    add(core, {call, buffer.changed_at, PIPE_S, PIPE_S, id_of(core, buffer), buffer.state});
  }

  void signal(const Core& core, const Handoff& handoff) override { add_flag(core, handoff); }
  void wait(const Core& core, const Handoff& handoff) override { add_flag(core, handoff); }
  void barrier(const Core& core, pipe_t pipe, Site site) override { add(core, {"PipeBarrier", site, pipe}); }
  void acquire(const Core& core, const Meeting& meeting) override { add(core, {meeting.call, meeting.site}); }

  // The flags behind queue calls are part of those calls' own steps.
  void add_flag(const Core& core, const Handoff& handoff) {
    if (handoff.id < Handoff::kAutomatic) add(core, {handoff.call, handoff.site, handoff.from, handoff.to});
  }

  bool follows(const Core& core) const { return core.index == index_ && core.kind == kind_; }
  static uint32_t id_of(const Core& core, const Buffer& buffer) { return &buffer - core.buffers.data(); }

  Step* add(const Core& core, Step step) {
    if (!follows(core)) return nullptr;
    take_sample(core);
    return total_++ < most_ ? &steps_.emplace_back(std::move(step)) : nullptr;
  }

  // An instruction is announced before it runs, so what it wrote is read at the core's next event.
  void plan_sample(const Access& access) {
    const Range first = access.list != nullptr && access.count > 0
                            ? access.list[0]
                            : Range{access.hull.begin, access.hull.begin + access.row_bytes};
    sampled_memory_ = access.memory;
    sampled_ = Range{first.begin, std::min(first.end, first.begin + kSampleBytes)}.clipped_to(
        {0, spec_of(access.memory).bytes});
  }

  void take_sample(const Core& core) {
    for (int64_t address = sampled_.begin; address < sampled_.end; ++address) {
      const uint8_t byte = core.bytes_of(sampled_memory_)[address];
      steps_.back().sample += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
    sampled_ = {0, 0};
  }

  void describe(const Launch&, Json& json) override {
    json.key("steps").begin_object().field("total", total_).key("buffers").begin_array();
    for (const Buffer& buffer : buffers_) {
      json.begin_object().field("name", buffer).field("copy", buffer.copy).field("position", name_of(buffer.position));
      json.field("bytes", buffer.extent.size()).field("queue", buffer.owner == Buffer::Owner::Queue).end_object();
    }
    json.end_array().key("calls").begin_array();
    for (const Step& step : steps_) {
      json.begin_object()
          .field("call", name_of_call(step.call))
          .field("at", step.site)
          .field("pipe", name_of(step.pipe));
      json.field("to", name_of(step.to)).field("buffer", step.buffer).field("state", code_of(step.state));
      json.field("sample", step.sample).key("operands").begin_array();
      for (const Operand& operand : step.operands) {
        json.begin_object().field("buffer", operand.buffer).field("tensor", operand.tensor);
        json.field("writes", operand.writes).field("element", operand.element).field("begin", operand.range.begin);
        json.field("end", operand.range.end).field("type_name", type_name(operand.dtype)).end_object();
      }
      json.end_array().end_object();
    }
    json.end_array().end_object();
  }

  int64_t most_ = 0;
  int64_t index_ = 0;
  Core::Kind kind_ = Core::Kind::Vector;
  int64_t total_ = 0;
  std::vector<Step> steps_;
  std::vector<Buffer> buffers_;
  Hardware sampled_memory_ = Hardware::UB;
  Range sampled_ = {0, 0};
};

}  // namespace

std::unique_ptr<LaunchListener> make_steps() { return std::make_unique<Steps>(); }

}  // namespace ascendc_sim
