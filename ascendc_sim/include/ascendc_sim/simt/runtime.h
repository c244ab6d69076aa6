// What the SIMT headers ask of the library.
#pragma once

#include "ascendc_sim/dtype.h"
#include "ascendc_sim/language.h"
#include "ascendc_sim/simt/types.h"

#ifdef ASC_FRONT_END
#define ASC_READ_ONLY const
#else
#define ASC_READ_ONLY
#endif

namespace ascendc_sim::simt {

extern ASC_PER_THREAD ASC_READ_ONLY dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int32_t warpSize = 32;

// What each thread runs a copy of.
struct Function {
  void (*run)(const void* body);
  const void* body;
  size_t bytes;
};

void run_grid(KernelInfo kernel, int64_t most_threads, std::initializer_list<KernelArgument> arguments,
              const Function& function);
void call_function(dim3 threads, const Function& function, Site site);

// Some calls exist only in a SIMT kernel, and others only in a SIMT function of a SIMD kernel.
void require_kind_of_kernel(bool is_simt, const char* call, Site site);

// The lanes of a warp that have come to one call carry it out together.
enum class WarpOp : uint8_t { Wait, Ballot, Shuffle, ShuffleUp, ShuffleDown, ShuffleXor, Sum, Max, Min };

struct WarpCall {
  const char* name;
  WarpOp op;
  Site site;
  uint64_t value = 0;
  DType dtype = DType::Other;
  int64_t argument = 0;
  int32_t width = warpSize;
  uint32_t members = 0;  // of a cooperative group, who must all be there
};

uint64_t meet_warp(const WarpCall& call);
uint32_t rank_in_block(const char* call, Site site);
void sync_block(const char* call, Site site);
void fence(const char* call, bool is_global, Site site);
void refuse_tile(uint32_t size, uint32_t of_parent, Site site);
uint64_t read_clock(Site site);
void idle(Site site);

enum class AtomicOp : uint8_t { Add, Sub, Exch, Max, Min, Inc, Dec, Cas, And, Or, Xor };

// `count` is 2 for a pair of 16-bit floats.
uint64_t update_atomically(const char* call, AtomicOp op, DType dtype, uint32_t count, void* address, uint64_t value,
                           uint64_t compared, Site site);

// Uncached accesses pass the Data Cache by. Volatile ones do too, and the lanes of a warp make them in step.
enum class Way : uint8_t { Plain, Uncached, Volatile };
void load(const char* call, Way way, const volatile void* address, void* value, uint32_t bytes, Site site);
void store(const char* call, Way way, volatile void* address, const void* value, uint32_t bytes, Site site);
void refresh_cache(const char* call, const void* address, Site site);

enum class Space : uint8_t { None, Global, Shared, Local };
Space space_of(const void* address, const char* call, Site site);
uint64_t start_of(Space space, const char* call, Site site);

// Without qualifiers and address spaces.
template <typename T>
struct Unplaced {
  using Type = T;
};
#ifdef ASC_FRONT_END
template <typename T>
struct Unplaced<__gm__ T> : Unplaced<T> {};
template <typename T>
struct Unplaced<__ubuf__ T> : Unplaced<T> {};
#endif
template <typename T>
using Plain = std::remove_cv_t<typename Unplaced<T>::Type>;

template <typename T>
union Bits {
  uint64_t bits;
  T value;
};

template <typename T>
ASC_API uint64_t bits_of(T value) {
  Bits<T> both = {0};
  both.value = value;
  return both.bits;
}

template <typename T>
ASC_API T from_bits(uint64_t bits) {
  return Bits<T>{bits}.value;
}

template <typename T>
ASC_API T loaded(const char* call, Way way, const volatile T* address, Site site) {
  T value;
  load(call, way, address, &value, sizeof value, site);
  return value;
}

template <typename T>
ASC_API void stored(const char* call, Way way, volatile T* address, T value, Site site) {
  store(call, way, address, &value, sizeof value, site);
}

template <typename T>
ASC_API T exchanged(const char* call, WarpOp op, T value, int64_t argument, int32_t width, uint32_t members,
                    Site site) {
  return from_bits<T>(meet_warp({call, op, site, bits_of(value), kDType<T>, argument, width, members}));
}

ASC_API uint32_t ballot(const char* call, bool vote, uint32_t members, Site site) {
  return meet_warp({call, WarpOp::Ballot, site, vote, DType::Other, 0, warpSize, members});
}

template <typename T>
ASC_API T updated(const char* call, AtomicOp op, T* address, T value, T compared, Site site) {
  constexpr bool kIsPair = kIsOneOf<T, half2, bfloat16x2_t>;
  constexpr DType kElement = std::is_same_v<T, half2> ? DType::Half : kIsPair ? DType::BFloat16 : kDType<T>;
  return from_bits<T>(
      update_atomically(call, op, kElement, 1 + kIsPair, address, bits_of(value), bits_of(compared), site));
}

// The front end reads a body only where the result is deduced, and finds the function through it.
template <auto function, typename... Arguments>
ASC_API auto call_threads(dim3 threads, [[maybe_unused]] const void* caller, Arguments... arguments) {
#ifdef ASC_FRONT_END
  static_cast<void>(function);
#else
  const auto body = [=]() __attribute__((no_sanitize("address", "kernel-address"))) { function(arguments...); };
  call_function(threads, {run_copy_of<decltype(body)>, &body, sizeof body}, {static_cast<const char*>(caller), 0});
#endif
}

}  // namespace ascendc_sim::simt
