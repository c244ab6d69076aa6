// The arithmetic of threads that the C library lacks, or does otherwise.
#pragma once

#include "ascendc_sim/simt/runtime.h"

// X(the C API's name, the C++ API's). Each takes a float and gives one.
// clang-format off
#define ASC_OWN_MATHS(X) \
  X(rsqrtf, Rsqrt) X(rcbrtf, Rcbrt) X(sinpif, Sinpi) X(cospif, Cospi) X(tanpif, Tanpi) X(erfinvf, Erfinv) \
  X(erfcinvf, Erfcinv) X(erfcxf, Erfcx) X(normcdff, Normcdf) X(cyl_bessel_i0f, CylBesselI0) \
  X(cyl_bessel_i1f, CylBesselI1)
// clang-format on

namespace ascendc_sim::simt {

// In the order of AscendC::RoundMode.
enum class Rounding : uint8_t { rn = 1, rd, ru, rna, rz, ro, rh };

// Between equal types, it rounds to a whole number.
uint64_t convert(DType to, DType from, uint64_t bits, Rounding rounding, bool saturates, Site site);

template <typename T>
using Fixed = std::conditional_t<std::is_same_v<T, long long>, int64_t,
                                 std::conditional_t<std::is_same_v<T, unsigned long long>, uint64_t, T>>;

template <typename To, typename From>
ASC_API To converted(From value, Rounding rounding, bool saturates = false, Site site = {}) {
  return from_bits<To>(convert(kDType<Fixed<To>>, kDType<Fixed<From>>, bits_of(value), rounding, saturates, site));
}

namespace maths {

#define ASC_THREAD_DECLARATION(name, Name) float name(float x);
ASC_OWN_MATHS(ASC_THREAD_DECLARATION)
#undef ASC_THREAD_DECLARATION

float normcdfinvf(float x);
float expf(float x);
float exp2f(float x);
float exp10f(float x);
float sqrtf(float x);
float powf(float x, float y);
float fdividef(float x, float y);
int64_t lrintf(float x);
int64_t llrintf(float x);
int64_t lroundf(float x);
int64_t llroundf(float x);
int ilogbf(float x);
float jnf(int n, float x);
float ynf(int n, float x);
void sincosf(float x, float* s, float* c, Site site);
void sincospif(float x, float* s, float* c, Site site);
float modff(float x, float* n, Site site);
float frexpf(float x, int* exp, Site site);
float remquof(float x, float y, int* quo, Site site);
// The length of a vector, or its reciprocal.
float norm(float a, float b, float c, float d, bool inverts);
float norm(int n, const float* a, bool inverts, Site site);

// Zero is greater than minus zero. A NaN loses, unless `keeps_nan`.
float extreme(float x, float y, bool is_max, bool keeps_nan);
// x * y + z, such that rounding it to a 16-bit float is the only rounding.
double fused(float x, float y, float z);

uint64_t high_product(uint64_t x, uint64_t y, bool is_signed);
uint64_t reversed(uint64_t x, int bits);
uint32_t permuted(uint32_t x, uint32_t y, uint32_t selector);

}  // namespace maths
}  // namespace ascendc_sim::simt
