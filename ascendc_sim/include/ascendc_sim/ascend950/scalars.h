// What Ascend 950 adds for the scalar unit: atomics, mutexes, the control register, limits and narrow floats.
#pragma once

#include <limits>

#include "ascendc_sim/ascend950/control.h"
#include "ascendc_sim/cast.h"
#include "ascendc_sim/control_register.h"
#include "ascendc_sim/elementwise.h"
#include "ascendc_sim/sync.h"
#include "ascendc_sim/system.h"

namespace ascendc_sim::ascend950 {

constexpr uint64_t control_field(int first, int last) { return ~uint64_t{0} >> (63 - last + first) << first; }

constexpr bool is_settable(int first, int last) {
  constexpr uint64_t kSingleBits = 1ull << 45 | 1ull << 48 | 1ull << 50 | 1ull << 53 | 1ull << 59 | 1ull << 60;
  return (6 <= first && first <= last && last <= 10) ||
         (first == last && 0 <= first && first < 64 && (kSingleBits >> first & 1) != 0);
}

// One of three bit patterns, by the float's format.
template <typename T>
constexpr T real_from(uint16_t as_half, uint16_t as_bfloat16, uint32_t as_float) {
  static_assert(kIsOneOf<T, half, bfloat16_t, float>,
                "ascendc:unsupported.dtype call=NumericLimits;accepted=half, bfloat16_t, float");
  if constexpr (sizeof(T) == 4) {
    return __builtin_bit_cast(T, as_float);
  } else {
    return __builtin_bit_cast(T, std::is_same_v<T, half> ? as_half : as_bfloat16);
  }
}

}  // namespace ascendc_sim::ascend950

namespace AscendC {

#define ASC_ATOMIC(name, update)                                                               \
  template <typename T>                                                                        \
  ASC_API T name(__gm__ T* address, T value, ASC_SITE) {                                       \
    ASC_ACCEPTS(name, T);                                                                      \
    return ASC_UNIT::atomically(#name, ASC_UNIT::Update::update, address, value, value, site); \
  }
ASC_ATOMIC(AtomicAdd, Add)
ASC_ATOMIC(AtomicMax, Max)
ASC_ATOMIC(AtomicMin, Min)
ASC_ATOMIC(AtomicExch, Exchange)
#undef ASC_ATOMIC

template <typename T>
ASC_API T AtomicCas(__gm__ T* address, T value1, T value2, ASC_SITE) {
  ASC_ACCEPTS(AtomicCas, T);
  return ASC_UNIT::atomically("AtomicCas", ASC_UNIT::Update::CompareAndSwap, address, value2, value1, site);
}

using MutexID = uint8_t;
constexpr MutexID MAX_MUTEXID = 27;

class Mutex {
 public:
  template <pipe_t pipe>
  ASC_API static void Lock(MutexID id, ASC_SITE) {
    ASC_UNIT::lock(pipe, id, true, site);
  }
  template <pipe_t pipe>
  ASC_API static void Unlock(MutexID id, ASC_SITE) {
    ASC_UNIT::unlock(pipe, id, true, site);
  }
};

ASC_API MutexID AllocMutexID(ASC_SITE) { return ASC_UNIT::allocate_mutex(site); }
ASC_API void ReleaseMutexID(MutexID id, ASC_SITE) { ASC_UNIT::release_mutex(id, site); }

template <int8_t startBit, int8_t endBit>
ASC_API int64_t GetCtrlSpr(ASC_SITE) {
  static_assert(0 <= startBit && startBit <= endBit && endBit < 64, "ascendc:unsupported.control-bits");
  return (ascendc_sim::control_bits(site) & ASC_UNIT::control_field(startBit, endBit)) >> startBit;
}

template <int8_t startBit, int8_t endBit>
ASC_API void SetCtrlSpr(int64_t value, ASC_SITE) {
  static_assert(ASC_UNIT::is_settable(startBit, endBit), "ascendc:unsupported.control-bits");
  const uint64_t field = ASC_UNIT::control_field(startBit, endBit);
  ascendc_sim::set_control_bits((ascendc_sim::control_bits(site) & ~field) | (uint64_t(value) << startBit & field),
                                site);
}

template <int8_t startBit, int8_t endBit>
ASC_API void ResetCtrlSpr(ASC_SITE) {
  SetCtrlSpr<startBit, endBit>(startBit == 60, site);
}

enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy strategy>
ASC_API void SetSaturationStrategy(ASC_SITE) {
  SetCtrlSpr<60, 60>(strategy == OverrideStrategy::USE_GLOBAL, site);
}

ASC_API OverrideStrategy GetSaturationStrategy(ASC_SITE) { return OverrideStrategy(GetCtrlSpr<60, 60>(site)); }

constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
ASC_API uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

template <int count = 1>
ASC_API void Nop(ASC_SITE) {
  if (count > 0) ascendc_sim::pipe_barrier(PIPE_ALL, site);
}

#define ASC_WIDENED(name)                                                                                \
  template <typename T, std::enable_if_t<ascendc_sim::is_narrow_float(ascendc_sim::kDType<T>), int> = 0> \
  ASC_API float name(T value) {                                                                          \
    return ASC_UNIT::value_of_code(ascendc_sim::kDType<T>, ASC_UNIT::bits_of(value));                    \
  }
ASC_WIDENED(Cast)
ASC_WIDENED(ToFloat)
#undef ASC_WIDENED

template <typename T>
struct NumericLimits {
#define ASC_LIMIT(name, ...)                         \
  ASC_API static constexpr T name() { __VA_ARGS__; } \
  ASC_API static void name(const LocalTensor<T>& dst, uint32_t count, ASC_SITE) { Duplicate(dst, name(), count, site); }
#define ASC_OF_REALS(name, ...) ASC_LIMIT(name, return ASC_UNIT::real_from<T>(__VA_ARGS__))
#define ASC_OF_ALL(name, integer, ...)                                                           \
  ASC_LIMIT(name, if constexpr (std::is_integral_v<T>) return std::numeric_limits<T>::integer(); \
            else return ASC_UNIT::real_from<T>(__VA_ARGS__))
  ASC_OF_ALL(Max, max, 0x7BFF, 0x7F7F, 0x7F7FFFFF)
  ASC_OF_ALL(Lowest, lowest, 0xFBFF, 0xFF7F, 0xFF7FFFFF)
  ASC_OF_ALL(Min, min, 0x0400, 0x0080, 0x00800000)
  ASC_OF_REALS(Infinity, 0x7C00, 0x7F80, F32_INF)
  ASC_OF_REALS(NegativeInfinity, 0xFC00, 0xFF80, F32_NEG_INF)
  ASC_OF_REALS(QuietNaN, 0x7E00, 0x7FC0, F32_NAN)
  ASC_OF_REALS(SignalingNaN, 0x7D00, 0x7FA0, 0x7FA00000)
  ASC_OF_REALS(DeNormMin, 1, 1, 1)
#undef ASC_OF_ALL
#undef ASC_OF_REALS
#undef ASC_LIMIT
};

}  // namespace AscendC
