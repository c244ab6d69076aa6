// The Ascend C instructions behind each operator, for one tile.
#pragma once

#include "atvoss/expression.h"
#include "tile_sums.h"

namespace Atvoss {

enum class CastMode { CAST_NONE = 0, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

// A is a kept axis, R a reduced one and B a broadcast one; the tile's rows come first.
enum class Pattern { AR, RA, AB, BA };

namespace Detail {

template <typename T>
using Local = AscendC::LocalTensor<T>;
using TileSums::Extent;

// What a buffer holds one value for. A scalar that was spread over the tile suits any of the others.
enum class Span : uint8_t { Any, Element, Row, Column };

__aicore__ inline uint32_t CountOf(Span span, Extent tile) {
  return span == Span::Row ? tile.rows : span == Span::Column ? tile.columns : tile.rows * tile.pitch;
}

// What an operation works on, besides its tensors.
struct Work {
  Extent tile;
  Span span;  // of the operand
  uint32_t count;
  Local<uint8_t> spare;
};

template <typename T>
__aicore__ inline void Move(const Local<T>& dst, const Local<T>& src, uint32_t count) {
  AscendC::DataCopy(dst, src, AscendC::AlignUp(count, AscendC::ONE_BLK_SIZE / sizeof(T)));
}

template <typename T, typename U>
__aicore__ inline T Convert(U value) {
  if constexpr (std::is_same_v<T, U> || (std::is_arithmetic_v<T> && std::is_arithmetic_v<U>)) {
    return static_cast<T>(value);
  } else {
    return static_cast<T>(static_cast<float>(value));
  }
}

template <typename T>
__aicore__ inline T Negated(T value) {
  return Convert<T>(-Convert<std::conditional_t<std::is_integral_v<T>, T, float>>(value));
}

// A binary operation has a form for two scalars, for two tensors, and for a scalar on either side.
struct Plus {
  static constexpr bool kSpreadsScalar = false;
  template <typename T>
  __aicore__ static T Apply(T a, T b) {
    return a + b;
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, const Local<T>& b, const Work& work) {
    AscendC::Add(dst, a, b, work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, T b, const Work& work) {
    AscendC::Adds(dst, a, b, work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, T a, const Local<T>& b, const Work& work) {
    AscendC::Adds(dst, b, a, work.count);
  }
};

struct Times {
  static constexpr bool kSpreadsScalar = false;
  template <typename T>
  __aicore__ static T Apply(T a, T b) {
    return a * b;
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, const Local<T>& b, const Work& work) {
    AscendC::Mul(dst, a, b, work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, T b, const Work& work) {
    AscendC::Muls(dst, a, b, work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, T a, const Local<T>& b, const Work& work) {
    AscendC::Muls(dst, b, a, work.count);
  }
};

// Atlas A2 has no Subs.
struct Minus {
  static constexpr bool kSpreadsScalar = false;
  template <typename T>
  __aicore__ static T Apply(T a, T b) {
    return a - b;
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, const Local<T>& b, const Work& work) {
    AscendC::Sub(dst, a, b, work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, T b, const Work& work) {
    AscendC::Adds(dst, a, Negated(b), work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, T a, const Local<T>& b, const Work& work) {
    AscendC::Muls(dst, b, Convert<T>(-1), work.count);
    AscendC::Adds(dst, dst, a, work.count);
  }
};

// Atlas A2 has no Divs, and multiplying by the reciprocal would round twice.
struct Over {
  static constexpr bool kSpreadsScalar = true;
  template <typename T>
  __aicore__ static T Apply(T a, T b) {
    return a / b;
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, const Local<T>& b, const Work& work) {
    AscendC::Div(dst, a, b, work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, const Local<T>& a, T b, const Work& work) {
    AscendC::Div(dst, a, Spread(b, work), work.count);
  }
  template <typename T>
  __aicore__ static void Apply(const Local<T>& dst, T a, const Local<T>& b, const Work& work) {
    AscendC::Div(dst, Spread(a, work), b, work.count);
  }

  template <typename T>
  __aicore__ static Local<T> Spread(T value, const Work& work) {
    AscendC::Duplicate(work.spare.ReinterpretCast<T>(), value, work.count);
    return work.spare.ReinterpretCast<T>();
  }
};

// A unary operation returns the span of its result.
#define ATVOSS_KEEPS_TYPE(inPlace, ...)     \
  template <typename T>                     \
  using Result = T;                         \
  static constexpr bool kInPlace = inPlace; \
  static constexpr Needs kNeeds { __VA_ARGS__ }

#define ATVOSS_ONE_INSTRUCTION(name)                                                         \
  struct name##Op {                                                                          \
    ATVOSS_KEEPS_TYPE(true, 0);                                                              \
    template <typename T>                                                                    \
    __aicore__ static Span Apply(const Local<T>& dst, const Local<T>& a, const Work& work) { \
      AscendC::name(dst, a, work.count);                                                     \
      return work.span;                                                                      \
    }                                                                                        \
  }
ATVOSS_ONE_INSTRUCTION(Exp);
ATVOSS_ONE_INSTRUCTION(Sqrt);
ATVOSS_ONE_INSTRUCTION(Abs);
#undef ATVOSS_ONE_INSTRUCTION

// By squaring, so that a negative base is no problem.
template <int64_t exponent>
struct PowerOp {
  static constexpr uint64_t kMagnitude = exponent < 0 ? -exponent : exponent;
  ATVOSS_KEEPS_TYPE(true, 0, exponent == 2 ? 0 : 1);

  template <typename T>
  __aicore__ static Span Apply(const Local<T>& dst, const Local<T>& a, const Work& work) {
    if constexpr (exponent == 0) {
      AscendC::Duplicate(dst, Convert<T>(1), work.count);
    } else if constexpr (exponent == 2) {
      AscendC::Mul(dst, a, a, work.count);
    } else {
      const Local<T> base = work.spare.ReinterpretCast<T>();
      Move(base, a, work.count);
      Move(dst, base, work.count);
      uint64_t bit = 1;
      while (bit <= kMagnitude / 2) bit *= 2;
      for (bit /= 2; bit > 0; bit /= 2) {
        AscendC::Mul(dst, dst, dst, work.count);
        if ((kMagnitude & bit) != 0) AscendC::Mul(dst, dst, base, work.count);
      }
      if constexpr (exponent < 0) Over::Apply(dst, Convert<T>(1), dst, work);
    }
    return work.span;
  }
};

template <CastMode mode, typename To>
struct CastOp {
  template <typename>
  using Result = To;
  static constexpr bool kInPlace = false;
  static constexpr Needs kNeeds{};

  template <typename From>
  __aicore__ static Span Apply(const Local<To>& dst, const Local<From>& a, const Work& work) {
    constexpr bool kSame = std::is_same_v<From, To>;
    // Atlas A2 takes no rounding mode where nothing can be rounded.
    constexpr bool kExact = std::is_integral_v<To> ? std::is_integral_v<From> : sizeof(To) > sizeof(From);
    if constexpr (kSame && (mode == CastMode::CAST_NONE || !std::is_same_v<To, float>)) {
      Move(dst, a, work.count);
    } else {
      if constexpr (std::is_same_v<From, int32_t> && std::is_same_v<To, half>) AscendC::SetDeqScale(Convert<half>(1));
      AscendC::Cast(dst, a, kExact ? AscendC::RoundMode::CAST_NONE : static_cast<AscendC::RoundMode>(mode), work.count);
    }
    return work.span;
  }
};

// Folds a float copy of the tile, which keeps the operand whole and a sum of halves accurate.
template <Pattern pattern>
struct ReduceSumOp {
  static_assert(pattern == Pattern::AR || pattern == Pattern::RA, "ATVOSS: ReduceSum takes Pattern::AR or Pattern::RA");
  ATVOSS_KEEPS_TYPE(true, 0, pattern == Pattern::AR ? 2 : 1, sizeof(float), sizeof(float), true);

  template <typename T>
  __aicore__ static Span Apply(const Local<T>& dst, const Local<T>& a, const Work& work) {
    static_assert(std::is_same_v<T, float> || std::is_same_v<T, half>, "ATVOSS: ReduceSum takes float or half");
    ascendc_assert(work.span <= Span::Element, "ATVOSS: ReduceSum needs a whole tile. Broadcast the earlier sum first");
    constexpr Span kSpan = pattern == Pattern::AR ? Span::Row : Span::Column;
    const Local<float> copy = work.spare.ReinterpretCast<float>();
    CastOp<CastMode::CAST_NONE, float>::Apply(copy, a, work);
    const Local<float> sums = pattern == Pattern::AR ? copy[work.count] : copy;
    if constexpr (pattern == Pattern::AR) {
      TileSums::SumEachRow(sums, copy, work.tile);
    } else {
      TileSums::FoldRows(copy, work.tile);
    }
    CastOp<CastMode::CAST_NONE, T>::Apply(dst, sums, {work.tile, kSpan, CountOf(kSpan, work.tile), work.spare});
    return kSpan;
  }
};

template <Pattern pattern>
struct BroadcastOp {
  static_assert(pattern == Pattern::AB || pattern == Pattern::BA, "ATVOSS: Broadcast takes Pattern::AB or Pattern::BA");
  ATVOSS_KEEPS_TYPE(true, 0, 1, 1, 8, true);

  template <typename T>
  __aicore__ static Span Apply(const Local<T>& dst, const Local<T>& a, const Work& work) {
    ascendc_assert(work.span != (pattern == Pattern::AB ? Span::Column : Span::Row),
                   "ATVOSS: Broadcast<AB> goes with ReduceSum<AR>, and Broadcast<BA> with ReduceSum<RA>");
    const Extent tile = work.tile;
    const Local<T> spare = work.spare.ReinterpretCast<T>();
    if constexpr (pattern == Pattern::AB) {
      AlongRows(dst, a, spare, tile);
    } else {
      Move(spare, a, tile.pitch);
      Move(dst, spare, tile.pitch);
      for (uint32_t done = 1; done < tile.rows; done *= 2) {
        Move(dst[done * tile.pitch], dst, min(done, tile.rows - done) * tile.pitch);
      }
    }
    return Span::Element;
  }

  // Brcb turns each row's value into a data block, which a block stride of 0 then repeats along the row.
  template <typename T>
  __aicore__ static void AlongRows(const Local<T>& dst, const Local<T>& values, const Local<T>& blocks, Extent tile) {
    constexpr uint32_t kBlock = AscendC::ONE_BLK_SIZE / sizeof(T), kRepeat = 8 * kBlock;
    constexpr uint32_t kRowsAtOnce = 240;  // under 255 repeats, and a whole number of data blocks
    const uint32_t stride = tile.pitch / kBlock;
    for (uint32_t row = 0; row < tile.rows; row += kRowsAtOnce) {
      AscendC::Brcb(blocks[row * kBlock], values[row], AscendC::DivCeil(min(kRowsAtOnce, tile.rows - row), 8), {1, 8});
    }
    const uint32_t rowsAtOnce = stride > TileSums::kLongestStride ? 1 : kRowsAtOnce;
    const AscendC::UnaryRepeatParams rowByRow(1, 0, rowsAtOnce == 1 ? 8 : stride, 1);
    for (uint32_t row = 0; row < tile.rows; row += rowsAtOnce) {
      for (uint32_t column = 0; column < tile.columns; column += kRepeat) {
        AscendC::Muls(dst[row * tile.pitch + column], blocks[row * kBlock], Convert<T>(1),
                      min(kRepeat, tile.columns - column), min(rowsAtOnce, tile.rows - row), rowByRow);
      }
    }
  }
};

#undef ATVOSS_KEEPS_TYPE

}  // namespace Detail
}  // namespace Atvoss
