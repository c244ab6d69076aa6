// Tensors, and the lists of arguments for a run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>
#include <vector>

namespace Atvoss {

constexpr size_t MAX_DIMS = 8;

namespace Detail {

// 0 if the shape is empty or invalid.
template <typename Length>
uint64_t CountElements(const Length* shape, size_t dims) {
  if (dims == 0 || dims > MAX_DIMS) return 0;
  int64_t product = 1;
  for (size_t i = 0; i < dims; ++i) {
    const auto length = static_cast<int64_t>(shape[i]);
    if (length <= 0 || __builtin_mul_overflow(product, length, &product)) return 0;
  }
  return product;
}

}  // namespace Detail

// The data is in device memory for inputOutput(...), and in host memory for input(...) and output(...).
template <typename T>
class Tensor {
 public:
  struct Lengths {
    uint64_t values[MAX_DIMS];
  };

  template <typename Length>
  Tensor(T* data, const Length* shape, size_t dims) : data_(data), elements_(Detail::CountElements(shape, dims)) {
    static_assert(std::is_integral_v<Length>, "ATVOSS: a shape is an array of integers");
    if (elements_ > 0) shape_.assign(shape, shape + dims);
  }
  template <typename Length, size_t dims>
  Tensor(T* data, const Length (&shape)[dims]) : Tensor(data, shape, dims) {}
  Tensor(T* data, const Lengths& shape, size_t dims) : Tensor(data, shape.values, dims) {}

  T* data() const { return data_; }
  // These are 0 and empty if the shape given was empty or invalid.
  uint64_t elements() const { return elements_; }
  const std::vector<uint64_t>& shape() const { return shape_; }

 private:
  T* data_;
  uint64_t elements_;
  std::vector<uint64_t> shape_;
};

// For a schedule of your own. The default ones read none.
template <typename Key, typename Value>
struct Attribute {
  Key key;
  Value value;
};

namespace Detail {

template <typename T>
inline constexpr bool kIsTensor = false;
template <typename T>
inline constexpr bool kIsTensor<Tensor<T>> = true;

// The shape of the first tensor in these tuples, which sets the element count of a run.
template <typename... Tuples>
std::vector<uint64_t> FirstShape(const Tuples&... tuples) {
  const std::vector<uint64_t>* found = nullptr;
  const auto look = [&found](const auto& value) {
    if constexpr (kIsTensor<std::decay_t<decltype(value)>>) found = found != nullptr ? found : &value.shape();
  };
  (std::apply([&look](const auto&... values) { (look(values), ...); }, tuples), ...);
  return found != nullptr ? *found : std::vector<uint64_t>();
}

template <typename Operands, typename Inputs, typename Outputs, typename Attributes>
struct ArgumentLists {
  // Argument N, counting from 1, is PlaceHolder<N>. The variables must outlive the list: a run sees their values at
  // that time.
  template <typename... Ts>
  constexpr auto inputOutput(Ts&... values) const {
    return Of(std::tuple_cat(operands, std::tie(values...)), inputs, outputs, attributes);
  }

  // Release 8.5: the placeholders count through the inputs, and then the outputs.
  template <typename... Ts>
  constexpr auto input(const Ts&... values) const {
    return Of(operands, std::tuple_cat(inputs, std::make_tuple(values...)), outputs, attributes);
  }
  template <typename... Ts>
  constexpr auto output(const Ts&... values) const {
    return Of(operands, inputs, std::tuple_cat(outputs, std::make_tuple(values...)), attributes);
  }

  template <typename Key, typename Value>
  constexpr auto attr(Key key, Value value) const {
    return Of(operands, inputs, outputs,
              std::tuple_cat(attributes, std::make_tuple(Attribute<Key, Value>{key, value})));
  }

  // A tuple of tuples: the operands and the attributes, or the inputs, the outputs and the attributes.
  constexpr auto build() const {
    if constexpr (std::tuple_size_v<Inputs> + std::tuple_size_v<Outputs> == 0) {
      return std::tuple<Operands, Attributes>(operands, attributes);
    } else {
      static_assert(std::tuple_size_v<Operands> == 0,
                    "ATVOSS: use either inputOutput(...), or input(...) and output(...)");
      return std::make_tuple(inputs, outputs, attributes);
    }
  }

  template <typename... Lists>
  static constexpr ArgumentLists<Lists...> Of(const Lists&... lists) {
    return {lists...};
  }

  Operands operands;
  Inputs inputs;
  Outputs outputs;
  Attributes attributes;
};

}  // namespace Detail

struct ArgumentsBuilder : Detail::ArgumentLists<std::tuple<>, std::tuple<>, std::tuple<>, std::tuple<>> {};

}  // namespace Atvoss
