// `dst = a + b` on whole tensors: the instruction with the destination's size as its count.
#pragma once

#include "ascendc_sim/elementwise.h"
#include "ascendc_sim/select.h"

namespace ascendc_sim {

// An operand that remembers its line: operators cannot take the hidden site parameter.
template <typename T>
struct SitedTensor {
  using Self = SitedTensor;  // keeps T from being deduced here
  ASC_API SitedTensor(const AscendC::LocalTensor<T>& operand, ASC_SITE) : tensor(operand), where(site) {}
  AscendC::LocalTensor<T> tensor;
  Site where;
};

}  // namespace ascendc_sim

#define ASC_TENSOR_OPERATOR(op, Name, call)                                                                   \
  template <typename T>                                                                                       \
  struct Name {                                                                                               \
    using IsTensorExpression = void;                                                                          \
    template <typename U>                                                                                     \
    ASC_API void assign_to(const LocalTensor<U>& dst) const {                                                 \
      call;                                                                                                   \
    }                                                                                                         \
    LocalTensor<T> a, b;                                                                                      \
    ascendc_sim::Site site;                                                                                   \
  };                                                                                                          \
  template <typename T>                                                                                       \
  ASC_API Name<T> operator op(const LocalTensor<T>& a, const typename ascendc_sim::SitedTensor<T>::Self& b) { \
    return {a, b.tensor, b.where};                                                                            \
  }
#define ASC_ARITHMETIC(op, name) ASC_TENSOR_OPERATOR(op, Pending##name, name(dst, a, b, dst.GetSize(), site))
#define ASC_COMPARISON(op, mode)                                                                         \
  ASC_TENSOR_OPERATOR(op, Pending##mode,                                                                 \
                      if constexpr (ASC_ARCHITECTURE != 3510) ASC_ACCEPTS_ONLY(Compare, T, half, float); \
                      Compare(dst, a, b, CMPMODE::mode, a.GetSize(), site))

namespace AscendC {

ASC_ARITHMETIC(+, Add)
ASC_ARITHMETIC(-, Sub)
ASC_ARITHMETIC(*, Mul)
ASC_ARITHMETIC(/, Div)
ASC_TENSOR_OPERATOR(&, PendingAnd, And(dst, a, b, ASC_ARCHITECTURE == 3510 ? dst.GetSize() : dst.GetLength() / 2, site))
ASC_TENSOR_OPERATOR(|, PendingOr, Or(dst, a, b, ASC_ARCHITECTURE == 3510 ? dst.GetSize() : dst.GetLength() / 2, site))
ASC_COMPARISON(<, LT)
ASC_COMPARISON(>, GT)
ASC_COMPARISON(<=, LE)
ASC_COMPARISON(>=, GE)
ASC_COMPARISON(==, EQ)
ASC_COMPARISON(!=, NE)

}  // namespace AscendC

#undef ASC_COMPARISON
#undef ASC_ARITHMETIC
#undef ASC_TENSOR_OPERATOR
