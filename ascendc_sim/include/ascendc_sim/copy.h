// Copies between global memory and the Unified Buffer, and within the Unified Buffer.
#pragma once

#include "ascendc_sim/tensor.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() = default;
  DataCopyParams(uint16_t count, uint16_t length, uint16_t sourceGap, uint16_t destinationGap)
      : blockCount(count), blockLen(length), srcGap(sourceGap), dstGap(destinationGap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcGap = 0;
    uint16_t srcStride;
  };
  union {
    uint16_t dstGap = 0;
    uint16_t dstStride;
  };
};

#if ASC_ARCHITECTURE == 3510
// The tag makes it a link error to hand this to a function of the library, which knows only the other layout.
struct __attribute__((abi_tag("wide"))) DataCopyExtParams {
  DataCopyExtParams() = default;
  ASC_API DataCopyExtParams(uint16_t count, uint32_t bytes, int64_t sourceGap, int64_t destinationGap,
                            uint32_t reserved)
      : blockCount(count), blockLen(bytes), srcStride(sourceGap), dstStride(destinationGap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  int64_t srcStride = 0;
  int64_t dstStride = 0;
  uint32_t rsv = 0;
};
#else
struct DataCopyExtParams {
  DataCopyExtParams() = default;
  ASC_API DataCopyExtParams(uint16_t count, uint32_t bytes, uint32_t sourceGap, uint32_t destinationGap,
                            uint32_t reserved)
      : blockCount(count), blockLen(bytes), srcStride(sourceGap), dstStride(destinationGap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  uint32_t srcStride = 0;
  uint32_t dstStride = 0;
  uint32_t rsv = 0;
};
#endif

template <typename T>
struct DataCopyPadExtParams {
  DataCopyPadExtParams() = default;
  ASC_API DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  T paddingValue{};
};

// The older form gives the padding value as raw bits.
struct DataCopyPadParams {
  DataCopyPadParams() = default;
  ASC_API DataCopyPadParams(bool pad, uint8_t left, uint8_t right, uint64_t value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  uint64_t paddingValue = 0;
};

}  // namespace AscendC

namespace ascendc_sim {

struct Padding {
  bool has_value;
  uint32_t left;
  uint32_t right;
  const void* value;
};

enum class Atomic : uint8_t { None, Add, Max, Min };

void copy(const Local& dst, const Global& src, uint32_t element, uint32_t count, Site site);
void copy(const Global& dst, const Local& src, uint32_t element, uint32_t count, Site site);
void copy(const Local& dst, const Local& src, uint32_t element, uint32_t count, Site site);
void copy(const Local& dst, const Global& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site);
void copy(const Global& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site);
void copy(const Local& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site);
void copy_padded(const Local& dst, const Global& src, uint32_t element, const AscendC::DataCopyExtParams& rows,
                 const Padding& padding, Site site);
void copy_padded(const Global& dst, const Local& src, uint32_t element, const AscendC::DataCopyExtParams& rows,
                 Site site);
void set_pad_value(const void* value, uint32_t bytes, Site site);
void set_atomic(Atomic mode, DType dtype, Site site);
void set_atomic_type(DType dtype, Site site);
void set_atomic_mode(Atomic mode, Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_DATA_COPY(Dst, Src)                                                                         \
  template <typename T>                                                                                 \
  ASC_API void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count, ASC_SITE) {               \
    ASC_UNIT::copy(dst, src, sizeof(T), count / ascendc_sim::kPerUnit<T>, site);                        \
  }                                                                                                     \
  template <typename T>                                                                                 \
  ASC_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params, ASC_SITE) { \
    ASC_UNIT::copy(dst, src, sizeof(T), params, site);                                                  \
  }
ASC_DATA_COPY(LocalTensor, GlobalTensor)
ASC_DATA_COPY(GlobalTensor, LocalTensor)
ASC_DATA_COPY(LocalTensor, LocalTensor)
#undef ASC_DATA_COPY

#if ASC_ARCHITECTURE != 3510
template <typename T>
ASC_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                         const DataCopyPadExtParams<T>& pad, ASC_SITE) {
  ascendc_sim::copy_padded(dst, src, sizeof(T), params,
                           {pad.isPad, pad.leftPadding, pad.rightPadding, &pad.paddingValue}, site);
}

template <typename T>
ASC_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                         const DataCopyPadParams& pad, ASC_SITE) {
  ascendc_sim::copy_padded(dst, src, sizeof(T), {params.blockCount, params.blockLen, params.srcGap, params.dstGap, 0},
                           {pad.isPad, pad.leftPadding, pad.rightPadding, &pad.paddingValue}, site);
}

template <typename T>
ASC_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                         ASC_SITE) {
  ascendc_sim::copy_padded(dst, src, sizeof(T), params, site);
}

template <typename T>
ASC_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                         ASC_SITE) {
  ascendc_sim::copy_padded(dst, src, sizeof(T), {params.blockCount, params.blockLen, params.srcGap, params.dstGap, 0},
                           site);
}
#endif

template <typename T, TPosition = TPosition::MAX>
ASC_API void SetPadValue(T value, ASC_SITE) {
  ascendc_sim::set_pad_value(&value, sizeof(T), site);
}

#define ASC_SET_ATOMIC(mode)                                                          \
  template <typename T>                                                               \
  ASC_API void SetAtomic##mode(ASC_SITE) {                                            \
    ASC_ACCEPTS(SetAtomic##mode, T);                                                  \
    ascendc_sim::set_atomic(ascendc_sim::Atomic::mode, ascendc_sim::kDType<T>, site); \
  }
ASC_SET_ATOMIC(Add)
ASC_SET_ATOMIC(Max)
ASC_SET_ATOMIC(Min)
#undef ASC_SET_ATOMIC

template <typename T>
ASC_API void SetAtomicType(ASC_SITE) {
  ASC_ACCEPTS(SetAtomicType, T);
  ascendc_sim::set_atomic_type(ascendc_sim::kDType<T>, site);
}

ASC_API void SetAtomicNone(ASC_SITE) {
  ascendc_sim::set_atomic(ascendc_sim::Atomic::None, ascendc_sim::DType::Other, site);
}

template <typename Used = void>
ASC_API void DisableDmaAtomic(ASC_SITE) {
  ASC_SINCE_9_0(Used, DisableDmaAtomic, SetAtomicNone);
  SetAtomicNone(site);
}

}  // namespace AscendC
