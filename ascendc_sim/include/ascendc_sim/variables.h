// What a local variable of device code is rewritten to. It lives in a temporary that a reference keeps alive, so the
// compiler hooks each access to it, as it would not for a plain local.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ascendc_sim/site.h"

namespace ascendc_sim {

// Room on either side of a variable, in which an overrun through a pointer lands.
struct Margin {
  ASC_API Margin() {}
  alignas(16) uint8_t bytes[64];
};

// Stands just before its variable, and watches it until their scope ends.
class Watch {
 public:
  Watch(const char* name, size_t bytes, bool is_unset, ASC_SITE);
  Watch(const Watch&) = delete;
  ~Watch();

 private:
  Margin margin_;
};

// A declaration with no initialiser.
template <typename T>
struct Bare {
  static_assert(alignof(T) <= sizeof(Watch));
  // The compiler may fill an array with its elements' default values where no hook sees.
  static constexpr bool kIsUnset = !std::is_array_v<T> || std::is_trivially_default_constructible_v<T>;
  ASC_API Bare(const char* name, ASC_SITE) : watch(name, sizeof(T), kIsUnset, site) {}

  Watch watch;
  T value;
  Margin margin;
};

// An aggregate, so that the initialiser stays on the learner's line and builds the value in place.
template <typename T>
struct Initialised {
  static_assert(alignof(T) <= sizeof(Watch));

  Watch watch;
  T value;
  Margin margin = {};
};

// Stands before a constructor call. The compiler would store a constant value first, and its watch would erase it.
ASC_API void after_watch() {}

// For a call that takes a number by reference, and so reads it where no hook sees.
void read_argument(const void* value, size_t bytes, Site site);

}  // namespace ascendc_sim
