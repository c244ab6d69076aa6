// The operators and functions that build expressions.
#pragma once

#include "atvoss/expression.h"
#include "atvoss/instructions.h"

namespace Atvoss {
namespace Detail {

template <typename T>
inline constexpr bool kIsExpression = false;
template <typename Node>
inline constexpr bool kIsExpression<Expression<Node>> = true;

template <typename A, typename B>
using IfEitherIsExpression = std::enable_if_t<kIsExpression<A> || kIsExpression<B>, int>;

template <typename Op, typename A>
__host_aicore__ constexpr auto Applied(const A& a) {
  return Expression<Unary<Op, NodeOf<A>>>{{NodeFor<A>::Of(a)}};
}

template <typename Op, typename A, typename B>
__host_aicore__ constexpr auto Applied(const A& a, const B& b) {
  return Expression<Binary<Op, NodeOf<A>, NodeOf<B>>>{{NodeFor<A>::Of(a), NodeFor<B>::Of(b)}};
}

}  // namespace Detail

#define ATVOSS_OPERATOR(symbol, Op)                                         \
  template <typename A, typename B, Detail::IfEitherIsExpression<A, B> = 0> \
  __host_aicore__ constexpr auto operator symbol(const A& a, const B& b) {  \
    return Detail::Applied<Detail::Op>(a, b);                               \
  }
ATVOSS_OPERATOR(+, Plus)
ATVOSS_OPERATOR(-, Minus)
ATVOSS_OPERATOR(*, Times)
ATVOSS_OPERATOR(/, Over)
#undef ATVOSS_OPERATOR

template <typename A>
__host_aicore__ constexpr auto Exp(const A& a) {
  return Detail::Applied<Detail::ExpOp>(a);
}

template <typename A>
__host_aicore__ constexpr auto Sqrt(const A& a) {
  return Detail::Applied<Detail::SqrtOp>(a);
}

template <typename A>
__host_aicore__ constexpr auto Abs(const A& a) {
  return Detail::Applied<Detail::AbsOp>(a);
}

template <auto exponent, typename A>
__host_aicore__ constexpr auto Power(const A& a) {
  static_assert(std::is_integral_v<decltype(exponent)>, "ATVOSS: the exponent of Power must be an integer");
  return Detail::Applied<Detail::PowerOp<static_cast<int64_t>(exponent)>>(a);
}

template <auto divisor, typename A>
__host_aicore__ constexpr auto Divs(const A& a) {
  return Detail::Applied<Detail::Over>(a, divisor);
}

template <CastMode mode, typename To, typename A>
__host_aicore__ constexpr auto Cast(const A& a) {
  return Detail::Applied<Detail::CastOp<mode, To>>(a);
}

// Within each tile: AR gives one sum for each row, RA one for each column.
template <Pattern pattern, typename A>
__host_aicore__ constexpr auto ReduceSum(const A& a) {
  return Detail::Applied<Detail::ReduceSumOp<pattern>>(a);
}

// Back to a whole tile: AB repeats each row's value along it, BA repeats one row.
template <Pattern pattern, typename A>
__host_aicore__ constexpr auto Broadcast(const A& a) {
  return Detail::Applied<Detail::BroadcastOp<pattern>>(a);
}

}  // namespace Atvoss
