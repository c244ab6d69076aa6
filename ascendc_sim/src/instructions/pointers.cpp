// Gives buffers to on-chip memory that a kernel reaches by address.
#include "ascendc_sim/pointers.h"

#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

struct Arrays {
  std::map<std::tuple<const char*, uint32_t, uint32_t, uint32_t>, int64_t> addresses;
  std::array<int64_t, kMemories> used = {};
};

// Enough for every instruction that works on the memory.
int64_t alignment_of_arrays(Hardware memory) {
  return memory == Hardware::L0C ? 1024 : memory == Hardware::FIXBUF ? 128 : spec_of(memory).alignment;
}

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

void* array_on_chip(TPosition position, uint32_t bytes, uint32_t ordinal, uint32_t alignment, Site site) {
  Core& core = core_at(site);
  Arrays& arrays = core.parts.get<Arrays>();
  const Hardware memory = memory_of(position);
  int64_t& used = arrays.used[static_cast<int>(memory)];
  const int64_t next = round_up(used, std::max(alignment, 1u));
  const auto [placed, is_new] = arrays.addresses.try_emplace({site.file, site.line, ordinal, bytes}, next);
  if (!is_new) return core.bytes_of(memory) + placed->second;
  used = next + round_up(bytes, alignment_of_arrays(memory));
  Local tensor;
  declare_static(tensor, position, placed->second, bytes, site);
  return core.bytes_of(memory) + placed->second;
}

uint64_t& kept_count(Site site) {
  struct Kept {
    uint64_t count = 0;
  };
  return core_at(site).parts.get<Kept>().count;
}

// On the device it follows the static arrays. Here those are placed as they are reached, so it lies at the far end.
void* dynamic_array_in_ub(Site site) {
  constexpr int64_t kBankRow = 512;
  Core& core = core_at(site);
  const int64_t bytes = std::min<uint64_t>(core.launch->shape.dynamic_bytes, INT32_MAX);
  const int64_t address = std::max<int64_t>(0, ub_bytes() - round_up(std::max<int64_t>(bytes, 1), kBankRow));
  Local tensor;
  declare_static(tensor, TPosition::VECCALC, address, bytes, site);
  return core.bytes_of(Hardware::UB) + address;
}

int64_t bytes_declared_in_ub() {
  return running_core->parts.get<Arrays>().used[static_cast<int>(Hardware::UB)] +
         std::min<uint64_t>(running_core->launch->shape.dynamic_bytes, INT32_MAX);
}

void refuse_form(const char* call, Site site) {
  core_at(site);
  Finding("not-simulated.overload", site).with("call", call);
  stop_core(Stop::Exception);
}

}  // namespace ascendc_sim
