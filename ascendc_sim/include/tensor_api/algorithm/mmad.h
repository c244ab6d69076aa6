// Mmad of the tensor API.
#pragma once

#include "tensor_api/tensor/tensor.h"

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
  constexpr MmadTrait() = default;
  constexpr MmadTrait(int32_t offset, bool aligns, bool fromBias, bool noGemv, MmadType type)
      : fmOffset(offset), kDirectionAlign(aligns), cmatrixSource(fromBias), disableGemv(noGemv), mmadType(type) {}

  int32_t fmOffset = 0;
  bool kDirectionAlign = false, cmatrixSource = false, disableGemv = true;
  MmadType mmadType = MmadType::NORMAL;
};

struct MmadParams {
  constexpr MmadParams() = default;
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(unit), cmatrixInitVal(fromZero) {}

  uint16_t m = 0, n = 0, k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixInitVal = false;
};

struct MmadTraitDefault {
  using TraitType = MmadTrait;
  static constexpr TraitType value = {};
};

struct MmadOperation {};
using MmadOpWith = MmadOperation;

template <typename Operation, typename... Args>
struct MmadTraits {
  using Trait = ascendc_sim::LastOf<MmadTraitDefault, Args...>;
};

template <typename Operation>
struct MmadAtom : MmadAtom<MmadTraits<Operation>> {};

template <typename... Args>
struct MmadAtom<MmadTraits<Args...>> {
  ASC_API MmadAtom with(const MmadParams& params) const { return {params}; }

  template <typename C, typename A, typename B>
  ASC_API void Call(const BaseTensor<C>& dst, const BaseTensor<A>& fm, const BaseTensor<B>& filter, ASC_SITE) const {
    multiply(dst, fm, filter, nullptr, site);
  }

  template <typename C, typename A, typename B, typename Bias>
  ASC_API void Call(const BaseTensor<C>& dst, const BaseTensor<A>& fm, const BaseTensor<B>& filter,
                    const BaseTensor<Bias>& bias, ASC_SITE) const {
    static_assert(std::is_same_v<typename BaseTensor<C>::valueType, typename BaseTensor<Bias>::valueType>,
                  "ascendc:unsupported.mmad-types-950");
    const ascendc_sim::Local initial = ascendc_sim::tensor_of(ascendc_sim::frame_of(bias), TPosition::C2, site);
    multiply(dst, fm, filter, &initial, site);
  }

  MmadParams params_;

 private:
  template <typename C, typename A, typename B>
  ASC_API void multiply(const C& dst, const A& fm, const B& filter, const ascendc_sim::Local* bias,
                        ascendc_sim::Site site) const {
    using ascendc_sim::frame_of, ascendc_sim::tensor_of;
    constexpr MmadTrait kTrait = MmadTraits<Args...>::Trait::value;
    AscendC::MmadParams params(params_.m, params_.n, params_.k, params_.unitFlag, kTrait.cmatrixSource,
                               params_.cmatrixInitVal && bias == nullptr);
    params.disableGemv = kTrait.disableGemv;
    ascendc_sim::mmad(tensor_of(frame_of(dst), TPosition::CO1, site), tensor_of(frame_of(fm), TPosition::A2, site),
                      tensor_of(frame_of(filter), TPosition::B2, site), bias,
                      ascendc_sim::mmad_type<typename C::valueType, typename A::valueType, typename B::valueType,
                                             kTrait.mmadType == MmadType::MX>(),
                      params, site);
  }
};

template <typename Operation>
constexpr auto MakeMmad(const Operation& /*mmadOperation*/) {
  return MmadAtom<MmadTraits<Operation>>();
}

template <typename Operation, typename Trait>
constexpr auto MakeMmad(const Operation& /*mmadOperation*/, const Trait& /*mmadTrait*/) {
  return MmadAtom<MmadTraits<Operation, Trait>>();
}

template <typename AtomType, typename DstTensor, typename FmTensor, typename FilterTensor>
ASC_API void Mmad(const MmadAtom<AtomType>& atom, const DstTensor& dst, const FmTensor& fm, const FilterTensor& filter,
                  ASC_SITE) {
  atom.Call(dst, fm, filter, site);
}

template <typename AtomType, typename DstTensor, typename FmTensor, typename FilterTensor, typename BiasTensor>
ASC_API void Mmad(const MmadAtom<AtomType>& atom, const DstTensor& dst, const FmTensor& fm, const FilterTensor& filter,
                  const BiasTensor& bias, ASC_SITE) {
  atom.Call(dst, fm, filter, bias, site);
}

}  // namespace AscendC::Te
