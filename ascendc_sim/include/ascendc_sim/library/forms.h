// What the wrappers of the library calls share.
#pragma once

#include "ascendc_sim/library/scratch.h"
#include "ascendc_sim/tensor.h"
#include "kernel_tiling/library_tiling.h"

namespace ascendc_sim::library {

// A tensor with its dtype, or by default an operand that this form of the call does not have.
struct Tensor {
  Tensor() = default;
  template <typename T>
  ASC_API Tensor(const AscendC::LocalTensor<T>& typed) : local(typed), dtype(kDType<T>), shape(typed.shape_) {}

  Local local;
  DType dtype = DType::Other;
  const AscendC::ShapeInfo* shape = nullptr;
};

// What every call is told. Without `scratch`, the call borrows the part of UB that no buffer has.
struct Context {
  const char* name;
  const Local* scratch;
  Site site;
  bool reuses_source = false;
};

// A kernel may not convert a bfloat16_t scalar itself.
ASC_API double value_of(bfloat16_t scalar) { return widen_bfloat16(scalar.bits); }
ASC_API double value_of(half scalar) { return scalar; }
ASC_API double value_of(float scalar) { return scalar; }

void pop_stack_buffer(Local& tensor, AscendC::TPosition position, Site site);

}  // namespace ascendc_sim::library

// Most calls come with and without a sharedTmpBuffer. `define` gets that parameter, and a pointer to it or null.
#define ASC_SHARED_SCRATCH() const LocalTensor<uint8_t>&sharedTmpBuffer,
#define ASC_BORROWED_SCRATCH()
// As SCRATCH##_NOT_CONST(), for the calls that take it so.
#define ASC_SHARED_SCRATCH_NOT_CONST() LocalTensor<uint8_t>&sharedTmpBuffer,
#define ASC_BORROWED_SCRATCH_NOT_CONST()
#define ASC_BOTH_SCRATCH_FORMS(define, ...) \
  define(ASC_SHARED_SCRATCH, &sharedTmpBuffer, __VA_ARGS__) define(ASC_BORROWED_SCRATCH, nullptr, __VA_ARGS__)

#define ASC_ND_ONLY(call) static_assert(!isDataFormatNZ, "ascendc:not-simulated.library-nz call=" #call)

namespace AscendC {

template <typename T, TPosition pos>
ASC_API bool PopStackBuffer(LocalTensor<T>& popLocal, ASC_SITE) {
  ascendc_sim::library::pop_stack_buffer(popLocal, pos, site);
  return popLocal.GetLength() != 0;
}

}  // namespace AscendC
