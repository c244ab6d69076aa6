// Copy of the tensor API. An atom names the path, and the layouts of the two tensors say the rest.
#pragma once

#include "tensor_api/tensor/tensor.h"

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct FixpipeParams {
  constexpr FixpipeParams(uint8_t unit = 0, bool subBlock = false) : unitFlag(unit), subBlockId(subBlock) {}

  uint8_t unitFlag;
  bool subBlockId;
};

struct CopyL0C2GMTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false, enableChannelSplit = false;
};

struct CopyL0C2UBTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false, enableChannelSplit = false;
  DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};

using CopyL0C2L1Trait = CopyL0C2GMTrait;

#define ASC_OPERATION(path)                                             \
  struct Copy##path##TraitDefault {                                     \
    using TraitType = Copy##path##Trait;                                \
    static constexpr TraitType value = {};                              \
  };                                                                    \
  struct Copy##path {                                                   \
    using Default = Copy##path##TraitDefault;                           \
    static constexpr ascendc_sim::Path kPath = ascendc_sim::Path::path; \
  };
#define ASC_PLAIN_OPERATION(path) \
  struct Copy##path##Trait {};    \
  ASC_OPERATION(path)
// clang-format off
ASC_PLAIN_OPERATION(GM2L1) ASC_PLAIN_OPERATION(GM2UB) ASC_PLAIN_OPERATION(UB2GM) ASC_PLAIN_OPERATION(UB2UB)
ASC_PLAIN_OPERATION(UB2L1) ASC_PLAIN_OPERATION(L12UB) ASC_PLAIN_OPERATION(L12L0A) ASC_PLAIN_OPERATION(L12L0B)
ASC_PLAIN_OPERATION(L12L0ScaleA) ASC_PLAIN_OPERATION(L12L0ScaleB) ASC_PLAIN_OPERATION(L12BT) ASC_PLAIN_OPERATION(L12FB)
ASC_OPERATION(L0C2GM) ASC_OPERATION(L0C2UB) ASC_OPERATION(L0C2L1)
#undef ASC_PLAIN_OPERATION
#undef ASC_OPERATION

using CopyL0C2GMWith = CopyL0C2GM;
// clang-format on
using CopyL0C2UBWith = CopyL0C2UB;
using CopyL0C2L1With = CopyL0C2L1;

template <typename CopyOperation, typename... Args>
struct CopyTraits {
  static constexpr ascendc_sim::Path kPath = CopyOperation::kPath;
  using Trait = ascendc_sim::LastOf<typename CopyOperation::Default, Args...>;
};

template <typename CopyOperation>
struct CopyAtom : CopyAtom<CopyTraits<CopyOperation>> {};

template <typename... Args>
struct CopyAtom<CopyTraits<Args...>> {
  ASC_API CopyAtom with(const FixpipeParams& params) const { return {params}; }

  template <typename Dst, typename Src>
  ASC_API void Call(const BaseTensor<Dst>& dst, const BaseTensor<Src>& src, ASC_SITE) const {
    if constexpr (kPath >= ascendc_sim::Path::L0C2GM) {
      drain<false>(dst, src, 0, nullptr, site);
    } else {
      using To = typename BaseTensor<Dst>::valueType;
      using From = typename BaseTensor<Src>::valueType;
      ASC_REFUSE_INT4_ON_950(From);
      static_assert(std::is_same_v<To, From> || (kPath == ascendc_sim::Path::L12BT &&
                                                 ascendc_sim::kIsOneOf<To(From), float(half), float(bfloat16_t)>),
                    "ascendc:unsupported.copy-types");
      ascendc_sim::copy_frames(kPath, ascendc_sim::frame_of(dst), ascendc_sim::frame_of(src), site);
    }
  }

  template <typename Dst, typename Src, typename Quant>
  ASC_API void Call(const BaseTensor<Dst>& dst, const BaseTensor<Src>& src, const Quant& quant, ASC_SITE) const {
    if constexpr (std::is_integral_v<Quant>) {
      drain<true>(dst, src, quant, nullptr, site);
    } else {
      const ascendc_sim::Frame scales = ascendc_sim::frame_of(quant);
      drain<true>(dst, src, 0, &scales, site);
    }
  }

  FixpipeParams params_;

 private:
  static constexpr ascendc_sim::Path kPath = CopyTraits<Args...>::kPath;

  template <bool scales_results, typename Dst, typename Src>
  ASC_API void drain(const Dst& dst, const Src& src, uint64_t scale, const ascendc_sim::Frame* scales,
                     ascendc_sim::Site site) const {
    constexpr auto kTrait = CopyTraits<Args...>::Trait::value;
    constexpr auto kTypes = ascendc_sim::conversion<typename Dst::valueType, typename Src::valueType>(false, nullptr);
    ascendc_sim::Drain how = {};
    how.mode = ascendc_sim::quant_mode_for(kTypes.to, kTypes.from, scales_results);
    static_assert(scales_results == (sizeof(typename Dst::valueType) == 1 ||
                                     (kTypes.from == ascendc_sim::DType::Int32 && kTypes.to != kTypes.from)) ||
                      (scales_results && kTypes.from == ascendc_sim::DType::Float),
                  "ascendc:unsupported.copy-types");
    if (how.mode == QF322HIF8_PRE && kTrait.roundMode == RoundMode::HYBRID) how.mode = QF322HIF8_PRE_HYBRID;
    how.scale = scale;
    how.relu = kTrait.enableRelu;
    how.splits_channels = kTrait.enableChannelSplit;
    how.unit_flag = params_.unitFlag;
    how.sub_block = params_.subBlockId;
    if constexpr (kPath == ascendc_sim::Path::L0C2UB) how.halves = kTrait.dualDstCtl;
    ascendc_sim::drain_frames(kPath, ascendc_sim::frame_of(dst), ascendc_sim::frame_of(src), scales, how, site);
  }
};

template <typename CopyOperation>
constexpr auto MakeCopy(const CopyOperation& /*copyOperation*/) {
  return CopyAtom<CopyTraits<CopyOperation>>();
}

template <typename CopyOperation, typename Trait>
constexpr auto MakeCopy(const CopyOperation& /*copyOperation*/, const Trait& /*copyTrait*/) {
  return CopyAtom<CopyTraits<CopyOperation, Trait>>();
}

template <typename AtomType, typename DstTensor, typename SrcTensor>
ASC_API void Copy(const CopyAtom<AtomType>& atom, const DstTensor& dst, const SrcTensor& src, ASC_SITE) {
  atom.Call(dst, src, site);
}

template <typename AtomType, typename DstTensor, typename SrcTensor, typename Quant>
ASC_API void Copy(const CopyAtom<AtomType>& atom, const DstTensor& dst, const SrcTensor& src, const Quant& quant,
                  ASC_SITE) {
  atom.Call(dst, src, quant, site);
}

}  // namespace AscendC::Te
