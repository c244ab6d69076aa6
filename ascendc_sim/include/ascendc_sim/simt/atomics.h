// The atomic operations of threads, for both of the APIs that spell them.
#pragma once

#include "ascendc_sim/simt/runtime.h"

// clang-format off
#define ASC_ATOMIC_INTEGERS int32_t, uint32_t, int64_t, uint64_t
// X(the C API's name, the C++ API's, the operation, its types...). Compare-and-swap has one more parameter.
#define ASC_ATOMICS(X) \
  X(asc_atomic_add, AtomicAdd, Add, ASC_ATOMIC_INTEGERS, float, half, bfloat16_t, half2, bfloat16x2_t) \
  X(asc_atomic_sub, AtomicSub, Sub, ASC_ATOMIC_INTEGERS, float, half2, bfloat16x2_t) \
  X(asc_atomic_exch, AtomicExch, Exch, ASC_ATOMIC_INTEGERS, float, half2, bfloat16x2_t) \
  X(asc_atomic_max, AtomicMax, Max, ASC_ATOMIC_INTEGERS, float, half, bfloat16_t, half2, bfloat16x2_t) \
  X(asc_atomic_min, AtomicMin, Min, ASC_ATOMIC_INTEGERS, float, half, bfloat16_t, half2, bfloat16x2_t) \
  X(asc_atomic_inc, AtomicInc, Inc, uint32_t, uint64_t) \
  X(asc_atomic_dec, AtomicDec, Dec, uint32_t, uint64_t) \
  X(asc_atomic_and, AtomicAnd, And, ASC_ATOMIC_INTEGERS) \
  X(asc_atomic_or, AtomicOr, Or, ASC_ATOMIC_INTEGERS) \
  X(asc_atomic_xor, AtomicXor, Xor, ASC_ATOMIC_INTEGERS)

#define ASC_ATOMIC_BODY(name, op, compared, ...) \
  static_assert(ascendc_sim::kIsOneOf<T, __VA_ARGS__>, \
                "ascendc:unsupported.simt-dtype call=" #name ";accepted=" ASC_QUOTED(__VA_ARGS__)); \
  return ascendc_sim::simt::updated(#name, ascendc_sim::simt::AtomicOp::op, address, value, compared, site);
#define ASC_THREAD_ATOMIC(name, op, ...) \
  template <typename T> \
  ASC_API ascendc_sim::simt::Plain<T> name(T* address, ascendc_sim::simt::Plain<T> value, ASC_SITE) { \
    ASC_ATOMIC_BODY(name, op, value, __VA_ARGS__) \
  }
#define ASC_COMPARE_AND_SWAP(name) \
  template <typename T> \
  ASC_API ascendc_sim::simt::Plain<T> name(T* address, ascendc_sim::simt::Plain<T> expected, \
                                           ascendc_sim::simt::Plain<T> value, ASC_SITE) { \
    ASC_ATOMIC_BODY(name, Cas, expected, ASC_ATOMIC_INTEGERS, float, half2, bfloat16x2_t) \
  }
// clang-format on
