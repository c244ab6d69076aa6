// One kernel launch, and the scheduler that runs its cores as fibres in a fixed order.
#pragma once

#include <functional>

#include "machine/core.h"
#include "machine/device_memory.h"

namespace ascendc_sim {

// A call in the source. Listeners keep its index rather than the three words.
struct Origin {
  const char* call;
  Site site;
};

void write_json(Json& json, const Origin& origin);

struct Launch {
  // An allocation that the kernel was given or reached.
  struct Operand {
    Allocation* allocation;
    bool read = false;
    bool written = false;
    int64_t last_start = 0;  // of its latest access
  };

  KernelInfo kernel;
  int64_t blocks;
  Site site;
  std::vector<Site> host_stack;
  uint64_t serial;

  std::vector<Operand> operands = {};
  std::vector<Origin> origins = {};
  RangeSet sync_areas = {};  // addresses that cores hand to a software barrier, and so share on purpose
  int device_error = 0;      // what the device would return from the next synchronise
  double estimated_us = 0;

  int cores_per_block() const { return kernel.cubes_per_block + kernel.vectors_per_block; }
  int64_t blocks_at_once() const;
  Operand& operand_for(Allocation& allocation);

  uint32_t origin_of(const char* call, Site site) {
    Recent& recent = recent_origins[(site.line * 7 + reinterpret_cast<uintptr_t>(call)) % recent_origins.size()];
    if (recent.origin.call != call || recent.origin.site.line != site.line || recent.origin.site.file != site.file) {
      recent = {{call, site}, find_origin(call, site)};
    }
    return recent.index;
  }

  struct Recent {
    Origin origin;
    uint32_t index;
  };
  uint32_t find_origin(const char* call, Site site);
  std::array<Recent, 256> recent_origins = {};
  std::map<std::tuple<const char*, const char*, uint32_t>, uint32_t> origin_indices = {};
};

void execute(Launch& launch, void (*run)(const void*), const void* body);

// Lets the other cores run until `ready` holds. If it never can, the scheduler reports the deadlock.
void block_until(const std::function<bool()>& ready, const char* call, Site site);

// Gives up on the running core after a finding. The others go on.
enum class Stop { Exception, Hang };
[[noreturn]] void stop_core(Stop how);

Range stack_of(const Core& core);
bool overflowed_stack(const Core& core, const void* address);

// Defined beside the pointer instrumentation, which ignores the running core's stack.
void update_watched_addresses();

// A queue call is about to raise a flag between these pipes. Defined with the flags.
void check_queue_has_its_event(const Core& core, const Buffer& buffer, const char* call, Site site);

// What must be tidy when a core or a launch ends. Defined with the flags and the meetings.
void check_flags_consumed(const Core& core);
void end_meetings(const Launch& launch);

}  // namespace ascendc_sim
