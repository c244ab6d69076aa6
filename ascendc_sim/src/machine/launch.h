// One kernel launch: what its cores share, and how one of them waits or stops.
#pragma once

#include <functional>

#include "machine/core.h"
#include "machine/device_memory.h"

namespace ascendc_sim {

// The name of the call for a load or a store through a plain pointer.
inline constexpr char kPointerAccess[] = "raw_pointer";

// A call in the source. Listeners keep its index rather than the three words.
struct Origin {
  const char* call;
  Site site;
};

// As a finding mentions them.
Name name_of_call(const char* call);
void write_json(Json& json, const Origin& origin);

// What the framework hands to the kernel of an operator project. Empty for any other kernel.
struct OperatorContext {
  uint8_t* system_workspace = nullptr;
  uint8_t* user_workspace = nullptr;
  const uint8_t* tiling = nullptr;
  size_t tiling_bytes = 0;
  std::string tiling_struct;
  uint64_t tiling_struct_bytes = 0;
};

// Where cores meet. It is free again once all of its receivers have claimed it.
struct Channel {
  size_t arrived = 0;
  size_t unclaimed = 0;
  Origin opened_at = {};
  bool may_stay_set = false;  // one vector core of an Ascend 950 took its cube core's signal
};

class Attempt;
class Machine;
class LaunchListener;

struct Launch {
  // An allocation that the kernel was given or reached.
  struct Operand {
    Allocation* allocation;
    bool read = false;
    bool written = false;
    int64_t last_start = 0;  // of its latest access
    RangeSet stored = {};
  };

  explicit Launch(Machine& on);
  // The part of a launch that one thread runs, on a mirror of its machine.
  Launch(Machine& mirror, const Launch& whole, Range its_blocks, Attempt& shared);

  Machine& machine;
  uint64_t serial;
  Attempt* attempt = nullptr;  // of a part

  KernelInfo kernel = {};
  int64_t blocks = 0;
  LaunchShape shape = {};
  void (*run_body)(const void*) = nullptr;
  const void* body = nullptr;
  std::vector<Site> host_stack;
  OperatorContext operator_context;

  std::vector<LaunchListener*> listeners;
  std::vector<Channel> channels;
  std::optional<uint8_t*> declared_workspace;  // by SetSysWorkspace
  Parts parts;                                 // such as the Matmul service

  std::vector<Operand> operands = {};
  std::vector<Origin> origins = {};
  RangeSet sync_areas = {};  // addresses that cores hand to a software barrier, and so share on purpose
  int device_error = 0;      // what the device would return from the next synchronise
  bool has_findings = false;
  double estimated_us = 0;
  int64_t threads = 1;       // that ran it
  bool must_repeat = false;  // it needs what its arrays held before, which only the caller has

  Range own_blocks() const { return blocks_of_part_.value_or(Range{0, blocks}); }
  int cores_per_block() const { return kernel.cubes_per_block + kernel.vectors_per_block; }
  int64_t blocks_at_once() const;
  int64_t index_of_core(uint32_t id) const;  // what GetBlockIdx gives there
  Core::Kind kind_of_core(uint32_t id) const {
    return int64_t{id} % cores_per_block() < kernel.cubes_per_block ? Core::Kind::Cube : Core::Kind::Vector;
  }
  bool is_mixed() const { return kernel.cubes_per_block > 0 && kernel.vectors_per_block > 0; }
  Phrase name_of_core(uint32_t id) const;
  Operand& operand_for(Allocation& allocation);
  int64_t operand_bytes() const;

  [[gnu::always_inline]] uint32_t origin_of(const char* call, Site site) {
    const uintptr_t mixed = site.line * 7 + reinterpret_cast<uintptr_t>(call) + reinterpret_cast<uintptr_t>(site.file);
    Recent& recent = recent_origins_[mixed % recent_origins_.size()];
    if (recent.origin.call != call || recent.origin.site.line != site.line || recent.origin.site.file != site.file) {
      recent = {{call, site}, find_origin(call, site)};
    }
    return recent.index;
  }

  uint32_t index_of(const Origin& known) const {
    return origin_indices_.at({known.call, known.site.file, known.site.line});
  }

 private:
  struct Recent {
    Origin origin;
    uint32_t index;
  };

  uint32_t find_origin(const char* call, Site site);

  std::optional<Range> blocks_of_part_;
  std::array<Recent, 256> recent_origins_ = {};
  std::map<std::tuple<const char*, const char*, uint32_t>, uint32_t> origin_indices_ = {};
};

// How a part's numbers for its origins and operands become those of the whole launch.
struct Renumbering {
  std::vector<uint32_t> origins, operands;
};

// Lets the other cores run until `ready` holds. If it never can, the scheduler reports the deadlock.
void block_until(const std::function<bool()>& ready, const char* call, Site site);

// For a core that may be waiting for another, in a way that the simulator cannot follow.
void let_others_run(const char* call, Site site);

// Ends the launch, which has read an array that its caller did not upload.
[[noreturn]] void ask_for_repeat();

// Gives up on the running core after a finding. The others go on.
enum class Stop { Exception, Hang };
[[noreturn]] void stop_core(Stop how);

}  // namespace ascendc_sim
