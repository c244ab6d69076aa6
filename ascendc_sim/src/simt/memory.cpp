#include "simt/memory.h"

#include "ascendc_sim/pointers.h"
#include "ascendc_sim/system.h"
#include "base/segments.h"
#include "checks/core/definedness.h"
#include "machine/machine.h"

namespace ascendc_sim::simt {
namespace {

constexpr uint32_t kWidestInstruction = 8;

// A pointer of such a kind is the address check's to explain.
[[noreturn]] void refuse_pointer(Origin at, Touch touch, Range addresses, Allocation* allocation) {
  ThreadInstruction instruction(at.call, Instruction::Kind::ThreadsAlone, PIPE_V, at.site);
  const Global element{static_cast<uint64_t>(addresses.begin), 0, allocation};
  instruction.add(term("the-tensor"), writes(touch) ? Use::Write : Use::Read, element, addresses.size(), 1);
  instruction.issue();
  stop_core(Stop::Exception);
}

// These belong to the host's thread, and so lie in no loaded segment.
Range built_in_variable_at(Range addresses) {
  for (const Range each : {addresses_of(&threadIdx, sizeof(dim3)), addresses_of(&blockIdx, sizeof(dim3)),
                           addresses_of(&blockDim, sizeof(dim3)), addresses_of(&gridDim, sizeof(dim3)),
                           addresses_of(&block_idx, sizeof block_idx), addresses_of(&block_num, sizeof block_num),
                           addresses_of(&g_coreType, sizeof g_coreType)}) {
    if (each.covers(addresses)) return each;
  }
  return {};
}

}  // namespace

void Memory::begin(Core& core, Grid& grid, Range body) {
  core_ = &core, grid_ = &grid, body_ = body;
  regions_.clear();
  new_stores_.clear();
  unwritten_.clear();
  loads_ = 0;
}

void Memory::learn_of_shared_memory() {
  const DefinednessCheck* check = core_->slot_parts.get<const DefinednessCheck*>();
  if (check != nullptr) unwritten_ = check->undefined_in(Hardware::UB);
  if (unwritten_.empty()) unwritten_.set_all(ub_bytes(), false);
}

uint64_t Memory::digest_of_any(int64_t address, uint32_t bytes) {
  uint64_t digest = 0;
  for (uint32_t at = 0; at < bytes; at += 8) {
    uint64_t word = 0;
    copy_element(&word, reinterpret_cast<const void*>(address + at), std::min(8u, bytes - at));
    digest = mixed(digest, word);
  }
  return digest;
}

void Memory::add_hidden_store(Thread& thread, const Load& load) {
  const Tally& loaded = *load.tally;
  Tally* tally = requests_.find(loaded.at.site, [&](const Tally& each) {
    return each.touch == Touch::Store && each.bytes == loaded.bytes && each.region == loaded.region;
  });
  if (tally == nullptr)
    tally = first_access(thread, loaded.at.site, {kThreadStore, Touch::Store, 1}, load.address, loaded.bytes);
  const int64_t offset = load.address - tally->region->base;
  races_.check(*tally, offset, true);
  if (!tally->region->written.covers({load.address, load.end})) note_unwritten(*tally, offset);
  requests_.add(*tally, thread, offset);
  ++changes;
}

Tally* Memory::first_access(Thread& thread, Site site, const Manner& manner, int64_t address, uint32_t bytes) {
  Region* region = find_region({manner.call, site}, manner.touch, {address, address + bytes});
  if (region == nullptr) return nullptr;
  Tally& tally = requests_.add_tally({manner.call, site}, manner.touch, region, thread);
  tally.bytes = bytes;
  tally.is_uncached = manner.is_uncached;
  races_.require_room(site, tally.origin);
  return &tally;
}

Region* Memory::find_region(Origin at, Touch touch, Range addresses) {
  if (Allocation* allocation = core_->launch->machine.memory().allocation_near(addresses.begin))
    return global_region(at, touch, addresses, *allocation);
  const Range shared = addresses_of(core_->bytes_of(Hardware::UB), ub_bytes());
  if (Range{shared.begin, shared.end + shared.size()}.covers({addresses.begin, addresses.begin + 1}))
    return shared_region(at, touch, addresses);
  if (core_->overflows_stack(reinterpret_cast<void*>(addresses.begin))) return nullptr;
  Range constants = body_.covers(addresses) ? body_ : built_in_variable_at(addresses);
  if (constants.size() == 0) constants = segment_at(addresses.begin);
  if (!constants.covers(addresses)) refuse_pointer(at, touch, addresses, nullptr);
  if (!writes(touch)) return known_region({constants});
  Finding("not-simulated.thread-static", at.site);
  stop_core(Stop::Exception);
}

Region* Memory::global_region(Origin at, Touch touch, Range addresses, Allocation& allocation) {
  if (allocation.freed) refuse_pointer(at, touch, addresses, &allocation);
  const Range whole = addresses_of(allocation.base, allocation.bytes);
  core_->launch->operand_for(allocation);
  if (whole.covers(addresses)) return known_region({whole, whole.begin, &allocation, 0, &grid_->shadow_of(allocation)});
  const int64_t offset = addresses.begin - whole.begin, bytes = addresses.size();
  const bool reads_padding = !writes(touch) && offset >= 0 && addresses.end < whole.end + kBlockBytes;
  Finding(reads_padding ? "gm-out-of-bounds.thread-padding" : "gm-out-of-bounds.thread", at.site)
      .with("verb", verb_for(writes(touch)))
      .with("tensor", allocation)
      .with("element", offset < 0 ? (offset - bytes + 1) / bytes : offset / bytes)
      .with("elements", allocation.bytes / bytes);
  if (offset < 0 || addresses.end > whole.end + Allocation::kSlack) stop_core(Stop::Exception);
  return nullptr;
}

Region* Memory::shared_region(Origin at, Touch touch, Range addresses) {
  const auto base = reinterpret_cast<int64_t>(core_->bytes_of(Hardware::UB));
  const Range wanted{addresses.begin - base, addresses.end - base};
  // The smallest, since a buffer for the whole memory lies around all others. Else the nearest, to name.
  uint32_t around = 0, nearest = 0;
  int64_t used = bytes_declared_in_ub();
  const auto extent_of = [&](uint32_t id) { return core_->buffers[id].extent; };
  const auto distance_of = [&](uint32_t id) {
    return std::max(extent_of(id).begin - wanted.begin, wanted.begin - extent_of(id).end);
  };
  for (uint32_t id = 1; id < core_->buffers.size(); ++id) {
    const Buffer& buffer = core_->buffers[id];
    if (buffer.memory != Hardware::UB || buffer.state == Buffer::State::Retired) continue;
    if (buffer.extent.covers(wanted) && (around == 0 || buffer.extent.size() <= extent_of(around).size())) around = id;
    if (nearest == 0 || distance_of(id) < distance_of(nearest)) nearest = id;
    if (buffer.owner != Buffer::Owner::Static) used = std::max(used, buffer.extent.end);
  }
  if (used > grid_->constants.shared_bytes) {
    Finding("local-overflow.data-cache", at.site)
        .with("total", used)
        .with("capacity", int64_t(grid_->constants.shared_bytes));
    stop_core(Stop::Exception);
  }
  if (around != 0) {
    if (unwritten_.empty()) learn_of_shared_memory();
    const Range extent = extent_of(around);
    return known_region(
        {{base + extent.begin, base + extent.end}, base, nullptr, around, &races_.shadow_of_shared_memory()});
  }
  if (nearest == 0) {
    Finding("local-out-of-bounds.pointer", at.site)
        .with("address", wanted.begin)
        .with("memory", spec_of(Hardware::UB).name);
  } else {
    const Range extent = extent_of(nearest);
    Finding(extent.size() == 0 ? "local-out-of-bounds.no-dynamic-memory" : "local-out-of-bounds.thread", at.site)
        .with("verb", verb_for(writes(touch)))
        .with("buffer", core_->buffers[nearest])
        .with("byte", wanted.begin - extent.begin)
        .with("has", extent.size());
  }
  stop_core(Stop::Exception);
}

Region* Memory::known_region(const Region& wanted) {
  for (Region& region : regions_) {
    if (region.addresses.begin == wanted.addresses.begin && region.buffer == wanted.buffer) return &region;
  }
  return &regions_.emplace_back(wanted);
}

// A struct's padding may never have been written, so a load is wrong only if none of its bytes were.
void Memory::note_unwritten(Tally& tally, int64_t offset) {
  Region& region = *tally.region;
  const Range range{offset, offset + tally.bytes};
  const bool reads = tally.touch != Touch::Store && tally.touch != Touch::Signal;
  int64_t missing = 0;
  const auto count = [&](Range gap) { missing += gap.size(); };
  if (region.is_shared()) {
    if (!unwritten_.any(range)) return;
    unwritten_.for_each_set(range, count);
    if (writes(tally.touch)) unwritten_.assign(range, false);
  } else {
    Allocation& allocation = *region.allocation;
    const auto& stretches = allocation.written.ranges();
    if (!reads && (region.written.size() > 0 || !allocation.written.covers(range)))
      return void(new_stores_.emplace_back(&allocation, range));
    for (const auto& [stored_in, stored] : new_stores_) stored_in->written.add(stored);
    new_stores_.clear();
    if (allocation.written.covers(range)) {
      const auto [begin, end] = *std::prev(stretches.upper_bound(offset));
      region.written = {region.base + begin, region.base + end};
      return;
    }
    if (allocation.is_withheld) ask_for_repeat();
    allocation.written.for_each_gap(range, count);
    allocation.fill_unwritten(range, core_->launch->machine.settings.fresh_byte);
    if (writes(tally.touch)) allocation.written.add(range);
  }
  if (reads && missing == tally.bytes && !core_->launch->machine.settings.only_estimates)
    report_unwritten(tally, offset);
}

void Memory::report_unwritten(const Tally& tally, int64_t offset) {
  const Region& region = *tally.region;
  Finding(tally.touch == Touch::Atomic ? "uninitialized.thread-atomic" : "uninitialized.thread", tally.at.site)
      .with("what", NamedRegion{*core_, region})
      .with("element", (region.base + offset - region.addresses.begin) / tally.bytes);
}

// The compiler treats a struct of two 8-byte fields as it does a float4, and only the second needs 16.
void Memory::report_misaligned(const Tally& tally, int64_t address, uint32_t alignment) {
  const bool splits_a_word = address % std::min(alignment, kWidestInstruction) != 0;
  Finding(splits_a_word ? "misaligned.thread" : "misaligned.thread-vector", tally.at.site)
      .with("verb", verb_for(writes(tally.touch)))
      .with("what", NamedRegion{*core_, *tally.region})
      .with("offset", address - tally.region->addresses.begin)
      .with("alignment", alignment);
}

}  // namespace ascendc_sim::simt
