#include "machine/device_memory.h"

#include <sys/mman.h>

#include <cstring>

#include "machine/settings.h"
#include "report/report.h"

namespace ascendc_sim {
namespace {

constexpr uint64_t kPage = 64 << 10;
constexpr uint64_t kHugePage = 2 << 20;

uint64_t round_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

// The gap after an allocation grows with it, so that a wrong offset rarely lands in a neighbour.
uint64_t span_of(uint64_t bytes) { return round_up(2 * bytes + 2 * Allocation::kSlack, kPage); }

struct Arena {
  Arena() {
    size = round_up(8 * settings().device_bytes + (1 << 30), kHugePage);
    void* mapping = mmap(nullptr, size + kHugePage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) size = 0;
    base = round_up(reinterpret_cast<uint64_t>(mapping), kHugePage);
    next = opened = base;
  }

  // Addresses are used in turn, so that a stale pointer stays recognisable for as long as possible.
  uint64_t place(uint64_t bytes) {
    const uint64_t alignment = bytes >= kHugePage ? kHugePage : kPage;
    for (uint64_t start : {next, base}) {
      start = round_up(start + 1, alignment);
      for (auto found = blocks.lower_bound(start - alignment); start + span_of(bytes) <= base + size;) {
        if (found == blocks.end() || found->first >= start + span_of(bytes)) return start;
        if (found->second.freed) {
          found = blocks.erase(found);
        } else {
          start = round_up(found->first + span_of(found->second.bytes), alignment);
          ++found;
        }
      }
    }
    return 0;
  }

  uint64_t base, size, next, opened;
  uint64_t in_use = 0;
  uint64_t made = 0;
  uint64_t copied = 0;
  bool keeps_pages = false;
  std::map<uint64_t, Allocation> blocks;
};

Arena& the_arena() {
  static auto* instance = new Arena;
  return *instance;
}

void* pointer(uint64_t address) { return reinterpret_cast<void*>(address); }

}  // namespace

void Allocation::fill_unwritten(Range range) {
  written.for_each_gap(range, [&](Range gap) { std::memset(base + gap.begin, settings().fresh_byte, gap.size()); });
}

void write_json(Json& json, const Allocation& allocation) {
  json.begin_object().field("allocation", allocation.made_at).field("name", allocation.name).end_object();
}

Allocation* allocate(int64_t bytes, Site site, bool shared_with_host) {
  Arena& memory = the_arena();
  if (bytes < 0 || memory.in_use + bytes > settings().device_bytes) return nullptr;
  const uint64_t address = memory.place(bytes);
  if (address == 0) return nullptr;
  memory.next = address + span_of(bytes);
  if (memory.next > memory.opened) {
    if (mprotect(pointer(memory.opened), memory.next - memory.opened, PROT_READ | PROT_WRITE) != 0) return nullptr;
    memory.opened = memory.next;
  }
  if (static_cast<uint64_t>(bytes) >= kHugePage) madvise(pointer(address), round_up(bytes, kHugePage), MADV_HUGEPAGE);
  memory.in_use += bytes;
  Allocation made{++memory.made, static_cast<uint8_t*>(pointer(address)), bytes, site, shared_with_host};
  if (shared_with_host) made.written.add({0, bytes});
  return &memory.blocks.emplace(address, std::move(made)).first->second;
}

void release(Allocation& allocation, Site site) {
  allocation.freed = true;
  allocation.freed_at = site;
  the_arena().in_use -= allocation.bytes;
  if (!the_arena().keeps_pages) madvise(allocation.base, span_of(allocation.bytes), MADV_DONTNEED);
}

Allocation* allocation_near(uint64_t address) {
  Arena& memory = the_arena();
  if (address - memory.base >= memory.size || memory.blocks.empty()) return nullptr;
  const auto after = memory.blocks.upper_bound(address);
  if (after == memory.blocks.begin()) return &after->second;
  const auto before = std::prev(after);
  const uint64_t end = before->first + before->second.bytes;
  const bool just_before_next = after != memory.blocks.end() && after->first - address < Allocation::kSlack / 2;
  return address >= end && just_before_next ? &after->second : &before->second;
}

const std::map<uint64_t, Allocation>& allocations() { return the_arena().blocks; }
uint64_t bytes_in_use() { return the_arena().in_use; }

Range arena() {
  return {static_cast<int64_t>(the_arena().base), static_cast<int64_t>(the_arena().base + the_arena().size)};
}

void watch_changes() {
  for (auto& [address, allocation] : the_arena().blocks) allocation.changed.emplace();
  the_arena().copied = 0;
}

uint64_t& bytes_copied_since_watch() { return the_arena().copied; }

void recycle_device_memory() {
  Arena& memory = the_arena();
  memory.keeps_pages = true;
  memory.next = memory.base;
  for (auto block = memory.blocks.begin(); block != memory.blocks.end();) {
    block = block->second.freed ? memory.blocks.erase(block) : std::next(block);
  }
}

void return_spare_pages() {
  uint64_t from = the_arena().base;
  for (const auto& [address, block] : the_arena().blocks) {
    if (block.freed) continue;
    madvise(pointer(from), address - from, MADV_DONTNEED);
    from = address + span_of(block.bytes);
  }
  madvise(pointer(from), the_arena().opened - from, MADV_DONTNEED);
}

}  // namespace ascendc_sim
