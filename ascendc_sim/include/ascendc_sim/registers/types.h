// The kinds of register, and what the calls on them share.
#pragma once

#include "ascendc_sim/ascend950/complex.h"
#include "ascendc_sim/registers/call.h"
#include "ascendc_sim/registers/modes.h"
#include "ascendc_sim/vector_functions.h"

using int4x2_t = AscendC::int4b_t;

namespace AscendC {

constexpr uint32_t VECTOR_REG_WIDTH = ascendc_sim::simd::kRegisterBytes, VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg spr>
ASC_API int64_t GetSpr(ASC_SITE) {
  return ascendc_sim::simd::read_count(site);
}

template <SpecialPurposeReg spr>
ASC_API void ClearSpr(ASC_SITE) {
  ascendc_sim::simd::clear_count(site);
}

namespace Reg {

struct DefaultType {};

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1}, RegTraitNumTwo = {2};

// Of two registers, the first holds the low halves of the elements, or their real parts.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;

  ascendc_sim::simd::Register reg[REG_NUM];
};

struct MaskReg : ascendc_sim::simd::Predicate {};
struct UnalignReg : ascendc_sim::simd::Stream {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
  int64_t bytes_ = ascendc_sim::simd::kUnsetOffset;
};

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC

namespace ascendc_sim::simd {

template <typename T, int registers = 1, typename = void>
inline constexpr Element kElementOf = {kDType<T>, sizeof(T), registers};
template <typename T, int registers>
inline constexpr Element kElementOf<T, registers, std::void_t<typename T::EleType>> = {kDType<typename T::EleType>,
                                                                                       sizeof(T), registers, true};

template <typename R>
using LaneOf = typename R::ActualT;

template <typename R>
inline constexpr Element kElement = kElementOf<LaneOf<R>, R::REG_NUM>;

template <typename T, typename R>
inline constexpr bool kIsTypeOf = kIsOneOf<std::remove_const_t<T>, AscendC::Reg::DefaultType, LaneOf<R>>;

// A narrow float has no constructor, and takes a number as its bits.
template <typename T, typename Given>
[[gnu::always_inline]] ASC_API T scalar_as(Given given) {
  if constexpr (is_narrow_float(kDType<T>) && std::is_integral_v<Given>) {
    return __builtin_bit_cast(T, static_cast<uint8_t>(given));
  } else {
    return static_cast<T>(given);
  }
}

}  // namespace ascendc_sim::simd

#define ASC_ELEMENT(R) ::ascendc_sim::simd::kElement<R>
#define ASC_LANE(R) ::ascendc_sim::simd::LaneOf<R>
#define ASC_REG_CALL(name, roles, op, ...) \
  ::ascendc_sim::simd::Call("Reg::" #name, roles, ::ascendc_sim::simd::Op::op, ##__VA_ARGS__)
#define ASC_SCALAR(R, given) const ASC_LANE(R) scalar = ::ascendc_sim::simd::scalar_as<ASC_LANE(R)>(given)

// What CANN's headers assert.
#define ASC_TYPE_OF(name, T, R) \
  static_assert(::ascendc_sim::simd::kIsTypeOf<T, R>, "ascendc:unsupported.register-type call=Reg::" #name)
#define ASC_LANES_OF(name, list, T, R) \
  ASC_TYPE_OF(name, T, R);             \
  ASC_REQUIRE("dtype call=Reg::" #name, ASC_LANE(R), ASC_DTYPES_OF_Reg_##list)
#define ASC_PAIR_OF(name, list, T, R, U, S) \
  ASC_TYPE_OF(name, T, R);                  \
  ASC_TYPE_OF(name, U, S);                  \
  ASC_REQUIRE("dtype-pair call=Reg::" #name, ASC_LANE(R)(ASC_LANE(S)), ASC_PAIRS_OF_Reg_##list)
#define ASC_ZEROES(name, mode) \
  static_assert((mode) != ::AscendC::Reg::MaskMergeMode::MERGING, "ascendc:unsupported.merging call=Reg::" #name)
#define ASC_MAY_MERGE(name, mode)
#define ASC_FORM(name, parameter, ...) \
  static_assert((__VA_ARGS__), "ascendc:unsupported.register-form call=Reg::" #name ";parameter=" #parameter)
#define ASC_IS_UPDATING (postMode == PostLiteral::POST_MODE_UPDATE)
#define ASC_UPDATES(name) ASC_FORM(name, postMode, ASC_IS_UPDATING)
#define ASC_ONE_REGISTER(name, R) ASC_FORM(name, regTrait, R::REG_NUM == 1)

// The pointer of a post-update form moves on.
#define ASC_ADVANCE(pointer, bytes) pointer = (__ubuf__ T*)((uint64_t)pointer + (bytes))
