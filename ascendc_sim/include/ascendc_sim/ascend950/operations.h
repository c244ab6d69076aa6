// The one driver behind the rows of operations.def, and the other instructions that only Ascend 950 has.
#pragma once

#include <initializer_list>

#include "ascendc_sim/ascend950/instructions.h"
#include "ascendc_sim/mask.h"
#include "ascendc_sim/select.h"

namespace ascendc_sim::ascend950 {

enum class Operation : uint8_t {
#define ASC_OPERATION(name, ...) name,
#include "ascendc_sim/ascend950/operations.def"
#undef ASC_OPERATION
};

struct Source {
  // Element: the first of a tensor, which stands for a scalar.
  enum class Kind : uint8_t { Tensor, Element, Value };

  const char* role;
  Kind kind;
  DType dtype;
  Local tensor = {};
  uint64_t bits = 0;
};

struct Result {
  Operation operation;
  const Local& tensor;
};

struct Manner {
  bool flushes_subnormals = false;
  bool is_library_call = false;
  bool reads_dst = false;  // as one more source
};

// The strides are those of the first result, and then of the sources that are tensors.
void compute(const char* call, std::initializer_list<Result> results, std::initializer_list<Source> sources,
             const Lanes& lanes, Site site, Manner manner = {});

// For the instructions that take their scalar only as a value.
uint64_t value_of(const char* call, const Source& scalar, Site site);

void compare_with_scalar(const char* call, const Local& dst, const Source& a, const Source& b, AscendC::CMPMODE mode,
                         const Lanes& lanes, Site site);
void select_with_scalar(const Local& dst, const Local& bits, const Source& a, const Source& b, AscendC::SELMODE mode,
                        const Lanes& lanes, Site site);

void interleave(const Local& dst0, const Local& dst1, const Local& src0, const Local& src1, int32_t count, Site site);
// Without `src1`, `src0` has all `count` elements.
void deinterleave(const Local& dst0, const Local& dst1, const Local& src0, const Local* src1, int32_t count, Site site);
void philox(const Local& dst, const uint32_t* key, const uint32_t* counter, int rounds, uint32_t rows, uint32_t columns,
            uint32_t stride, Site site);

template <typename T>
inline constexpr bool kIsTensor = std::is_base_of_v<Local, T>;

// The dtype of whichever of two operands is a tensor.
template <typename A, typename B>
using ElementOf = typename std::conditional_t<kIsTensor<A>, A, B>::PrimType;

// A tensor, or a number that becomes a T.
template <typename T, bool is_scalar = false, typename Given>
ASC_API Source source(const char* role, const Given& given) {
  if constexpr (kIsTensor<Given>) {
    static_assert(std::is_same_v<typename Given::PrimType, T>, "ascendc:unsupported.mixed-operands");
    return {role, is_scalar ? Source::Kind::Element : Source::Kind::Tensor, kDType<T>, given};
  } else {
    return {role, Source::Kind::Value, kDType<T>, {}, bits_of(static_cast<T>(given))};
  }
}

// Of two operands, which is the scalar: the one that is no tensor, or else the one that the call's config names.
template <typename A, typename B, int configured>
inline constexpr int kScalarAt = !kIsTensor<A>   ? 0
                                 : !kIsTensor<B> ? 1
                                                 : configured;

}  // namespace ascendc_sim::ascend950

#define ASC_SOURCE(T, name) ::ascendc_sim::ascend950::source<T>(#name, name)
#define ASC_COMPUTE(call, operation, sources, ...)                                                  \
  ::ascendc_sim::ascend950::compute(#call, {{::ascendc_sim::ascend950::Operation::operation, dst}}, \
                                    {ASC_UNPACK sources}, __VA_ARGS__)
// src0 and src1, of the types A and B, of which one is a scalar.
#define ASC_WITH_A_SCALAR(T, A, B, configured)                                                                   \
  ::ascendc_sim::ascend950::source<T, ::ascendc_sim::ascend950::kScalarAt<A, B, configured> == 0>("src0", src0), \
      ::ascendc_sim::ascend950::source<T, ::ascendc_sim::ascend950::kScalarAt<A, B, configured> == 1>("src1", src1)
