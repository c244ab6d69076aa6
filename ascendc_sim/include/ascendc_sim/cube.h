// The cube unit: Mmad, and Fixpipe, which takes its results out of L0C.
#pragma once

#include "ascendc_sim/cube_load.h"
#include "ascendc_sim/pipe.h"

// Each mode with a single scale is followed by its form with a scale for each column. After VREQ8 come the 950's.
// clang-format off
enum QuantMode_t {
  NoQuant, F322F16, F322BF16, DEQF16, VDEQF16, QF322B8_PRE, VQF322B8_PRE, REQ8, VREQ8,
  QF322FP8_PRE, VQF322FP8_PRE, QF322HIF8_PRE, VQF322HIF8_PRE, QF322HIF8_PRE_HYBRID, VQF322HIF8_PRE_HYBRID,
  QS322BF16_PRE, VQS322BF16_PRE, QF322F16_PRE, VQF322F16_PRE, QF322BF16_PRE, VQF322BF16_PRE, QF322F32_PRE, VQF322F32_PRE
};
// clang-format on
enum class pad_t { PAD_NONE };

namespace AscendC {

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

struct MmadParams {
  MmadParams() = default;
  ASC_API MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit, bool fromBias, bool fromZero)
      : m(rows), n(columns), k(depth), unitFlag(unit), cmatrixSource(fromBias), cmatrixInitVal(fromZero) {}
  ASC_API MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t, bool, bool, bool)
      : m(rows), n(columns), k(depth), isBias(accumulates) {}

  uint16_t m = 0, n = 0, k = 0;
  bool isBias = false;
  uint8_t unitFlag = 0;
  bool cmatrixSource = false, cmatrixInitVal = true, kDirectionAlign = false;
  bool disableGemv = false;  // only Ascend 950 reads it

  // Older chips read these. Atlas A2 does not.
  int32_t fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  ASC_API FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t srcRows, uint32_t dstPitch, bool relu)
      : nSize(columns), mSize(rows), srcStride(srcRows), dstStride(dstPitch), reluEn(relu) {}
  ASC_API FixpipeParamsV220(uint16_t columns, uint16_t rows, uint16_t srcRows, uint32_t dstPitch, bool relu,
                            QuantMode_t quant, int64_t scale, uint16_t matrices, uint16_t srcMatrixStride,
                            uint16_t dstMatrixStride, uint8_t unit, bool split = false)
      : nSize(columns),
        mSize(rows),
        srcStride(srcRows),
        dstStride(dstPitch),
        reluEn(relu),
        quantPre(quant),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(srcMatrixStride),
        dstNdStride(dstMatrixStride),
        unitFlag(unit),
        isChannelSplit(split) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  bool reluEn = false;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  ASC_API DataCopyCO12DstParams(uint16_t columns, uint16_t rows, uint32_t dstPitch, uint16_t srcRows, QuantMode_t quant,
                                uint8_t relu, bool split, bool toNd)
      : nSize(columns),
        mSize(rows),
        dstStride(dstPitch),
        srcStride(srcRows),
        quantPre(quant),
        reluPre(relu),
        channelSplit(split),
        nz2ndEn(toNd) {}

  uint16_t nSize = 0, mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
  uint8_t sid = 0, unitFlag = 0;

  // Other chips read these. Atlas A2 does not.
  uint8_t clipReluPre = 0, eltWiseOp = 0;
};

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };
struct FixpipeConfig {
#if ASC_ARCHITECTURE == 3510
  constexpr FixpipeConfig(CO2Layout layout, bool toUB = false, bool = false) : isToUB(toUB), format(layout) {}

  bool isToUB;
#elif ASC_HAS_CANN(900)
  // The flags are for other chips.
  constexpr FixpipeConfig(CO2Layout layout, bool = false, bool = false) : format(layout) {}
#endif

  CO2Layout format;
};
inline constexpr FixpipeConfig CFG_NZ = {CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR = {CO2Layout::ROW_MAJOR};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

// The type that the cube accumulates products of T in.
template <typename T>
struct GetMmDstType {
  using Type = std::conditional_t<ascendc_sim::kIsOneOf<T, int4b_t, int8_t>, int32_t, float>;
};

}  // namespace AscendC

namespace ascendc_sim {

// What Fixpipe does to the results on their way out.
struct Conversion {
  DType to;
  DType from;
  bool to_nd;
  const Local* scales;  // one for each column
};

// What Mmad multiplies. Scaled numbers are in the MX format, with a scale for every 32 along K.
struct Factors {
  DType a, b;
  bool are_scaled;
};

void mmad(const Local& c, const Local& a, const Local& b, const Local* bias, Factors factors,
          const AscendC::MmadParams& params, Site site);
void mmad_sparse(const Local& c, const Local& a, const Local& b, const AscendC::MmadParams& params, Site site);
void fixpipe(const Global& dst, const Local& src, Conversion how, const AscendC::FixpipeParamsV220& params, Site site);
void fixpipe(const Local& dst, const Local& src, Conversion how, const AscendC::FixpipeParamsV220& params, Site site);
void fixpipe(const Global& dst, const Local& src, Conversion how, const AscendC::DataCopyCO12DstParams& params,
             Site site);
void fixpipe(const Local& dst, const Local& src, Conversion how, const AscendC::DataCopyCO12DstParams& params,
             Site site);
void refuse_on_a_cube(const char* name, Site site);
void configure_fixpipe(const Local& scales, bool clears_unit_flags, Site site);

#if ASC_ARCHITECTURE == 3510
template <typename C, typename A, typename B, bool is_mx = false>
constexpr Factors mmad_type();
#else
template <typename C, typename A, typename B>
constexpr Factors mmad_type() {
  ASC_ACCEPTS(Mmad, A);
  static_assert(std::is_same_v<A, B> && std::is_same_v<C, typename AscendC::GetMmDstType<A>::Type>,
                "ascendc:unsupported.mmad-types");
  return {kDType<A>, kDType<B>, false};
}
#endif

template <typename To, typename From>
constexpr Conversion conversion(bool to_nd, const Local* scales) {
  static_assert(kIsOneOf<To(From), ASC_PAIRS_OF_Fixpipe>, "ascendc:unsupported.fixpipe-types");
  return {kDType<To>, kDType<From>, to_nd, scales};
}

}  // namespace ascendc_sim

namespace AscendC {

template <typename T, typename U, typename S>
ASC_API void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                  const MmadParams& params, ASC_SITE) {
  ascendc_sim::mmad(dst, fm, filter, nullptr, ascendc_sim::mmad_type<T, U, S>(), params, site);
}

template <typename T, typename U, typename S, typename V>
ASC_API void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                  const LocalTensor<V>& bias, const MmadParams& params, ASC_SITE) {
  static_assert(std::is_same_v<T, V>, "ascendc:unsupported.mmad-types");
  ascendc_sim::mmad(dst, fm, filter, &bias, ascendc_sim::mmad_type<T, U, S>(), params, site);
}

template <typename T = int32_t, typename U = int8_t>
ASC_API void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                            const MmadParams& params, ASC_SITE) {
  ASC_ACCEPTS(MmadWithSparse, U);
  ASC_ACCEPTS_FOR(MmadWithSparse, dst, T);
  ascendc_sim::mmad_sparse(dst, fm, filter, params, site);
}

#define ASC_FIXPIPE(Dst)                                                                                               \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                       \
  ASC_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params, ASC_SITE) {      \
    ascendc_sim::fixpipe(dst, src, ascendc_sim::conversion<T, U>(config.format != CO2Layout::NZ, nullptr), params,     \
                         site);                                                                                        \
  }                                                                                                                    \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename = uint64_t>                  \
  ASC_API void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,       \
                       const FixpipeParamsV220& params, ASC_SITE) {                                                    \
    ascendc_sim::fixpipe(dst, src, ascendc_sim::conversion<T, U>(config.format != CO2Layout::NZ, &cbufWorkspace),      \
                         params, site);                                                                                \
  }                                                                                                                    \
  template <typename T, typename U>                                                                                    \
  ASC_API void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params, ASC_SITE) { \
    ascendc_sim::fixpipe(dst, src, ascendc_sim::conversion<T, U>(params.nz2ndEn, nullptr), params, site);              \
  }
ASC_FIXPIPE(GlobalTensor)
ASC_FIXPIPE(LocalTensor)

// An older form, which the manual no longer describes. Shipped kernels have it in branches that never run on a cube.
#if ASC_ARCHITECTURE == 3510
struct Nz2NdParams {
  uint16_t ndNum = 1, srcNdStride = 0;
  uint32_t dstNdStride = 0;
};
#else
struct Nz2NdParams {
  bool nz2ndEn = false;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0, originalNSize = 0;
};
#endif

struct QuantParams {
  QuantMode_t quantPre = QuantMode_t::NoQuant;
  uint64_t deqScalar = 0;
};

template <typename T = int32_t>
struct FixpipeParams {
  ASC_API FixpipeParams(uint16_t count = 0, uint16_t length = 0, uint16_t srcGap = 0, uint32_t dstGap = 0)
      : cburstNum(count), burstLen(length), srcStride(srcGap), dstStride(dstGap) {}

  uint16_t cburstNum, burstLen, srcStride;
  uint32_t dstStride;
  bool reluEn = false;
  QuantParams quantParams;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

template <template <typename> class Dst, typename T, typename U, typename S>
ASC_API void Fixpipe(const Dst<T>&, const LocalTensor<U>&, const FixpipeParams<S>&, ASC_SITE) {
  ascendc_sim::refuse_on_a_cube("FixpipeParams", site);
}

template <template <typename> class Dst, typename T, typename U, typename S>
ASC_API void Fixpipe(const Dst<T>&, const LocalTensor<U>&, const LocalTensor<uint64_t>&, const FixpipeParams<S>&,
                     ASC_SITE) {
  ascendc_sim::refuse_on_a_cube("FixpipeParams", site);
}

// The 310P's copy out of L0C. Kernels for several chips name it too.
enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  ASC_API DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t value, uint8_t store, bool relu, pad_t pad,
                                 uint64_t filler)
      : blockMode(mode),
        deqScale(scale),
        deqValue(value),
        sidStoreMode(store),
        isRelu(relu),
        padMode(pad),
        padValue(filler) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = pad_t::PAD_NONE;
  uint64_t padValue = 0, deqTensorAddr = 0;
};

template <template <typename> class Dst, template <typename> class Src, typename T, typename U>
ASC_API void DataCopy(const Dst<T>& dst, const Src<U>& src, const DataCopyParams& params,
                      const DataCopyEnhancedParams& enhanced, ASC_SITE) {
  if constexpr (ascendc_sim::kIsOneOf<T, U>) {
    if (enhanced.blockMode == BlockMode::BLOCK_MODE_NORMAL) return DataCopy(dst, src, params, site);
  }
  ascendc_sim::refuse_on_a_cube("DataCopyEnhancedParams", site);
}
#undef ASC_FIXPIPE

void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint32_t dstNdStride, ASC_SITE);
void SetFixpipePreQuantFlag(uint64_t config, ASC_SITE);

template <typename T, bool setRelu = false>
ASC_API void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false, ASC_SITE) {
  ascendc_sim::configure_fixpipe(preData, isUnitFlag, site);
}

template <typename T>
ASC_API void SetFixPipeConfig(const LocalTensor<T>&, const LocalTensor<T>& quantPre, bool isUnitFlag = false,
                              ASC_SITE) {
  ascendc_sim::configure_fixpipe(quantPre, isUnitFlag, site);
}

void SetHF32Mode(bool hf32Mode, ASC_SITE);
void SetHF32TransMode(bool tiesToZero, ASC_SITE);

template <typename Used = void>
ASC_API void SetHF32Mode(HF32Mode mode, ASC_SITE) {
  ASC_SINCE_9_0(Used, SetHF32Mode(HF32Mode), SetHF32Mode(bool));
  SetHF32Mode(mode == HF32Mode::ENABLE, site);
}

template <typename Used = void>
ASC_API void SetHF32TransMode(HF32TransMode mode, ASC_SITE) {
  ASC_SINCE_9_0(Used, SetHF32TransMode(HF32TransMode), SetHF32TransMode(bool));
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, site);
}

// These choose the order in which one Mmad fills its fractals, which changes no result.
ASC_API void SetMMLayoutTransform(bool /*mmLayoutMode*/) {}

template <typename Used = void>
ASC_API void SetMMRowMajor() {
  ASC_SINCE_9_0(Used, SetMMRowMajor, SetMMLayoutTransform(true));
}

template <typename Used = void>
ASC_API void SetMMColumnMajor() {
  ASC_SINCE_9_0(Used, SetMMColumnMajor, SetMMLayoutTransform(false));
}

}  // namespace AscendC
