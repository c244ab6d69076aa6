// A memcpy that makes no call for the commonest sizes.
#pragma once

#include <cstdint>
#include <cstring>

namespace ascendc_sim {

inline void copy_element(void* dst, const void* src, uint32_t bytes) {
  bytes == 4 ? std::memcpy(dst, src, 4) : bytes == 2 ? std::memcpy(dst, src, 2) : std::memcpy(dst, src, bytes);
}

}  // namespace ascendc_sim
