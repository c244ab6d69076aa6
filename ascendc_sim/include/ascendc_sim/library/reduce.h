// Library calls along one axis of a matrix: Sum, Mean, the reductions by pattern, CumSum and TopK.
#pragma once

#include "ascendc_sim/library/forms.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};
struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

// A is an axis that stays, and R one that is reduced.
namespace Pattern::Reduce {
struct AR {};
struct RA {};
}  // namespace Pattern::Reduce

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE = 0, CUMSUM_ALGORITHM_SKLANSKY = 1 };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};
struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

}  // namespace AscendC

namespace ascendc_sim::library {

enum class Fold : uint8_t { Sum, Mean, Product, Max, Min };

struct TopKOperands {
  Tensor values, indices, src, src_indices, finished;
};

void sum_rows(Fold fold, Tensor dst, Tensor src, DType accumulator, AscendC::SumParams shape, const Context& context);
void reduce_axis(Fold fold, Tensor dst, Tensor src, bool last_axis, const uint32_t shape[], bool padded,
                 const Context& context);
void cumulative_sum(Tensor dst, Tensor last_row, Tensor src, bool last_axis, AscendC::CumSumInfo shape,
                    const Context& context);
void top_k(const TopKOperands& operands, int32_t k, AscendC::TopKInfo shape, AscendC::TopKMode mode, bool largest,
           const Context& context);

}  // namespace ascendc_sim::library

namespace AscendC {

#define ASC_SUM_AND_MEAN(SCRATCH, scratch, library)                                                           \
  template <typename T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>        \
  ASC_API void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() const SumParams& params,   \
                   ASC_SITE) {                                                                                \
    ASC_ACCEPTS(Sum, T);                                                                                      \
    library::sum_rows(library::Fold::Sum, dst, src, ascendc_sim::kDType<T>, params, {"Sum", scratch, site});  \
  }                                                                                                           \
  template <typename T, typename accType = T, bool isReuseSource = false, bool isBasicBlock = false,          \
            int32_t reduceDim = -1>                                                                           \
  ASC_API void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() const MeanParams& params, \
                    ASC_SITE) {                                                                               \
    ASC_ACCEPTS(Mean, T);                                                                                     \
    ASC_ACCEPTS_ONLY(Mean, accType, T, float);                                                                \
    library::sum_rows(library::Fold::Mean, dst, src, ascendc_sim::kDType<accType>,                            \
                      {params.outter, params.inner, params.n}, {"Mean", scratch, site});                      \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_SUM_AND_MEAN, ascendc_sim::library)

#define ASC_BY_PATTERN(SCRATCH, scratch, name, fold)                                                           \
  template <typename T, typename pattern, bool isReuseSource = false>                                          \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() const uint32_t srcShape[], \
                    bool srcInnerPad, ASC_SITE) {                                                              \
    ASC_ACCEPTS_FOR(name, pattern, T);                                                                         \
    ASC_ACCEPTS_ONLY(name, pattern, Pattern::Reduce::AR, Pattern::Reduce::RA);                                 \
    ascendc_sim::library::reduce_axis(ascendc_sim::library::Fold::fold, dst, src,                              \
                                      std::is_same_v<pattern, Pattern::Reduce::AR>, srcShape, srcInnerPad,     \
                                      {#name, scratch, site, isReuseSource});                                  \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_BY_PATTERN, ReduceSum, Sum)
ASC_BOTH_SCRATCH_FORMS(ASC_BY_PATTERN, ReduceMean, Mean)
ASC_BOTH_SCRATCH_FORMS(ASC_BY_PATTERN, ReduceProd, Product)
ASC_BOTH_SCRATCH_FORMS(ASC_BY_PATTERN, ReduceMax, Max)
ASC_BOTH_SCRATCH_FORMS(ASC_BY_PATTERN, ReduceMin, Min)
ASC_BOTH_SCRATCH_FORMS(ASC_BY_PATTERN, ReduceAny, Max)
ASC_BOTH_SCRATCH_FORMS(ASC_BY_PATTERN, ReduceAll, Min)

#define ASC_CUMSUM_AND_TOPK(SCRATCH, scratch, library)                                                               \
  template <typename T, const CumSumConfig& config = defaultCumSumConfig>                                            \
  ASC_API void CumSum(LocalTensor<T>& dst, LocalTensor<T>& lastRow, const LocalTensor<T>& src,                       \
                      SCRATCH##_NOT_CONST() const CumSumInfo& info, ASC_SITE) {                                      \
    ASC_ACCEPTS(CumSum, T);                                                                                          \
    library::cumulative_sum(dst, config.outputLastRow ? lastRow : library::Tensor(), src, config.isLastAxis, info,   \
                            {"CumSum", scratch, site});                                                              \
  }                                                                                                                  \
  template <typename T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,                 \
            TopKMode topkMode = TopKMode::TOPK_NORMAL>                                                               \
  ASC_API void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src, \
                    const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, SCRATCH() int32_t k,      \
                    const TopkTiling&, const TopKInfo& info, bool isLargest = true, ASC_SITE) {                      \
    ASC_ACCEPTS(TopK, T);                                                                                            \
    library::top_k({dstValue, dstIndex, src, isInitIndex ? srcIndex : library::Tensor(),                             \
                    isHasfinish ? finish : library::Tensor()},                                                       \
                   k, info, topkMode, isLargest, {"TopK", scratch, site});                                           \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_CUMSUM_AND_TOPK, ascendc_sim::library)

}  // namespace AscendC
