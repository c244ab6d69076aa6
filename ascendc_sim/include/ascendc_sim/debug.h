// Printing and assertions inside a kernel.
#pragma once

#include <initializer_list>

#include "ascendc_sim/tensor.h"

#ifndef ASCENDC_DUMP
#define ASCENDC_DUMP 1
#endif

namespace ascendc_sim {

// A format that remembers its line: a variadic call cannot end in the hidden site parameter.
struct Format {
  ASC_API Format(const char* format, ASC_SITE) : text(format), where(site) {}
  // String literals are in global memory on the device, so a format may be declared so.
  template <typename = void>
  ASC_API Format(const __gm__ char* format, ASC_SITE) : text((const char*)format), where(site) {}
  const char* text;
  Site where;
};

// The device prints by the argument's own type, not by C's promotions.
struct Printed {
  enum class Kind { Integer, Real, Pointer };

  template <typename T>
  ASC_API Printed(T value) {
    if constexpr (std::is_same_v<T, bfloat16_t>) {
      real = widen(value);
    } else if constexpr (kIsOneOf<T, half, float, double>) {
      real = value;
    } else {
      kind = std::is_pointer_v<T> ? Kind::Pointer : Kind::Integer;
      integer = (int64_t)value;
    }
  }

  Kind kind = Kind::Real;
  int64_t integer = 0;
  double real = 0;
};

void print(const Format& format, std::initializer_list<Printed> values);
void dump(const Local& tensor, DType dtype, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape, Site site);
void dump(const Global& tensor, DType dtype, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape,
          Site site);
[[noreturn]] void fail_assertion(const char* condition, const char* format, std::initializer_list<Printed> values,
                                 Site site);
// Always true.
bool note_dropped_assertion(const char* condition, ASC_SITE);

template <typename... Values>
[[noreturn]] ASC_API void assertion_failed(const char* condition, Site site, const char* format = "",
                                           Values... values) {
  fail_assertion(condition, format, {Printed(values)...}, site);
}

}  // namespace ascendc_sim

#define ascendc_assert(condition, ...) \
  ((condition) ? void() : ::ascendc_sim::assertion_failed(#condition, {__FILE__, __LINE__}, ##__VA_ARGS__))

// The device's build drops these, whatever is in them. Where one is a statement that compiles, ours checks it.
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASC_CHECKED_ASSERT(...) static_cast<void>((__VA_ARGS__) || ::ascendc_sim::note_dropped_assertion(#__VA_ARGS__))
#define ASC_CHECKED_ASCENDC_ASSERT(condition, ...)                           \
  do {                                                                       \
    if (!(condition) && ::ascendc_sim::note_dropped_assertion(#condition)) { \
      __VA_ARGS__;                                                           \
    }                                                                        \
  } while (false)
#define KERNEL_LOG(level, ...) (::AscendC::printf(__VA_ARGS__), ::AscendC::printf("\n"))

namespace AscendC {

template <typename... Values>
ASC_API void printf(const ascendc_sim::Format& format, Values... values) {
  if (ASCENDC_DUMP) ascendc_sim::print(format, {ascendc_sim::Printed(values)...});
}

template <typename... Values>
ASC_API void PRINTF(const ascendc_sim::Format& format, Values... values) {
  AscendC::printf(format, values...);
}

template <typename T, template <typename> class Tensor>
ASC_API void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t count, ASC_SITE) {
  if (ASCENDC_DUMP) ascendc_sim::dump(tensor, ascendc_sim::kDType<T>, desc, count, nullptr, site);
}

template <typename T, template <typename> class Tensor>
ASC_API void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t count, const ShapeInfo& shape, ASC_SITE) {
  if (ASCENDC_DUMP) ascendc_sim::dump(tensor, ascendc_sim::kDType<T>, desc, count, &shape, site);
}

template <typename T, template <typename> class Tensor>
ASC_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t desc, uint32_t offset, uint32_t count, ASC_SITE) {
  DumpTensor(tensor[offset], desc, count, site);
}

[[noreturn]] ASC_API void Trap(ASC_SITE) { ascendc_sim::fail_assertion("Trap()", "", {}, site); }

}  // namespace AscendC
