// Pointers that know their memory.
#pragma once

#include "tensor_api/tensor/layout.h"

namespace AscendC::Te {

enum class CacheMode : uint8_t {
  CACHE_MODE_NORMAL = 0,
  CACHE_MODE_DISABLE = 4,
  CACHE_MODE_LAST,
  CACHE_MODE_PERSISTENT
};

namespace Location {

#define ASC_LOCATION(Name, position, space)                     \
  struct Name {                                                 \
    static constexpr TPosition kPosition = TPosition::position; \
    template <typename T>                                       \
    using Pointer = space T*;                                   \
  };
ASC_LOCATION(GM, GM, __gm__)
ASC_LOCATION(UB, VECCALC, __ubuf__)
ASC_LOCATION(L1, A1, __cbuf__)
ASC_LOCATION(L0A, A2, __ca__)
ASC_LOCATION(L0B, B2, __cb__)
ASC_LOCATION(L0ScaleA, A2, __ca__)
ASC_LOCATION(L0ScaleB, B2, __cb__)
ASC_LOCATION(L0C, CO1, __cc__)
ASC_LOCATION(BIAS, C2, __biasbuf__)
ASC_LOCATION(FIXBUF, C2PIPE2GM, __fbuf__)
// The compiler that builds has no address spaces, so the runtime looks where such a pointer points.
ASC_LOCATION(Unknown, MAX, )
#undef ASC_LOCATION

}  // namespace Location
}  // namespace AscendC::Te

namespace ascendc_sim {

template <typename T>
struct Pointee {
  using Place = AscendC::Te::Location::Unknown;
  using Type = T;
};

// By number, since the words for the spaces are empty in the host's pass.
#ifdef ASC_FRONT_END
#define ASC_POINTEE(Name, space)                            \
  template <typename T>                                     \
  struct Pointee<__attribute__((address_space(space))) T> { \
    using Place = AscendC::Te::Location::Name;              \
    using Type = T;                                         \
  };
ASC_POINTEE(GM, 21)
ASC_POINTEE(UB, 22)
ASC_POINTEE(L1, 23)
ASC_POINTEE(L0A, 24)
ASC_POINTEE(L0B, 25)
ASC_POINTEE(L0C, 26)
ASC_POINTEE(BIAS, 42)
ASC_POINTEE(FIXBUF, 41)
#undef ASC_POINTEE
#endif

}  // namespace ascendc_sim

namespace AscendC::Te {

template <typename Place, typename T>
struct HardwareMemPtr {
  using PtrPattern = Place;
  using valueType = std::remove_cv_t<T>;

  ASC_API auto Get(ASC_SITE) const {
    return (typename Place::template Pointer<T>)(uint64_t)ascendc_sim::pointer_in(Place::kPosition, address_, site);
  }
  ASC_API HardwareMemPtr operator+(int64_t elements) const {
    return {address_ + elements * int64_t{sizeof(T)} / ascendc_sim::kPerUnit<valueType>};
  }
  ASC_API auto& operator[](int64_t index) const { return *(*this + index).Get(); }
  ASC_API auto& operator*() const { return *Get(); }

  uint64_t address_ = 0;
};

template <typename Place, typename T, typename Address, std::enable_if_t<std::is_integral_v<Address>, int> = 0>
ASC_API HardwareMemPtr<Place, T> MakeMemPtr(Address addr) {
  return {static_cast<uint64_t>(addr)};
}

template <typename Place, typename Old, typename T>
ASC_API HardwareMemPtr<Place, T> MakeMemPtr(HardwareMemPtr<Old, T> iterator) {
  return {iterator.address_};
}

// Without a place as the template argument, the pointer's address space says it.
template <typename Place = void, typename T>
ASC_API auto MakeMemPtr(T* iterator) {
  using Pointee = ascendc_sim::Pointee<T>;
  using Known = std::conditional_t<std::is_void_v<Place>, typename Pointee::Place, Place>;
  return HardwareMemPtr<Known, typename Pointee::Type>{(uint64_t)iterator};
}

template <typename Iterator>
struct ViewEngine {
  using iterator = Iterator;
  using valueType = typename Iterator::valueType;
  using elementType = valueType;

  ASC_API ViewEngine(Iterator first = {}) : first_(first) {}
  ASC_API const Iterator& Begin() const { return first_; }

 private:
  Iterator first_;
};

}  // namespace AscendC::Te
