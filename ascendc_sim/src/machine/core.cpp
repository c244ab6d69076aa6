#include "machine/core.h"

#include "ascendc_sim/system.h"
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/machine.h"

ASC_PER_THREAD int64_t block_idx = 0;
ASC_PER_THREAD int64_t block_num = 0;
ASC_PER_THREAD int32_t g_coreType = AscendC::MIX;

namespace ascendc_sim {

ASC_PER_THREAD Core* running_core = nullptr;

const Chip& chip_of_the_machine() { return the_machine().chip; }

Name name_of(DType dtype) {
#define ASC_NAME(name, type) #type,
  static constexpr Name kNames[] = {ASC_DTYPES(ASC_NAME) term("another-type"), "complex32", "complex64", "int4b_t",
                                    ASC_NARROW_FLOATS(ASC_NAME)};
#undef ASC_NAME
  return kNames[static_cast<int>(dtype)];
}

void write_json(Json& json, const Buffer& buffer) {
  json.begin_object().field("buffer", buffer.made_at).field("ordinal", buffer.ordinal);
  json.field("static", buffer.owner == Buffer::Owner::Static);
  if (buffer.label) json.field("label", *buffer.label);
  json.end_object();
}

Core::Core(Launch& of, uint32_t number, CoreSlot& place)
    : chip(of.machine.chip),
      launch(&of),
      auto_sync(chip.auto_sync && of.kernel.auto_sync),
      id(number),
      slot(place.number),
      stack(place.stack),
      memory(place.memory),
      scratch(place.scratch),
      slot_parts(place.parts) {
  const int64_t in_block = id % of.cores_per_block();
  kind = in_block < of.kernel.cubes_per_block ? Kind::Cube : Kind::Vector;
  block = id / of.cores_per_block();
  sub_block = kind == Kind::Cube ? 0 : in_block - of.kernel.cubes_per_block;
  index = of.index_of_core(id);
}

bool Core::overflows_stack(const void* address) const {
  const int64_t below = stack.begin - reinterpret_cast<int64_t>(address);
  return below > 0 && below <= kGuardBytes;
}

Buffer& Core::add_buffer(Buffer buffer) {
  const Buffer& previous = buffers.back();
  const bool same_line = previous.made_at.file == buffer.made_at.file && previous.made_at.line == buffer.made_at.line;
  buffer.ordinal = same_line ? previous.ordinal + (buffer.copy == 0) : 0;
  buffers.push_back(buffer);
  emit<Topic::Memory>(&Listener::buffer_made, *this, buffers.back());
  return buffers.back();
}

void refuse_outside_kernel(Site site) {
  Finding("unsupported.outside-kernel", site);
  abandon_run();
}

}  // namespace ascendc_sim

namespace AscendC {

using ascendc_sim::core_at;
using ascendc_sim::Site;

int64_t GetBlockIdx(Site site) { return core_at(site).index; }
int64_t GetBlockNum(Site site) { return core_at(site).launch->blocks; }
int64_t GetSubBlockIdx(Site site) { return core_at(site).sub_block; }
int64_t GetTaskRatio(Site site) { return GetSubBlockNum(site); }

int64_t GetSubBlockNum(Site site) {
  const ascendc_sim::Core& core = core_at(site);
  return core.kind == ascendc_sim::Core::Kind::Vector ? core.launch->kernel.vectors_per_block : 1;
}

int64_t GetSystemCycle(Site site) {
  const ascendc_sim::Core& core = core_at(site);
  return core.launch->machine.clock().read_ticks(core);
}

void InitSocState(Site site) {
  ascendc_sim::Core& core = core_at(site);
  core.registers = {};
  core.is_initialised = true;
}

}  // namespace AscendC
