// Walks an expression and issues its instructions for one tile.
#pragma once

#include "atvoss/instructions.h"

namespace Atvoss::Detail {

// A tensor argument's address, or a scalar argument's value.
struct Slot {
  GM_ADDR address;
  int64_t integer;
  float real;
};

template <size_t count>
struct Slots {
  Slot values[count];
};

template <typename T>
__aicore__ inline T ScalarIn(const Slot& slot) {
  return std::is_integral_v<T> ? Convert<T>(slot.integer) : Convert<T>(slot.real);
}

struct Variable {
  Local<uint8_t> buffer;
  Span span;
};

template <typename T>
struct Operand {
  Local<T> tensor;
  Span span;
};

// Scratch is a stack: a node is given the first free buffer, and uses that one and those above it.
class Evaluator {
 public:
  const Slot* slots;
  Variable* params;
  Variable* temporaries;
  Local<uint8_t> scratch;
  uint32_t scratchBytes;  // of one buffer
  Extent tile;

  template <typename First, typename Second>
  __aicore__ inline void Run(const Steps<First, Second>& steps) {
    Run(steps.first);
    Run(steps.second);
  }

  template <typename Target, typename Source>
  __aicore__ inline void Run(const Assignment<Target, Source>& step) {
    using T = typename Target::Element;
    Variable& target = VariableOf(Target{});
    const Local<T> dst = target.buffer.ReinterpretCast<T>();
    if constexpr (Source::kKind == Kind::Variable) {
      const Operand<T> source = Fetch(step.source, 0);
      Move(dst, source.tensor, CountOf(source.span, tile));
      target.span = source.span;
    } else {
      target.span = Into(dst, step.source, 0);
    }
  }

 private:
  template <size_t N, typename T, ParamUsage usage>
  __aicore__ inline Variable& VariableOf(Param<N, T, usage>) {
    return params[N - 1];
  }
  template <size_t N, typename T>
  __aicore__ inline Variable& VariableOf(Temporary<N, T>) {
    return temporaries[N - 1];
  }

  template <size_t N, typename T, ParamUsage usage>
  __aicore__ inline T ScalarOf(Param<N, T, usage>) const {
    return ScalarIn<T>(slots[N - 1]);
  }
  template <typename T>
  __aicore__ inline T ScalarOf(Literal<T> literal) const {
    return literal.value;
  }
  template <typename Op, typename A, typename B>
  __aicore__ inline auto ScalarOf(const Binary<Op, A, B>& node) const {
    using T = typename Binary<Op, A, B>::Element;
    return Op::Apply(Convert<T>(ScalarOf(node.left)), Convert<T>(ScalarOf(node.right)));
  }

  __aicore__ inline Work WorkOn(Span span, uint32_t spare) const {
    return {tile, span, CountOf(span, tile), scratch[spare * scratchBytes]};
  }

  // The node's result in a buffer: its own if it is a variable, or else scratch buffer `free`.
  template <typename Node>
  __aicore__ inline Operand<typename Node::Element> Fetch(const Node& node, [[maybe_unused]] uint32_t free) {
    using T = typename Node::Element;
    if constexpr (Node::kKind == Kind::Variable) {
      const Variable& variable = VariableOf(node);
      return {variable.buffer.ReinterpretCast<T>(), variable.span};
    } else {
      const Local<T> dst = scratch[free * scratchBytes].template ReinterpretCast<T>();
      return {dst, Into(dst, node, free)};
    }
  }

  template <typename T, typename Node>
  __aicore__ inline Span Into(const Local<T>& dst, const Node& node, [[maybe_unused]] uint32_t free) {
    if constexpr (Node::kKind == Kind::Scalar) {
      AscendC::Duplicate(dst, Convert<T>(ScalarOf(node)), CountOf(Span::Any, tile));
      return Span::Any;
    } else {
      return Compute(dst, node, free);
    }
  }

  template <typename T, typename Op, typename A>
  __aicore__ inline Span Compute(const Local<T>& dst, const Unary<Op, A>& node, uint32_t free) {
    const auto a = Fetch(node.operand, free + Unary<Op, A>::kOperandAt);
    return Op::Apply(dst, a.tensor, WorkOn(a.span, free + Unary<Op, A>::kSpareAt));
  }

  template <typename T, typename Op, typename A, typename B>
  __aicore__ inline Span Compute(const Local<T>& dst, const Binary<Op, A, B>& node, uint32_t free) {
    if constexpr (A::kKind == Kind::Scalar) {
      const Operand<T> b = Fetch(node.right, free);
      Op::Apply(dst, Convert<T>(ScalarOf(node.left)), b.tensor, WorkOn(b.span, free + 1));
      return b.span;
    } else if constexpr (B::kKind == Kind::Scalar) {
      const Operand<T> a = Fetch(node.left, free);
      Op::Apply(dst, a.tensor, Convert<T>(ScalarOf(node.right)), WorkOn(a.span, free + 1));
      return a.span;
    } else {
      const Operand<T> a = Fetch(node.left, free);
      const Operand<T> b = Fetch(node.right, free + kHeld<A>);
      const Span span = a.span == Span::Any ? b.span : a.span;
      ascendc_assert(b.span == span || b.span == Span::Any,
                     "ATVOSS: the two sides of + - * / differ in shape. Broadcast the result of ReduceSum first");
      Op::Apply(dst, a.tensor, b.tensor, WorkOn(span, free));
      return span;
    }
  }
};

}  // namespace Atvoss::Detail
