// How a vector instruction picks its elements: a count, or a mask with repeats and strides.
#pragma once

#include "ascendc_sim/tensor.h"

// Lets a macro argument hold commas, in parentheses.
#define ASC_UNPACK(...) __VA_ARGS__

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL = 0, COUNTER };

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  UnaryRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat, bool upperHalf = false)
      : dstBlkStride(dstBlock),
        srcBlkStride(srcBlock),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat),
        halfBlock(upperHalf) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  BinaryRepeatParams(uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat,
                     uint8_t src1Repeat)
      : dstBlkStride(dstBlock),
        src0BlkStride(src0Block),
        src1BlkStride(src1Block),
        dstRepStride(dstRepeat),
        src0RepStride(src0Repeat),
        src1RepStride(src1Repeat) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

}  // namespace AscendC

namespace ascendc_sim {

// Either spelling of a mask: the first `length` lanes, or two words of bits.
struct Mask {
  uint64_t length = 0;
  const uint64_t* bits = nullptr;
};

// Stands for CANN's two overloads of a call, with `Length mask` and with `uint64_t mask[]`, const or not.
template <typename Length, bool kTakesConstBits>
struct MaskParameter : Mask {
  ASC_API MaskParameter(Length lanes) : Mask{static_cast<uint64_t>(lanes)} {}
  template <typename T, std::enable_if_t<std::is_class_v<T> && std::is_convertible_v<T, Length>, int> = 0>
  ASC_API MaskParameter(T lanes) : MaskParameter(static_cast<Length>(lanes)) {}
  ASC_API MaskParameter(uint64_t* words) : Mask{0, words} {}
  template <typename Word, std::enable_if_t<std::is_same_v<Word, const uint64_t>, int> = 0>
  ASC_API MaskParameter(Word* words) : Mask{0, words} {
    static_assert(kOnceUsed<kTakesConstBits, Word>, "ascendc:unsupported.const-mask");
  }
};
using LanesOrBits = MaskParameter<uint64_t, false>;
using LanesOrConstBits = MaskParameter<uint64_t, true>;
using IntLanesOrConstBits = MaskParameter<int32_t, true>;

// Some calls can also be given their scalar's type, U, which must be the tensor's.
template <typename T, typename U>
using IfScalarOf = std::enable_if_t<std::is_same_v<T, U>, bool>;

// Start to start, in 32-byte blocks.
struct Stride {
  uint16_t block;
  uint16_t repeat;
};

struct Lanes {
  bool sets_mask;              // false: the mask register decides, as SetVectorMask left it
  int64_t count;               // elements in the count form, repeats in the mask form
  const Mask* mask = nullptr;  // null in the count form
  Stride strides[3] = {};      // the destination, then the sources
};

// `repeats` is 8 bits wide on the device. It is taken wide here, so that 256 can be reported.
ASC_API Lanes lanes(bool sets_mask, const Mask& mask, int32_t repeats, const AscendC::UnaryRepeatParams& p) {
  return {sets_mask, repeats, &mask, {{p.dstBlkStride, p.dstRepStride}, {p.srcBlkStride, p.srcRepStride}, {}}};
}

ASC_API Lanes lanes(bool sets_mask, const Mask& mask, int32_t repeats, const AscendC::BinaryRepeatParams& p) {
  return {sets_mask,
          repeats,
          &mask,
          {{p.dstBlkStride, p.dstRepStride}, {p.src0BlkStride, p.src0RepStride}, {p.src1BlkStride, p.src1RepStride}}};
}

void set_mask_bits(uint64_t high, uint64_t low, Site site);
void set_mask_length(int64_t lanes, Site site);

}  // namespace ascendc_sim

namespace AscendC {

void SetMaskCount(ASC_SITE);
void SetMaskNorm(ASC_SITE);
void ResetMask(ASC_SITE);

template <typename T, MaskMode mode = MaskMode::NORMAL>
ASC_API void SetVectorMask(uint64_t maskHigh, uint64_t maskLow, ASC_SITE) {
  ascendc_sim::set_mask_bits(maskHigh, maskLow, site);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
ASC_API void SetVectorMask(int32_t length, ASC_SITE) {
  if constexpr (mode == MaskMode::COUNTER) {
    ascendc_sim::set_mask_bits(0, length, site);
  } else {
    ascendc_sim::set_mask_length(length, site);
  }
}

}  // namespace AscendC
