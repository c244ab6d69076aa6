// Switches between the stack of a core's scheduler and that of its threads. A thread is an ordinary call until it has
// to wait. Only then is its stack copied aside, so all threads can use the same addresses.
#pragma once

extern "C" {

// Calls `run(argument)` on the stack that ends at `top`. Returns when that does, or switches to `*home`.
[[gnu::visibility("hidden")]] void asc_call_on_stack(void** home, void* top, void (*run)(const void*),
                                                     const void* argument);
// Goes on where `to` was left. Returns when something switches to `*from`.
[[gnu::visibility("hidden")]] void asc_switch_stack(void** from, void* to);
}
