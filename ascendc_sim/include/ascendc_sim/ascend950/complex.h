// The complex elements of Ascend 950.
#pragma once

#include "ascendc_sim/dtype.h"
#include "ascendc_sim/site.h"

namespace AscendC {

template <typename T>
struct Complex {
  using EleType = T;

  ASC_API Complex() : real(0), imag(0) {}
  ASC_API Complex(T realPart, T imagPart) : real(realPart), imag(imagPart) {}
  template <typename U, std::enable_if_t<std::is_convertible_v<U, T>, int> = 0>
  ASC_API Complex(U realPart) : real(realPart), imag(0) {}
  ASC_API bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  T real;
  T imag;
};

}  // namespace AscendC

using complex32 = AscendC::Complex<half>;
using complex64 = AscendC::Complex<float>;

namespace ascendc_sim {

template <>
inline constexpr DType kDType<complex32> = DType::Complex32;
template <>
inline constexpr DType kDType<complex64> = DType::Complex64;

}  // namespace ascendc_sim
