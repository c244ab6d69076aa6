// On Ascend 950 a call's scalar may come first, and may be the first element of a tensor.
#pragma once

#include "ascendc_sim/ascend950/operations.h"
#include "ascendc_sim/select.h"

namespace AscendC {

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;
};
constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {};

struct BinaryDefaultType {};

}  // namespace AscendC

namespace AscendC {

#define ASC_PLACED const BinaryConfig &config = DEFAULT_BINARY_CONFIG, typename U, typename S, typename V
#define ASC_EITHER const S &src0, const V &src1
#define ASC_MASKED(Mask, Params) const ascendc_sim::Mask &mask, int32_t repeatTime, const Params &params, ASC_SITE
#define ASC_BOTH(T) ASC_WITH_A_SCALAR(T, S, V, config.scalarTensorIndex)
#define ASC_MASKED_LANES ascendc_sim::lanes(isSetMask, mask, repeatTime, params)

#define ASC_SCALAR_ANYWHERE(name, operation)                                                             \
  template <typename T = BinaryDefaultType, bool isSetMask = true, ASC_PLACED>                           \
  ASC_API void name(const LocalTensor<U>& dst, ASC_EITHER, int32_t count, ASC_SITE) {                    \
    ASC_ACCEPTS(name, U);                                                                                \
    ASC_COMPUTE(name, operation, (ASC_BOTH(U)), {true, count}, site,                                     \
                {ASC_UNIT::Operation::operation == ASC_UNIT::Operation::Div});                           \
  }                                                                                                      \
  template <typename T = BinaryDefaultType, bool isSetMask = true, ASC_PLACED>                           \
  ASC_API void name(const LocalTensor<U>& dst, ASC_EITHER, ASC_MASKED(LanesOrBits, UnaryRepeatParams)) { \
    ASC_ACCEPTS(name, U);                                                                                \
    ASC_TAKES_MASK(name, U);                                                                             \
    ASC_COMPUTE(name, operation, (ASC_BOTH(U)), ASC_MASKED_LANES, site,                                  \
                {ASC_UNIT::Operation::operation == ASC_UNIT::Operation::Div});                           \
  }
ASC_SCALAR_ANYWHERE(Adds, Add)
ASC_SCALAR_ANYWHERE(Subs, Sub)
ASC_SCALAR_ANYWHERE(Muls, Mul)
ASC_SCALAR_ANYWHERE(Divs, Div)
ASC_SCALAR_ANYWHERE(Maxs, Max)
ASC_SCALAR_ANYWHERE(Mins, Min)
ASC_SCALAR_ANYWHERE(Ands, And)
ASC_SCALAR_ANYWHERE(Ors, Or)
#undef ASC_SCALAR_ANYWHERE

#define ASC_RESERVED_TYPES typename T0 = BinaryDefaultType, typename T1 = BinaryDefaultType

#define ASC_MULS_CAST(name)                                                            \
  template <ASC_RESERVED_TYPES, ASC_PLACED>                                            \
  ASC_API void name(const LocalTensor<U>& dst, ASC_EITHER, uint32_t count, ASC_SITE) { \
    using From = ASC_UNIT::ElementOf<S, V>;                                            \
    ASC_ACCEPTS_PAIR(MulsCast, U(From));                                               \
    ASC_COMPUTE(name, MulToHalf, (ASC_BOTH(From)), {true, count}, site);               \
  }
ASC_MULS_CAST(MulsCast)
ASC_MULS_CAST(FusedMulsCast)
#undef ASC_MULS_CAST

#define ASC_COMPARED(name, lanes)         \
  using From = ASC_UNIT::ElementOf<S, V>; \
  ASC_ACCEPTS(name, From);                \
  ASC_ACCEPTS_AS(name, dst, U);           \
  ASC_UNIT::compare_with_scalar(#name, dst, ASC_BOTH(From), cmpMode, ASC_UNPACK lanes, site)
#define ASC_COMPARES(name)                                                                              \
  template <ASC_RESERVED_TYPES, bool isSetMask = true, ASC_PLACED>                                      \
  ASC_API void name(const LocalTensor<U>& dst, ASC_EITHER, CMPMODE cmpMode, uint32_t count, ASC_SITE) { \
    ASC_COMPARED(name, ({true, count}));                                                                \
  }                                                                                                     \
  template <ASC_RESERVED_TYPES, bool isSetMask = true, ASC_PLACED>                                      \
  ASC_API void name(const LocalTensor<U>& dst, ASC_EITHER, CMPMODE cmpMode,                             \
                    ASC_MASKED(LanesOrConstBits, UnaryRepeatParams)) {                                  \
    ASC_COMPARED(name, (ASC_MASKED_LANES));                                                             \
    ASC_TAKES_MASK(name, From);                                                                         \
  }
ASC_COMPARES(Compares)
ASC_COMPARES(CompareScalar)
#undef ASC_COMPARES
#undef ASC_COMPARED

template <ASC_RESERVED_TYPES, ASC_PLACED>
ASC_API void Select(const LocalTensor<U>& dst, const LocalTensor<T1>& selMask, ASC_EITHER, SELMODE selMode,
                    uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(Select, U);
  ASC_ACCEPTS_AS(Select, selMask, T1);
  ASC_UNIT::select_with_scalar(dst, selMask, ASC_BOTH(U), selMode, {true, count}, site);
}

template <ASC_RESERVED_TYPES, bool isSetMask = true, ASC_PLACED>
ASC_API void Select(const LocalTensor<U>& dst, const LocalTensor<T1>& selMask, ASC_EITHER, SELMODE selMode,
                    ASC_MASKED(LanesOrBits, BinaryRepeatParams)) {
  ASC_ACCEPTS(Select, U);
  ASC_ACCEPTS_AS(Select, selMask, T1);
  ASC_TAKES_MASK(Select, U);
  ASC_UNIT::select_with_scalar(dst, selMask, ASC_BOTH(U), selMode, ASC_MASKED_LANES, site);
}

#undef ASC_RESERVED_TYPES
#undef ASC_MASKED_LANES
#undef ASC_BOTH
#undef ASC_MASKED
#undef ASC_EITHER
#undef ASC_PLACED

}  // namespace AscendC
