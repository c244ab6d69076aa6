// Conversions, integer intrinsics, lanes, cache hints and address spaces.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/device_atomic_functions.h"
#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"

ASC_INTEGER_CONVERSIONS(float, float, ASC_THREAD_CONVERSION)
ASC_API float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
ASC_API float __uint_as_float(unsigned int x) { return __builtin_bit_cast(float, x); }
ASC_API int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
ASC_API unsigned int __float_as_uint(float x) { return __builtin_bit_cast(unsigned int, x); }
ASC_API float __saturatef(float x) { return x >= 1 ? 1 : x > 0 ? x : 0; }
ASC_API float __fdividef(float x, float y) { return ASC_SIMT::maths::fdividef(x, y); }

ASC_API int __mulhi(int x, int y) { return int64_t{x} * y >> 32; }
ASC_API unsigned int __umulhi(unsigned int x, unsigned int y) { return uint64_t{x} * y >> 32; }
ASC_API long long __mul64hi(long long x, long long y) { return ASC_SIMT::maths::high_product(x, y, true); }
ASC_API unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return ASC_SIMT::maths::high_product(x, y, false);
}
ASC_API long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
ASC_API unsigned long long __mul_i32toi64(unsigned int x, unsigned int y) { return uint64_t{x} * y; }
ASC_API int __mul24(int x, int y) { return int64_t{int(unsigned(x) << 8) >> 8} * (int(unsigned(y) << 8) >> 8); }
ASC_API unsigned int __umul24(unsigned int x, unsigned int y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
ASC_API unsigned int __sad(int x, int y, unsigned int z) { return (x < y ? int64_t{y} - x : int64_t{x} - y) + z; }
ASC_API unsigned int __usad(unsigned int x, unsigned int y, unsigned int z) { return (x < y ? y - x : x - y) + z; }
ASC_API int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
ASC_API int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
ASC_API unsigned int __uhadd(unsigned int x, unsigned int y) { return (uint64_t{x} + y) >> 1; }
ASC_API unsigned int __urhadd(unsigned int x, unsigned int y) { return (uint64_t{x} + y + 1) >> 1; }
ASC_API unsigned int __byte_perm(unsigned int x, unsigned int y, unsigned int s) {
  return ASC_SIMT::maths::permuted(x, y, s);
}

#define ASC_BIT_FUNCTIONS(T)                                                                     \
  ASC_API unsigned T __brev(unsigned T x) { return ASC_SIMT::maths::reversed(x, 8 * sizeof x); } \
  ASC_API int __popc(unsigned T x) { return __builtin_popcountll(x); }                           \
  ASC_API int __ffs(T x) { return __builtin_ffsll(x); }                                          \
  ASC_API int __clz(T x) { return 8 * sizeof x - (x == 0 ? 0 : 64 - __builtin_clzll(static_cast<unsigned T>(x))); }
ASC_BIT_FUNCTIONS(int)
ASC_BIT_FUNCTIONS(long)
ASC_BIT_FUNCTIONS(long long)
#undef ASC_BIT_FUNCTIONS

ASC_API int32_t laneid(ASC_SITE) { return ASC_SIMT::rank_in_block("laneid", site) % 32; }
ASC_API int32_t lanemask_eq(ASC_SITE) { return 1u << laneid(site); }
ASC_API int32_t lanemask_lt(ASC_SITE) { return (1u << laneid(site)) - 1; }
ASC_API int32_t lanemask_le(ASC_SITE) { return (2u << laneid(site)) - 1; }
ASC_API int32_t lanemask_ge(ASC_SITE) { return ~lanemask_lt(site); }
ASC_API int32_t lanemask_gt(ASC_SITE) { return ~lanemask_le(site); }

#define ASC_CACHE_HINTS(load, store, way)                                                  \
  template <typename T>                                                                    \
  ASC_API ascendc_sim::simt::Plain<T> load(T* address, ASC_SITE) {                         \
    return ASC_SIMT::loaded<ASC_SIMT::Plain<T>>(#load, ASC_SIMT::Way::way, address, site); \
  }                                                                                        \
  template <typename T>                                                                    \
  ASC_API void store(T* address, ascendc_sim::simt::Plain<T> val, ASC_SITE) {              \
    ASC_SIMT::stored<T>(#store, ASC_SIMT::Way::way, address, val, site);                   \
  }
ASC_CACHE_HINTS(asc_ldca, asc_stwt, Plain)
ASC_CACHE_HINTS(asc_ldcg, asc_stcg, Uncached)
#undef ASC_CACHE_HINTS

template <typename T>
ASC_API void asc_dcci_single(T* address, ASC_SITE) {
  ASC_SIMT::refresh_cache("asc_dcci_single", address, site);
}
template <typename T>
ASC_API void asc_dcci_entire(T* dst, ASC_SITE) {
  ASC_SIMT::refresh_cache("asc_dcci_entire", dst, site);
}
ASC_API void asc_nop(ASC_SITE) { ASC_SIMT::idle(site); }

#define ASC_ADDRESS_SPACE(test, word, space)                                                                   \
  ASC_API unsigned int test(const void* ptr, ASC_SITE) {                                                       \
    return ASC_SIMT::space_of(ptr, #test, site) == ASC_SIMT::Space::space;                                     \
  }                                                                                                            \
  ASC_API size_t __cvta_generic_to_##word(const void* ptr, ASC_SITE) {                                         \
    return (size_t)ptr - ASC_SIMT::start_of(ASC_SIMT::Space::space, "__cvta_generic_to_" #word, site);         \
  }                                                                                                            \
  ASC_API void* __cvta_##word##_to_generic(size_t rawbits, ASC_SITE) {                                         \
    return (void*)(rawbits + ASC_SIMT::start_of(ASC_SIMT::Space::space, "__cvta_" #word "_to_generic", site)); \
  }
ASC_ADDRESS_SPACE(__isGlobal, global, Global)
ASC_ADDRESS_SPACE(__isUbuf, ubuf, Shared)
ASC_ADDRESS_SPACE(__isLocal, local, Local)
#undef ASC_ADDRESS_SPACE
#endif
