#include "ascendc_sim/shift.h"

#include "instructions/lanes.h"
#include "instructions/numbers.h"

namespace ascendc_sim {
namespace {

struct Amount {
  Shift direction;
  int bits;
};

template <typename T>
void shift_lanes(void* destination, const void* source, const void* amount, size_t count) {
  T* dst = static_cast<T*>(destination);
  const T* src = static_cast<const T*>(source);
  const auto [direction, bits] = *static_cast<const Amount*>(amount);
  // A signed shift to the left keeps the sign bit, and drops the bit below it.
  constexpr T kSign = std::numeric_limits<T>::lowest();
  const bool rounds = direction == Shift::RightRounded && std::is_signed_v<T> && bits > 0;
  const int64_t half_step = rounds ? int64_t{1} << (bits - 1) : 0;
  for (size_t i = 0; i < count; ++i) {
    dst[i] = direction == Shift::Left ? (static_cast<uint64_t>(src[i]) << bits & ~kSign) | (src[i] & kSign)
                                      : (src[i] + half_step) >> bits;
  }
}

}  // namespace

void shift(Shift direction, DType dtype, const Local& dst, const Local& src, int64_t bits, const Lanes& lanes,
           Site site) {
  Instruction instruction(direction == Shift::Left ? "ShiftLeft" : "ShiftRight", Instruction::Kind::Vector, PIPE_V,
                          site);
  const uint32_t element = size_of(dtype);
  check_range(instruction, "scalarValue", bits, 0, 8 * element);
  const Amount amount{direction, static_cast<int>(std::clamp<int64_t>(bits, 0, 8 * element))};
  const LaneLoop loop = dtype == DType::Int16    ? shift_lanes<int16_t>
                        : dtype == DType::UInt16 ? shift_lanes<uint16_t>
                        : dtype == DType::Int32  ? shift_lanes<int32_t>
                                                 : shift_lanes<uint32_t>;
  run_lanes(instruction, {{"dst", dst, element}, {"src", src, element}}, lanes, loop, &amount);
}

}  // namespace ascendc_sim
