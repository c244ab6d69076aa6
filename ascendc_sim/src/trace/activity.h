// What kinds of work a launch did, and how evenly its cores shared it. Exercises are judged by this.
#pragma once

#include "machine/events.h"
#include "machine/instruction.h"

namespace ascendc_sim {

class Activity final : public LaunchListener {
 public:
  void core_began(const Core& core) override { state_of(cores_, core) = {}; }
  void core_ended(const Core& core) override;

  void instruction(const Core& core, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    OfCore& own = cores_[core.slot];
    totals_.barriers |= own.is_past_barrier;
    if (instruction.kind == Instruction::Kind::Scalar) {
      totals_.scalar += instruction.elements;
      for (const Access& access : instruction) totals_.scalar_bytes += access.count * access.row_bytes;
    } else {
      totals_.vector +=
          instruction.kind == Instruction::Kind::Vector || instruction.kind == Instruction::Kind::Register;
      totals_.cube += instruction.pipe == PIPE_M;
      totals_.starts_uninitialised |= !core.is_initialised;
      own.has_work_in_flight = true;
    }
    const Access* access = instruction.global;
    if (access == nullptr || access->allocation == nullptr) return;
    const int64_t bytes = access->count * access->row_bytes;
    if (access->writes()) own.stored_bytes += bytes;
    state_of(traffic_, *access->allocation).add({bytes, access->use != Use::Write});
  }

  void signal(const Core&, const Handoff& handoff) override {
    if (handoff.id >= Handoff::kFirstOfBuffers) return;
    totals_.flags |= handoff.id < Handoff::kAutomatic;
    totals_.matmul |= handoff.id >= Handoff::kFirstOfMatmul;
  }

  // Only one that orders different pipes counts, and only if work follows: a TPipe always ends with a barrier.
  void barrier(const Core& core, pipe_t pipe, Site) override {
    if (pipe != PIPE_ALL) return;
    cores_[core.slot].is_past_barrier = true;
    cores_[core.slot].has_work_in_flight = false;
  }

 private:
  // How much the cores gave in all, how much the busiest gave, and how many gave anything.
  struct Shares {
    int64_t total = 0, most = 0, cores = 0;

    void add(int64_t bytes) { add({bytes, bytes, bytes > 0}); }
    void add(const Shares& more) { *this = {total + more.total, std::max(most, more.most), cores + more.cores}; }
  };

  struct Traffic {
    int64_t bytes = 0;
    bool read_first = false;  // so what it held before the launch matters

    void add(const Traffic& later) {
      if (bytes == 0) read_first = later.read_first;
      bytes += later.bytes;
    }
  };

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

  void launch_began(const Launch&) override;
  void append(LaunchListener& in_the_next_part, const Renumbering& numbers) override;
  void summarise(const Launch& launch, Json& json) override;
  void write_calls(const Launch& launch, Json& json) const;
  void write_arrays(const Launch& launch, Json& json);

  Totals totals_;
  std::vector<OfCore> cores_;
  std::vector<Traffic> traffic_;  // by allocation
};

}  // namespace ascendc_sim
