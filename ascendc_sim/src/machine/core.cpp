#include "machine/core.h"

#include "ascendc_sim/system.h"
#include "machine/events.h"
#include "machine/launch.h"
#include "report/report.h"

int64_t block_idx = 0;
int64_t block_num = 0;
int32_t g_coreType = AscendC::MIX;

namespace ascendc_sim {

thread_local Core* running_core = nullptr;

Hardware memory_of(TPosition position) {
  switch (position) {
    case TPosition::VECIN:
    case TPosition::VECOUT:
    case TPosition::VECCALC: return Hardware::UB;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::TSCM: return Hardware::L1;
    case TPosition::A2: return Hardware::L0A;
    case TPosition::B2: return Hardware::L0B;
    case TPosition::CO1: return Hardware::L0C;
    case TPosition::C2: return Hardware::BIAS;
    case TPosition::C2PIPE2GM: return Hardware::FIXBUF;
    default: return Hardware::GM;
  }
}

const char* name_of(TPosition position) {
  static const char* const kNames[] = {"GM",  "A1",   "A2",        "B1",           "B2",     "C1",
                                       "C2",  "CO1",  "CO2",       "VECIN",        "VECOUT", "VECCALC",
                                       "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "MAX"};
  return kNames[static_cast<int>(position)];
}

const char* name_of(pipe_t pipe) {
  static const char* const kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"};
  return kNames[pipe];
}

void write_json(Json& json, const Buffer& buffer) {
  json.begin_object().field("buffer", buffer.made_at).field("ordinal", buffer.ordinal);
  json.field("static", buffer.owner == Buffer::Owner::Static);
  if (buffer.label != nullptr) json.field("label", buffer.label);
  json.end_object();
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

void InitSocState(Site site) {
  ascendc_sim::Core& core = core_at(site);
  core.registers = {};
  core.is_initialised = true;
}

}  // namespace AscendC
