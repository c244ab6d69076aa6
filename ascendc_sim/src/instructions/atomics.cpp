#include "instructions/atomics.h"

#include "instructions/numbers.h"

namespace ascendc_sim {

void combine(const Registers& registers, uint8_t* dst, const uint8_t* src, int64_t bytes) {
  with_type(registers.atomic_dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    for (int64_t at = 0; at + static_cast<int64_t>(sizeof(T)) <= bytes; at += sizeof(T)) {
      T& stored = *reinterpret_cast<T*>(dst + at);
      const Wide<T> a = widen(stored), b = widen(*reinterpret_cast<const T*>(src + at));
      const Wide<T> sum = a + b;
      stored = narrow<T>(registers.atomic == Atomic::Add   ? sum
                         : registers.atomic == Atomic::Max ? maximum(a, b)
                                                           : minimum(a, b));
    }
  });
}

}  // namespace ascendc_sim
