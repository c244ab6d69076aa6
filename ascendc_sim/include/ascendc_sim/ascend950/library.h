// The library calls that only Ascend 950 has, and its choices of algorithm for the others. None needs scratch space.
#pragma once

#include "ascendc_sim/ascend950/arithmetic.h"
#include "ascendc_sim/library/functions.h"

namespace AscendC {

#define ASC_CONFIG(Name, NAME) \
  struct Name##Config {        \
    bool isReuseSource;        \
  };                           \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};
#define ASC_CONFIGURED(Name, NAME) const Name##Config& config = DEFAULT_##NAME##_CONFIG
#define ASC_LIBRARY(name, operation, ...) \
  ASC_COMPUTE(name, operation, (__VA_ARGS__), {true, count}, site, {false, true})
#define ASC_UNUSED_SCRATCH() const LocalTensor<uint8_t>& /*sharedTmpBuffer*/,
#define ASC_WITH_AND_WITHOUT_SCRATCH(define, ...) \
  define(ASC_UNUSED_SCRATCH, __VA_ARGS__) define(ASC_BORROWED_SCRATCH, __VA_ARGS__)

// `accepts` is the dtype that its list is about.
#define ASC_CALL(SCRATCH, Name, NAME, operation, types, Dst, accepts, parameters, sources)                  \
  template <ASC_CONFIGURED(Name, NAME), ASC_UNPACK types>                                                   \
  ASC_API void Name(const LocalTensor<T>& dst, ASC_UNPACK parameters, SCRATCH() uint32_t count, ASC_SITE) { \
    ASC_ACCEPTS(Name, accepts);                                                                             \
    ASC_ACCEPTS_ONLY(Name, T, ASC_UNPACK Dst);                                                              \
    ASC_LIBRARY(Name, operation, ASC_UNPACK sources);                                                       \
  }
#define ASC_PLAIN_CALL(Name, NAME, ...) ASC_CONFIG(Name, NAME) ASC_CALL(ASC_BORROWED_SCRATCH, Name, NAME, __VA_ARGS__)
#define ASC_SCRATCH_CALL(Name, NAME, ...) \
  ASC_CONFIG(Name, NAME) ASC_WITH_AND_WITHOUT_SCRATCH(ASC_CALL, Name, NAME, __VA_ARGS__)
#define ASC_ONE(U) U, (const LocalTensor<U>& src), (ASC_SOURCE(U, src))
#define ASC_TWO(U) \
  U, (const LocalTensor<U>& src0, const LocalTensor<U>& src1), (ASC_SOURCE(U, src0), ASC_SOURCE(U, src1))

ASC_PLAIN_CALL(BitwiseAnd, BITWISE_AND, And, (typename T), (T), ASC_TWO(T))
ASC_PLAIN_CALL(BitwiseOr, BITWISE_OR, Or, (typename T), (T), ASC_TWO(T))
ASC_PLAIN_CALL(BitwiseXor, BITWISE_XOR, Xor, (typename T), (T), ASC_TWO(T))
ASC_PLAIN_CALL(BitwiseNot, BITWISE_NOT, Not, (typename T), (T), ASC_ONE(T))
ASC_PLAIN_CALL(LogicalAnd, LOGICAL_AND, LogicalAnd, (typename T, typename U), (bool), ASC_TWO(U))
ASC_PLAIN_CALL(LogicalOr, LOGICAL_OR, LogicalOr, (typename T, typename U), (bool), ASC_TWO(U))
ASC_PLAIN_CALL(LogicalXor, LOGICAL_XOR, LogicalXor, (typename T, typename U), (bool), ASC_TWO(U))
ASC_PLAIN_CALL(LogicalNot, LOGICAL_NOT, LogicalNot, (typename T, typename U), (bool), ASC_ONE(U))
ASC_SCRATCH_CALL(IsNan, IS_NAN, IsNan, (typename T, typename U), (bool, U), ASC_ONE(U))
ASC_SCRATCH_CALL(IsInf, IS_INF, IsInf, (typename T, typename U), (bool, U), ASC_ONE(U))
ASC_SCRATCH_CALL(Rint, RINT, Rint, (typename T), (T), ASC_ONE(T))
ASC_SCRATCH_CALL(Fma, FMA, Fma, (typename T), (T), T, (ASC_SRC_0_1, const LocalTensor<T>& src2),
                 (ASC_SOURCE(T, src0), ASC_SOURCE(T, src1), ASC_SOURCE(T, src2)))
ASC_PLAIN_CALL(Clamp, CLAMP, Clamp, (typename T, typename U, typename S), (T), T, (ASC_SRC, const U& min, const S& max),
               (ASC_SOURCE(T, src), ASC_SOURCE(T, min), ASC_SOURCE(T, max)))

#define ASC_LOGICAL_WITH_SCALAR(Name, NAME, operation)                                                   \
  struct Name##Config {                                                                                  \
    bool isReuseSource;                                                                                  \
    int8_t scalarTensorIndex;                                                                            \
  };                                                                                                     \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                                           \
  template <ASC_CONFIGURED(Name, NAME), typename T, typename U, typename S>                              \
  ASC_API void Name(const LocalTensor<T>& dst, const U& src0, const S& src1, uint32_t count, ASC_SITE) { \
    using From = ASC_UNIT::ElementOf<U, S>;                                                              \
    ASC_ACCEPTS(Name, From);                                                                             \
    ASC_ACCEPTS_ONLY(Name, T, bool);                                                                     \
    ASC_LIBRARY(Name, operation, ASC_WITH_A_SCALAR(From, U, S, config.scalarTensorIndex));               \
  }
ASC_LOGICAL_WITH_SCALAR(LogicalAnds, LOGICAL_ANDS, LogicalAnd)
ASC_LOGICAL_WITH_SCALAR(LogicalOrs, LOGICAL_ORS, LogicalOr)

template <typename T, typename U>
ASC_API void IsFinite(const LocalTensor<U>& dst, ASC_SRC, uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(IsFinite, T);
  ASC_ACCEPTS_ONLY(IsFinite, U, bool, T);
  ASC_LIBRARY(IsFinite, IsFinite, ASC_SOURCE(T, src));
}

template <typename T, typename U, typename S, typename V>
ASC_API void Where(const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition,
                   uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(Where, T);
  ASC_ACCEPTS_ONLY(Where, V, bool);
  ASC_LIBRARY(Where, Where, ASC_SOURCE(T, src0), ASC_SOURCE(T, src1), ASC_SOURCE(V, condition));
}

#define ASC_SIN_COS(SCRATCH, name)                                                                             \
  template <ASC_CONFIGURED(SinCos, SINCOS), typename T>                                                        \
  ASC_API void name(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, ASC_SRC, SCRATCH() uint32_t count, \
                    ASC_SITE) {                                                                                \
    ASC_ACCEPTS(name, T);                                                                                      \
    ASC_UNIT::compute(#name, {{ASC_UNIT::Operation::Sin, dst0}, {ASC_UNIT::Operation::Cos, dst1}},             \
                      {ASC_SOURCE(T, src)}, {true, count}, site, {false, true});                               \
  }
ASC_CONFIG(SinCos, SINCOS)
ASC_WITH_AND_WITHOUT_SCRATCH(ASC_SIN_COS, SinCos)

// With a count, and without one for the whole of `sized`.
#define ASC_SIZED(SCRATCH, name, head, parameters, sized, ...)                                                 \
  template <ASC_UNPACK head>                                                                                   \
  ASC_API void name(const LocalTensor<T>& dst, ASC_UNPACK parameters, SCRATCH() uint32_t calCount, ASC_SITE) { \
    const uint32_t count = calCount;                                                                           \
    __VA_ARGS__;                                                                                               \
  }                                                                                                            \
  template <ASC_UNPACK head>                                                                                   \
  ASC_API void name(const LocalTensor<T>& dst, ASC_UNPACK parameters, SCRATCH() ASC_SITE) {                    \
    const uint32_t count = sized.GetSize();                                                                    \
    __VA_ARGS__;                                                                                               \
  }
ASC_WITH_AND_WITHOUT_SCRATCH(ASC_SIZED, Hypot, (typename T, bool isReuseSource = false), (ASC_SRC_0_1), src0,
                             ASC_ACCEPTS(Hypot, T);
                             ASC_LIBRARY(Hypot, Hypot, ASC_SOURCE(T, src0), ASC_SOURCE(T, src1)))

// The simulator computes each function as exactly as the best of its algorithms. Only the range of Sin and Cos differs.
#define ASC_ALGORITHMS(Name, usual, first, second) \
  enum class Name##Algo{first, second};            \
  struct Name##Config {                            \
    Name##Algo algo = Name##Algo::first;           \
  };                                               \
  constexpr Name##Config usual = {};
ASC_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASC_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
ASC_ALGORITHMS(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
ASC_ALGORITHMS(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
ASC_ALGORITHMS(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)
ASC_ALGORITHMS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
constexpr FmodConfig DEFAULT_FMOD_CONFIG = {};

#define ASC_BY_ALGORITHM(name, ...)                                                                           \
  ASC_WITH_AND_WITHOUT_SCRATCH(ASC_SIZED, name, (typename T, bool isReuseSource, const name##Config& config), \
                               __VA_ARGS__)
#define ASC_PERIODIC(name)                                                                              \
  ASC_BY_ALGORITHM(name, (ASC_SRC), src, ASC_ACCEPTS(name, T);                                          \
                   if (config.algo != name##Algo::RADIAN_REDUCTION) return name(dst, src, count, site); \
                   ASC_LIBRARY(name, name, ASC_SOURCE(T, src)))
ASC_PERIODIC(Sin)
ASC_PERIODIC(Cos)
ASC_BY_ALGORITHM(Atan, (ASC_SRC), src, Atan(dst, src, count, site))
ASC_BY_ALGORITHM(Erf, (ASC_SRC), src, Erf(dst, src, count, site))
ASC_BY_ALGORITHM(Tanh, (ASC_SRC), src, Tanh(dst, src, count, site))
ASC_BY_ALGORITHM(Fmod, (ASC_SRC_0_1), src0, Fmod(dst, src0, src1, count, site))
ASC_BY_ALGORITHM(Power, (ASC_SRC_0_1), src0, Power(dst, src0, src1, count, site))
ASC_BY_ALGORITHM(Power, (const LocalTensor<T>& src0, const T& src1), src0, Power(dst, src0, src1, count, site))
ASC_BY_ALGORITHM(Power, (const T& src0, const LocalTensor<T>& src1), src1, Power(dst, src0, src1, count, site))

constexpr uint16_t PHILOX_KEY_SIZE = 2, PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

#define ASC_PHILOX(...)                                                            \
  ASC_ACCEPTS(PhiloxRandom, T);                                                    \
  static_assert(Rounds == 7 || Rounds == 10, "ascendc:unsupported.philox-rounds"); \
  ASC_UNIT::philox(dst, philoxKey, philoxCounter, Rounds, __VA_ARGS__, site)

template <uint16_t Rounds = 7, typename T>
ASC_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& philoxKey, const PhiloxCounter& philoxCounter,
                          uint16_t count, ASC_SITE) {
  ASC_PHILOX(1, count, count);
}

template <uint16_t Rounds = 7, typename T>
ASC_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& philoxKey, const PhiloxCounter& philoxCounter,
                          const PhiloxRandomParams& params, ASC_SITE) {
  ASC_PHILOX(params.row, params.column, params.stride);
}

}  // namespace AscendC

// Other headers use such names too.
#undef ASC_ONE
#undef ASC_TWO
#undef ASC_CALL
#undef ASC_CONFIG
#undef ASC_SIZED
#undef ASC_SRC
#undef ASC_SRC_0_1
