// TransData, between the five-dimensional formats of convolutions.
#pragma once

#include "ascendc_sim/coordinates.h"
#include "ascendc_sim/library/forms.h"

namespace AscendC {

template <typename From, typename To>
struct TransDataParams {
  From srcLayout;
  To dstLayout;
};

}  // namespace AscendC

namespace ascendc_sim::library {

struct Ncdhw {
  int64_t n, c, d, h, w;
};

template <typename N, typename C, typename D, typename H, typename W>
ASC_API Ncdhw ncdhw_of(const std::tuple<N, C, D, H, W>& shape) {
  const auto [n, c, d, h, w] = shape;
  return {int64_t(n), int64_t(c), int64_t(d), int64_t(h), int64_t(w)};
}

void trans_data(Tensor dst, Tensor src, AscendC::TransDataConfig formats, Ncdhw shape, const Context& context);

}  // namespace ascendc_sim::library

namespace AscendC {

#define ASC_TRANS_DATA(SCRATCH, scratch, library)                                                        \
  template <const TransDataConfig& config, typename T, typename From, typename To>                       \
  ASC_API void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src,                           \
                         SCRATCH() const TransDataParams<From, To>& params, ASC_SITE) {                  \
    ASC_ACCEPTS(TransData, T);                                                                           \
    constexpr bool packs = config.srcFormat == DataFormat::NCDHW;                                        \
    constexpr DataFormat packed = packs ? config.dstFormat : config.srcFormat;                           \
    static_assert((packs || config.dstFormat == DataFormat::NCDHW) &&                                    \
                      (packed == DataFormat::NDC1HWC0 || packed == DataFormat::FRACTAL_Z_3D),            \
                  "ascendc:unsupported.trans-data-formats");                                             \
    const auto plain = std::get<packs ? 0 : 1>(std::tie(params.srcLayout, params.dstLayout)).GetShape(); \
    library::trans_data(dst, src, config, library::ncdhw_of(plain), {"TransData", scratch, site});       \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_TRANS_DATA, ascendc_sim::library)

}  // namespace AscendC
