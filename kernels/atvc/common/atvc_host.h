// What the host tilers share: the chip's size, arithmetic and refusals.
#pragma once

#include <cstdio>

#include "common/atvc_opdef.h"
#include "common/const_def.h"
#include "tiling/platform/platform_ascendc.h"

namespace ATVC {

enum class TemplateType { ELE_WISE, REDUCE, BROADCAST };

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

// 0, with the reason on standard error, if no tensor can have this shape.
inline uint64_t CountElements(const int64_t* shape, size_t rank) {
  constexpr int64_t kMostElements = int64_t{1} << 48;
  int64_t elements = 1;
  for (size_t i = 0; i < rank; ++i) {
    if (shape[i] <= 0) return Refuse("every dimension must have at least one element.");
    if (shape[i] > kMostElements / elements) return Refuse("the tensor has too many elements.");
    elements *= shape[i];
  }
  return elements;
}

// An operator project's tiling data starts as zeros, not with the struct's defaults.
constexpr uint32_t BuffersFor(int64_t wanted) { return wanted == 1 ? 1 : 2; }

template <typename... Ts>
constexpr uint64_t Narrowest(TypeList<Ts...>) {
  uint64_t bytes = UB_ALIGN_32;
  ((bytes = Least(bytes, sizeof(Ts))), ...);
  return bytes;
}

// A tiler may be given the traits of a whole fused operator, which do not say what its middle step takes.
template <typename Traits, typename PreTraits, typename PostTraits>
constexpr bool IsFused() {
  return !std::is_void_v<PreTraits> || !std::is_void_v<PostTraits> ||
         Traits::In::types::size + Traits::Out::types::size + Traits::Temp::types::size > 2;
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
         Detail::Refuse("a reduction or a broadcast has one input, and one output of the same type.");
}

}  // namespace Host
}  // namespace ATVC
