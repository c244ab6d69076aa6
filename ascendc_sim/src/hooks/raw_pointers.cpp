// Loads and stores through plain pointers. The learner's code is compiled with -fsanitize=kernel-address, which
// calls these hooks and links no runtime: `x[i]` on a __gm__ pointer is checked like GetValue, and so is a host
// that touches device memory.
#include <cstring>

#include "acl/streams.h"
#include "ascendc_sim/system.h"
#include "base/segments.h"
#include "instructions/scalar.h"
#include "machine/register_work.h"
#include "machine/threads.h"
#include "machine/variables.h"

namespace ascendc_sim {
namespace {

struct LatestSegment : Range {};

bool is_in_a_segment(Core& core, int64_t address) {
  Range& latest = core.slot_parts.get<LatestSegment>();
  if (!latest.covers({address, address + 1})) latest = segment_at(address);
  return latest.size() > 0;
}

// The on-chip memory that holds an address, or GM.
Hardware memory_at(const Core& core, int64_t address) {
  for (int memory = 1; memory < static_cast<int>(Hardware::MAX); ++memory) {
    const int64_t offset = address - reinterpret_cast<int64_t>(core.memory[memory]);
    if (offset >= 0 && offset < core.chip.memories[memory].bytes) return static_cast<Hardware>(memory);
  }
  return Hardware::GM;
}

void touch_on_chip(Core& core, Hardware memory, int64_t address, uint32_t bytes, Use use, Site site) {
  if (core.vector_function != nullptr) return core.vector_function->touch({address, address + bytes}, use, site);
  const int64_t offset = address - reinterpret_cast<int64_t>(core.bytes_of(memory));
  for (uint32_t id = core.buffers.size(); --id > 0;) {
    const Buffer& buffer = core.buffers[id];
    if (buffer.memory != memory || !buffer.extent.covers({offset, offset + 1})) continue;
    scalar_access(kPointerAccess, use, Local{offset, bytes, id}, bytes, site);
    return;
  }
  Finding("local-out-of-bounds.pointer", site).with("address", offset).with("memory", spec_of(memory).name);
}

void touch_on_device(Core& core, Allocation* allocation, Range addresses, Use use, Site site) {
  const auto bytes = static_cast<uint32_t>(addresses.size());
  const Hardware memory = allocation != nullptr ? Hardware::GM : memory_at(core, addresses.begin);
  if (memory != Hardware::GM) return touch_on_chip(core, memory, addresses.begin, bytes, use, site);
  const Global element{static_cast<uint64_t>(addresses.begin), bytes, allocation};
  if (scalar_access(kPointerAccess, use, element, bytes, site) == nullptr) stop_core(Stop::Exception);
}

void announce_store(Range addresses, Site site) {
  Core& core = *running_core;
  touch_on_device(core, core.launch->machine.memory().allocation_near(addresses.begin), addresses, Use::Write, site);
}

// These belong to the thread, and so lie in no loaded segment.
bool is_built_in_variable(int64_t address) {
  const Range byte{address, address + 1};
  return addresses_of(&block_idx, sizeof block_idx).covers(byte) ||
         addresses_of(&block_num, sizeof block_num).covers(byte) ||
         addresses_of(&g_coreType, sizeof g_coreType).covers(byte);
}

[[gnu::noinline]] void touch_in_kernel(Core& core, int64_t address, uint32_t bytes, Use use, Site site) {
  Allocation* allocation = core.launch->machine.memory().allocation_near(address);
  if (allocation == nullptr && memory_at(core, address) == Hardware::GM) {
    // A core starts by copying the kernel's parameters, for which the compiler may call memcpy.
    if (is_built_in_variable(address) || address == reinterpret_cast<int64_t>(core.launch->body)) return;
    if (core.overflows_stack(reinterpret_cast<void*>(address)) || is_in_a_segment(core, address)) return;
  }
  const Range addresses{address, address + bytes};
  core.hidden_stores.begin_access(addresses, announce_store);
  touch_on_device(core, allocation, addresses, use, site);
  core.hidden_stores.end_access(addresses, use == Use::Read, site);
}

// On a board the host's own loads and stores reach device memory.
void share(Allocation& allocation, int64_t address, int64_t bytes, Use use, Site site) {
  const int64_t offset = address - reinterpret_cast<int64_t>(allocation.base);
  const Range range = Range{offset, offset + bytes}.clipped_to({0, allocation.bytes});
  use_on_host(term("host"), site, {address, address + bytes}, use != Use::Read);
  if (range.size() <= 0) return;
  use == Use::Read ? allocation.fill_unwritten(range, the_machine().settings.fresh_byte) : allocation.note_write(range);
}

[[gnu::noinline]] void check_host_access(int64_t address, int64_t bytes, Use use, Site site) {
  const std::lock_guard lock(runtime().mutex);
  if (Allocation* allocation = device_memory().allocation_near(address)) {
    if (allocation->shared_with_host) return;
    if (the_machine().chip.shares_memory_with_host && !allocation->freed)
      return share(*allocation, address, bytes, use, site);
    const bool is_tiling = runtime().is_in_operator_host;
    Finding(allocation->freed ? "gm-invalid-pointer.freed"
            : is_tiling       ? "gm-invalid-pointer.tiling-access"
                              : "gm-invalid-pointer.host-access",
            site)
        .with("call", term("host"))
        .with("other", allocation->freed ? allocation->freed_at : site)
        .with("verb", verb_for(use != Use::Read))
        .with("tensor", *allocation);
    abandon_run();
  }
  use_on_host(term("host"), site, {address, address + bytes}, use != Use::Read);
  runtime().update_quiet_addresses();
}

[[gnu::noinline]] void touch_on_host(int64_t address, int64_t bytes, Use use, Site site) {
  if (!runtime().is_quiet(address)) check_host_access(address, bytes, use, site);
}

inline void touch(const void* pointer, size_t bytes, Use use, Site site, uint32_t alignment = 1) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  if (bytes == 0) return;
  Core* core = running_core;
  if (core == nullptr) return touch_on_host(address, bytes, use, site);
  if (__builtin_expect(address - core->stack.begin >= Core::kStackBytes, 0)) {
    if (core->threads != nullptr) return core->threads->touch(address, bytes, alignment, use != Use::Read, site.file);
    return touch_in_kernel(*core, address, bytes, use, site);
  }
  if (bytes > 8 || *static_cast<const uint8_t*>(pointer) == kUnsetByte)
    touch_variable(*core, addresses_of(pointer, bytes), use, site);
}

}  // namespace

void touch_for_caller(const void* pointer, uint32_t bytes, bool writes, const void* caller) {
  touch(pointer, bytes, writes ? Use::Write : Use::Read, {static_cast<const char*>(caller), 0}, bytes);
}

}  // namespace ascendc_sim

using ascendc_sim::touch;
using ascendc_sim::Use;

#define ASC_HOOKS(bytes)                                                                                       \
  void __wrap___asan_load##bytes##_noabort(const void* at) { touch(at, bytes, Use::Read, ASC_CALLER, bytes); } \
  void __wrap___asan_store##bytes##_noabort(const void* at) { touch(at, bytes, Use::Write, ASC_CALLER, bytes); }

// The learner's code is linked with --wrap for all of these.
extern "C" {
ASC_HOOKS(1)
ASC_HOOKS(2)
ASC_HOOKS(4)
ASC_HOOKS(8)
ASC_HOOKS(16)
void __wrap___asan_loadN_noabort(const void* pointer, size_t bytes) { touch(pointer, bytes, Use::Read, ASC_CALLER); }
void __wrap___asan_storeN_noabort(const void* pointer, size_t bytes) { touch(pointer, bytes, Use::Write, ASC_CALLER); }
void __wrap___asan_handle_no_return() {}
void __wrap___asan_before_dynamic_init(const char*) {}
void __wrap___asan_after_dynamic_init() {}

void* __wrap_memmove(void* dst, const void* src, size_t bytes) {
  touch(src, bytes, Use::Read, ASC_CALLER);
  touch(dst, bytes, Use::Write, ASC_CALLER);
  return std::memmove(dst, src, bytes);
}
void* __wrap_memcpy(void* dst, const void* src, size_t bytes) __attribute__((alias("__wrap_memmove")));
void* __wrap_memset(void* dst, int value, size_t bytes) {
  touch(dst, bytes, Use::Write, ASC_CALLER);
  return std::memset(dst, value, bytes);
}
}
