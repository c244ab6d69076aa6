// The interface's constants.
#pragma once

#include <cstdint>

// An operator project's host code includes the tilers too, and an ordinary compiler builds it.
#if defined(__aicore__) || defined(__CCE__)
#include "kernel_operator.h"
#define ATVC_ON_BOTH_SIDES __host_aicore__
#else
#define ATVC_ON_BOTH_SIDES
#endif

namespace ATVC {

constexpr int32_t MAX_DIM = 9;         // eight axes, after a leading A of length 1
constexpr int32_t UB_ALIGN_32 = 32;    // bytes in a data block
constexpr int32_t UB_ALIGN_255 = 255;  // the most repeats of an instruction, and its longest repeat stride
constexpr int32_t UB_ALIGN_256 = 256;  // bytes in a repeat

}  // namespace ATVC
