// Expressions. An operator computes nothing: it returns a node whose type records what is to be done.
#pragma once

#include "kernel_operator.h"

namespace Atvoss {

// Release 8.5 spells them in lower case.
enum class ParamUsage { IN, OUT, IN_OUT, in = IN, out = OUT, in_out = IN_OUT };

namespace Detail {

constexpr uint32_t kMostSlots = 64;  // placeholders, and temporaries: one bit of a mask for each

// The compiler's own min and max are for a running kernel. These serve the host and constant expressions too.
template <typename T>
__host_aicore__ constexpr T Least(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
__host_aicore__ constexpr T Most(T a, T b) {
  return a < b ? b : a;
}

// What an expression needs from the kernel that runs it.
struct Needs {
  uint64_t temporaries = 0;  // bit N - 1 stands for temporary N
  uint32_t scratch = 0;      // buffers for intermediate results
  uint32_t widest = 1;       // bytes of an element
  uint32_t narrowest = 8;
  bool rows = false;    // whether it treats a tile as a matrix
  uint32_t params = 0;  // the highest placeholder number

  __host_aicore__ constexpr Needs operator|(const Needs& other) const {
    return {temporaries | other.temporaries,   Most(scratch, other.scratch), Most(widest, other.widest),
            Least(narrowest, other.narrowest), rows || other.rows,           Most(params, other.params)};
  }
  // The same, while `held` scratch buffers hold other results.
  __host_aicore__ constexpr Needs Beside(uint32_t held) const {
    return {temporaries, scratch + held, widest, narrowest, rows, params};
  }
};

template <typename T>
inline constexpr Needs kNeedsOf{0, 0, sizeof(T), sizeof(T)};

template <typename T>
struct Declared {
  using Element = T;
  static constexpr bool kIsTensor = false;
};
template <typename T>
struct Declared<AscendC::LocalTensor<T>> {
  using Element = T;
  static constexpr bool kIsTensor = true;
};

// A scalar lives in a register, a variable in a buffer of its own, and a computed tensor in scratch.
enum class Kind { Scalar, Variable, Computed, Statement };

template <typename A, typename B>
using FirstFound = std::conditional_t<std::is_void_v<A>, B, A>;

// Every node has Element, kKind, kNeeds, and Find<N>: the node of placeholder N within it, or void.
template <size_t N, typename T, ParamUsage usage>
struct Param {
  static_assert(1 <= N && N <= kMostSlots, "ATVOSS: placeholders are numbered from 1, up to 64");
  static_assert(Declared<T>::kIsTensor || usage == ParamUsage::IN, "ATVOSS: only a Tensor can be an output");
  using Element = typename Declared<T>::Element;
  static constexpr Kind kKind = Declared<T>::kIsTensor ? Kind::Variable : Kind::Scalar;
  static constexpr Needs kNeeds = (Declared<T>::kIsTensor ? kNeedsOf<Element> : Needs{}) | Needs{0, 0, 1, 8, false, N};
  static constexpr ParamUsage kUsage = usage;
  template <size_t wanted>
  using Find = std::conditional_t<wanted == N, Param, void>;
};

template <size_t N, typename T>
struct Temporary {
  static_assert(1 <= N && N <= kMostSlots, "ATVOSS: temporaries are numbered from 1, up to 64");
  using Element = T;
  static constexpr Kind kKind = Kind::Variable;
  static constexpr Needs kNeeds = kNeedsOf<T> | Needs{uint64_t{1} << (N - 1)};
  static constexpr ParamUsage kUsage = ParamUsage::IN_OUT;
  template <size_t>
  using Find = void;
};

template <typename T>
struct Literal {
  using Element = T;
  static constexpr Kind kKind = Kind::Scalar;
  static constexpr Needs kNeeds{};
  template <size_t>
  using Find = void;
  T value;
};

// Scratch buffers that hold a node's result while its parent is computed.
template <typename Node>
inline constexpr uint32_t kHeld = Node::kKind == Kind::Computed ? 1 : 0;

// What it takes to have a node's result in a buffer.
template <typename Node>
inline constexpr Needs kNeedsAsOperand =
    Node::kKind == Kind::Variable ? Node::kNeeds : Node::kNeeds | kNeedsOf<typename Node::Element> | Needs{0, 1};

// An operation has kNeeds, for the scratch that it uses itself, and kInPlace: whether it may overwrite its operand.
template <typename Op, typename A>
struct Unary {
  using Element = typename Op::template Result<typename A::Element>;
  static constexpr Kind kKind = Kind::Computed;
  static constexpr uint32_t kOperandAt = Op::kInPlace ? 0 : 1;
  static constexpr uint32_t kSpareAt = Most(1u, kOperandAt + (A::kKind == Kind::Variable ? 0 : 1));
  static constexpr Needs kNeeds = kNeedsAsOperand<A>.Beside(A::kKind == Kind::Variable ? 0 : kOperandAt) |
                                  kNeedsOf<Element> | Op::kNeeds.Beside(Op::kNeeds.scratch > 0 ? kSpareAt : 0);
  template <size_t N>
  using Find = typename A::template Find<N>;
  A operand;
};

template <typename Op, typename A, typename B>
struct Binary {
  static constexpr bool kLeftScalar = A::kKind == Kind::Scalar, kRightScalar = B::kKind == Kind::Scalar;
  static_assert(kLeftScalar || kRightScalar || std::is_same_v<typename A::Element, typename B::Element>,
                "ATVOSS: the two tensors of + - * / must have the same element type. Cast one of them");
  // Scalar arithmetic is done in float unless both sides are integers: the chip has none for half.
  using Element = std::conditional_t<!kLeftScalar, typename A::Element,
                                     std::conditional_t<!kRightScalar, typename B::Element,
                                                        std::conditional_t<std::is_integral_v<typename A::Element> &&
                                                                               std::is_integral_v<typename B::Element>,
                                                                           int64_t, float>>>;
  static constexpr Kind kKind = kLeftScalar && kRightScalar ? Kind::Scalar : Kind::Computed;
  static constexpr bool kUsesSpare = Op::kSpreadsScalar && kLeftScalar != kRightScalar;
  static constexpr Needs kNeeds = (A::kNeeds | Needs{0, kHeld<A>}) | (B::kNeeds | Needs{0, kHeld<B>}).Beside(kHeld<A>) |
                                  Needs{0, kUsesSpare ? 2u : 0u};
  template <size_t N>
  using Find = FirstFound<typename A::template Find<N>, typename B::template Find<N>>;
  A left;
  B right;
};

template <typename Target, typename Source>
struct Assignment {
  static_assert(Target::kKind == Kind::Variable, "ATVOSS: assign only to a Tensor placeholder or a temporary");
  static_assert(Source::kKind == Kind::Scalar || std::is_same_v<typename Target::Element, typename Source::Element>,
                "ATVOSS: the two sides of = must have the same element type. Cast the right side");
  using Element = void;
  static constexpr Kind kKind = Kind::Statement;
  static constexpr Needs kNeeds = Target::kNeeds | Source::kNeeds;
  template <size_t N>
  using Find = FirstFound<typename Target::template Find<N>, typename Source::template Find<N>>;
  Source source;
};

template <typename First, typename Second>
struct Steps {
  static_assert(First::kKind == Kind::Statement && Second::kKind == Kind::Statement,
                "ATVOSS: each step between commas must be an assignment");
  using Element = void;
  static constexpr Kind kKind = Kind::Statement;
  static constexpr Needs kNeeds = First::kNeeds | Second::kNeeds;
  template <size_t N>
  using Find = FirstFound<typename First::template Find<N>, typename Second::template Find<N>>;
  First first;
  Second second;
};

}  // namespace Detail

template <typename Node>
struct Expression;

namespace Detail {

// The node for an operand: an expression's own, or a number's. Kernels have no double.
template <typename T>
struct NodeFor {
  using Type = Literal<std::conditional_t<std::is_same_v<T, double>, float, T>>;
  __host_aicore__ static constexpr Type Of(T number) { return {static_cast<typename Type::Element>(number)}; }
};
template <typename Node>
struct NodeFor<Expression<Node>> {
  using Type = Node;
  __host_aicore__ static constexpr Type Of(const Expression<Node>& expression) { return expression.node; }
};

template <typename T>
using NodeOf = typename NodeFor<T>::Type;

// A Cast that names no type. It becomes an expression when it is assigned, and so learns one.
template <template <typename> class OpTo, typename A>
struct OpenCast {
  A operand;
};

}  // namespace Detail

template <typename Node>
struct Expression {
  template <typename Source>
  __host_aicore__ constexpr auto operator=(const Source& source) const {
    using Step = Detail::Assignment<Node, Detail::NodeOf<Source>>;
    if constexpr (Node::kKind == Detail::Kind::Variable) {
      static_assert(Node::kUsage != ParamUsage::IN,
                    "ATVOSS: this placeholder is IN. Declare it OUT or IN_OUT to assign to it");
    }
    return Expression<Step>{{Detail::NodeFor<Source>::Of(source)}};
  }

  template <template <typename> class OpTo, typename A>
  __host_aicore__ constexpr auto operator=(const Detail::OpenCast<OpTo, A>& cast) const {
    return *this = Expression<Detail::Unary<OpTo<typename Node::Element>, A>>{{cast.operand}};
  }

  Node node;
};

template <typename First, typename Second>
__host_aicore__ constexpr auto operator,(const Expression<First>& first, const Expression<Second>& second) {
  return Expression<Detail::Steps<First, Second>>{{first.node, second.node}};
}

// Stands for argument N of inputOutput(...), counting from 1. T is Tensor<element>, or a scalar type.
template <size_t N, typename T, ParamUsage usage = ParamUsage::IN>
__host_aicore__ constexpr auto PlaceHolder() {
  return Expression<Detail::Param<N, T, usage>>{};
}

// Temporary N, with the element type of T or, without T, of the argument.
template <size_t N, typename T = void, typename Like>
__host_aicore__ constexpr auto PlaceHolderTmpLike(const Expression<Like>&) {
  using Element = Detail::FirstFound<typename Detail::Declared<T>::Element, typename Like::Element>;
  return Expression<Detail::Temporary<N, Element>>{};
}

}  // namespace Atvoss
