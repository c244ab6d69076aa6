// The loops for the rows of fused.def.
#include "ascendc_sim/fused.h"

#include "instructions/lanes.h"
#include "instructions/numbers.h"
#include "instructions/operands.h"

namespace ascendc_sim {
namespace {

enum class Form { SAME, MIXED, MIXED_SCALAR };

constexpr size_t kChunk = 256;

struct Row {
  const char* name;
  Form form;
  bool reads_dst;
  void (*compute)(float* __restrict results, const float* first, const float* second, size_t count);
};

constexpr Row kRows[] = {
#define ASC_FUSED(form, name, reads_dst, result)                                                    \
  {#name, Form::form, reads_dst,                                                                    \
   [](float* __restrict results, const float* first, const float* second, size_t count) {           \
     for (size_t i = 0; i < count; ++i) {                                                           \
       [[maybe_unused]] const float a = first[i], b = second[i], d = reads_dst ? results[i] : 0.0f; \
       results[i] = result;                                                                         \
     }                                                                                              \
   }},
#include "ascendc_sim/fused.def"
#undef ASC_FUSED
};

void load(float* values, DType dtype, const void* data, size_t count) {
  switch (dtype) {
    case DType::Half: return widen(values, static_cast<const half*>(data), count);
    case DType::Int16: std::copy_n(static_cast<const int16_t*>(data), count, values); return;
    default: std::memcpy(values, data, count * sizeof(float));
  }
}

void store(void* data, DType dtype, const float* values, size_t count) {
  switch (dtype) {
    case DType::Half: return narrow(static_cast<half*>(data), values, count);
    case DType::Float: std::memcpy(data, values, count * sizeof(float)); return;
    default:
      for (size_t i = 0; i < count; ++i) {
        const float whole = std::nearbyint(values[i]);
        static_cast<uint8_t*>(data)[i] = dtype == DType::Int8 ? saturate<int8_t>(whole) : saturate<uint8_t>(whole);
      }
  }
}

}  // namespace

void fused(Fused op, const Local& dst, DType to, const Local& a, const void* b, DType from, const Lanes& lanes,
           Site site) {
  const Row& row = kRows[static_cast<int>(op)];
  const uint32_t dst_element = size_of(to), src_element = size_of(from);
  const bool has_scalar = row.form == Form::MIXED_SCALAR;
  Instruction instruction(row.name, Instruction::Kind::Vector, PIPE_V, site);
  instruction.repeats = select_lanes(instruction, lanes, std::max(dst_element, src_element));
  if (instruction.repeats.count == 0) return;
  instruction.cycles_per_repeat = Instruction::kListedCycles;
  instruction.lanewise = true;

  LaneWalk walk(instruction);
  const Access& written = walk.add("dst", Use::Write, dst, dst_element, stride_of(lanes, 0));
  walk.add(has_scalar ? "src" : "src0", Use::Read, a, src_element, stride_of(lanes, 1));
  if (!has_scalar) walk.add("src1", Use::Read, *static_cast<const Local*>(b), src_element, stride_of(lanes, 2));
  for (const Access* source = &written + 1; dst_element > src_element && source != instruction.end(); ++source)
    require_disjoint(instruction, written, *source);
  if (row.reads_dst) walk.add("dst", Use::Read, dst, dst_element, stride_of(lanes, 0)).off_lane = true;
  if (!issue_with(instruction, [&](const Instruction::Dependency& depends) { walk.pair_lanes(depends); })) return;

  float first[kChunk], second[kChunk], results[kChunk];
  if (has_scalar) {
    load(second, from, b, 1);
    std::fill_n(second + 1, kChunk - 1, second[0]);
  }
  walk.compute([&](uint8_t* const* data, int64_t, size_t count) {
    for (size_t done = 0; done < count; done += kChunk) {
      const size_t length = std::min(kChunk, count - done);
      load(first, from, data[1] + done * src_element, length);
      if (!has_scalar) load(second, from, data[2] + done * src_element, length);
      if (row.reads_dst) load(results, to, data[0] + done * dst_element, length);
      row.compute(results, first, second, length);
      store(data[0] + done * dst_element, to, results, length);
    }
  });
}

}  // namespace ascendc_sim
