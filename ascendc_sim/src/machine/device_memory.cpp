#include "machine/device_memory.h"

#include <sys/mman.h>

#include <cstring>

#include "report/sites.h"
#include "report/terms.h"

namespace ascendc_sim {
namespace {

constexpr uint64_t kPage = 64 << 10;
constexpr uint64_t kHugePage = 2 << 20;

uint64_t round_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

// The gap after an allocation grows with it, so that a wrong offset rarely lands in a neighbour.
uint64_t span_of(uint64_t bytes) { return round_up(2 * bytes + 2 * Allocation::kSlack, kPage); }

void* pointer(uint64_t address) { return reinterpret_cast<void*>(address); }

}  // namespace

static constexpr uint8_t kSeal[] = {0xA7, 0x5E, 0xC3, 0xFF, 0x19, 0x8D, 0xF6, 0xFF};

void Allocation::seal() {
  std::memcpy(base, kSeal, std::min<size_t>(bytes, sizeof kSeal));
  is_sealed = true;
}

void Allocation::inspect_seal() {
  if (!is_sealed || freed) return;
  written.for_each_gap({0, std::min<int64_t>(bytes, sizeof kSeal)}, [&](Range gap) {
    is_sealed &= std::memcmp(base + gap.begin, kSeal + gap.begin, gap.size()) == 0;
  });
  if (!is_sealed) note_write({0, bytes});
}

void Allocation::fill_unwritten(Range range, uint8_t fresh_byte) {
  inspect_seal();
  is_sealed &= range.begin >= int64_t{sizeof kSeal};
  written.for_each_gap(range, [&](Range gap) { std::memset(base + gap.begin, fresh_byte, gap.size()); });
}

Phrase Allocation::shown_name() const { return id == 0 ? Phrase(term("system-workspace")) : Phrase(name); }

void write_json(Json& json, const Allocation& allocation) {
  json.begin_object().field("allocation", allocation.made_at).field("name", allocation.shown_name()).end_object();
}

DeviceMemory::DeviceMemory(const Settings& settings) : settings_(settings) {
  size_ = round_up(8 * settings_.device_bytes + (1 << 30), kHugePage);
  void* mapping = mmap(nullptr, size_ + kHugePage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) size_ = 0;
  base_ = round_up(reinterpret_cast<uint64_t>(mapping), kHugePage);
  next_ = opened_ = base_;
}

DeviceMemory::DeviceMemory(const Settings& settings, DeviceMemory& original)
    : settings_(settings), original_(&original), base_(original.base_), size_(original.size_), next_(0), opened_(0) {}

// Addresses are used in turn, so that a stale pointer stays recognisable for as long as possible.
uint64_t DeviceMemory::place(uint64_t bytes) {
  const uint64_t alignment = bytes >= kHugePage ? kHugePage : kPage;
  for (uint64_t start : {next_, base_}) {
    start = round_up(start + 1, alignment);
    for (auto found = blocks_.lower_bound(start - alignment); start + span_of(bytes) <= base_ + size_;) {
      if (found == blocks_.end() || found->first >= start + span_of(bytes)) return start;
      if (found->second.freed) {
        found = blocks_.erase(found);
      } else {
        start = round_up(found->first + span_of(found->second.bytes), alignment);
        ++found;
      }
    }
  }
  return 0;
}

Allocation* DeviceMemory::allocate(int64_t bytes, Site site, bool shared_with_host) {
  if (bytes < 0 || in_use_ + bytes > settings_.device_bytes) return nullptr;
  const uint64_t address = place(bytes);
  if (address == 0) return nullptr;
  next_ = address + span_of(bytes);
  if (next_ > opened_) {
    if (mprotect(pointer(opened_), next_ - opened_, PROT_READ | PROT_WRITE) != 0) return nullptr;
    opened_ = next_;
  }
  if (static_cast<uint64_t>(bytes) >= kHugePage) madvise(pointer(address), round_up(bytes, kHugePage), MADV_HUGEPAGE);
  in_use_ += bytes;
  Allocation made{++made_, static_cast<uint8_t*>(pointer(address)), bytes, site, shared_with_host};
  if (shared_with_host) made.written.add({0, bytes});
  return &blocks_.emplace(address, std::move(made)).first->second;
}

void DeviceMemory::release(Allocation& allocation, Site site) {
  allocation.freed = true;
  allocation.freed_at = site;
  in_use_ -= allocation.bytes;
  if (!keeps_pages_) madvise(allocation.base, span_of(allocation.bytes), MADV_DONTNEED);
}

Allocation* DeviceMemory::copy_near(uint64_t address) {
  if (auto after = blocks_.upper_bound(address); after != blocks_.begin()) {
    if (--after; address - after->first < static_cast<uint64_t>(after->second.bytes)) return &after->second;
  }
  const Allocation* found = original_->allocation_near(address);
  return found == nullptr ? nullptr
                          : &blocks_.try_emplace(reinterpret_cast<uint64_t>(found->base), *found).first->second;
}

Allocation* DeviceMemory::allocation_near(uint64_t address) {
  if (address - base_ >= size_) return nullptr;
  if (original_ != nullptr) return copy_near(address);
  if (blocks_.empty()) return nullptr;
  const auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin()) return &after->second;
  const auto before = std::prev(after);
  const uint64_t end = before->first + before->second.bytes;
  const bool just_before_next = after != blocks_.end() && after->first - address < Allocation::kSlack / 2;
  return address >= end && just_before_next ? &after->second : &before->second;
}

void DeviceMemory::watch_changes() {
  for (auto& [address, allocation] : blocks_) allocation.changed.emplace();
  copied_ = 0;
}

void DeviceMemory::recycle() {
  keeps_pages_ = true;
  next_ = base_;
  for (auto block = blocks_.begin(); block != blocks_.end();) {
    block = block->second.freed ? blocks_.erase(block) : std::next(block);
  }
}

void DeviceMemory::return_spare_pages() {
  uint64_t from = base_;
  for (const auto& [address, block] : blocks_) {
    if (block.freed) continue;
    madvise(pointer(from), address - from, MADV_DONTNEED);
    from = address + span_of(block.bytes);
  }
  madvise(pointer(from), opened_ - from, MADV_DONTNEED);
}

}  // namespace ascendc_sim
