// A LocalMemAllocator keeps its own count of addresses. The core only learns that one was made.
#include "machine/core.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

struct Allocators {
  std::array<Site, kMemories> made_at = {};
};

}  // namespace

void note_allocator(Hardware memory, Site site) {
  const Core& core = core_at(site);
  Site& first = core.parts.get<Allocators>().made_at[static_cast<int>(memory)];
  if (first.file == nullptr) return void(first = site);
  Finding("static-tensor.second-allocator", site).with("memory", core.chip.spec_of(memory).name).with("other", first);
}

}  // namespace ascendc_sim
