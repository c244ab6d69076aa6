// Library calls that make, move or pick elements without changing them, and DropOut.
#pragma once

#include "ascendc_sim/library/forms.h"
#include "ascendc_sim/transpose.h"

namespace AscendC {

struct PadParams {
  PadParams() = default;
  ASC_API PadParams(uint16_t left, uint16_t right, int32_t value) : leftPad(left), rightPad(right), padValue(value) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
  int32_t padValue = 0;
};
struct UnPadParams {
  UnPadParams() = default;
  ASC_API UnPadParams(uint16_t left, uint16_t right) : leftPad(left), rightPad(right) {}

  uint16_t leftPad = 0;
  uint16_t rightPad = 0;
};
// These two are no aggregates, so their fields are set one by one.
struct SelectWithBytesMaskShapeInfo {
  ASC_API SelectWithBytesMaskShapeInfo() {}

  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};
struct DropOutShapeInfo {
  ASC_API DropOutShapeInfo() {}

  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

}  // namespace AscendC

namespace ascendc_sim::library {

void broadcast(Tensor dst, Tensor src, int32_t dims, int32_t axis, const uint32_t dst_shape[],
               const uint32_t src_shape[], const Context& context);
void arange(Tensor dst, double first, double step, int32_t count, const Context& context);
void fill_global(const Global& dst, uint64_t count, const void* value, uint32_t element, const Context& context);
void pad(Tensor dst, Tensor src, AscendC::PadParams padding, const PadTiling& tiling, const Context& context);
void unpad(Tensor dst, Tensor src, AscendC::UnPadParams padding, const UnPadTiling& tiling, const Context& context);
void transpose(Tensor dst, Tensor src, AscendC::TransposeType type, const ConfusionTransposeTiling& tiling,
               const Context& context);
void select_by_bytes(Tensor dst, Tensor src, float scalar, bool scalar_if_set, Tensor mask,
                     AscendC::SelectWithBytesMaskShapeInfo shape, const Context& context);
void drop_out(Tensor dst, Tensor src, Tensor mask, float keep, AscendC::DropOutShapeInfo shape, uint32_t mode,
              const Context& context);

}  // namespace ascendc_sim::library

namespace AscendC {

template <typename T, int32_t dim, int32_t axis>
ASC_API void accept_broadcast() {
  // The manual lists only 8-bit integers, half and float, but programs for Atlas A2 broadcast the others too.
  ASC_ACCEPTS(Broadcast, T);
  static_assert((dim == 1 || dim == 2) && 0 <= axis && axis < dim, "ascendc:unsupported.broadcast-axis");
}

// The older name is BroadCast.
#define ASC_BROADCAST(name)                                                                                    \
  template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                                 \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],           \
                    const uint32_t srcShape[], LocalTensor<uint8_t>& sharedTmpBuffer, ASC_SITE) {              \
    accept_broadcast<T, dim, axis>();                                                                          \
    ascendc_sim::library::broadcast(dst, src, dim, axis, dstShape, srcShape, {#name, &sharedTmpBuffer, site}); \
  }                                                                                                            \
  template <typename T, int32_t dim, int32_t axis, bool isReuseSource = false>                                 \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[],           \
                    const uint32_t srcShape[], ASC_SITE) {                                                     \
    accept_broadcast<T, dim, axis>();                                                                          \
    ascendc_sim::library::broadcast(dst, src, dim, axis, dstShape, srcShape, {#name, nullptr, site});          \
  }
ASC_BROADCAST(Broadcast)
ASC_BROADCAST(BroadCast)

// The older name is ArithProgression.
#define ASC_ARANGE(name)                                                                             \
  template <typename T>                                                                              \
  ASC_API void name(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count, ASC_SITE) { \
    ASC_ACCEPTS(name, T);                                                                            \
    ascendc_sim::library::arange(dst, firstValue, diffValue, count, {#name, nullptr, site});         \
  }
ASC_ARANGE(Arange)
ASC_ARANGE(ArithProgression)

// The older name is InitGlobalMemory.
#define ASC_FILL_GLOBAL(name)                                                                \
  template <typename T>                                                                      \
  ASC_API void name(GlobalTensor<T>& dst, uint64_t size, T value, ASC_SITE) {                \
    ASC_ACCEPTS_FOR(name, global, T);                                                        \
    ascendc_sim::library::fill_global(dst, size, &value, sizeof(T), {#name, nullptr, site}); \
  }
ASC_FILL_GLOBAL(Fill)
ASC_FILL_GLOBAL(InitGlobalMemory)

// The older name is SelectWithBytesMask.
#define ASC_SELECT_BY_BYTES(name, first, second, scalar_if_set)                                                        \
  template <typename T, typename U, bool isReuseMask = true>                                                           \
  ASC_API void name(const LocalTensor<T>& dst, first, second, const LocalTensor<U>& mask,                              \
                    const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info, ASC_SITE) { \
    ASC_ACCEPTS(name, T);                                                                                              \
    ASC_ACCEPTS_FOR(name, mask, U);                                                                                    \
    ascendc_sim::library::select_by_bytes(dst, src, scalar, scalar_if_set, mask, info,                                 \
                                          {#name, &sharedTmpBuffer, site, isReuseMask});                               \
  }
ASC_SELECT_BY_BYTES(Select, const LocalTensor<T>& src, T scalar, true)
ASC_SELECT_BY_BYTES(Select, T scalar, const LocalTensor<T>& src, false)
ASC_SELECT_BY_BYTES(SelectWithBytesMask, const LocalTensor<T>& src, T scalar, true)
ASC_SELECT_BY_BYTES(SelectWithBytesMask, T scalar, const LocalTensor<T>& src, false)

#define ASC_LAYOUT_CALLS(SCRATCH, scratch, library)                                                                   \
  template <typename T>                                                                                               \
  ASC_API void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, PadParams& params,                           \
                   SCRATCH() PadTiling& tiling, ASC_SITE) {                                                           \
    ASC_ACCEPTS(Pad, T);                                                                                              \
    library::pad(dst, src, params, tiling, {"Pad", scratch, site});                                                   \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  ASC_API void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, UnPadParams& params,                       \
                     SCRATCH##_NOT_CONST() UnPadTiling& tiling, ASC_SITE) {                                           \
    ASC_ACCEPTS(UnPad, T);                                                                                            \
    library::unpad(dst, src, params, tiling, {"UnPad", scratch, site});                                               \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  ASC_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() TransposeType transposeType, \
                         ConfusionTransposeTiling& tiling, ASC_SITE) {                                                \
    ASC_ACCEPTS_FOR(Transpose, tiled, T);                                                                             \
    library::transpose(dst, src, transposeType, tiling, {"Transpose", scratch, site});                                \
  }                                                                                                                   \
  template <typename T, bool isInitBitMode = false, uint32_t dropOutMode = 0>                                         \
  ASC_API void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,        \
                       SCRATCH() float keepProb, const DropOutShapeInfo& info, ASC_SITE) {                            \
    ASC_ACCEPTS(DropOut, T);                                                                                          \
    library::drop_out(dst, src, mask, keepProb, info, dropOutMode, {"DropOut", scratch, site});                       \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_LAYOUT_CALLS, ascendc_sim::library)

}  // namespace AscendC
