// What the host tilers share: the chip's size, arithmetic and refusals.
#pragma once

#include <cstdio>

#include "common/atvc_opdef.h"
#include "tiling/platform/platform_ascendc.h"

namespace ATVC {

enum class TemplateType { ELE_WISE, REDUCE };

namespace Detail {

constexpr uint64_t CeilDiv(uint64_t a, uint64_t b) { return (a + b - 1) / b; }
constexpr uint64_t RoundUp(uint64_t a, uint64_t b) { return CeilDiv(a, b) * b; }
constexpr uint64_t Least(uint64_t a, uint64_t b) { return b < a ? b : a; }
constexpr uint64_t Most(uint64_t a, uint64_t b) { return a < b ? b : a; }
constexpr bool Within(double value, double low, double high) { return low <= value && value <= high; }

inline uint64_t VectorCores() { return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv(); }

inline uint64_t UnifiedBufferBytes() {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return bytes;
}

inline bool Refuse(const char* reason) {
  std::fprintf(stderr, "ATVC: %s\n", reason);
  return false;
}

}  // namespace Detail

namespace Host {

// Whether these traits suit that template.
template <typename Traits, TemplateType kind>
bool DebugCheck() {
  using Inputs = typename Traits::In::types;
  using Outputs = typename Traits::Out::types;
  if (kind == TemplateType::ELE_WISE) {
    return (Inputs::size > 0 && Outputs::size > 0) || Detail::Refuse("an operator needs an input and an output.");
  }
  return (Inputs::size == 1 && std::is_same_v<Inputs, Outputs>) ||
         Detail::Refuse("a reduction has one input, and one output of the same type.");
}

}  // namespace Host
}  // namespace ATVC
