#include "instructions/operands.h"

#include "machine/events.h"
#include "machine/finding.h"

namespace ascendc_sim {

bool shares_bytes(const Access& dst, const Access& source) {
  if (dst.buffer == nullptr || source.buffer == nullptr || dst.memory != source.memory ||
      !dst.hull.overlaps(source.hull))
    return false;
  RangeSet written;
  dst.for_each_range([&](Range range) { written.add(range); });
  bool shared = false;
  source.for_each_range([&](Range range) {
    int64_t untouched = 0;
    written.for_each_gap(range, [&](Range gap) { untouched += gap.size(); });
    shared |= untouched != range.size();
  });
  return shared;
}

void require_disjoint(const Instruction& instruction, const Access& dst, const Access& source) {
  if (shares_bytes(dst, source))
    Finding("bad-parameter.in-place", instruction).with("role", source.role).with("buffer", *dst.buffer);
}

void require_unspoiled_repeats(const Instruction& instruction, const Access& dst, const Access& source,
                               const std::function<Range(uint32_t repeat)>& written_by) {
  if (!dst.hull.overlaps(source.hull) || !is_readable(dst) || !is_readable(source)) return;
  const Repeats& repeats = instruction.repeats;
  RangeSet written;
  for (uint32_t repeat = 0; repeat < std::min<uint32_t>(repeats.count, 1 << 16); written.add(written_by(repeat++))) {
    for (uint32_t lane = 0; lane < repeats.lanes && repeat > 0; ++lane) {
      const int64_t address = address_of_lane(source, repeat, lane);
      if (!repeats.enables(repeat, lane) || !written.covers({address, address + 1})) continue;
      Finding("bad-parameter.overlap-repeats", instruction).with("role", source.role).with("buffer", *dst.buffer);
      return;
    }
  }
}

void require_scratch(const Instruction& instruction) {
  const int64_t scratch_start = ub_bytes() - instruction.core.chip.vector_scratch_bytes;
  for (const Buffer& buffer : instruction.core.buffers) {
    if (buffer.memory != Hardware::UB || buffer.state == Buffer::State::Retired || buffer.extent.end <= scratch_start)
      continue;
    Finding("local-overflow.vector-scratch", instruction)
        .with("buffer", buffer)
        .with("total", buffer.extent.end)
        .with("capacity", scratch_start);
    return;
  }
}

bool require_multiple(const Instruction& instruction, Name parameter, int64_t value, int64_t unit) {
  if (value % unit == 0) return true;
  Finding("bad-parameter.not-a-multiple", instruction)
      .with("parameter", parameter)
      .with("value", value)
      .with("unit", unit);
  return false;
}

Local tensor_at(const Core& core, uint64_t pointer) {
  const auto address = static_cast<uint32_t>(pointer - reinterpret_cast<uint64_t>(core.bytes_of(Hardware::UB)));
  Local tensor;
  for (uint32_t id = 1; id < core.buffers.size(); ++id) {
    const Buffer& buffer = core.buffers[id];
    // Pools and static tensors may share memory. A buffer in use is the likeliest meaning.
    if (buffer.memory == Hardware::UB && buffer.extent.covers({address, address + int64_t{1}}) &&
        (tensor.buffer_ == 0 || buffer.state == Buffer::State::Held))
      tensor = {address, 0, id};
  }
  return tensor;
}

void await_register(bool is_set, const char* call, Name setter, Site site) {
  Core& core = core_at(site);
  require_call(core, call, site);
  if (!is_set) Finding("uninitialized.register", site).with("call", call).with("setter", setter);
  auto_sync(core, PIPE_V, call, site);
}

}  // namespace ascendc_sim
