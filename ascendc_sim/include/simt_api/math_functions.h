// The maths of threads on float and integers. Most of it is the C library's.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include <math.h>
#include <stdlib.h>

#include "simt_api/device_types.h"
#include "simt_api/math_constants.h"

// Templates, so that they give way where a C library or the learner has the name.
#define ASC_MATHS(name, parameters, ...)          \
  template <typename = void>                      \
  ASC_API float name parameters {                 \
    return ascendc_sim::simt::maths::__VA_ARGS__; \
  }
#define ASC_IN_C(name, Name) ASC_MATHS(name, (float x), name(x))
ASC_OWN_MATHS(ASC_IN_C)
ASC_MATHS(normcdfinvf, (float x), normcdfinvf(x))
ASC_MATHS(fdividef, (float x, float y), fdividef(x, y))
ASC_MATHS(rhypotf, (float x, float y), norm(x, y, 0, 0, true))
ASC_MATHS(norm3df, (float a, float b, float c), norm(a, b, c, 0, false))
ASC_MATHS(rnorm3df, (float a, float b, float c), norm(a, b, c, 0, true))
ASC_MATHS(norm4df, (float a, float b, float c, float d), norm(a, b, c, d, false))
ASC_MATHS(rnorm4df, (float a, float b, float c, float d), norm(a, b, c, d, true))
#undef ASC_IN_C
#undef ASC_MATHS

template <typename T>
ASC_API float normf(int n, T* a, ASC_SITE) {
  return ascendc_sim::simt::maths::norm(n, a, false, site);
}
template <typename T>
ASC_API float rnormf(int n, T* a, ASC_SITE) {
  return ascendc_sim::simt::maths::norm(n, a, true, site);
}
template <typename S, typename C>
ASC_API void sincospif(float x, S* s, C* c, ASC_SITE) {
  ascendc_sim::simt::maths::sincospif(x, s, c, site);
}

#ifdef ASC_FRONT_END
// The C library's take no pointer into an address space.
template <typename S, typename C>
void sincosf(float x, S* s, C* c);
template <typename T>
float modff(float x, T* n);
template <typename T>
float frexpf(float x, T* exp);
template <typename T>
float remquof(float x, float y, T* quo);
#endif

#define ASC_MIN_MAX(T, least, most)                     \
  constexpr T least(T a, T b) { return b < a ? b : a; } \
  constexpr T most(T a, T b) { return a < b ? b : a; }
ASC_MIN_MAX(char, min, max)
ASC_MIN_MAX(unsigned char, min, max)
ASC_MIN_MAX(short, min, max)
ASC_MIN_MAX(unsigned short, min, max)
ASC_MIN_MAX(long long, min, max)
ASC_MIN_MAX(unsigned long long, min, max)
ASC_MIN_MAX(unsigned int, umin, umax)
ASC_MIN_MAX(long long, llmin, llmax)
ASC_MIN_MAX(unsigned long long, ullmin, ullmax)
#undef ASC_MIN_MAX
#endif
