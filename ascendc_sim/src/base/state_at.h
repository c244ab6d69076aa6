// Tables that grow as they are used.
#pragma once

#include <cstddef>
#include <vector>

namespace ascendc_sim {

template <typename State>
[[gnu::noinline]] void grow_to_hold(std::vector<State>& states, size_t index) {
  states.resize(index + 1);
}

// The state with this index, which is made when it is first needed.
template <typename State>
[[gnu::always_inline]] inline State& state_at(std::vector<State>& states, size_t index) {
  if (__builtin_expect(index >= states.size(), 0)) grow_to_hold(states, index);
  return states[index];
}

}  // namespace ascendc_sim
