// The calls that move lanes, number them, or fold many into few.
#include <numeric>

#include "instructions/numbers.h"
#include "registers/step.h"

namespace ascendc_sim::simd::operations {
namespace {

using namespace AscendC::Reg;

// Gives their number.
int list_enabled(const Bits& on, Element element, int (&lanes)[kRegisterBytes]) {
  int count = 0;
  for (int i = 0; i < lanes_of(element); ++i) {
    if (bit_at(on, i * spacing_of(element))) lanes[count++] = i;
  }
  return count;
}

// Neighbours are added first, and each sum is rounded.
template <typename T>
T tree_sum(Wide<T>* values, int count) {
  for (; count > 1; count /= 2) {
    for (int i = 0; i < count / 2; ++i) values[i] = widen(narrow<T>(values[2 * i] + values[2 * i + 1]));
  }
  T sum = narrow<T>(values[0]);
  apply_saturation_mode(&sum, 1);
  return sum;
}

template <typename T>
void reduce(const Step& step, Vector& result) {
  using Sum = std::conditional_t<kIsOneOf<T, int16_t, uint16_t>, int32_t, T>;
  using Limits = std::numeric_limits<Wide<T>>;
  const Call& call = step.call;
  const auto type = static_cast<ReduceType>(call.mode);
  const int spacing = spacing_of(call.src), lanes = lanes_of(call.src);
  const int group = call.op == Op::Reduce ? lanes : call.op == Op::ReducePairs ? 2 : kBlockBytes / sizeof(T);
  const Bits on = step.enabled(spacing);
  Vector source;
  step.read(source, kA, call.src);
  source.unwritten = (source.unwritten & on) | step.doubtful(spacing);
  for (int first = 0, at = 0; first < lanes; first += group, ++at) {
    if (type == ReduceType::SUM) {
      Wide<Sum> values[kRegisterBytes / 2];
      for (int i = 0; i < group; ++i)
        values[i] = bit_at(on, (first + i) * spacing) ? widen(source.get<T>(first + i)) : 0;
      const Sum sum = tree_sum<Sum>(values, group);
      call.dst.bytes == sizeof sum ? result.set(at, sum)
                                   : void(std::memcpy(result.bytes + at * sizeof(T), &sum, sizeof(T)));
      continue;
    }
    const bool is_max = type == ReduceType::MAX;
    Wide<T> best = Limits::has_infinity ? (is_max ? -Limits::infinity() : Limits::infinity())
                   : is_max             ? Limits::lowest()
                                        : Limits::max();
    int place = -1;
    for (int i = first; i < first + group && best == best; ++i) {
      const Wide<T> value = widen(source.get<T>(i));
      if (bit_at(on, i * spacing) && (place < 0 || !(is_max ? value <= best : value >= best))) best = value, place = i;
    }
    result.set(at, narrow<T>(best));
    if (call.op == Op::Reduce) result.bytes[sizeof(T)] = std::max(place, 0);
  }
  if (!any(source.unwritten)) return;
  for (int i = 0; i < lanes; ++i) {
    if (source.lacks(i, spacing)) result.spoil(i / group, spacing_of(call.dst));
  }
  if (call.op == Op::Reduce && type != ReduceType::SUM) result.spoil(1, spacing);
}

}  // namespace

void reduce_lanes(Step& step) {
  Vector result = {};
  with_type(step.call.src.dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (sizeof(T) > 1 && !kIsOneOf<T, double, bfloat16_t>) reduce<T>(step, result);
  });
  step.assign(result);
}

// It adds to the counts that are there.
void add_to_histogram(Step& step) {
  Vector source, result;
  step.read(source, kA, step.call.src);
  step.read(result, kD, step.call.dst);
  const Bits on = step.enabled(1);
  uint16_t counts[256] = {};
  for (int i = 0; i < kRegisterBytes; ++i) counts[source.bytes[i]] += bit_at(on, i);
  if (static_cast<HistogramsType>(step.call.mode) == HistogramsType::ACCUMULATE)
    std::partial_sum(counts, counts + 256, counts);
  for (int i = 0; i < 128; ++i) result.set<uint16_t>(i, result.get<uint16_t>(i) + counts[128 * step.call.part + i]);
  if (any((source.unwritten & on) | step.doubtful(1))) result.unwritten = kAllBits;
  step.assign(result);
}

// The first lane or the last, whatever the mask says.
void broadcast_lane(Step& step) {
  const Element element = step.call.src;
  const int lane = static_cast<HighLowPart>(step.call.mode) == HighLowPart::LOWEST ? 0 : lanes_of(element) - 1;
  Vector source, result;
  step.read(source, kA, element);
  fill(result, source.bytes + lane * element.bytes, element);
  if (source.lacks(lane, spacing_of(element))) result.unwritten = kAllBits;
  step.assign_masked(result);
}

// In falling order, the last lane has the scalar.
void count_lanes(Step& step) {
  const int lanes = lanes_of(step.call.dst);
  const bool falls = static_cast<IndexOrder>(step.call.mode) == IndexOrder::DECREASE_ORDER;
  Vector result = {};
  with_type(step.call.dst.dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (!kIsOneOf<T, bool, double, bfloat16_t>) {
      const Wide<T> start = widen(*step.as<T>(kS));
      for (int i = 0; i < lanes; ++i) result.set(i, narrow<T>(start + (falls ? lanes - 1 - i : i)));
    }
  });
  step.assign(result);
}

void interleave(Step& step) {
  if (step.words[kD] == step.words[kE]) step.report("bad-parameter.same-register");
  Vector a, b, results[2];
  step.read(a, kA, step.call.src);
  step.read(b, kB, step.call.src);
  weave(results, a, b, step.call.src, step.call.op == Op::DeInterleave);
  step.assign(results[0], kD);
  step.assign(results[1], kE);
}

// The low half of each lane, into one half of the result.
void pack_lanes(Step& step) {
  const Call& call = step.call;
  Vector source, result;
  if (call.src.registers == 2) {
    step.read(result, kA, call.dst);
    return step.assign(result);
  }
  const int count = lanes_of(call.src), first = static_cast<HighLowPart>(call.mode) == HighLowPart::LOWEST ? 0 : count;
  step.read(source, kA, call.src);
  pick_lanes(result, source, call.dst, [=](int i) { return first <= i && i < first + count ? 2 * (i - first) : -1; });
  step.assign(result);
}

void unpack_lanes(Step& step) {
  const Call& call = step.call;
  const int count = lanes_of(call.dst), first = static_cast<HighLowPart>(call.mode) == HighLowPart::LOWEST ? 0 : count;
  const DType from = call.src.dtype;
  const bool is_signed = from == DType::Int8 || from == DType::Int16 || from == DType::Int32;
  Vector source, result = {};
  step.read(source, kA, call.src);
  with_size(call.src.bytes, [&](auto zero) {
    using T = decltype(zero);
    for (int i = 0; i < count; ++i) {
      const T value = source.get<T>(first + i);
      result.set(2 * i, value);
      result.set<T>(2 * i + 1, is_signed && static_cast<std::make_signed_t<T>>(value) < 0 ? -1 : 0);
      if (source.lacks(first + i, sizeof(T))) result.spoil(i, spacing_of(call.dst));
    }
  });
  step.assign(result);
}

void squeeze(Step& step) {
  const Element element = step.call.src;
  int lanes[kRegisterBytes];
  const int count = list_enabled(step.enabled(element.bytes), element, lanes);
  Vector source, result;
  step.read(source, kA, element);
  pick_lanes(result, source, element, [&](int i) { return i < count ? lanes[i] : -1; });
  const int first_doubt = first_of(step.doubtful(element.bytes)) / element.bytes;
  if (first_doubt < lanes_of(element))
    result.unwritten =
        result.unwritten | ~first_bits((std::lower_bound(lanes, lanes + count, first_doubt) - lanes) * element.bytes);
  step.assign(result);
  if (static_cast<GatherMaskMode>(step.call.mode) != GatherMaskMode::STORE_REG) return;
  if (const Line* earlier = std::exchange(step.unit.unstored_squeeze, &step.line))
    step.report("bad-parameter.unstored-squeeze").with("other", earlier->origin());
  step.unit.count += step.unit.squeezed = count * element.bytes;
}

// Each lane gets the number of enabled lanes before it.
void unsqueeze(Step& step) {
  const int size = step.call.dst.bytes;
  const Bits on = step.enabled(size);
  Vector result;
  with_size(size, [&](auto before) {
    for (int i = 0; i < kRegisterBytes / size; before += bit_at(on, i++ * size)) result.set(i, before);
  });
  result.unwritten = ~first_bits(first_of(step.doubtful(size)) + size);
  step.assign(result);
}

// An index goes round the register.
void permute(Step& step) {
  const Element element = step.call.src;
  Vector source, indexes, result;
  step.read(source, kA, element);
  step.read(indexes, kB, step.call.second);
  pick_lanes(result, source, element, [&](int i) { return indexes.bytes[i * element.bytes] % lanes_of(element); });
  result.unwritten = result.unwritten | whole_lanes(indexes.unwritten, element.bytes);
  step.assign(result);
}

void clear_count(Step& step) { step.unit.count = 0; }

}  // namespace ascendc_sim::simd::operations
