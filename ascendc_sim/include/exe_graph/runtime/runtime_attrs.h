// An operator's attributes, by their position in its definition.
#pragma once

#include <cstddef>
#include <type_traits>

#include "ascendc_sim/site.h"

namespace ascendc_sim {
struct HostCall;
}

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector(const void* data = nullptr, size_t size = 0) : data_(data), size_(size) {}
  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return data_; }

 private:
  const void* data_;
  size_t size_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

class ContinuousVectorVector : public ContinuousVector {
 public:
  const ContinuousVector* Get(size_t index) const {
    return index < GetSize() ? static_cast<const ContinuousVector*>(GetData()) + index : nullptr;
  }
};

class RuntimeAttrs {
 public:
  explicit RuntimeAttrs(ascendc_sim::HostCall& call) : call_(call) {}

  size_t GetAttrNum() const;

  template <typename T>
  const T* GetAttrPointer(size_t index, ASC_SITE) const {
    const char* read_as = std::is_same<T, float>::value    ? "float"
                          : std::is_same<T, double>::value ? "double"
                          : std::is_same<T, bool>::value   ? "bool"
                          : std::is_same<T, char>::value   ? "string"
                          : std::is_integral<T>::value     ? "int"
                                                           : "list";
    return static_cast<const T*>(find(index, read_as, site));
  }

#define ASC_ATTRIBUTE_GETTER(name, read_as, ...)                        \
  const __VA_ARGS__* name(size_t index, ASC_SITE) const {               \
    return static_cast<const __VA_ARGS__*>(find(index, read_as, site)); \
  }
  ASC_ATTRIBUTE_GETTER(GetInt, "int", int64_t)
  ASC_ATTRIBUTE_GETTER(GetFloat, "float", float)
  ASC_ATTRIBUTE_GETTER(GetBool, "bool", bool)
  ASC_ATTRIBUTE_GETTER(GetStr, "string", char)
  ASC_ATTRIBUTE_GETTER(GetListInt, "list_int", TypedContinuousVector<int64_t>)
  ASC_ATTRIBUTE_GETTER(GetListFloat, "list_float", TypedContinuousVector<float>)
  ASC_ATTRIBUTE_GETTER(GetListListInt, "list_list_int", ContinuousVectorVector)
#undef ASC_ATTRIBUTE_GETTER

 private:
  const void* find(size_t index, const char* read_as, ascendc_sim::Site site) const;

  ascendc_sim::HostCall& call_;
};

}  // namespace gert
