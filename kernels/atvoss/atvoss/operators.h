// The operators and functions that build expressions.
#pragma once

#include "atvoss/expression.h"
#include "atvoss/instructions.h"
#include "atvoss/integer_division.h"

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

template <CastMode mode>
struct CastIn {
  template <typename To>
  using OpTo = CastOp<mode, To>;
};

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
  using Node = Detail::NodeOf<A>;
  if constexpr (std::is_same_v<typename Node::Element, int32_t> && Node::kKind != Detail::Kind::Scalar) {
    return Detail::Applied<Detail::IntegerDivsOp<divisor>>(a);
  } else {
    return Detail::Applied<Detail::Over>(a, divisor);
  }
}

// Without `To`, it casts to the type of the tensor that it is assigned to.
template <CastMode mode = CastMode::CAST_ROUND, typename To = void, typename A>
__host_aicore__ constexpr auto Cast(const A& a) {
  if constexpr (std::is_void_v<To>) {
    return Detail::OpenCast<Detail::CastIn<mode>::template OpTo, Detail::NodeOf<A>>{Detail::NodeFor<A>::Of(a)};
  } else {
    return Detail::Applied<Detail::CastOp<mode, To>>(a);
  }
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

// Programs write `Divs<2>(x)` without the namespace. Before C++20, g++ reads that as a call only if it can see some
// template of the name. These match no call; the operand's namespace then supplies the real ones.
namespace AtvossTemplateNames {
template <typename Never>
void Broadcast(typename Never::Unused);
template <typename Never>
void Cast(typename Never::Unused);
template <typename Never>
void Divs(typename Never::Unused);
template <typename Never>
void Power(typename Never::Unused);
template <typename Never>
void ReduceSum(typename Never::Unused);
}  // namespace AtvossTemplateNames
using namespace AtvossTemplateNames;
