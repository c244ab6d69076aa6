// Lets an owner hold state whose type belongs to a higher layer.
#pragma once

#include <typeinfo>
#include <vector>

namespace ascendc_sim {

// At most one object of each type, made when it is first asked for.
class Parts {
 public:
  Parts() = default;
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  ~Parts() {
    for (const Part& part : parts_) part.destroy(part.object);
  }

  template <typename T>
  T& get() {
    for (const Part& part : parts_) {
      if (part.type == &typeid(T)) return *static_cast<T*>(part.object);
    }
    return make<T>();
  }

 private:
  struct Part {
    const std::type_info* type;
    void* object;
    void (*destroy)(void*);
  };

  template <typename T>
  [[gnu::noinline]] T& make() {
    T* made = new T();
    parts_.push_back({&typeid(T), made, [](void* object) { delete static_cast<T*>(object); }});
    return *made;
  }

  std::vector<Part> parts_;
};

}  // namespace ascendc_sim
