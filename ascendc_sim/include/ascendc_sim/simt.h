// SIMT on Ascend 950, as kernel_operator.h provides it: the C++ API.
#pragma once

#include "ascendc_sim/cast.h"
#include "ascendc_sim/simt/atomics.h"
#include "ascendc_sim/simt/calls.h"
#include "ascendc_sim/simt/maths.h"

#define ASC_SIMT ::ascendc_sim::simt

namespace AscendC::Simt {

using Dim3 = dim3;
enum class SatMode { NO_SAT, SAT };
using AscendC::PRINTF;
using AscendC::printf;

template <auto funcPtr, typename... Args>
ASC_API auto VF_CALL(Dim3 threadNums, Args&&... args) {
  ASC_SIMT::call_threads<funcPtr>(threadNums, __builtin_return_address(0), args...);
}

ASC_API int32_t GetWarpSize() { return ASC_SIMT::warpSize; }
ASC_API uint32_t GetBlockIdx() { return ASC_SIMT::blockIdx.x; }
ASC_API uint32_t GetBlockNum() { return ASC_SIMT::gridDim.x; }

template <int32_t dim = 0>
ASC_API uint32_t GetThreadNum() {
  return dim == 0 ? ASC_SIMT::blockDim.x : dim == 1 ? ASC_SIMT::blockDim.y : ASC_SIMT::blockDim.z;
}

template <int32_t dim = 0>
ASC_API uint32_t GetThreadIdx() {
  return dim == 0 ? ASC_SIMT::threadIdx.x : dim == 1 ? ASC_SIMT::threadIdx.y : ASC_SIMT::threadIdx.z;
}

ASC_API void ThreadBarrier(ASC_SITE) { ASC_SIMT::sync_block("ThreadBarrier", site); }
ASC_API void ThreadFence(ASC_SITE) { ASC_SIMT::fence("ThreadFence", true, site); }

#define ASC_IN_CPP(name, Name, ...) ASC_THREAD_ATOMIC(Name, __VA_ARGS__)
ASC_ATOMICS(ASC_IN_CPP)
#undef ASC_IN_CPP
ASC_COMPARE_AND_SWAP(AtomicCas)

ASC_API int32_t WarpAllSync(int32_t predicate, ASC_SITE) {
  return !ASC_SIMT::ballot("WarpAllSync", !predicate, 0, site);
}
ASC_API int32_t WarpAnySync(int32_t predicate, ASC_SITE) {
  return !!ASC_SIMT::ballot("WarpAnySync", predicate, 0, site);
}
ASC_API uint32_t WarpBallotSync(int32_t predicate, ASC_SITE) {
  return ASC_SIMT::ballot("WarpBallotSync", predicate, 0, site);
}
ASC_API uint32_t WarpActiveMask(ASC_SITE) { return ASC_SIMT::ballot("WarpActiveMask", true, 0, site); }
ASC_API int32_t Uni(int32_t predicate, ASC_SITE) {
  return WarpAllSync(predicate, site) | !WarpAnySync(predicate, site);
}

template <typename T, typename U, RoundMode roundMode, SatMode satMode = SatMode::NO_SAT>
ASC_API T Cast(U x, ASC_SITE) {
  constexpr auto kRounding = static_cast<ASC_SIMT::Rounding>(roundMode);
  if constexpr (std::is_class_v<U> && ascendc_sim::kDType<U> == ascendc_sim::DType::Other) {
    using Each = decltype(T::x);
    return {Cast<Each, decltype(x.x), roundMode, satMode>(x.x, site),
            Cast<Each, decltype(x.y), roundMode, satMode>(x.y, site)};
  } else {
    return ASC_SIMT::converted<T>(x, kRounding, satMode == SatMode::SAT, site);
  }
}

// clang-format off
#define ASC_SHUFFLE(Name, op, Argument, argument) \
  template <typename T> ASC_API T Name(T var, Argument argument, int32_t width = 32, ASC_SITE) { \
    return ASC_SIMT::exchanged(#Name, ASC_SIMT::WarpOp::op, var, argument, width, 0, site); \
  }
ASC_SHUFFLE(WarpShflSync, Shuffle, int32_t, srcLane)
ASC_SHUFFLE(WarpShflUpSync, ShuffleUp, uint32_t, delta)
ASC_SHUFFLE(WarpShflDownSync, ShuffleDown, uint32_t, delta)
ASC_SHUFFLE(WarpShflXorSync, ShuffleXor, int32_t, laneMask)
#undef ASC_SHUFFLE

#define ASC_THREAD_REDUCTION(Name, op) \
  template <typename T> ASC_API T Name(T val, ASC_SITE) { \
    static_assert(ascendc_sim::kIsOneOf<T, int32_t, uint32_t, half, float>, \
                  "ascendc:unsupported.simt-dtype call=" #Name ";accepted=int32_t, uint32_t, half, float"); \
    return ASC_SIMT::exchanged(#Name, ASC_SIMT::WarpOp::op, val, 0, 32, 0, site); \
  }
ASC_THREAD_REDUCTION(WarpReduceAddSync, Sum)
ASC_THREAD_REDUCTION(WarpReduceMaxSync, Max)
ASC_THREAD_REDUCTION(WarpReduceMinSync, Min)
#undef ASC_THREAD_REDUCTION

#define ASC_THREAD_UNARY(Name, function) \
  template <typename T> ASC_API T Name(T x) { \
    if constexpr (ascendc_sim::kIsOneOf<T, half2, bfloat16x2_t>) return {Name(x.x), Name(x.y)}; else return function(x); \
  }
#define ASC_OF_C(Name, name) ASC_THREAD_UNARY(Name, __builtin_##name##f)
#define ASC_OF_OURS(name, Name) ASC_THREAD_UNARY(Name, ASC_SIMT::maths::name)
ASC_OF_C(Round, round) ASC_OF_C(Rint, rint) ASC_OF_C(NearbyInt, nearbyint) ASC_OF_C(Floor, floor) ASC_OF_C(Ceil, ceil)
ASC_OF_C(Trunc, trunc) ASC_OF_C(Sin, sin) ASC_OF_C(Cos, cos) ASC_OF_C(Tan, tan) ASC_OF_C(Asin, asin) ASC_OF_C(Acos, acos)
ASC_OF_C(Atan, atan) ASC_OF_C(Sinh, sinh) ASC_OF_C(Cosh, cosh) ASC_OF_C(Tanh, tanh) ASC_OF_C(Asinh, asinh)
ASC_OF_C(Acosh, acosh) ASC_OF_C(Atanh, atanh) ASC_OF_C(Expm1, expm1) ASC_OF_C(Log, log) ASC_OF_C(Log2, log2)
ASC_OF_C(Log10, log10) ASC_OF_C(Log1p, log1p) ASC_OF_C(Logb, logb) ASC_OF_C(Cbrt, cbrt) ASC_OF_C(Erf, erf)
ASC_OF_C(Erfc, erfc) ASC_OF_C(Tgamma, tgamma) ASC_OF_C(Lgamma, lgamma)
ASC_OF_OURS(expf, Exp) ASC_OF_OURS(exp2f, Exp2) ASC_OF_OURS(exp10f, Exp10) ASC_OF_OURS(sqrtf, Sqrt)
ASC_OWN_MATHS(ASC_OF_OURS)
#undef ASC_OF_OURS
#undef ASC_OF_C
#undef ASC_THREAD_UNARY

#define ASC_THREAD_BINARY(Name, a, b, function) template <typename T> ASC_API T Name(T a, T b) { return function(a, b); }
ASC_THREAD_BINARY(Atan2, y, x, __builtin_atan2f)
ASC_THREAD_BINARY(Fdim, x, y, __builtin_fdimf)
ASC_THREAD_BINARY(Mod, x, y, __builtin_fmodf)
ASC_THREAD_BINARY(Remainder, x, y, __builtin_remainderf)
ASC_THREAD_BINARY(CopySign, x, y, __builtin_copysignf)
ASC_THREAD_BINARY(NextAfter, x, y, __builtin_nextafterf)
ASC_THREAD_BINARY(Hypot, x, y, __builtin_hypotf)
ASC_THREAD_BINARY(Pow, x, y, ASC_SIMT::maths::powf)
#undef ASC_THREAD_BINARY

template <typename T> ASC_API bool IsFinite(T x) { return __builtin_isfinite(float(x)); }
template <typename T> ASC_API bool IsNan(T x) { return __builtin_isnan(float(x)); }
template <typename T> ASC_API bool IsInf(T x) { return __builtin_isinf(float(x)); }
template <typename T> ASC_API int Ilogb(T x) { return ASC_SIMT::maths::ilogbf(x); }
template <typename T> ASC_API T J0(T x) { return ASC_SIMT::maths::jnf(0, x); }
template <typename T> ASC_API T J1(T x) { return ASC_SIMT::maths::jnf(1, x); }
template <typename T> ASC_API T Y0(T x) { return ASC_SIMT::maths::ynf(0, x); }
template <typename T> ASC_API T Y1(T x) { return ASC_SIMT::maths::ynf(1, x); }
template <typename T, typename U> ASC_API U Jn(T n, U x) { return ASC_SIMT::maths::jnf(n, x); }
template <typename T, typename U> ASC_API U Yn(T n, U x) { return ASC_SIMT::maths::ynf(n, x); }
template <typename T, typename U> ASC_API T ScaLbn(T x, U n) { return __builtin_scalblnf(x, n); }
template <typename T, typename U> ASC_API T Ldexp(T x, U exp) { return __builtin_ldexpf(x, exp); }
template <typename T, typename U> ASC_API T Frexp(T x, U& exp, ASC_SITE) { return ASC_SIMT::maths::frexpf(x, &exp, site); }
template <typename T, typename U> ASC_API T RemQuo(T x, T y, U* quo, ASC_SITE) { return ASC_SIMT::maths::remquof(x, y, quo, site); }
template <typename T> ASC_API void Sincos(T x, T& s, T& c, ASC_SITE) { ASC_SIMT::maths::sincosf(x, &s, &c, site); }
template <typename T> ASC_API void Sincospi(T x, T& s, T& c, ASC_SITE) { ASC_SIMT::maths::sincospif(x, &s, &c, site); }
template <typename T> ASC_API T Rhypot(T x, T y) { return ASC_SIMT::maths::norm(x, y, 0, 0, true); }
template <typename T> ASC_API T Norm3d(T a, T b, T c) { return ASC_SIMT::maths::norm(a, b, c, 0, false); }
template <typename T> ASC_API T Rnorm3d(T a, T b, T c) { return ASC_SIMT::maths::norm(a, b, c, 0, true); }
template <typename T> ASC_API T Norm4d(T a, T b, T c, T d) { return ASC_SIMT::maths::norm(a, b, c, d, false); }
template <typename T> ASC_API T Rnorm4d(T a, T b, T c, T d) { return ASC_SIMT::maths::norm(a, b, c, d, true); }
template <typename T, typename U> ASC_API float Norm(T n, U* a, ASC_SITE) { return ASC_SIMT::maths::norm(n, a, false, site); }
template <typename T, typename U> ASC_API float Rnorm(T n, U* a, ASC_SITE) { return ASC_SIMT::maths::norm(n, a, true, site); }
template <typename T> ASC_API T Brev(T x) { return ASC_SIMT::maths::reversed(x, 8 * sizeof x); }
template <typename T> ASC_API int32_t Popc(T x) { return __builtin_popcountll(ASC_SIMT::bits_of(x)); }
template <typename T> ASC_API int32_t Ffs(T x) { return __builtin_ffsll(x); }
template <typename T> ASC_API int32_t Clz(T x) { return 8 * sizeof x - (x == 0 ? 0 : 64 - __builtin_clzll(ASC_SIMT::bits_of(x))); }
template <typename T> ASC_API T BytePerm(T x, T y, T s) { return ASC_SIMT::maths::permuted(x, y, s); }
// clang-format on

template <typename T>
ASC_API T Abs(T x) {
  return x < T(0) ? T(-x) : x == T(0) ? T(0) : x;
}

template <typename T>
ASC_API T Max(T x, T y) {
  return std::is_integral_v<T> ? (x < y ? y : x) : T(ASC_SIMT::maths::extreme(x, y, true, false));
}

template <typename T>
ASC_API T Min(T x, T y) {
  return std::is_integral_v<T> ? (y < x ? y : x) : T(ASC_SIMT::maths::extreme(x, y, false, false));
}

template <typename T>
ASC_API T Fma(T x, T y, T z) {
  return ASC_SIMT::maths::fused(x, y, z);
}

template <typename T>
ASC_API T MulHi(T x, T y) {
  return sizeof x == 8 ? ASC_SIMT::maths::high_product(x, y, std::is_signed_v<T>)
                       : static_cast<uint64_t>(x) * static_cast<uint64_t>(y) >> 32;
}

template <typename T>
ASC_API T UintDiv(T dividend, T magic, T shift) {
  return (MulHi(dividend, magic) + dividend) >> shift;
}

}  // namespace AscendC::Simt

namespace AscendC {

template <typename T>
ASC_API void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  using Wide = unsigned __int128;
  for (shift = 0; Wide{1} << shift < divisor;) ++shift;
  magic = (((Wide{1} << shift) - divisor) << 8 * sizeof(T)) / divisor + 1;
}

}  // namespace AscendC
