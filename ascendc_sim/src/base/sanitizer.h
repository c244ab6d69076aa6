// Tells AddressSanitizer of memory that we lay out ourselves. In a build without it, none of this does anything.
#pragma once

#include <cstdint>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace ascendc_sim {

#ifdef __SANITIZE_ADDRESS__
inline constexpr int64_t kRedZoneBytes = 64 << 10;
inline void forbid_access(const void* begin, int64_t bytes) { __asan_poison_memory_region(begin, bytes); }
inline void allow_access(const void* begin, int64_t bytes) { __asan_unpoison_memory_region(begin, bytes); }
#else
inline constexpr int64_t kRedZoneBytes = 0;
inline void forbid_access(const void*, int64_t) {}
inline void allow_access(const void*, int64_t) {}
#endif

}  // namespace ascendc_sim
