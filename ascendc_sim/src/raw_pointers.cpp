// Loads and stores through plain pointers. The learner's code is compiled with -fsanitize=kernel-address, which
// calls these hooks and links no runtime: `x[i]` on a __gm__ pointer is checked like GetValue, and so is a host
// that touches device memory.
#include <link.h>

#include <cstring>

#include "acl/streams.h"
#include "checks/variables.h"
#include "instructions/scalar.h"

namespace ascendc_sim {
namespace {

// Addresses that are not the device's memories, as one range that may wrap around: the running core's stack, or on
// the host everything but global memory.
uint64_t quiet_begin = 0;
uint64_t quiet_size = 0;

// The loaded segment, of a program or a library, that holds an address.
Range segment_of(int64_t address) {
  static Range latest{};
  if (latest.covers({address, address + 1})) return latest;
  Range found{address, address};
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t, void* result) {
        Range& wanted = *static_cast<Range*>(result);
        for (int i = 0; i < module->dlpi_phnum; ++i) {
          const ElfW(Phdr) & header = module->dlpi_phdr[i];
          const Range segment =
              addresses_of(reinterpret_cast<void*>(module->dlpi_addr + header.p_vaddr), header.p_memsz);
          if (header.p_type != PT_LOAD || !segment.covers({wanted.begin, wanted.begin + 1})) continue;
          wanted = segment;
          return 1;
        }
        return 0;
      },
      &found);
  return latest = found;
}

// The on-chip memory that holds an address, or GM.
Hardware memory_at(const Core& core, int64_t address) {
  for (int memory = 1; memory < kMemories; ++memory) {
    const int64_t offset = address - reinterpret_cast<int64_t>(core.memory[memory]);
    if (offset >= 0 && offset < kMemorySpecs[memory].bytes) return static_cast<Hardware>(memory);
  }
  return Hardware::GM;
}

void touch_on_chip(Core& core, Hardware memory, int64_t address, uint32_t bytes, Use use, Site site) {
  const int64_t offset = address - reinterpret_cast<int64_t>(core.bytes_of(memory));
  for (uint32_t id = core.buffers.size(); --id > 0;) {
    const Buffer& buffer = core.buffers[id];
    if (buffer.memory != memory || !buffer.extent.covers({offset, offset + 1})) continue;
    scalar_access("a pointer", use, Local{offset, bytes, id}, bytes, site);
    return;
  }
  Finding("local-out-of-bounds.pointer", site).with("address", offset).with("memory", spec_of(memory).name);
}

void touch_on_device(Core& core, Allocation* allocation, Range addresses, Use use, Site site) {
  const auto bytes = static_cast<uint32_t>(addresses.size());
  const Hardware memory = allocation != nullptr ? Hardware::GM : memory_at(core, addresses.begin);
  if (memory != Hardware::GM) return touch_on_chip(core, memory, addresses.begin, bytes, use, site);
  const Global element{static_cast<uint64_t>(addresses.begin), bytes, allocation};
  if (scalar_access("a pointer", use, element, bytes, site) == nullptr) stop_core(Stop::Exception);
}

void touch_in_kernel(Core& core, int64_t address, uint32_t bytes, Use use, Site site) {
  Allocation* allocation = allocation_near(address);
  if (allocation == nullptr && memory_at(core, address) == Hardware::GM) {
    if (stack_of(core).covers({address, address + 1})) return;
    if (overflowed_stack(core, reinterpret_cast<void*>(address)) || segment_of(address).size() > 0) return;
  }
  const Range addresses{address, address + bytes};
  core.hidden_stores.begin_access(addresses);
  touch_on_device(core, allocation, addresses, use, site);
  core.hidden_stores.end_access(addresses, use == Use::Read, site);
}

void touch_on_host(int64_t address, int64_t bytes, Use use, Site site) {
  const std::lock_guard lock(acl_mutex());
  if (const Allocation* allocation = allocation_near(address)) {
    if (allocation->shared_with_host) return;
    Finding("gm-invalid-pointer.host-access", site)
        .with("verb", use == Use::Read ? "reads" : "writes")
        .with("tensor", *allocation);
    abandon_run();
  }
  use_on_host("the host", site, {address, address + bytes}, use != Use::Read);
  update_watched_addresses();
}

inline void touch(const void* pointer, size_t bytes, Use use, Site site) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  if (bytes == 0) return;
  if (__builtin_expect(address - quiet_begin < quiet_size, 1)) {
    if (running_core != nullptr && (bytes > 8 || *static_cast<const uint8_t*>(pointer) == kUnsetByte))
      touch_variable(*running_core, addresses_of(pointer, bytes), use, site);
    return;
  }
  running_core != nullptr ? touch_in_kernel(*running_core, address, bytes, use, site)
                          : touch_on_host(address, bytes, use, site);
}

}  // namespace

void announce_store(Range addresses, Site site) {
  touch_on_device(*running_core, allocation_near(addresses.begin), addresses, Use::Write, site);
}

void update_watched_addresses() {
  const Range range = running_core != nullptr ? stack_of(*running_core) : Range{arena().end, arena().begin};
  quiet_begin = range.begin;
  quiet_size = running_core == nullptr && host_memory_is_pending() ? 0 : range.size();
}

}  // namespace ascendc_sim

using ascendc_sim::touch;
using ascendc_sim::Use;

#define ASC_HOOKS(bytes)                                                                                   \
  void __asan_load##bytes##_noabort(const void* pointer) { touch(pointer, bytes, Use::Read, ASC_CALLER); } \
  void __asan_store##bytes##_noabort(const void* pointer) { touch(pointer, bytes, Use::Write, ASC_CALLER); }

extern "C" {
ASC_HOOKS(1)
ASC_HOOKS(2)
ASC_HOOKS(4)
ASC_HOOKS(8)
ASC_HOOKS(16)
void __asan_loadN_noabort(const void* pointer, size_t bytes) { touch(pointer, bytes, Use::Read, ASC_CALLER); }
void __asan_storeN_noabort(const void* pointer, size_t bytes) { touch(pointer, bytes, Use::Write, ASC_CALLER); }
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char*) {}
void __asan_after_dynamic_init() {}

// The learner's code is linked with --wrap for these.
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
