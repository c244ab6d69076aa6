// How a kernel reads the tiling data and the tiling key that the host chose.
#pragma once

#include <cstddef>
#include <type_traits>

#include "ascendc_sim/language.h"

namespace ascendc_sim {

// An operator project's kernel is compiled once for each key. Any other kernel reads this, from ICPU_SET_TILING_KEY.
uint64_t tiling_key();
void set_tiling_key(uint64_t key);

void read_tiling_data(void* into, size_t bytes, const void* tiling, size_t offset, const char* name, Site site);

template <typename T>
ASC_API T read_tiling(const __gm__ void* tiling, const char* name, size_t offset = 0, ASC_SITE) {
  T data;
  read_tiling_data(&data, std::is_empty_v<T> ? 0 : sizeof(T), tiling, offset, name, site);
  return data;
}

template <typename T>
struct TilingMember {
  T value;
};

template <typename T, typename Source>
ASC_API TilingMember<T> copy_tiling_member(const Source& source) {
  if constexpr (std::is_pointer_v<Source>) {
    return *reinterpret_cast<const TilingMember<T>*>(source);
  } else {
    return reinterpret_cast<const TilingMember<T>&>(source);
  }
}

}  // namespace ascendc_sim

#define __tiling_data_ptr__
#define ASC_DEFAULT_TILING AscDefaultTiling

// On the device these tell the framework how large the tiling buffer must be. Here it always has room.
#define REGISTER_TILING_DEFAULT(...) using AscDefaultTiling [[maybe_unused]] = __VA_ARGS__
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) static_assert(sizeof(__VA_ARGS__) > 0)
#define REGISTER_NONE_TILING static_assert(true)

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) \
  [[maybe_unused]] type name = ::ascendc_sim::read_tiling<type>(tiling, ASC_QUOTED(type));
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(ASC_DEFAULT_TILING, name, tiling)

#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling)    \
  GET_TILING_DATA_WITH_STRUCT(type, asc_tiling_##name, tiling) \
  type* name = &asc_tiling_##name;

#define GET_TILING_DATA_MEMBER(type, member, name, tiling)                                                  \
  auto asc_tiling_##name = ::ascendc_sim::read_tiling<::ascendc_sim::TilingMember<decltype(type::member)>>( \
      tiling, #type "::" #member, offsetof(type, member));                                                  \
  auto& name = asc_tiling_##name.value;

#define COPY_TILING_WITH_STRUCT(type, source, name)                         \
  auto asc_tiling_##name = ::ascendc_sim::copy_tiling_member<type>(source); \
  auto* name = &asc_tiling_##name.value;
#define COPY_TILING_WITH_ARRAY(type, count, source, name) COPY_TILING_WITH_STRUCT(type[count], source, name)

#define TILING_KEY_VAR (::ascendc_sim::tiling_key())
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#define ICPU_SET_TILING_KEY(key) ::ascendc_sim::set_tiling_key(key)
#define KERNEL_TASK_TYPE(key, type) ::ascendc_sim::kernel_type_of_key(key, type)
