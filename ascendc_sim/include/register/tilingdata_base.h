// Tiling data declared with macros: a class with set_ and get_ methods, laid out as the plain struct of its fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ascendc_sim/site.h"

namespace ascendc_sim {

struct TilingField;

// Hears of a class's fields, from which the kernel's struct of the same name is generated.
class TilingVisitor {
 public:
  virtual void visit(const TilingField& field) = 0;

 protected:
  ~TilingVisitor() = default;
};

struct TilingClass {
  const char* name;
  const char* file;
  size_t bytes;
  void (*visit_fields)(TilingVisitor&);
};

struct TilingField {
  const char* name;
  size_t offset;
  size_t count;  // 0 unless it is an array
  char kind;     // as in NumPy: b, i, u, f, or V for a nested class
  size_t item_bytes;
  TilingClass nested;
};

template <int>
struct FieldNumber {};

template <typename T>
constexpr char number_kind() {
  return T(2) == T(1) ? 'b' : T(0.5) != T() ? 'f' : T(-1) < T(1) ? 'i' : 'u';
}

template <typename Class, int number = 1, bool is_field = (number < Class::kEndOfFields)>
struct TilingFields {
  static void visit(TilingVisitor& visitor) {
    visitor.visit(Class::DescribeField(FieldNumber<number>()));
    TilingFields<Class, number + 1>::visit(visitor);
  }
};

template <typename Class, int number>
struct TilingFields<Class, number, false> {
  static void visit(TilingVisitor&) {}
};

template <typename Class>
TilingClass describe_tiling_class() {
  return {Class::kClassName, Class::kDefinedIn, sizeof(Class), TilingFields<Class>::visit};
}

void save_tiling_data(void* buffer, size_t capacity, const void* data, size_t bytes, const char* name, Site site);
bool register_tiling_class(const char* op_type, const TilingClass& described);

}  // namespace ascendc_sim

namespace optiling {

// In CANN, the base of every such class. Here a base would change the layout, so each converts to this view of itself.
class TilingDef {
 public:
  size_t GetDataSize() const { return bytes; }
  void SaveToBuffer(void* buffer, size_t capacity, ASC_SITE) const {
    ::ascendc_sim::save_tiling_data(buffer, capacity, data, bytes, name, site);
  }

  const void* data;
  size_t bytes;
  const char* name;
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(class_name)                                                      \
  class class_name {                                                                           \
    using Self = class_name;                                                                   \
    static constexpr int kFirstCounter = __COUNTER__;                                          \
                                                                                               \
   public:                                                                                     \
    static constexpr const char* kClassName = #class_name;                                     \
    static constexpr const char* kDefinedIn = __FILE__;                                        \
    size_t GetDataSize() const { return sizeof(Self); }                                        \
    void SaveToBuffer(void* buffer, size_t capacity, ASC_SITE) const {                         \
      ::ascendc_sim::save_tiling_data(buffer, capacity, this, sizeof(Self), kClassName, site); \
    }                                                                                          \
    operator ::optiling::TilingDef&() const {                                                  \
      static thread_local ::optiling::TilingDef view;                                          \
      return view = {this, sizeof(Self), kClassName};                                          \
    }

#define ASC_DESCRIBE_FIELD(...)                                                                              \
  static ::ascendc_sim::TilingField DescribeField(::ascendc_sim::FieldNumber<__COUNTER__ - kFirstCounter>) { \
    return {__VA_ARGS__};                                                                                    \
  }

#define TILING_DATA_FIELD_DEF(type, name)                \
  type name##_ = 0;                                      \
  void set_##name(type value) { this->name##_ = value; } \
  type get_##name() const { return name##_; }            \
  ASC_DESCRIBE_FIELD(#name, offsetof(Self, name##_), 0, ::ascendc_sim::number_kind<type>(), sizeof(type), {})

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                                     \
  type name##_[count] = {};                                                              \
  void set_##name(const type* values) { std::memmove(name##_, values, sizeof name##_); } \
  type* get_##name() { return name##_; }                                                 \
  const type* get_##name() const { return name##_; }                                     \
  ASC_DESCRIBE_FIELD(#name, offsetof(Self, name##_), count, ::ascendc_sim::number_kind<type>(), sizeof(type), {})

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
  type name;                                     \
  ASC_DESCRIBE_FIELD(#name, offsetof(Self, name), 0, 'V', sizeof(type), ::ascendc_sim::describe_tiling_class<type>())

#define END_TILING_DATA_DEF                                        \
  static constexpr int kEndOfFields = __COUNTER__ - kFirstCounter; \
  }                                                                \
  ;

#define REGISTER_TILING_DATA_CLASS(op_type, class_name)                     \
  [[maybe_unused]] static const bool asc_registered_##op_type##class_name = \
      ::ascendc_sim::register_tiling_class(#op_type, ::ascendc_sim::describe_tiling_class<class_name>());
