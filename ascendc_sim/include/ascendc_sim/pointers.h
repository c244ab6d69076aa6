// Tensors for the calls that take plain pointers.
#pragma once

#include "ascendc_sim/tensor.h"

namespace ascendc_sim {

// `address` is what GetPhyAddr gave, or a number of bytes from the start of the memory.
Local tensor_in(AscendC::TPosition position, uint64_t address, Site site);

template <typename T>
ASC_API AscendC::LocalTensor<T> tensor_in(AscendC::TPosition position, uint64_t address, Site site) {
  return {Untyped(), tensor_in(position, address, site)};
}

template <typename T>
ASC_API AscendC::GlobalTensor<T> global_at(const __gm__ void* pointer) {
  AscendC::GlobalTensor<T> tensor;
  bind_global(tensor, pointer, 0);
  return tensor;
}

// The memory of an array that a kernel declares as `__ubuf__`, or in one of the cube's memories. A declaration keeps
// its place from one call to the next.
void* array_on_chip(AscendC::TPosition position, uint32_t bytes, uint32_t ordinal, uint32_t alignment, Site site);
// That of an `extern __ubuf__` array, whose size the launch gives.
void* dynamic_array_in_ub(Site site);
// By the arrays of the running core, with the launch's dynamic memory.
int64_t bytes_declared_in_ub();

struct ArrayOnChip {
  ASC_API ArrayOnChip(AscendC::TPosition at, uint32_t in_its_file, uint32_t aligned_to, ASC_SITE)
      : position(at), ordinal(in_its_file), alignment(aligned_to), where(site) {}
  template <typename Array>
  ASC_API Array& as() const {
    if constexpr (std::is_array_v<Array> && std::extent_v<Array> == 0) {
      return *static_cast<Array*>(dynamic_array_in_ub(where));
    } else {
      return *static_cast<Array*>(array_on_chip(position, sizeof(Array), ordinal, alignment, where));
    }
  }

  AscendC::TPosition position;
  uint32_t ordinal, alignment;
  Site where;
};

}  // namespace ascendc_sim

#define ASC_IN(position, T, pointer) \
  ::ascendc_sim::tensor_in<T>(AscendC::TPosition::position, (uint64_t)(pointer), site)
#define ASC_IN_UB(T, pointer) ASC_IN(VECCALC, T, pointer)
