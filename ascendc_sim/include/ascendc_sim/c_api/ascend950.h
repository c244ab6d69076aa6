// The part of the C API that only Ascend 950 has, outside its registers and its cube.
#pragma once

#include "ascendc_sim/c_api/copies.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};
enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

union asc_ndim_pad_count_config {
  uint64_t config = 0;
  struct {
    uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
  };
};

namespace ascendc_sim::ascend950 {

template <typename Mode>
ASC_API Global global_through(const __gm__ void* pointer, Mode cache_mode) {
  Global tensor = global_at<uint8_t>(pointer);
  tensor.bypasses_l2_ = static_cast<uint8_t>(cache_mode) >= 4;
  return tensor;
}

}  // namespace ascendc_sim::ascend950

ASC_API void asc_copy_gm2ub(__ubuf__ void* dst, const __gm__ void* src, uint16_t count, uint16_t bytes,
                            uint16_t srcPitch, uint16_t dstPitch, ASC_SITE) {
  ASC_UNIT::copy_rows(ASC_UB_BYTES(dst), ASC_GM_BYTES(src), {"asc_copy_gm2ub", 1, count, bytes, srcPitch, dstPitch}, {},
                      site);
}

ASC_API void asc_copy_ub2gm(__gm__ void* dst, const __ubuf__ void* src, uint16_t count, uint16_t bytes,
                            uint16_t dstPitch, uint16_t srcPitch, ASC_SITE) {
  ASC_UNIT::copy_rows(ASC_GM_BYTES(dst), ASC_UB_BYTES(src), {"asc_copy_ub2gm", 1, count, bytes, srcPitch, dstPitch},
                      site);
}

// The cache mode is an enum, or in older code its number.
#define ASC_WITH_CACHE_MODES(LoadMode, StoreMode)                                                                      \
  ASC_TYPED ASC_API void asc_copy_gm2ub_align(__ubuf__ T* dst, const __gm__ T* src, uint16_t count, uint32_t bytes,    \
                                              uint8_t left, uint8_t right, bool padsWithValue, LoadMode cacheMode,     \
                                              int64_t srcPitch, uint32_t dstPitch, ASC_SITE) {                         \
    ASC_UNIT::copy_rows(ASC_IN_UB(T, dst), ASC_UNIT::global_through(src, cacheMode),                                   \
                        {"asc_copy_gm2ub_align", sizeof(T), count, bytes, srcPitch, dstPitch},                         \
                        {padsWithValue, left, right, nullptr}, site);                                                  \
  }                                                                                                                    \
  ASC_TYPED ASC_API void asc_copy_ub2gm_align(__gm__ T* dst, const __ubuf__ T* src, uint16_t count, uint32_t bytes,    \
                                              StoreMode cacheMode, int64_t dstPitch, uint32_t srcPitch, ASC_SITE) {    \
    ASC_UNIT::copy_rows(ASC_UNIT::global_through(dst, cacheMode), ASC_IN_UB(T, src),                                   \
                        {"asc_copy_ub2gm_align", sizeof(T), count, bytes, srcPitch, dstPitch}, site);                  \
  }                                                                                                                    \
  ASC_TYPED ASC_API void asc_ndim_copy_gm2ub(__ubuf__ T* dst, const __gm__ T* src, uint32_t size0, uint32_t size1,     \
                                             uint32_t size2, uint32_t size3, uint32_t size4, uint8_t left,             \
                                             uint8_t right, bool padsWithValue, LoadMode cacheMode, ASC_SITE) {        \
    ASC_UNIT::Axes axes = ASC_UNIT::held_axes(site);                                                                   \
    const uint32_t sizes[] = {size0, size1, size2, size3, size4};                                                      \
    for (int i = 0; i < 5; ++i) axes.of[i].size = sizes[i];                                                            \
    axes.of[0].left = left;                                                                                            \
    axes.of[0].right = right;                                                                                          \
    axes.pads_with_nearest = !padsWithValue;                                                                           \
    ASC_UNIT::copy_axes("asc_ndim_copy_gm2ub", ASC_IN_UB(T, dst), ASC_UNIT::global_through(src, cacheMode), sizeof(T), \
                        axes, site);                                                                                   \
  }
ASC_WITH_CACHE_MODES(asc_load_l2_cache_mode, asc_store_l2_cache_mode)
ASC_WITH_CACHE_MODES(uint8_t, uint8_t)

#define ASC_COPY_LOOPS(name, loads)                                             \
  ASC_API void name##_size(uint64_t inner, uint64_t outer, ASC_SITE) {          \
    ASC_UNIT::set_loop_sizes(loads, inner, outer, site);                        \
  }                                                                             \
  ASC_API void name##1_stride(uint64_t srcPitch, uint64_t dstPitch, ASC_SITE) { \
    ASC_UNIT::set_loop_strides(loads, 0, srcPitch, dstPitch, site);             \
  }                                                                             \
  ASC_API void name##2_stride(uint64_t srcPitch, uint64_t dstPitch, ASC_SITE) { \
    ASC_UNIT::set_loop_strides(loads, 1, srcPitch, dstPitch, site);             \
  }
ASC_COPY_LOOPS(asc_set_gm2ub_loop, true)
ASC_COPY_LOOPS(asc_set_ub2gm_loop, false)

#define ASC_AXIS(axis)                                                                          \
  ASC_API void asc_set_ndim_loop##axis##_stride(uint64_t dstStep, uint64_t srcStep, ASC_SITE) { \
    ASC_UNIT::held_axes(site).of[axis].dst_stride = dstStep;                                    \
    ASC_UNIT::held_axes(site).of[axis].src_stride = srcStep;                                    \
  }
ASC_AXIS(0)
ASC_AXIS(1)
ASC_AXIS(2)
ASC_AXIS(3)
ASC_AXIS(4)

ASC_API void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& config, ASC_SITE) {
  for (int axis = 1; axis < 5; ++axis) {
    ASC_UNIT::held_axes(site).of[axis].left = config.config >> 16 * (axis - 1) & 0xFF;
    ASC_UNIT::held_axes(site).of[axis].right = config.config >> (16 * (axis - 1) + 8) & 0xFF;
  }
}

ASC_TYPED ASC_API void asc_set_ndim_pad_value(T value, ASC_SITE) {
  ASC_UNIT::held_axes(site).pad_value = ASC_UNIT::bits_of(value);
}
ASC_API void asc_set_gm2ub_pad(uint32_t value, ASC_SITE) { AscendC::SetPadValue(value, site); }
ASC_API void asc_ndim_copy_dci() {}

ASC_API void asc_lock(pipe_t pipe, uint32_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK, ASC_SITE) {
  ASC_UNIT::lock(pipe, id, mode == ASC_LOCK_BLOCK, site);
}
ASC_API void asc_unlock(pipe_t pipe, uint32_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK, ASC_SITE) {
  ASC_UNIT::unlock(pipe, id, mode == ASC_LOCK_BLOCK, site);
}

ASC_TYPED ASC_API void asc_store_dev(__gm__ T* address, ASC_AS_T value, ASC_SITE) {
  AscendC::WriteGmByPassDCache(address, value, site);
}

namespace ascendc_sim {
// Threads have functions of these names. Where both are declared theirs fit better, and come here outside threads.
template <typename T>
using Yielding = volatile T;
}  // namespace ascendc_sim

#define ASC_C_ATOMIC(name, update, ...)                                                                      \
  ASC_TYPED ASC_API T name(__gm__ ascendc_sim::Yielding<T>* address, ASC_AS_T value, ASC_SITE) {             \
    ASC_ACCEPTS_ONLY(name, T, __VA_ARGS__);                                                                  \
    return ASC_UNIT::atomically<T>(#name, ASC_UNIT::Update::update, (__gm__ T*)address, value, value, site); \
  }
ASC_C_ATOMIC(asc_atomic_add, Add, ASC_DTYPES_OF_AtomicAdd)
ASC_C_ATOMIC(asc_atomic_sub, Sub, ASC_DTYPES_OF_AtomicAdd)
ASC_C_ATOMIC(asc_atomic_max, Max, ASC_DTYPES_OF_AtomicAdd)
ASC_C_ATOMIC(asc_atomic_min, Min, ASC_DTYPES_OF_AtomicAdd)
ASC_C_ATOMIC(asc_atomic_exch, Exchange, ASC_DTYPES_OF_AtomicAdd)
ASC_C_ATOMIC(asc_atomic_and, And, int32_t, uint32_t, int64_t, uint64_t)
ASC_C_ATOMIC(asc_atomic_or, Or, int32_t, uint32_t, int64_t, uint64_t)
ASC_C_ATOMIC(asc_atomic_xor, Xor, int32_t, uint32_t, int64_t, uint64_t)
ASC_C_ATOMIC(asc_atomic_inc, Increment, uint32_t, uint64_t)
ASC_C_ATOMIC(asc_atomic_dec, Decrement, uint32_t, uint64_t)

ASC_TYPED ASC_API T asc_atomic_cas(__gm__ ascendc_sim::Yielding<T>* address, ASC_AS_T expected, ASC_AS_T value,
                                   ASC_SITE) {
  ASC_ACCEPTS_ONLY(asc_atomic_cas, T, ASC_DTYPES_OF_AtomicAdd);
  return ASC_UNIT::atomically<T>("asc_atomic_cas", ASC_UNIT::Update::CompareAndSwap, (__gm__ T*)address, value,
                                 expected, site);
}
