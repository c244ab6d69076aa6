// SoftMax and its relatives.
#pragma once

#include "ascendc_sim/library/forms.h"

namespace AscendC {

struct SoftMaxShapeInfo {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0;
  uint32_t srcK = 0;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  uint32_t loopCnt = 1;
  uint32_t splitMeanCnt = 8;
  float alpha = 0.9375;
};

enum class SoftmaxMode { SOFTMAX_NORMAL = 0, SOFTMAX_OUTPUT_WITHOUT_BRC = 1 };

struct SoftmaxConfig {
  constexpr SoftmaxConfig(bool checksTiling) : isCheckTiling(checksTiling) {}
  constexpr SoftmaxConfig(bool checksTiling, uint32_t rows, uint32_t columns,
                          SoftmaxMode output = SoftmaxMode::SOFTMAX_NORMAL)
      : isCheckTiling(checksTiling), oriSrcM(rows), oriSrcK(columns), mode(output) {}

  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

}  // namespace AscendC

namespace ascendc_sim::library {

// Everything that may tell a call its shape.
struct SoftMaxShape {
  AscendC::SoftMaxShapeInfo given;
  uint32_t tiling_rows;
  uint32_t tiling_columns;
  bool is_basic_block = false;
  AscendC::SoftmaxConfig config = AscendC::SOFTMAX_DEFAULT_CFG;
  uint32_t rows_at_once = 0;  // as the tiling plans
};

// `split` rows fit the temporary space at a time.
constexpr SoftMaxTiling softmax_tiling(uint32_t rows, uint32_t columns, uint32_t element, uint32_t scratch) {
  const uint32_t block = element == 2 ? 16 : 8;
  const uint32_t fit = scratch / 4 / (uint64_t{columns} + 8);
  const uint32_t wanted = fit >= rows ? rows : fit >= 8 ? fit / 8 * 8 : fit;
  const uint32_t split = wanted == 0 ? 1 : wanted;
  const uint32_t tail = rows % split;
  return {rows,  columns, rows * columns, rows,         block, rows * block,   split,       columns, split * columns,
          split, block,   split * block,  rows / split, tail,  tail * columns, tail * block};
}

// What becomes of e^(x - max).
enum class SoftMaxResult : uint8_t { Divided, Logarithm, Undivided };

struct SoftMaxOperands {
  Tensor dst, sum, max, src;
  // From earlier columns of the same rows, with the factor by which their results must now be scaled.
  Tensor earlier_sum = {}, earlier_max = {}, rescale = {};
};

void softmax(SoftMaxResult result, const SoftMaxOperands& operands, const SoftMaxShape& shape, const Context& context);
void shifted_softmax(const SoftMaxOperands& operands, Tensor mean, Tensor earlier_mean,
                     const AscendC::SoftMaxParams& parameters, const Context& context);
void simple_softmax(const SoftMaxOperands& operands, const SoftMaxShape& shape, const Context& context);
void softmax_gradient(Tensor dst, Tensor gradient, Tensor src, bool front, const SoftMaxShape& shape,
                      const Context& context);
bool adjust_softmax(Tensor result, Tensor max, bool packed, uint32_t from, float to, const SoftMaxShape& shape,
                    const Context& context);

}  // namespace ascendc_sim::library

namespace AscendC {

// The sums and maxima have the type of the data. They are floats for half data only if T is given, not deduced.
#define ASC_WITH_STATISTICS(SCRATCH, scratch, library, Data, Statistic)                                             \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,         \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                                      \
  ASC_API void SoftMax(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& sum,                             \
                       const LocalTensor<Statistic>& max, const LocalTensor<Data>& src,                             \
                       SCRATCH() const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASC_SITE) {       \
    ASC_ACCEPTS(SoftMax, T);                                                                                        \
    ASC_ND_ONLY(SoftMax);                                                                                           \
    library::softmax(library::SoftMaxResult::Divided, {dst, sum, max, src},                                         \
                     {shape, tiling.srcM, tiling.srcK, isBasicBlock, config, tiling.splitM},                        \
                     {"SoftMax", scratch, site});                                                                   \
  }                                                                                                                 \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false,         \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                                      \
  ASC_API void SimpleSoftMax(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& inSum,                     \
                             const LocalTensor<Statistic>& inMax, const LocalTensor<Data>& src,                     \
                             SCRATCH() const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASC_SITE) { \
    ASC_ACCEPTS(SimpleSoftMax, T);                                                                                  \
    ASC_ND_ONLY(SimpleSoftMax);                                                                                     \
    library::simple_softmax({dst, inSum, inMax, src}, {shape, tiling.srcM, tiling.srcK, isBasicBlock, config},      \
                            {"SimpleSoftMax", scratch, site});                                                      \
  }                                                                                                                 \
  template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,               \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                         \
  ASC_API void SoftmaxFlashV2(const LocalTensor<Data>& dst, const LocalTensor<Statistic>& expSum,                   \
                              const LocalTensor<Statistic>& max, const LocalTensor<Data>& src,                      \
                              const LocalTensor<Data>& expMax, const LocalTensor<Statistic>& inExpSum,              \
                              const LocalTensor<Statistic>& inMax, SCRATCH() const SoftMaxTiling& tiling,           \
                              const SoftMaxShapeInfo& shape = {}, ASC_SITE) {                                       \
    ASC_ACCEPTS(SoftmaxFlashV2, T);                                                                                 \
    ASC_ND_ONLY(SoftmaxFlashV2);                                                                                    \
    library::softmax(library::SoftMaxResult::Undivided,                                                             \
                     isUpdate ? library::SoftMaxOperands{dst, expSum, max, src, inExpSum, inMax, expMax}            \
                              : library::SoftMaxOperands{dst, expSum, max, src},                                    \
                     {shape, tiling.srcM, tiling.srcK, isBasicBlock, config}, {"SoftmaxFlashV2", scratch, site});   \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_WITH_STATISTICS, ascendc_sim::library, T, T)
ASC_BOTH_SCRATCH_FORMS(ASC_WITH_STATISTICS, ascendc_sim::library, half, float)

#define ASC_SOFTMAX_CALLS(SCRATCH, scratch, library)                                                                   \
  template <typename T, bool isReuseSource = false, bool isBasicBlock = false,                                         \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                                         \
  ASC_API void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() const SoftMaxTiling& tiling,    \
                       const SoftMaxShapeInfo& shape = {}, ASC_SITE) {                                                 \
    ASC_ACCEPTS(SoftMax, T);                                                                                           \
    library::softmax(library::SoftMaxResult::Divided, {dst, {}, {}, src},                                              \
                     {shape, tiling.srcM, tiling.srcK, isBasicBlock, config, tiling.splitM},                           \
                     {"SoftMax", scratch, site});                                                                      \
  }                                                                                                                    \
  template <typename T, typename U, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,      \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                            \
  ASC_API void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& expSum,     \
                              const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,      \
                              const LocalTensor<U>& inMean, const LocalTensor<U>& inExpSum,                            \
                              const LocalTensor<U>& inMax, SCRATCH() const SoftMaxTiling&,                             \
                              const SoftMaxParams& params, ASC_SITE) {                                                 \
    ASC_ACCEPTS(SoftmaxFlashV3, T);                                                                                    \
    ASC_ACCEPTS_FOR(SoftmaxFlashV3, statistics, U);                                                                    \
    library::shifted_softmax(isUpdate ? library::SoftMaxOperands{dst, expSum, max, src, inExpSum, inMax, expMax}       \
                                      : library::SoftMaxOperands{dst, expSum, max, src},                               \
                             mean, isUpdate ? inMean : library::Tensor(), params, {"SoftmaxFlashV3", scratch, site});  \
  }                                                                                                                    \
  template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>                                       \
  ASC_API void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,           \
                           SCRATCH() const SoftMaxTiling& tiling, bool isFront = false,                                \
                           const SoftMaxShapeInfo& shape = {}, ASC_SITE) {                                             \
    ASC_ACCEPTS(SoftmaxGrad, T);                                                                                       \
    ASC_ND_ONLY(SoftmaxGrad);                                                                                          \
    library::softmax_gradient(dst, grad, src, isFront, {shape, tiling.srcM, tiling.srcK},                              \
                              {"SoftmaxGrad", scratch, site});                                                         \
  }                                                                                                                    \
  template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>                                        \
  ASC_API void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,      \
                                SCRATCH() const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASC_SITE) { \
    ASC_ACCEPTS(SoftmaxGradFront, T);                                                                                  \
    ASC_ND_ONLY(SoftmaxGradFront);                                                                                     \
    library::softmax_gradient(dst, grad, src, true, {shape, tiling.srcM, tiling.srcK, isBasicBlock},                   \
                              {"SoftmaxGradFront", scratch, site});                                                    \
  }                                                                                                                    \
  template <typename T, bool isUpdate = false, bool isReuseSource = false, bool isBasicBlock = false,                  \
            bool isDataFormatNZ = false, const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                            \
  ASC_API void SoftmaxFlashV2(const LocalTensor<T>&, const LocalTensor<T>& /*reduceMax*/, const LocalTensor<T>&,       \
                              const LocalTensor<T>&, const LocalTensor<T>&, const LocalTensor<T>&,                     \
                              const LocalTensor<T>&, const LocalTensor<T>&,                                            \
                              [[maybe_unused]] SCRATCH() const SoftMaxTiling&, const SoftMaxShapeInfo& = {}) {         \
    ASC_OVERLOAD_NOT_SIMULATED(SoftmaxFlashV2, T);                                                                     \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_SOFTMAX_CALLS, ascendc_sim::library)

// The logarithm is to base 10, as documented.
template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
ASC_API void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,
                        const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
                        const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}, ASC_SITE) {
  ASC_ACCEPTS(LogSoftMax, T);
  ASC_ND_ONLY(LogSoftMax);
  ascendc_sim::library::softmax(ascendc_sim::library::SoftMaxResult::Logarithm, {dst, sum, max, src},
                                {shape, tiling.srcM, tiling.srcK, false, SOFTMAX_DEFAULT_CFG, tiling.splitM},
                                {"LogSoftMax", &sharedTmpBuffer, site});
}

template <typename T1, typename T2, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
ASC_API bool AdjustSoftMaxRes(const LocalTensor<T1>& softMaxRes, const LocalTensor<T2>& max, uint32_t from, T1 to,
                              const SoftMaxShapeInfo& shape, ASC_SITE) {
  ASC_ACCEPTS(AdjustSoftMaxRes, T1);
  ASC_ACCEPTS_FOR(AdjustSoftMaxRes, maximum, T2);
  ASC_ND_ONLY(AdjustSoftMaxRes);
  return ascendc_sim::library::adjust_softmax(softMaxRes, max, stepSizeMode != 0, from, to, {shape, 0, 0},
                                              {"AdjustSoftMaxRes", nullptr, site});
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t, uint32_t dataTypeSize2,
                                                 uint32_t localWorkSpaceSize, bool = false, bool = false, bool = false,
                                                 bool = false) {
  return ascendc_sim::library::softmax_tiling(shape.srcM, shape.srcK, dataTypeSize2, localWorkSpaceSize);
}

}  // namespace AscendC
