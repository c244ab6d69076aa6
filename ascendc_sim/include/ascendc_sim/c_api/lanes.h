// The two forms of a vector instruction in the C API: with a count, or with repeats and strides under the mask
// register.
#pragma once

#include "ascendc_sim/c_api/forms.h"

namespace ascendc_sim {
inline constexpr Mask kMaskRegister = {};
}

#define ASC_STRIDES_OF_ONE uint8_t repeats, uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat
#define ASC_LANES_OF_ONE                             \
  {                                                  \
    false, repeats, &ascendc_sim::kMaskRegister, {   \
      {dstBlock, dstRepeat}, { srcBlock, srcRepeat } \
    }                                                \
  }
#define ASC_STRIDES_OF_TWO                                                                                        \
  uint8_t repeats, uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat, \
      uint8_t src1Repeat
#define ASC_LANES_OF_TWO                                                        \
  {                                                                             \
    false, repeats, &ascendc_sim::kMaskRegister, {                              \
      {dstBlock, dstRepeat}, {src0Block, src0Repeat}, { src1Block, src1Repeat } \
    }                                                                           \
  }

// The body is given `lanes`. `sources` is ONE or TWO.
#define ASC_C_REPEATED(head, name, sources, parameters, ...)                  \
  ASC_AND_SYNC(head, name, (ASC_UNPACK parameters, ASC_STRIDES_OF_##sources), \
               const ascendc_sim::Lanes lanes = ASC_LANES_OF_##sources;       \
               __VA_ARGS__)
#define ASC_C_FORMS(head, name, sources, parameters, ...)                                                        \
  ASC_AND_SYNC(head, name, (ASC_UNPACK parameters, uint32_t count), const ascendc_sim::Lanes lanes{true, count}; \
               __VA_ARGS__)                                                                                      \
  ASC_C_REPEATED(head, name, sources, parameters, __VA_ARGS__)
