// Ascend 950's scalar atomics and mutexes, as the library takes them.
#pragma once

#include "ascendc_sim/ascend950/instructions.h"

namespace ascendc_sim::ascend950 {

enum class Update : uint8_t { Add, Sub, Max, Min, And, Or, Xor, Exchange, CompareAndSwap, Increment, Decrement };

// Puts the old value in `value`.
void update_atomically(const char* call, Update update, DType dtype, __gm__ void* address, void* value,
                       const void* expected, Site site);

template <typename T>
ASC_API T atomically(const char* call, Update update, __gm__ T* address, T value, T expected, Site site) {
  update_atomically(call, update, kDType<T>, address, &value, &expected, site);
  return value;
}

// Without `waits`, the pipe goes on at once.
void lock(pipe_t pipe, uint32_t id, bool waits, Site site);
void unlock(pipe_t pipe, uint32_t id, bool waits, Site site);
uint8_t allocate_mutex(Site site);
void release_mutex(uint32_t id, Site site);

float value_of_code(DType narrow, uint8_t code);

}  // namespace ascendc_sim::ascend950
