// The bounds-checked copies that the toolkit's headers bring with them.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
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

inline errno_t memmove_s(void* dest, size_t destMax, const void* src, size_t count) {
  return memcpy_s(dest, destMax, src, count);
}

inline errno_t strcpy_s(char* dest, size_t destMax, const char* src) {
  return memcpy_s(dest, destMax, src, src == nullptr ? 0 : std::strlen(src) + 1);
}

// These give -1 if the text was cut.
template <typename... Values>
int snprintf_s(char* dest, size_t destMax, size_t count, const char* format, Values... values) {
  const size_t room = count < destMax ? count + 1 : destMax;
  const int length = std::snprintf(dest, room, format, values...);
  return static_cast<size_t>(length) < room ? length : -1;
}

template <typename... Values>
int sprintf_s(char* dest, size_t destMax, const char* format, Values... values) {
  return snprintf_s(dest, destMax, destMax, format, values...);
}
