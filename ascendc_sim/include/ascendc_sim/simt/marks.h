// What a source with threads starts from: the built-in variables, and what the build puts into the threads' code.
#pragma once

#include "ascendc_sim/simt/maths.h"

#if ASC_ARCHITECTURE == 3510
using ascendc_sim::simt::blockDim;
using ascendc_sim::simt::blockIdx;
using ascendc_sim::simt::gridDim;
using ascendc_sim::simt::threadIdx;
using ascendc_sim::simt::warpSize;
#endif

namespace ascendc_sim::simt {

// Begins a function or a branch, whose text has so many operations.
void work(uint32_t operations) noexcept;
// Begins a SIMT function.
void require_threads(int64_t most) noexcept;
// Stands before an atomic operation whose result is not used.
void drop_result() noexcept;

// Lives for a loop. By their turns, the lanes of a warp find each other again.
struct Loop {
  explicit Loop(uint32_t operations_of_a_turn) noexcept;
  Loop(const Loop&) = delete;
  ~Loop();
};

// Before each test of the innermost loop's condition.
void turn() noexcept;

// The compiler's hooks do not say which accesses are volatile.
template <typename T>
ASC_API std::remove_cv_t<T> volatile_value(T& place, ASC_SITE) {
  return loaded<std::remove_cv_t<T>>(nullptr, std::is_volatile_v<T> ? Way::Volatile : Way::Plain, &place, site);
}

template <typename T>
struct VolatilePlace {
  using Value = std::remove_cv_t<T>;

  ASC_API Value operator=(Value value) const {
    stored<Value>(nullptr, std::is_volatile_v<T> ? Way::Volatile : Way::Plain, &place, value, site);
    return value;
  }

  // clang-format off
#define ASC_COMPOUND(op) \
  template <typename Other> ASC_API Value operator op(Other other) const { \
    Value value = volatile_value(place, site); \
    value op other; \
    return *this = value; \
  }
  ASC_COMPOUND(+=) ASC_COMPOUND(-=) ASC_COMPOUND(*=) ASC_COMPOUND(/=) ASC_COMPOUND(%=)
  ASC_COMPOUND(&=) ASC_COMPOUND(|=) ASC_COMPOUND(^=) ASC_COMPOUND(<<=) ASC_COMPOUND(>>=)
#undef ASC_COMPOUND
  ASC_API Value operator++() const { return *this += 1; }
  // clang-format on
  ASC_API Value operator--() const { return *this -= 1; }
  ASC_API Value operator++(int) const { return step(1); }
  ASC_API Value operator--(int) const { return step(-1); }

  ASC_API Value step(int by) const {
    const Value before = volatile_value(place, site);
    *this = before + by;
    return before;
  }

  T& place;
  Site site;
};

template <typename T>
ASC_API VolatilePlace<T> volatile_place(T& place, ASC_SITE) {
  return {place, site};
}

// What the launch of a SIMT kernel is rewritten to.
struct GridRequest : LaunchRequest {
  ASC_API GridRequest(dim3 grid, dim3 threads, DynamicUb dynamic = 0, void* on = nullptr, ASC_SITE)
      : LaunchRequest(count_of(grid), dynamic, on, site) {
    shape = {{grid.x, grid.y, grid.z}, {threads.x, threads.y, threads.z}, dynamic.bytes};
  }

  // As a SIMD kernel is launched.
  template <typename Blocks>
  GridRequest(Blocks, std::nullptr_t, void* = nullptr) : LaunchRequest(0) {
    static_assert(sizeof(Blocks) == 0, "ascendc:unsupported.simt-launch");
  }
  template <typename Blocks, typename Bytes, typename Stream>
  GridRequest(Blocks, Bytes, Stream*) : LaunchRequest(0) {
    static_assert(sizeof(Blocks) == 0, "ascendc:unsupported.simt-launch");
  }

  ASC_API static int64_t count_of(dim3 grid) {
    const double count = 1.0 * grid.x * grid.y * grid.z;
    return count < 0x1p62 ? count : 0x1p62;
  }
};

template <int64_t most_threads, typename Body>
ASC_API void enter_kernel(const KernelInfo& kernel, std::initializer_list<KernelArgument> arguments, const Body& body) {
  static_assert(most_threads >= 1 && most_threads <= 2048, "ascendc:unsupported.launch-bounds");
  run_grid(kernel, most_threads, arguments, {run_copy_of<Body>, &body, sizeof body});
}

template <int64_t most_threads>
ASC_API void enter_function() {
  static_assert(most_threads >= 1 && most_threads <= 2048, "ascendc:unsupported.launch-bounds");
  require_threads(most_threads);
}

}  // namespace ascendc_sim::simt

// The C library has these names, and the device's functions differ. The build renames their calls in threads.
#define ASC_RENAMED(name, T, parameters, arguments) \
  ASC_API T ascendc_sim_##name parameters { return ascendc_sim::simt::maths::name arguments; }
ASC_RENAMED(expf, float, (float x), (x))
ASC_RENAMED(exp2f, float, (float x), (x))
ASC_RENAMED(exp10f, float, (float x), (x))
ASC_RENAMED(sqrtf, float, (float x), (x))
ASC_RENAMED(powf, float, (float x, float y), (x, y))
ASC_RENAMED(lrintf, long, (float x), (x))
ASC_RENAMED(llrintf, long long, (float x), (x))
ASC_RENAMED(lroundf, long, (float x), (x))
ASC_RENAMED(llroundf, long long, (float x), (x))
ASC_RENAMED(ilogbf, int, (float x), (x))
ASC_RENAMED(jnf, float, (int n, float x), (n, x))
ASC_RENAMED(ynf, float, (int n, float x), (n, x))
ASC_RENAMED(sincosf, void, (float x, float* s, float* c, ASC_SITE), (x, s, c, site))
ASC_RENAMED(modff, float, (float x, float* n, ASC_SITE), (x, n, site))
ASC_RENAMED(frexpf, float, (float x, int* exp, ASC_SITE), (x, exp, site))
ASC_RENAMED(remquof, float, (float x, float y, int* quo, ASC_SITE), (x, y, quo, site))
#undef ASC_RENAMED
ASC_API uint64_t ascendc_sim_clock(ASC_SITE) { return ascendc_sim::simt::read_clock(site); }
