// What kinds of work a launch did, and how evenly its cores shared it. Exercises are judged by this.
#include <set>

#include "machine/instruction.h"
#include "trace/trace.h"

namespace ascendc_sim {
namespace {

// How much the cores gave in all, how much the busiest gave, and how many gave anything.
struct Shares {
  int64_t total = 0, most = 0, cores = 0;

  void add(int64_t bytes) {
    total += bytes;
    most = std::max(most, bytes);
    cores += bytes > 0;
  }
};

struct Traffic {
  int64_t bytes = 0;
  bool read_first = false;  // so what it held before the launch matters
};

class Activity : public LaunchListener {
  struct Totals {
    int64_t vector = 0, cube = 0, scalar = 0, scalar_bytes = 0;
    Shares stored, printed;
    bool flags = false, barriers = false, queues = false, matmul = false;
    bool starts_uninitialised = false, ends_without_barrier = false;
  };

  struct OfCore {
    int64_t stored_bytes = 0;
    bool is_past_barrier = false, has_work_in_flight = false;
  };

  void launch_began(const Launch&) override {
    totals_ = {};
    traffic_.clear();
  }

  void core_began(const Core& core) override { state_of(cores_, core) = {}; }

  void core_ended(const Core& core) override {
    totals_.stored.add(cores_[core.slot].stored_bytes);
    totals_.printed.add(core.printed_bytes);
    totals_.ends_without_barrier |= cores_[core.slot].has_work_in_flight;
    totals_.queues |= core.queues.size() > 1;
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    totals_.vector += instruction.kind == Instruction::Kind::Vector;
    totals_.cube += instruction.pipe == PIPE_M;
    totals_.scalar += instruction.kind == Instruction::Kind::Scalar;
    if (instruction.kind == Instruction::Kind::Print) return;
    totals_.barriers |= cores_[core.slot].is_past_barrier;
    if (instruction.kind != Instruction::Kind::Scalar) {
      totals_.starts_uninitialised |= !core.is_initialised;
      cores_[core.slot].has_work_in_flight = true;
    }
    for (const Access& access : instruction) {
      const int64_t bytes = access.count * access.row_bytes;
      if (instruction.kind == Instruction::Kind::Scalar) totals_.scalar_bytes += bytes;
      if (!access.is_global() || access.allocation == nullptr) continue;
      if (access.writes()) cores_[core.slot].stored_bytes += bytes;
      Traffic& traffic = state_of(traffic_, *access.allocation);
      if (traffic.bytes == 0) traffic.read_first = access.use != Use::Write;
      traffic.bytes += bytes;
    }
  }

  void signal(const Core&, const Handoff& handoff) override {
    totals_.flags |= handoff.id < Handoff::kAutomatic;
    totals_.matmul |= handoff.id >= Handoff::kFirstOfMatmul && handoff.id < Handoff::kFirstOfBuffers;
  }

  // Only one that orders different pipes counts, and only if work follows: a TPipe always ends with a barrier.
  void barrier(const Core& core, pipe_t pipe, Site) override {
    if (pipe != PIPE_ALL) return;
    cores_[core.slot].is_past_barrier = true;
    cores_[core.slot].has_work_in_flight = false;
  }

  void summarise(const Launch& launch, Json& json) override {
    json.key("activity").begin_object();
    write_calls(launch, json);
    write_arrays(launch, json);
    json.field("vector_instructions", totals_.vector).field("cube_instructions", totals_.cube);
    json.field("scalar_accesses", totals_.scalar).field("scalar_bytes", totals_.scalar_bytes);
    json.field("starts_uninitialised", totals_.starts_uninitialised);
    json.field("ends_without_barrier", totals_.ends_without_barrier);
    // Printing is the output only of a launch that stores nothing.
    const Shares& output = totals_.stored.total > 0 ? totals_.stored : totals_.printed;
    json.field("output_bytes", output.total).field("most_output_bytes", output.most);
    json.field("output_cores", output.cores).end_object();
  }

  void write_calls(const Launch& launch, Json& json) const {
    std::set<std::string_view> calls;
    for (const Origin& origin : launch.origins) calls.insert(origin.call);
    if (totals_.flags) calls.insert({"SetFlag", "WaitFlag"});
    if (totals_.barriers) calls.insert("PipeBarrier");
    if (totals_.queues) calls.insert("TQue");
    if (totals_.matmul) calls.insert("Matmul");
    json.key("calls").begin_array();
    for (const std::string_view call : calls) json.value(call);
    json.end_array();
  }

  void write_arrays(const Launch& launch, Json& json) {
    int64_t most_bytes = 0;
    json.key("inputs").begin_array();
    for (const Launch::Operand& operand : launch.operands) {
      const Traffic& traffic = state_of(traffic_, *operand.allocation);
      most_bytes = std::max(most_bytes, std::min(traffic.bytes, operand.allocation->bytes));
      if (traffic.read_first) json.value(operand.allocation->name);
    }
    json.end_array().field("data_bytes", most_bytes);
  }

  Totals totals_;
  std::vector<OfCore> cores_;
  std::vector<Traffic> traffic_;  // by allocation
};

}  // namespace

std::unique_ptr<LaunchListener> make_activity() { return std::make_unique<Activity>(); }

}  // namespace ascendc_sim
