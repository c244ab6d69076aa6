// LayerNorm, RmsNorm and their relatives.
#pragma once

#include "ascendc_sim/library/forms.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
  bool isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM = {};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false;
  bool isNoGamma = false;
  bool isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM = {};
inline constexpr NormalizeConfig NLCFG_NOBETA = {ReducePattern::AR, -1, true, false};
inline constexpr NormalizeConfig NLCFG_NOGAMMA = {ReducePattern::AR, -1, false, true};
inline constexpr NormalizeConfig NLCFG_NOOPT = {ReducePattern::AR, -1, true, true};

struct LayerNormPara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct NormalizePara {
  uint32_t aLength;
  uint32_t rLength;
  uint32_t rLengthWithPadding;
};
struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  constexpr WelfordUpdateConfig(bool inPlace) : isInplace(inPlace) {}

  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG = {false};
struct WelfordUpdateParam {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t abComputeLength;
  float nRec;
};

struct WelfordFinalizePara {
  uint32_t rnLength;
  uint32_t abLength;
  uint32_t headCount;
  uint32_t headCountLength;
  uint32_t tailCount;
  uint32_t tailCountLength;
  float abRec;
  float rRec;
  float rRecWithCorrection;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG = {};

}  // namespace AscendC

namespace ascendc_sim::library {

struct NormShape {
  int64_t rows;
  int64_t columns;
  int64_t padded_columns;
  bool is_basic_block = false;
  int64_t rows_at_once = 0;  // as the tiling plans
};

template <typename Tiling>
ASC_API NormShape shape_in(const Tiling& tiling, bool is_basic_block = false, uint32_t rows_at_once = 0) {
  return {int64_t{tiling.bLength} * tiling.sLength, tiling.originalHLength, tiling.hLength, is_basic_block,
          rows_at_once};
}

// The calls that compute (x - mean) / sqrt(variance + epsilon) * gamma + beta differ in what they take and give.
struct LayerNormForm {
  Tensor dst, src, gamma, beta;
  Tensor mean, variance, rstd;
  float epsilon;
  bool in_place = false;
  bool sums_padding = false;  // which is why it must hold zeros
  bool is_given_statistics = false;
  Tensor residual = {};  // x is alpha * src + residual
  float alpha = 1;
};

struct LayerNormGradOperands {
  Tensor dx, normalized, dy, x, variance, mean, gamma;
};

struct WelfordOperands {
  Tensor mean, variance, earlier_mean, earlier_variance;
};

void rms_norm(Tensor dst, Tensor src, Tensor gamma, float epsilon, float reciprocal, NormShape shape,
              const Context& context);
void layer_norm(const LayerNormForm& form, NormShape shape, const Context& context);
void layer_norm_gradient(const LayerNormGradOperands& operands, float epsilon, NormShape shape, const Context& context);
void layer_norm_weight_gradients(Tensor dgamma, Tensor dbeta, Tensor normalized, Tensor dy, NormShape shape,
                                 const Context& context);
void welford_update(const WelfordOperands& operands, Tensor x, AscendC::WelfordUpdateParam parameters, bool in_place,
                    const Context& context);
void welford_finalize(const WelfordOperands& operands, Tensor counts, const AscendC::WelfordFinalizePara& parameters,
                      bool corrects, const Context& context);

}  // namespace ascendc_sim::library

namespace AscendC {

// DeepNorm's third output is documented as rstd, but programs that run on the device find the variance there.
#define ASC_NORM_CALLS(SCRATCH, scratch, library)                                                                      \
  template <typename T, bool isBasicBlock = false>                                                                     \
  ASC_API void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,              \
                       SCRATCH() T epsilon, const RmsNormTiling& tiling, ASC_SITE) {                                   \
    ASC_ACCEPTS(RmsNorm, T);                                                                                           \
    library::rms_norm(dst, src, gamma, epsilon, tiling.reciprocalOfHLength,                                            \
                      library::shape_in(tiling, isBasicBlock, tiling.mainBsLength), {"RmsNorm", scratch, site});       \
  }                                                                                                                    \
  template <typename T, bool isReuseSource = false>                                                                    \
  ASC_API void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,        \
                         const LocalTensor<T>& src, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,           \
                         SCRATCH() T epsilon, LayerNormTiling& tiling, ASC_SITE) {                                     \
    ASC_ACCEPTS(LayerNorm, T);                                                                                         \
    library::layer_norm({dst, src, gamma, beta, mean, variance, {}, epsilon, true, true},                              \
                        library::shape_in(tiling, false, tiling.bsCurLength),                                          \
                        {"LayerNorm", scratch, site, isReuseSource});                                                  \
  }                                                                                                                    \
  template <typename U, typename T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>            \
  ASC_API void LayerNorm(const LocalTensor<T>& dst, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,    \
                         const LocalTensor<T>& src, const LocalTensor<U>& gamma, const LocalTensor<U>& beta,           \
                         float epsilon, SCRATCH() const LayerNormPara& para, const LayerNormSeparateTiling&,           \
                         ASC_SITE) {                                                                                   \
    ASC_ACCEPTS(LayerNorm, T);                                                                                         \
    ASC_ACCEPTS_ONLY(LayerNorm, U, T, float);                                                                          \
    const library::Tensor none;                                                                                        \
    library::layer_norm({dst, src, config.isNoGamma ? none : gamma, config.isNoBeta ? none : beta, mean,               \
                         config.isOutputRstd ? none : rstd, config.isOutputRstd ? rstd : none, epsilon},               \
                        {para.aLength, para.rLength, para.rLengthWithPadding}, {"LayerNorm", scratch, site});          \
  }                                                                                                                    \
  template <typename U, typename T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>            \
  ASC_API void Normalize(const LocalTensor<T>& dst, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,    \
                         const LocalTensor<float>& variance, const LocalTensor<T>& src, const LocalTensor<U>& gamma,   \
                         const LocalTensor<U>& beta, SCRATCH() float epsilon, const NormalizePara& para, ASC_SITE) {   \
    ASC_ACCEPTS(Normalize, T);                                                                                         \
    ASC_ACCEPTS_ONLY(Normalize, U, T, float);                                                                          \
    const library::Tensor none;                                                                                        \
    library::layer_norm({dst, src, config.isNoGamma ? none : gamma, config.isNoBeta ? none : beta, mean, variance,     \
                         rstd, epsilon, false, false, true},                                                           \
                        {para.aLength, para.rLength, para.rLengthWithPadding}, {"Normalize", scratch, site});          \
  }                                                                                                                    \
  template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>                                            \
  ASC_API void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,         \
                        const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,               \
                        const LocalTensor<T>& gamma, SCRATCH() T alpha, T epsilon, DeepNormTiling& tiling, ASC_SITE) { \
    ASC_ACCEPTS(DeepNorm, T);                                                                                          \
    library::layer_norm({dst, src, gamma, beta, mean, variance, {}, epsilon, isReuseSrc, true, false, gx, alpha},      \
                        library::shape_in(tiling, isBasicBlock, tiling.bsCurLength),                                   \
                        {"DeepNorm", scratch, site, isReuseSrc});                                                      \
  }                                                                                                                    \
  template <typename T, bool isReuseSource = false>                                                                    \
  ASC_API void LayerNormGrad(const LocalTensor<T>& pdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,   \
                             const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,      \
                             const LocalTensor<T>& gamma, SCRATCH##_NOT_CONST() T epsilon,                             \
                             LayerNormGradTiling& tiling, const LayerNormGradShapeInfo& = {}, ASC_SITE) {              \
    ASC_ACCEPTS(LayerNormGrad, T);                                                                                     \
    library::layer_norm_gradient({pdX, resForGamma, dy, x, variance, mean, gamma}, epsilon, library::shape_in(tiling), \
                                 {"LayerNormGrad", scratch, site, isReuseSource});                                     \
  }                                                                                                                    \
  template <typename T, typename U, bool isReuseSource = false,                                                        \
            const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>                                                  \
  ASC_API void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& variance,                               \
                             const LocalTensor<U>& inputMean, const LocalTensor<U>& inputVariance,                     \
                             const LocalTensor<T>& x, SCRATCH() const WelfordUpdateParam& para, ASC_SITE) {            \
    ASC_ACCEPTS(WelfordUpdate, T);                                                                                     \
    ASC_ACCEPTS_FOR(WelfordUpdate, statistics, U);                                                                     \
    library::welford_update({mean, variance, inputMean, inputVariance}, x, para, config.isInplace,                     \
                            {"WelfordUpdate", scratch, site, isReuseSource});                                          \
  }                                                                                                                    \
  template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>                  \
  ASC_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,                     \
                               const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,           \
                               SCRATCH() WelfordFinalizePara& para, ASC_SITE) {                                        \
    library::welford_finalize({mean, variance, inputMean, inputVariance}, {}, para, config.isCorrection,               \
                              {"WelfordFinalize", scratch, site});                                                     \
  }                                                                                                                    \
  template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>                  \
  ASC_API void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,                     \
                               const LocalTensor<float>& inputMean, const LocalTensor<float>& inputVariance,           \
                               const LocalTensor<int32_t>& counts, SCRATCH() WelfordFinalizePara& para, ASC_SITE) {    \
    library::welford_finalize({mean, variance, inputMean, inputVariance}, counts, para, config.isCorrection,           \
                              {"WelfordFinalize", scratch, site});                                                     \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_NORM_CALLS, ascendc_sim::library)

#define ASC_WEIGHT_GRADIENTS(SCRATCH, scratch, Tiling)                                                      \
  template <typename T, bool isReuseSource = false>                                                         \
  ASC_API void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta,               \
                                 const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,               \
                                 SCRATCH() Tiling& tiling, ASC_SITE) {                                      \
    ASC_ACCEPTS(LayerNormGradBeta, T);                                                                      \
    ascendc_sim::library::layer_norm_weight_gradients(pdGamma, pdBeta, resForGamma, dy,                     \
                                                      ascendc_sim::library::shape_in(tiling),               \
                                                      {"LayerNormGradBeta", scratch, site, isReuseSource}); \
  }
ASC_WEIGHT_GRADIENTS(ASC_SHARED_SCRATCH, &sharedTmpBuffer, const LayerNormGradBetaTiling)
ASC_WEIGHT_GRADIENTS(ASC_BORROWED_SCRATCH, nullptr, LayerNormGradBetaTiling)

}  // namespace AscendC
