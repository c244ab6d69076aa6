// Divs for int32_t. Atlas A2 divides only floats, which hold 24 bits of a quotient.
#pragma once

#include "atvoss/instructions.h"

namespace Atvoss::Detail {

// Rounds towards zero, as C++ does, and is exact for every operand.
template <int32_t divisor>
struct IntegerDivsOp {
  static_assert(divisor != 0, "ATVOSS: Divs cannot divide integers by 0");
  template <typename>
  using Result = int32_t;
  static constexpr bool kInPlace = true;
  static constexpr Needs kNeeds{0, 3};

  __aicore__ static Span Apply(const Local<int32_t>& dst, const Local<int32_t>& x, const Work& work) {
    const uint32_t count = work.count, apart = AscendC::AlignUp(count, TileSums::kBlock);
    const Local<int32_t> quotient = work.spare.ReinterpretCast<int32_t>(), rest = quotient[apart], other = rest[apart];
    // An estimate, and then one of its error, leave a remainder that is smaller than the divisor.
    Estimate(quotient, x, other, AscendC::RoundMode::CAST_TRUNC, count);
    Remainder(rest, x, quotient, count);
    Estimate(rest, rest, other, AscendC::RoundMode::CAST_RINT, count);
    AscendC::Add(quotient, quotient, rest, count);
    Remainder(rest, x, quotient, count);
    // Where the remainder's sign opposes the operand's, the quotient is one too far from zero.
    Sign(rest, rest, count);
    Sign(other, x, count);
    AscendC::Mul(rest, rest, other, count);
    AscendC::Mins(rest, rest, 0, count);
    AscendC::Mul(rest, rest, other, count);
    if constexpr (divisor > 0) {
      AscendC::Add(dst, quotient, rest, count);
    } else {
      AscendC::Sub(dst, quotient, rest, count);
    }
    return work.span;
  }

 private:
  __aicore__ static void Estimate(const Local<int32_t>& dst, const Local<int32_t>& x, const Local<int32_t>& spare,
                                  AscendC::RoundMode mode, uint32_t count) {
    const Local<float> real = spare.ReinterpretCast<float>();
    AscendC::Cast(real, x, AscendC::RoundMode::CAST_RINT, count);
    AscendC::Muls(real, real, 1.0f / divisor, count);
    AscendC::Cast(dst, real, mode, count);
  }

  // The product may wrap, and the difference then wraps back.
  __aicore__ static void Remainder(const Local<int32_t>& dst, const Local<int32_t>& x, const Local<int32_t>& quotient,
                                   uint32_t count) {
    AscendC::Muls(dst, quotient, divisor, count);
    AscendC::Sub(dst, x, dst, count);
  }

  __aicore__ static void Sign(const Local<int32_t>& dst, const Local<int32_t>& x, uint32_t count) {
    AscendC::Mins(dst, x, 1, count);
    AscendC::Maxs(dst, dst, -1, count);
  }
};

}  // namespace Atvoss::Detail
