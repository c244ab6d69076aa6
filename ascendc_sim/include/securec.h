// The bounds-checked copies that the toolkit's headers bring with them.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

using errno_t = int;

#ifndef EOK
#define EOK 0
#endif

// A refused copy clears the destination and has bit 7 set in its error.
inline errno_t memcpy_s(void* dest, size_t destMax, const void* src, size_t count) {
  if (destMax == 0) return ERANGE;
  if (dest == nullptr) return EINVAL;
  if (src == nullptr || count > destMax) {
    std::memset(dest, 0, destMax);
    return (src == nullptr ? EINVAL : ERANGE) | 0x80;
  }
  std::memmove(dest, src, count);
  return EOK;
}

inline errno_t memset_s(void* dest, size_t destMax, int value, size_t count) {
  if (destMax == 0) return ERANGE;
  if (dest == nullptr) return EINVAL;
  std::memset(dest, value, count < destMax ? count : destMax);
  return count > destMax ? ERANGE | 0x80 : EOK;
}
