// The types that SIMT code has without any #include: dim3, the short vectors, and arithmetic on the 16-bit floats.
#pragma once

#include "ascendc_sim/float16.h"
#include "ascendc_sim/narrow_floats.h"
#include "ascendc_sim/site.h"

struct dim3 {
  ASC_API constexpr dim3(unsigned int x = 1, unsigned int y = 1, unsigned int z = 1) : x(x), y(y), z(z) {}

  unsigned int x, y, z;
};

// X(name, element)
// clang-format off
#define ASC_SHORT_VECTORS(X) \
  X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) X(int, int) \
  X(uint, unsigned int) X(long, long) X(ulong, unsigned long) X(longlong, long long) X(ulonglong, unsigned long long) \
  X(float, float)

#define ASC_SHORT_VECTOR(name, T) \
  struct __attribute__((aligned(2 * sizeof(T)))) name##2 { T x, y; }; \
  struct __attribute__((aligned(4 * sizeof(T)))) name##3 { T x, y, z; }; \
  struct __attribute__((aligned(4 * sizeof(T)))) name##4 { T x, y, z, w; };
ASC_SHORT_VECTORS(ASC_SHORT_VECTOR)
#undef ASC_SHORT_VECTOR

struct __attribute__((aligned(4))) half2 { half x, y; };
struct __attribute__((aligned(4))) bfloat16x2_t { bfloat16_t x, y; };
struct __attribute__((aligned(2))) hifloat8x2_t { ascendc_sim::hifloat8_t x, y; };
struct __attribute__((aligned(2))) float8_e4m3x2_t { ascendc_sim::fp8_e4m3fn_t x, y; };
struct __attribute__((aligned(2))) float8_e5m2x2_t { ascendc_sim::fp8_e5m2_t x, y; };
// clang-format on

namespace ascendc_sim::simt {

constexpr int64_t kUsualThreads = 1024;  // without __launch_bounds__

constexpr int64_t threads_for_registers(int registers) {
  return registers <= 16 ? 2048 : registers <= 32 ? 1024 : registers <= 64 ? 512 : 256;
}

template <typename T>
using IfPair = std::enable_if_t<std::is_same_v<T, half2> || std::is_same_v<T, bfloat16x2_t>, T>;

template <typename T>
constexpr bool kStaysBFloat16 = std::is_same_v<T, bfloat16_t> || std::is_integral_v<T>;

template <typename A, typename B>
using IfBFloat16Arithmetic = std::enable_if_t<kStaysBFloat16<A> && kStaysBFloat16<B> &&
                                                  (std::is_same_v<A, bfloat16_t> || std::is_same_v<B, bfloat16_t>),
                                              bfloat16_t>;

}  // namespace ascendc_sim::simt

#define ASC_UPDATE(object, value) \
  ASC_TOUCH(object, false);       \
  ASC_TOUCH(object, true);        \
  const auto before = object;     \
  object = value

#define ASC_PAIR_OPERATOR(op)                                          \
  template <typename T>                                                \
  ASC_API ascendc_sim::simt::IfPair<T> operator op(T a, T b) {         \
    return {a.x op b.x, a.y op b.y};                                   \
  }                                                                    \
  template <typename T>                                                \
  ASC_API ascendc_sim::simt::IfPair<T>& operator op## = (T & a, T b) { \
    ASC_UPDATE(a, before op b);                                        \
    return a;                                                          \
  }
ASC_PAIR_OPERATOR(+)
ASC_PAIR_OPERATOR(-)
ASC_PAIR_OPERATOR(*)
ASC_PAIR_OPERATOR(/)
#undef ASC_PAIR_OPERATOR

template <typename T>
ASC_API ascendc_sim::simt::IfPair<T> operator-(T a) {
  return {-a.x, -a.y};
}

#define ASC_STEP(T, op, stepped)     \
  ASC_API T& operator op(T& a) {     \
    ASC_UPDATE(a, stepped);          \
    return a;                        \
  }                                  \
  ASC_API T operator op(T& a, int) { \
    ASC_UPDATE(a, stepped);          \
    return before;                   \
  }
#define ASC_STEPS(T, one) ASC_STEP(T, ++, before + one) ASC_STEP(T, --, before - one)

#ifndef ASC_FRONT_END
#define ASC_BFLOAT16_OPERATOR(op)                                                 \
  template <typename A, typename B>                                               \
  constexpr ascendc_sim::simt::IfBFloat16Arithmetic<A, B> operator op(A a, B b) { \
    return static_cast<float>(a) op static_cast<float>(b);                        \
  }                                                                               \
  template <typename B>                                                           \
  ASC_API bfloat16_t& operator op## = (bfloat16_t & a, B b) {                     \
    ASC_UPDATE(a, static_cast<float>(before) op static_cast<float>(b));           \
    return a;                                                                     \
  }
ASC_BFLOAT16_OPERATOR(+)
ASC_BFLOAT16_OPERATOR(-)
ASC_BFLOAT16_OPERATOR(*)
ASC_BFLOAT16_OPERATOR(/)
#undef ASC_BFLOAT16_OPERATOR

constexpr bfloat16_t operator-(bfloat16_t a) { return -static_cast<float>(a); }

ASC_STEPS(half, 1)
ASC_STEPS(bfloat16_t, 1)
#endif
ASC_STEPS(half2, (half2{1, 1}))
ASC_STEPS(bfloat16x2_t, (bfloat16x2_t{1, 1}))
#undef ASC_STEPS
#undef ASC_STEP
#undef ASC_UPDATE
