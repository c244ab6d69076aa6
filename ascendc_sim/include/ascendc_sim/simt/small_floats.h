// The functions that half and bfloat16_t both have, each also for pairs.
#pragma once

#include "ascendc_sim/simt/maths.h"

#define ASC_SIMT ::ascendc_sim::simt

namespace ascendc_sim::simt {

// Some of half's functions take and give no subnormal numbers.
ASC_API half flushed(half x) { return (bits_of(x) & 0x7C00) == 0 ? from_bits<half>(bits_of(x) & 0x8000) : x; }
ASC_API bfloat16_t flushed(bfloat16_t x) { return x; }

}  // namespace ascendc_sim::simt

// clang-format off
#define ASC_ROUNDINGS(X, ...) X(rn, __VA_ARGS__) X(rz, __VA_ARGS__) X(rd, __VA_ARGS__) X(ru, __VA_ARGS__) X(rna, __VA_ARGS__)
#define ASC_THREAD_CONVERSION(mode, name, To, From) \
  ASC_API To name##_##mode(From x) { return ASC_SIMT::converted<To>(x, ASC_SIMT::Rounding::mode); }
#define ASC_SATURATING_CONVERSION(mode, name, To, From) \
  ASC_THREAD_CONVERSION(mode, name, To, From) \
  ASC_API To name##_##mode##_sat(From x) { return ASC_SIMT::converted<To>(x, ASC_SIMT::Rounding::mode, true); }
#define ASC_PAIR_CONVERSION(mode, name, T2, each) \
  ASC_API T2 name##_##mode(float2 x) { return {each##_##mode(x.x), each##_##mode(x.y)}; } \
  ASC_API T2 name##_##mode##_sat(float2 x) { return {each##_##mode##_sat(x.x), each##_##mode##_sat(x.y)}; }
// `word` is how the names spell T.
#define ASC_INTEGER_CONVERSIONS(word, T, FROM_32_BITS) \
  ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __##word##2##word, T, T) \
  ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __##word##2int, int, T) \
  ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __##word##2uint, unsigned int, T) \
  ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __##word##2ll, long long, T) \
  ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __##word##2ull, unsigned long long, T) \
  ASC_ROUNDINGS(FROM_32_BITS, __int2##word, T, int) \
  ASC_ROUNDINGS(FROM_32_BITS, __uint2##word, T, unsigned int) \
  ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __ll2##word, T, long long) \
  ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __ull2##word, T, unsigned long long)

#define ASC_SMALL_UNARY(T, T2, name, result) \
  ASC_API T h##name(T x) { return result; } \
  ASC_API T2 h2##name(T2 x) { return {h##name(x.x), h##name(x.y)}; }
#define ASC_SMALL_BINARY(T, T2, name, suffix, result) \
  ASC_API T name##suffix(T x, T y) { return result; } \
  ASC_API T2 name##x2##suffix(T2 x, T2 y) { return {name##suffix(x.x, y.x), name##suffix(x.y, y.y)}; }
#define ASC_SMALL_TEST(T, T2, name, holds, holds_in_pairs) \
  ASC_API bool __h##name(T x, T y) { const float a = x, b = y; return holds; } \
  ASC_API unsigned int __h##name##x2_mask(T2 x, T2 y) { \
    const auto mask = [](float a, float b) { return (holds_in_pairs) ? 0xFFFFu : 0; }; \
    return mask(x.x, y.x) | mask(x.y, y.y) << 16; \
  } \
  ASC_API bool __hb##name##x2(T2 x, T2 y) { return __h##name##x2_mask(x, y) == ~0u; } \
  ASC_API T2 __h##name##x2(T2 x, T2 y) { \
    const unsigned int mask = __h##name##x2_mask(x, y); \
    return {T(mask & 1), T(mask >> 31)}; \
  }
// With a `u`, a NaN makes it true.
#define ASC_SMALL_TESTS(T, T2, name, op) \
  ASC_SMALL_TEST(T, T2, name, a op b, a op b && a == a && b == b) \
  ASC_SMALL_TEST(T, T2, name##u, a op b || a != a || b != b, a op b || a != a || b != b)

// `word` and `word2` are how the names spell T and T2.
#define ASC_SMALL_FLOAT(T, T2, word, word2) \
  ASC_SMALL_UNARY(T, T2, cos, __builtin_cosf(x)) \
  ASC_SMALL_UNARY(T, T2, sin, __builtin_sinf(x)) \
  ASC_SMALL_UNARY(T, T2, tanh, __builtin_tanhf(x)) \
  ASC_SMALL_UNARY(T, T2, exp, ASC_SIMT::flushed(T(ASC_SIMT::maths::expf(x)))) \
  ASC_SMALL_UNARY(T, T2, exp2, ASC_SIMT::flushed(T(ASC_SIMT::maths::exp2f(x)))) \
  ASC_SMALL_UNARY(T, T2, exp10, ASC_SIMT::flushed(T(ASC_SIMT::maths::exp10f(x)))) \
  ASC_SMALL_UNARY(T, T2, log, __builtin_logf(x)) \
  ASC_SMALL_UNARY(T, T2, log2, __builtin_log2f(x)) \
  ASC_SMALL_UNARY(T, T2, log10, __builtin_log10f(x)) \
  ASC_SMALL_UNARY(T, T2, sqrt, ASC_SIMT::maths::sqrtf(ASC_SIMT::flushed(x))) \
  ASC_SMALL_UNARY(T, T2, rsqrt, ASC_SIMT::maths::rsqrtf(x)) \
  ASC_SMALL_UNARY(T, T2, rcp, 1.0f / x) \
  ASC_SMALL_UNARY(T, T2, floor, __builtin_floorf(x)) \
  ASC_SMALL_UNARY(T, T2, rint, __builtin_rintf(x)) \
  ASC_SMALL_UNARY(T, T2, ceil, __builtin_ceilf(x)) \
  ASC_SMALL_UNARY(T, T2, trunc, __builtin_truncf(x)) \
  ASC_SMALL_BINARY(T, T2, __hadd, , x + y) \
  ASC_SMALL_BINARY(T, T2, __hsub, , x - y) \
  ASC_SMALL_BINARY(T, T2, __hmul, , x * y) \
  ASC_SMALL_BINARY(T, T2, __hdiv, , ASC_SIMT::flushed(T(ASC_SIMT::flushed(x) / ASC_SIMT::flushed(y)))) \
  ASC_SMALL_BINARY(T, T2, __hmax, , ASC_SIMT::maths::extreme(x, y, true, false)) \
  ASC_SMALL_BINARY(T, T2, __hmin, , ASC_SIMT::maths::extreme(x, y, false, false)) \
  ASC_SMALL_BINARY(T, T2, __hmax, _nan, ASC_SIMT::maths::extreme(x, y, true, true)) \
  ASC_SMALL_BINARY(T, T2, __hmin, _nan, ASC_SIMT::maths::extreme(x, y, false, true)) \
  ASC_SMALL_TESTS(T, T2, eq, ==) \
  ASC_SMALL_TESTS(T, T2, ne, !=) \
  ASC_SMALL_TESTS(T, T2, le, <=) \
  ASC_SMALL_TESTS(T, T2, ge, >=) \
  ASC_SMALL_TESTS(T, T2, lt, <) \
  ASC_SMALL_TESTS(T, T2, gt, >) \
  ASC_API bool __hisnan(T x) { return __builtin_isnan(float(x)); } \
  ASC_API bool __hisinf(T x) { return __builtin_isinf(float(x)); } \
  ASC_API T2 __isnanx2(T2 x) { return {T(__hisnan(x.x)), T(__hisnan(x.y))}; } \
  ASC_API T __habs(T x) { return __builtin_fabsf(x); } \
  ASC_API T2 __habsx2(T2 x) { return {__habs(x.x), __habs(x.y)}; } \
  ASC_API T __hneg(T x) { return -x; } \
  ASC_API T2 __hnegx2(T2 x) { return -x; } \
  ASC_API T __hfma(T x, T y, T z) { return ASC_SIMT::maths::fused(x, y, z); } \
  ASC_API T2 __hfmax2(T2 x, T2 y, T2 z) { return {__hfma(x.x, y.x, z.x), __hfma(x.y, y.y, z.y)}; } \
  ASC_API T __hfma_relu(T x, T y, T z) { return __hmax_nan(__hfma(x, y, z), T(0)); } \
  ASC_API T2 __hfmax2_relu(T2 x, T2 y, T2 z) { return {__hfma_relu(x.x, y.x, z.x), __hfma_relu(x.y, y.y, z.y)}; } \
  ASC_API T2 __hcmadd(T2 x, T2 y, T2 z) { \
    return {__hfma(-x.y, y.y, __hfma(x.x, y.x, z.x)), __hfma(x.y, y.x, __hfma(x.x, y.y, z.y))}; \
  } \
  ASC_API T __float2##word(float x) { return x; } \
  ASC_API float __##word##2float(T x) { return x; } \
  ASC_API T __ushort_as_##word(unsigned short x) { return ASC_SIMT::from_bits<T>(x); } \
  ASC_ROUNDINGS(ASC_SATURATING_CONVERSION, __float2##word, T, float) \
  ASC_ROUNDINGS(ASC_PAIR_CONVERSION, __float22##word2, T2, __float2##word) \
  ASC_API T2 make_##word2(T x, T y) { return {x, y}; } \
  ASC_API T2 __halves2##word2(T x, T y) { return {x, y}; } \
  ASC_API T2 __floats2##word2##_rn(float x, float y) { return {T(x), T(y)}; } \
  ASC_API float2 __##word2##2float2(T2 x) { return {x.x, x.y}; } \
  ASC_API float __low2float(T2 x) { return x.x; } \
  ASC_API float __high2float(T2 x) { return x.y; } \
  ASC_API T __low2##word(T2 x) { return x.x; } \
  ASC_API T __high2##word(T2 x) { return x.y; } \
  ASC_API T2 __low2##word2(T2 x) { return {x.x, x.x}; } \
  ASC_API T2 __high2##word2(T2 x) { return {x.y, x.y}; } \
  ASC_API T2 __lows2##word2(T2 x, T2 y) { return {x.x, y.x}; } \
  ASC_API T2 __highs2##word2(T2 x, T2 y) { return {x.y, y.y}; } \
  ASC_API T2 __lowhigh2highlow(T2 x) { return {x.y, x.x}; }

#define ASC_SHUFFLES(T) \
  ASC_API T asc_shfl(T var, int32_t src_lane, int32_t width = 32, ASC_SITE) { \
    return ASC_SIMT::exchanged("asc_shfl", ASC_SIMT::WarpOp::Shuffle, var, src_lane, width, 0, site); \
  } \
  ASC_API T asc_shfl_up(T var, uint32_t delta, int32_t width = 32, ASC_SITE) { \
    return ASC_SIMT::exchanged("asc_shfl_up", ASC_SIMT::WarpOp::ShuffleUp, var, delta, width, 0, site); \
  } \
  ASC_API T asc_shfl_down(T var, uint32_t delta, int32_t width = 32, ASC_SITE) { \
    return ASC_SIMT::exchanged("asc_shfl_down", ASC_SIMT::WarpOp::ShuffleDown, var, delta, width, 0, site); \
  } \
  ASC_API T asc_shfl_xor(T var, int32_t lane_mask, int32_t width = 32, ASC_SITE) { \
    return ASC_SIMT::exchanged("asc_shfl_xor", ASC_SIMT::WarpOp::ShuffleXor, var, lane_mask, width, 0, site); \
  }
#define ASC_WARP_REDUCTION(T, name, op) \
  ASC_API T name(T src, ASC_SITE) { return ASC_SIMT::exchanged(#name, ASC_SIMT::WarpOp::op, src, 0, 32, 0, site); }
#define ASC_WARP_REDUCTIONS(T) \
  ASC_WARP_REDUCTION(T, asc_reduce_add, Sum) \
  ASC_WARP_REDUCTION(T, asc_reduce_max, Max) \
  ASC_WARP_REDUCTION(T, asc_reduce_min, Min)
// clang-format on
