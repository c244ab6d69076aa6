// Fixpipe on Ascend 950, which also writes by columns, and into the Unified Buffers of its block.
#pragma once

#include "ascendc_sim/cube_forms.h"

namespace AscendC {

inline constexpr FixpipeConfig CFG_COLUMN_MAJOR = {CO2Layout::COLUMN_MAJOR};

enum class ReluMode { NO_RELU, NORMAL_RELU, SCALAR_RELU, VECTOR_RELU };
enum class ClipReluMode { NOCLIP_RELU, CLIP_RELU };

struct Nz2DnParams {
  uint16_t dnNum = 1, srcNzMatrixStride = 0;
  uint32_t dstDnMatrixStride = 0;
  uint16_t srcNzC0Stride = 0;
};

template <CO2Layout format>
struct TransformParams {
  using PARAMS = std::conditional_t<format == CO2Layout::NZ, uint8_t,
                                    std::conditional_t<format == CO2Layout::ROW_MAJOR, Nz2NdParams, Nz2DnParams>>;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
  FixpipeParamsArch3510() = default;
  ASC_API FixpipeParamsArch3510(uint16_t columns, uint16_t rows, uint16_t srcRows, uint32_t dstPitch)
      : nSize(columns), mSize(rows), srcStride(srcRows), dstStride(dstPitch) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0, dualDstCtl = 0;
  bool subBlockId = false;
  typename TransformParams<format>::PARAMS params = {};
  bool isChannelSplit = false;

  // The manual does not describe these.
  ReluMode preReluMode = ReluMode::NO_RELU;
  ClipReluMode preClipReluMode = ClipReluMode::NOCLIP_RELU;
  uint64_t reluScalar = 0, vectorRelu = 0;
};

template <CO2Layout format = CO2Layout::ROW_MAJOR>
using FixpipeParamsC310 = FixpipeParamsArch3510<format>;
using FixpipeParamsM300 = FixpipeParamsV220;

}  // namespace AscendC

namespace ascendc_sim {

template <typename To, typename From, AscendC::CO2Layout format>
ASC_API Drain drain_of(const AscendC::FixpipeParamsArch3510<format>& given, bool is_to_ub, const Local* scales,
                       Site site) {
  using namespace AscendC;
  constexpr Conversion kTypes = conversion<To, From>(false, nullptr);
  constexpr int64_t kRowBytes = BLOCK_CUBE * sizeof(From);
  if (given.preReluMode > ReluMode::NORMAL_RELU || given.preClipReluMode != ClipReluMode::NOCLIP_RELU)
    refuse_on_a_cube("preReluMode", site);
  Drain how{kTypes.to,
            kTypes.from,
            static_cast<Drain::Layout>(format),
            given.mSize,
            given.nSize,
            given.srcStride,
            given.dstStride,
            sizeof(To),
            given.quantPre,
            given.deqScalar,
            scales,
            given.reluEn || given.preReluMode == ReluMode::NORMAL_RELU,
            given.isChannelSplit,
            given.unitFlag};
  if constexpr (format == CO2Layout::ROW_MAJOR) {
    how.matrices = given.params.ndNum;
    how.src_matrix_bytes = given.params.srcNdStride * kRowBytes;
    how.dst_matrix_bytes = given.params.dstNdStride * sizeof(To);
  } else if constexpr (format == CO2Layout::COLUMN_MAJOR) {
    how.matrices = given.params.dnNum;
    how.src_matrix_bytes = given.params.srcNzMatrixStride * kRowBytes;
    how.dst_matrix_bytes = given.params.dstDnMatrixStride * sizeof(To);
    how.src_row_stride = given.params.srcNzC0Stride;
  }
  how.target = is_to_ub ? Drain::Target::UB : Drain::Target::L1;
  how.halves = given.dualDstCtl;
  how.sub_block = given.subBlockId;
  return how;
}

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_FIXPIPE(Dst)                                                                                              \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                      \
  ASC_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src,                                                  \
                       const FixpipeParamsArch3510<config.format>& params, ASC_SITE) {                                \
    ascendc_sim::drain("Fixpipe", dst, src, ascendc_sim::drain_of<T, U>(params, config.isToUB, nullptr, site), site); \
  }                                                                                                                   \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                      \
  ASC_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,      \
                       const FixpipeParamsArch3510<config.format>& params, ASC_SITE) {                                \
    ascendc_sim::drain("Fixpipe", dst, src, ascendc_sim::drain_of<T, U>(params, config.isToUB, &cbufWorkspace, site), \
                       site);                                                                                         \
  }
ASC_FIXPIPE(GlobalTensor)
ASC_FIXPIPE(LocalTensor)
#undef ASC_FIXPIPE

}  // namespace AscendC
