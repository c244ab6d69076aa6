// Tensors in device memory, and the list of arguments for a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace Atvoss {

constexpr size_t MAX_DIMS = 8;

template <typename T>
class Tensor {
 public:
  struct Lengths {
    uint64_t values[MAX_DIMS];
  };

  template <typename Length>
  Tensor(T* deviceData, const Length* shape, size_t dims) : data_(deviceData) {
    static_assert(std::is_integral_v<Length>, "ATVOSS: a shape is an array of integers");
    if (dims == 0 || dims > MAX_DIMS) return;
    int64_t product = 1;
    for (size_t i = 0; i < dims; ++i) {
      const auto length = static_cast<int64_t>(shape[i]);
      if (length <= 0 || __builtin_mul_overflow(product, length, &product)) return;
    }
    elements_ = product;
  }
  template <typename Length, size_t dims>
  Tensor(T* deviceData, const Length (&shape)[dims]) : Tensor(deviceData, shape, dims) {}
  Tensor(T* deviceData, const Lengths& shape, size_t dims) : Tensor(deviceData, shape.values, dims) {}

  T* data() const { return data_; }
  // 0 if the shape is empty or invalid.
  uint64_t elements() const { return elements_; }

 private:
  T* data_;
  uint64_t elements_ = 0;
};

// Refers to the caller's variables, which must outlive it: a run sees their values at that time.
template <typename... Ts>
struct Arguments {};

template <typename First, typename... Rest>
struct Arguments<First, Rest...> {
  // Attributes are for custom schedules. The default ones read none.
  template <typename Key, typename Value>
  constexpr Arguments attr(const Key&, const Value&) const {
    return *this;
  }
  constexpr Arguments build() const { return *this; }

  const First& first;
  Arguments<Rest...> rest;
};

struct ArgumentsBuilder {
  // Argument N, counting from 1, is PlaceHolder<N>.
  template <typename First, typename... Rest>
  constexpr Arguments<std::remove_const_t<First>, std::remove_const_t<Rest>...> inputOutput(First& first,
                                                                                            Rest&... rest) const {
    if constexpr (sizeof...(Rest) == 0) {
      return {first, {}};
    } else {
      return {first, inputOutput(rest...)};
    }
  }
};

}  // namespace Atvoss
