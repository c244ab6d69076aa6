// A list argument of the host API.
#pragma once

#include <cstddef>
#include <initializer_list>

namespace ascendc_sim {

// Takes what a std::vector parameter takes, without making each build instantiate one. Valid for one call.
template <typename T>
class Span {
 public:
  Span(const std::initializer_list<T>& items = {}) : first_(items.begin()), size_(items.size()) {}
  template <typename Vector, typename = decltype(static_cast<const T*>(static_cast<const Vector*>(nullptr)->data()))>
  Span(const Vector& items) : first_(items.data()), size_(items.size()) {}

  const T* begin() const { return first_; }
  const T* end() const { return first_ + size_; }
  size_t size() const { return size_; }

 private:
  const T* first_;
  size_t size_;
};

}  // namespace ascendc_sim
