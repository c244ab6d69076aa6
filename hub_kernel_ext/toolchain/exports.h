// Host code added to a kernel cell, on either back end. The compiler, which knows every type, describes each
// kernel's parameters to the worker and unpacks the arguments that come back.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ascendc_hub {
namespace {

using Note = void (*)(const char* what, const char* name, uint64_t first, uint64_t second);
using Launcher = void (*)();
// Three extents of the grid, three of a block's threads, and the bytes of dynamic memory.
using Shape = const uint32_t*;

template <typename T>
using Same = T;

template <typename T, typename = void>
constexpr bool kHasSize = false;
template <typename T>
constexpr bool kHasSize<T, std::enable_if_t<std::is_object_v<T>, decltype(void(sizeof(T)))>> = true;

// A struct may point to its own kind, so only this many pointers are followed.
constexpr int kDeepest = 2;

// Defined after the learner's source, when the names of its struct fields are known.
template <typename T, int depth>
void describe_fields(Note note);

template <typename Declared, int depth = 0>
void describe(Note note, const char* name, uint64_t offset) {
  using T = std::remove_cv_t<Declared>;
  if constexpr (std::is_pointer_v<T>) {
    using Target = std::remove_pointer_t<T>;
    note(std::is_const_v<Target> ? "const pointer" : "pointer", name, offset, sizeof(T));
    describe < std::conditional_t<kHasSize<Target> && depth<kDeepest, Target, uint8_t>, depth + 1>(note, name, 0);
  } else if constexpr (std::is_array_v<T>) {
    note("array", name, offset, sizeof(T));
    describe<std::remove_extent_t<T>, depth>(note, name, 0);
  } else if constexpr (std::is_enum_v<T>) {
    describe<std::underlying_type_t<T>>(note, name, offset);
  } else if constexpr (std::is_same_v<T, half> || std::is_floating_point_v<T>) {
    note("float", name, offset, sizeof(T));
  } else if constexpr (std::is_same_v<T, bfloat16_t>) {
    note("bfloat", name, offset, sizeof(T));
#if defined(ASC_ARCHITECTURE) && ASC_ARCHITECTURE == 3510
  } else if constexpr (std::is_same_v<T, fp8_e4m3fn_t>) {
    note("float8_e4m3fn", name, offset, 1);
  } else if constexpr (std::is_same_v<T, fp8_e5m2_t>) {
    note("float8_e5m2", name, offset, 1);
  } else if constexpr (std::is_same_v<T, fp8_e8m0_t>) {
    note("float8_e8m0fnu", name, offset, 1);
#endif
  } else if constexpr (std::is_integral_v<T>) {
    note(std::is_same_v<T, bool> ? "bool" : std::is_signed_v<T> ? "int" : "uint", name, offset, sizeof(T));
  } else {
    note("struct", name, offset, sizeof(T));
    describe_fields<T, depth>(note);
    note("end", name, 0, 0);
  }
}

// A bit-field has no address, so its bits are found by setting each in turn.
template <typename T, typename Field>
void describe_bits(Note note, const char* name, bool (*is_set)(const T&)) {
  alignas(T) volatile unsigned char bytes[sizeof(T)] = {};
  uint64_t last = 0, width = 0;
  for (uint64_t bit = 0; bit < 8 * sizeof(T); ++bit) {
    bytes[bit / 8] = 1 << bit % 8;
    __asm__ volatile("" : : "r"(bytes) : "memory");
    if (is_set(*reinterpret_cast<const T*>(const_cast<unsigned char*>(bytes)))) last = bit, ++width;
    bytes[bit / 8] = 0;
  }
  note("bits", name, last + 1 - width, width);
  describe<Field>(note, name, 0);
}

template <size_t... indices>
struct Indices {};

struct Export;
Export* latest_export = nullptr;

struct Export {
  template <typename... Parameters, size_t... indices>
  Export(const char* kernel, void (*typed)(Shape, void*, Parameters...), Indices<indices...>)
      : name(kernel), launcher(reinterpret_cast<Launcher>(typed)), earlier(latest_export) {
    latest_export = this;
    describe_parameters = [](Note note) { (describe<std::remove_reference_t<Parameters>>(note, "", 0), ...); };
    call = [](Launcher untyped, Shape shape, void* stream, void** values) {
      reinterpret_cast<decltype(typed)>(untyped)(
          shape, stream, *static_cast<std::remove_reference_t<Parameters>*>(values[indices])...);
    };
  }

  const char* name;
  Launcher launcher;
  Export* earlier;
  void (*describe_parameters)(Note);
  void (*call)(Launcher, Shape, void*, void**);
};

}  // namespace
}  // namespace ascendc_hub

extern "C" __attribute__((visibility("default"))) void ascendc_hub_describe(ascendc_hub::Note note) {
  for (const ascendc_hub::Export* each = ascendc_hub::latest_export; each != nullptr; each = each->earlier) {
    note("kernel", each->name, reinterpret_cast<uint64_t>(each->call), reinterpret_cast<uint64_t>(each->launcher));
    each->describe_parameters(note);
  }
}

// Describes the field of this name, in the structs that have one. The long names keep clear of the learner's macros.
#define ASCENDC_HUB_FIELD(field)                                                                        \
  template <typename AscendcHubT, int ascendc_hub_depth>                                                \
  std::enable_if_t<std::is_member_object_pointer_v<decltype(&AscendcHubT::field)>> describe_##field##_( \
      Note ascendc_hub_note, int) {                                                                     \
    describe<decltype(AscendcHubT::field), ascendc_hub_depth>(ascendc_hub_note, #field,                 \
                                                              __builtin_offsetof(AscendcHubT, field));  \
  }                                                                                                     \
  template <typename, int>                                                                              \
  void describe_##field##_(Note, ...) {}

#define ASCENDC_HUB_BIT_FIELD(field)                                                                       \
  template <typename AscendcHubT, int>                                                                     \
  decltype(void(static_cast<bool>(AscendcHubT::field))) describe_##field##_(Note ascendc_hub_note, long) { \
    describe_bits<AscendcHubT, decltype(AscendcHubT::field)>(                                              \
        ascendc_hub_note, #field,                                                                          \
        [](const AscendcHubT& ascendc_hub_value) { return static_cast<bool>(ascendc_hub_value.field); });  \
  }
