// Follows one core call by call. It listens only to launches for which ASCENDC_SIM_STEPS asks.
// Every call is indexed, and a window of them is recorded with all that they write on the chip.
#include <cstdio>

#include "machine/machine.h"
#include "machine/register_work.h"
#include "trace/operands.h"
#include "trace/step_index.h"
#include "trace/trace.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostBuffers = 4096;
constexpr size_t kMostWindowBytes = 48 << 20;

const char* code_of(Buffer::State state) {
  switch (state) {
    case Buffer::State::Free: return "free";
    case Buffer::State::Held: return "held";
    case Buffer::State::Queued: return "queued";
    case Buffer::State::Retired: break;
  }
  return "retired";
}

// A stretch of on-chip memory. In the window's bytes, its contents are followed by a 1 for each written byte.
struct Patch {
  Hardware memory;
  Range range;
  size_t offset = 0;
};

void write_json(Json& json, const Patch& patch) {
  json.begin_object().field("memory", spec_of(patch.memory).name).field("address", patch.range.begin);
  json.field("bytes", patch.range.size()).field("offset", patch.offset).end_object();
}

template <typename Items>
void write_list(Json& json, const char* name, const Items& items) {
  json.key(name).begin_array();
  for (const auto& item : items) json.value(item);
  json.end_array();
}

// Its bytes are in the window, as a patch's are.
struct SteppedRegister {
  ShownRegister shown;
  size_t offset, bytes;
};

void write_json(Json& json, const SteppedRegister& stepped) {
  const ShownRegister& shown = stepped.shown;
  const bool has_type = shown.dtype != DType::Other && !has_four_bits(shown.dtype);
  json.begin_object().field("argument", shown.argument).field("is_mask", shown.is_mask).field("writes", shown.writes);
  json.field("type_name", has_type ? name_of(shown.dtype).text() : "").field("element", shown.element);
  json.field("address", shown.address).field("offset", stepped.offset).field("bytes", stepped.bytes).end_object();
}

struct Step {
  Origin origin;
  pipe_t pipe = PIPE_S;
  pipe_t to = PIPE_S;   // of a flag
  uint32_t buffer = 0;  // that a queue call moved to `state`
  Buffer::State state = Buffer::State::Free;
  std::vector<SteppedOperand> operands = {};
  std::vector<Patch> patches = {};
  std::vector<SteppedRegister> registers = {};
};

void write_json(Json& json, const Step& step) {
  json.begin_object().field("call", name_of_call(step.origin.call)).field("at", step.origin.site);
  json.field("pipe", name_of(step.pipe)).field("to", name_of(step.to));
  json.field("buffer", step.buffer).field("state", code_of(step.state));
  write_list(json, "operands", step.operands);
  write_list(json, "patches", step.patches);
  if (!step.registers.empty()) write_list(json, "registers", step.registers);
  json.end_object();
}

// Counts of the steps that came before.
struct Life {
  int64_t made = 0, moved = 0, ended = INT64_MAX;
  Buffer::State state = Buffer::State::Free;
};

struct Window {
  int64_t first = 0;  // how many steps come before it
  std::vector<Life> lives;
  std::vector<std::optional<SteppedOperand>> latest_writes;
  std::vector<Patch> memories;
  std::vector<Step> steps;
  std::string bytes;
};

class Steps : public LaunchListener {
  void launch_began(const Launch& launch) override {
    settings_ = &launch.machine.settings;
    own_ = {};
  }

  void core_ended(const Core& core) override {
    if (!follows(core)) return;
    finish_step(core);
    own_.buffers.assign(core.buffers.begin(), core.buffers.begin() + std::min(core.buffers.size(), kMostBuffers));
  }

  void buffer_made(const Core& core, const Buffer& buffer) override {
    if (!follows(core)) return;
    own_.index.buffer_made(core);
    life_of(core, buffer) = {own_.total, 0, INT64_MAX, buffer.state};
  }

  void buffer_retired(const Core& core, const Buffer& buffer, Buffer::State) override {
    if (follows(core)) life_of(core, buffer).ended = own_.total;
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (!follows(core)) return;
    Step* step = add(core, {{instruction.name, instruction.site}, instruction.pipe}, true);
    own_.index.follow_tiles(core, instruction);
    if (own_.is_past_window) return;
    std::vector<SteppedOperand> operands = operands_of(instruction, own_.latest_writes);
    for (auto each = operands.rbegin(); each != operands.rend(); ++each) {
      if (each->writes && each->buffer != 0) state_at(own_.latest_writes, each->buffer) = *each;
    }
    for (const Access& access : instruction) {
      if (!access.writes() || access.buffer == nullptr) continue;
      access.for_each_range([&](Range range) { mark(access.memory, range, true); });
      const Range inside = access.hull.clipped_to({0, spec_of(access.memory).bytes});
      if (step != nullptr && inside.size() > 0) step->patches.push_back({access.memory, inside});
    }
    if (step == nullptr) return;
    step->operands = std::move(operands);
    if (const RegisterWork* work = register_work_of(instruction)) finish_register_step(core, *step, *work);
  }

  // It has run already.
  void finish_register_step(const Core& core, Step& step, const RegisterWork& work) {
    for (ShownRegister shown : work.shown) {
      const std::string bytes = std::exchange(shown.bytes, {});
      step.registers.push_back({shown, own_.window.bytes.size(), bytes.size() / 2});
      own_.window.bytes += bytes;
    }
    finish_step(core);
  }

  void buffer_changed(const Core& core, const Buffer& buffer, Buffer::State, const char* call) override {
    if (!follows(core)) return;
    add(core, {{call, buffer.changed_at}, PIPE_S, PIPE_S, id_of(core, buffer), buffer.state});
    life_of(core, buffer).state = buffer.state;
    life_of(core, buffer).moved = own_.total;
    if (buffer.state != Buffer::State::Free) return;
    mark(buffer.memory, buffer.extent, false);
    state_at(own_.latest_writes, id_of(core, buffer)).reset();
  }

  void signal(const Core& core, const Handoff& handoff) override { add_flag(core, handoff); }
  void wait(const Core& core, const Handoff& handoff) override { add_flag(core, handoff); }
  void barrier(const Core& core, pipe_t pipe, Site site) override { add(core, {{"PipeBarrier", site}, pipe}); }

  // What another core has written here is shown at the wait for it.
  void acquire(const Core& core, const Meeting& meeting) override {
    if (!follows(core)) return;
    if (Step* step = add(core, {{meeting.call, meeting.site}, meeting.pipe})) step->patches = own_.delivered;
    own_.delivered.clear();
  }

  void delivering(const Core&, const Instruction& instruction, uint32_t, const Core* owner) override {
    if (owner == nullptr || !follows(*owner) || own_.is_past_window) return;
    const Access& access = *instruction.begin();
    finish_step(*owner);
    access.for_each_range([&](Range range) { mark(access.memory, range, true); });
    own_.delivered.push_back({access.memory, access.hull});
  }

  // The flags behind queue calls are part of those calls' own steps.
  void add_flag(const Core& core, const Handoff& handoff) {
    if (handoff.id < Handoff::kAutomatic) add(core, {{handoff.call, handoff.site}, handoff.from, handoff.to});
  }

  bool follows(const Core& core) const {
    return core.index == settings_->step_core && (core.kind == Core::Kind::Cube) == settings_->step_cube;
  }
  static uint32_t id_of(const Core& core, const Buffer& buffer) { return &buffer - core.buffers.data(); }
  Life& life_of(const Core& core, const Buffer& buffer) { return state_at(own_.lives, id_of(core, buffer)); }

  // Null outside the window.
  Step* add(const Core& core, Step step, bool is_instruction = false) {
    if (!follows(core)) return nullptr;
    finish_step(core);
    own_.index.add(step.origin, is_instruction);
    const int64_t number = ++own_.total;
    if (own_.is_past_window || number <= settings_->step_at - settings_->steps / 2 - 1) return nullptr;
    Window& window = own_.window;
    const bool is_full = int64_t(window.steps.size()) == settings_->steps || window.bytes.size() > kMostWindowBytes;
    if ((own_.is_past_window = is_full && number > settings_->step_at)) return nullptr;
    if (is_full || window.steps.empty()) begin_window(core, number - 1);
    own_.has_open_step = true;
    return &window.steps.emplace_back(std::move(step));
  }

  void begin_window(const Core& core, int64_t first) {
    Window& window = own_.window = {first, own_.lives, own_.latest_writes, {}, {}, {}};
    for (int memory = 0; memory < kMemories; ++memory) {
      const auto which = static_cast<Hardware>(memory);
      if (which != Hardware::GM && core.bytes_of(which) != nullptr && spec_of(which).bytes > 0)
        store(core, window.memories.emplace_back(Patch{which, {0, spec_of(which).bytes}}));
    }
  }

  // An instruction is announced before it runs, so what it wrote is read at the core's next event.
  void finish_step(const Core& core) {
    if (!std::exchange(own_.has_open_step, false)) return;
    for (Patch& patch : own_.window.steps.back().patches) store(core, patch);
  }

  void store(const Core& core, Patch& patch) {
    std::string& bytes = own_.window.bytes;
    patch.offset = bytes.size();
    bytes.append(reinterpret_cast<const char*>(core.bytes_of(patch.memory)) + patch.range.begin, patch.range.size());
    bytes.append(written_in(patch.memory), patch.range.begin, patch.range.size());
  }

  std::string& written_in(Hardware memory) {
    std::string& written = own_.written[static_cast<int>(memory)];
    written.resize(spec_of(memory).bytes);
    return written;
  }

  void mark(Hardware memory, Range range, bool is_written) {
    range = range.clipped_to({0, spec_of(memory).bytes});
    if (range.size() > 0) std::fill_n(written_in(memory).begin() + range.begin, range.size(), is_written);
  }

  void describe(const Launch&, Json& json) override {
    const Window& window = own_.window;
    json.key("steps").begin_object().field("total", own_.total).field("first", window.first);
    describe_buffers(json);
    write_list(json, "calls", window.steps);
    write_list(json, "memories", window.memories);
    std::FILE* file = std::fopen(settings_->step_file.c_str(), "wb");
    own_.index.describe(json, file);
    if (file != nullptr) {
      std::fwrite(window.bytes.data(), 1, window.bytes.size(), file);
      std::fclose(file);
    }
    json.field("window_bytes", window.bytes.size()).end_object();
    own_ = {};
  }

  // As they are when the window begins.
  void describe_buffers(Json& json) {
    Window& window = own_.window;
    json.key("buffers").begin_array();
    for (size_t id = 1; id < own_.buffers.size(); ++id) {
      const Buffer& buffer = own_.buffers[id];
      const bool is_of_queue = buffer.owner == Buffer::Owner::Queue;
      const Life whole = state_at(own_.lives, id);
      const Life then = id < window.lives.size()
                            ? window.lives[id]
                            : Life{0, 0, 0, is_of_queue ? Buffer::State::Free : Buffer::State::Held};
      json.begin_object().field("name", buffer).field("copy", buffer.copy).field("position", name_of(buffer.position));
      json.field("bytes", buffer.extent.size())
          .field("queue", is_of_queue)
          .field("memory", spec_of(buffer.memory).name);
      json.field("address", buffer.extent.begin)
          .field("made", whole.made)
          .field("ended", std::min(whole.ended, own_.total));
      json.field("state", code_of(then.state)).field("moved", then.moved);
      if (const auto& write = state_at(window.latest_writes, id)) json.field("latest_write", *write);
      json.end_object();
    }
    json.end_array();
  }

  struct Followed {
    int64_t total = 0;
    StepIndex index;
    Window window;
    bool is_past_window = false, has_open_step = false;
    std::vector<Buffer> buffers;
    std::vector<Life> lives;
    std::vector<std::optional<SteppedOperand>> latest_writes;
    std::vector<Patch> delivered;
    std::array<std::string, kMemories> written;  // a 1 for each such byte
  };

  const Settings* settings_ = nullptr;
  Followed own_;
};

}  // namespace

std::unique_ptr<LaunchListener> make_steps() { return std::make_unique<Steps>(); }

}  // namespace ascendc_sim
