// Gives buffers to on-chip memory that a kernel reaches by address.
#include "ascendc_sim/pointers.h"

#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

struct Arrays {
  std::map<std::tuple<const char*, uint32_t, uint32_t, uint32_t>, int64_t> addresses;
  int64_t used = 0;
};

// The smallest, since a buffer for a whole memory lies around all others.
uint32_t buffer_around(const Core& core, Hardware memory, int64_t address) {
  uint32_t found = 0;
  for (uint32_t id = 1; id < core.buffers.size(); ++id) {
    const Buffer& buffer = core.buffers[id];
    if (buffer.memory != memory || buffer.state == Buffer::State::Retired ||
        !buffer.extent.covers({address, address + 1}))
      continue;
    if (found == 0 || buffer.extent.size() <= core.buffers[found].extent.size()) found = id;
  }
  return found;
}

}  // namespace

Local tensor_in(TPosition position, uint64_t address, Site site) {
  Core& core = core_at(site);
  const Hardware memory = memory_of(position);
  const uint64_t bytes = spec_of(memory).bytes, offset = address - reinterpret_cast<uint64_t>(core.bytes_of(memory));
  Local tensor;
  if (offset < bytes) tensor.buffer_ = buffer_around(core, memory, offset);
  if (tensor.buffer_ == 0) {
    declare_static(tensor, position, 0, bytes, site);
    core.buffers[tensor.buffer_].label = spec_of(memory).name;
  }
  tensor.address_ = offset < bytes ? offset : static_cast<uint32_t>(address);
  return tensor;
}

void* array_in_ub(uint32_t bytes, uint32_t ordinal, Site site) {
  Core& core = core_at(site);
  Arrays& arrays = core.parts.get<Arrays>();
  const auto [placed, is_new] = arrays.addresses.try_emplace({site.file, site.line, ordinal, bytes}, arrays.used);
  if (is_new) arrays.used += round_up(bytes, kBlockBytes);
  Local tensor;
  declare_static(tensor, TPosition::VECCALC, placed->second, bytes, site);
  return core.bytes_of(Hardware::UB) + placed->second;
}

uint64_t& kept_count(Site site) {
  struct Kept {
    uint64_t count = 0;
  };
  return core_at(site).parts.get<Kept>().count;
}

void refuse_form(const char* call, Site site) {
  core_at(site);
  Finding("not-simulated.overload", site).with("call", call);
  stop_core(Stop::Exception);
}

}  // namespace ascendc_sim
