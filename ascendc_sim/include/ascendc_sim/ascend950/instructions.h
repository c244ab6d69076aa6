// Ascend 950's versions of instructions that every chip has. They leave what is the same there to those.
#pragma once

#include "ascendc_sim/ascend950/complex.h"
#include "ascendc_sim/tensor.h"

namespace AscendC {
enum class RoundMode : uint8_t;
struct DataCopyParams;
}  // namespace AscendC

namespace ascendc_sim {

enum class Elementwise : uint8_t;
enum class Fused : uint8_t;
enum class Shift : uint8_t;
struct Lanes;

namespace ascend950 {

void elementwise(Elementwise op, DType dtype, const Local& dst, const Local& a, const void* b, const Lanes& lanes,
                 Site site);
void fused(Fused op, const Local& dst, DType to, const Local& a, const void* b, DType from, const Lanes& lanes,
           Site site);
void shift(Shift direction, DType dtype, const Local& dst, const Local& src, int64_t bits, const Lanes& lanes,
           Site site);
void cast(const char* call, const Local& dst, DType to, const Local& src, DType from, AscendC::RoundMode mode,
          const Lanes& lanes, Site site);

void copy(const Local& dst, const Global& src, uint32_t element, uint32_t count, Site site);
void copy(const Global& dst, const Local& src, uint32_t element, uint32_t count, Site site);
void copy(const Local& dst, const Local& src, uint32_t element, uint32_t count, Site site);
void copy(const Local& dst, const Global& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site);
void copy(const Global& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site);
void copy(const Local& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site);

template <typename T>
ASC_API uint64_t bits_of(const T& value) {
  uint64_t bits = 0;
  for (unsigned i = 0; i < sizeof(T); ++i) bits |= uint64_t{((const uint8_t*)&value)[i]} << 8 * i;
  return bits;
}

}  // namespace ascend950
}  // namespace ascendc_sim
