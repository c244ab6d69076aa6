#include "machine/core.h"
#include "utils/debug/asc_dump.h"

namespace ascendc_sim {

void dump_at(const void* pointer, DType dtype, uint32_t label, uint32_t count, Site site) {
  const Core& core = core_at(site);
  for (uint32_t id = core.buffers.size(); --id > 0;) {
    const Buffer& buffer = core.buffers[id];
    const int64_t address =
        reinterpret_cast<int64_t>(pointer) - reinterpret_cast<int64_t>(core.bytes_of(buffer.memory));
    if (buffer.extent.covers({address, address + 1}))
      return dump(Local{address, 0, id}, dtype, label, count, nullptr, site);
  }
  Global tensor;
  bind_global(tensor, pointer, 0);
  dump(tensor, dtype, label, count, nullptr, site);
}

}  // namespace ascendc_sim
