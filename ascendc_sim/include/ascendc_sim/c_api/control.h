// The C API's waits, system variables, scalar helpers, atomic modes and cache control.
#pragma once

#include "ascendc_sim/c_api/forms.h"
#include "ascendc_sim/control_register.h"

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

ASC_API void asc_init(ASC_SITE) { AscendC::InitSocState(site); }
ASC_API int64_t asc_get_block_idx() { return block_idx; }
ASC_API int64_t asc_get_block_num() { return block_num; }
ASC_API int64_t asc_get_sub_block_id(ASC_SITE) { return AscendC::GetSubBlockIdx(site); }
ASC_API int64_t asc_get_sub_block_num(ASC_SITE) { return AscendC::GetSubBlockNum(site); }
ASC_API int64_t asc_get_system_cycle(ASC_SITE) { return AscendC::GetSystemCycle(site); }
ASC_API int64_t asc_get_ctrl(ASC_SITE) { return ascendc_sim::control_bits(site); }
ASC_API void asc_set_ctrl(uint64_t bits, ASC_SITE) { ascendc_sim::set_control_bits(bits, site); }
// Every call takes an offset for an address.
ASC_API uint64_t asc_get_phy_buf_addr(uint64_t offset) { return offset; }

ASC_API void asc_sync_vec(ASC_SITE) { asc_sync(site); }
ASC_API void asc_sync_pipe(pipe_t pipe, ASC_SITE) { ascendc_sim::pipe_barrier(pipe, site); }
ASC_API void asc_sync_notify(pipe_t from, pipe_t to, int32_t id, ASC_SITE) { set_flag(from, to, id, site); }
ASC_API void asc_sync_wait(pipe_t from, pipe_t to, int32_t id, ASC_SITE) { wait_flag(from, to, id, site); }

#define ASC_AFTER_COPIES(name, own, other)                                                                            \
  ASC_API void name(int32_t id, ASC_SITE) {                                                                           \
    for (const pipe_t waiting : {other, PIPE_V}) set_flag(own, waiting, id, site), wait_flag(own, waiting, id, site); \
    ascendc_sim::pipe_barrier(own, site);                                                                             \
  }
ASC_AFTER_COPIES(asc_sync_mte2, PIPE_MTE2, PIPE_MTE3)
ASC_AFTER_COPIES(asc_sync_mte3, PIPE_MTE3, PIPE_MTE2)

#define ASC_BETWEEN_CORES(name, mode)                                 \
  ASC_API void name##_arrive(pipe_t pipe, int64_t flagId, ASC_SITE) { \
    ascendc_sim::cross_core_set(mode, pipe, flagId, site);            \
  }                                                                   \
  ASC_API void name##_wait(pipe_t pipe, int64_t flagId, ASC_SITE) {   \
    ascendc_sim::cross_core_wait(flagId, site, mode, pipe);           \
  }
ASC_BETWEEN_CORES(asc_sync_inter, 0)
ASC_BETWEEN_CORES(asc_sync_subblock, 1)
ASC_BETWEEN_CORES(asc_sync_block, 2)
#if ASC_ARCHITECTURE == 3510
ASC_BETWEEN_CORES(asc_sync_intra, 4)
#endif

enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

// The simulator never reorders the scalar unit's accesses, needs no address for its signals, and has no cache misses.
ASC_API void asc_sync_data_barrier(mem_dsb_t /*memory*/) {}
ASC_API void asc_set_ffts_base_addr(uint64_t /*address*/) {}
ASC_API void asc_icache_preload(const void* /*address*/, int64_t /*lines*/) {}
ASC_API void asc_datacache_preload(__gm__ uint64_t* /*address*/, int64_t /*offset*/) {}
ASC_API int64_t asc_get_icache_preload_status() { return 0; }

ASC_API void asc_dcci_single(__gm__ void* address, ASC_SITE) { dcci(address, SINGLE_CACHE_LINE, CACHELINE_OUT, site); }
ASC_API void asc_dcci_entire_out(ASC_SITE) { ascendc_sim::flush_data_cache({}, true, site); }
ASC_API void asc_dcci_entire_all(ASC_SITE) { asc_dcci_entire_out(site); }

ASC_API int64_t asc_clz(uint64_t bits) { return clz(bits); }
ASC_API int64_t asc_ffs(uint64_t bits) { return sff1(bits); }
ASC_API int64_t asc_ffz(uint64_t bits) { return sff0(bits); }
ASC_API int64_t asc_popc(uint64_t bits) { return bcnt1(bits); }
ASC_API int64_t asc_zero_bits_cnt(uint64_t bits) { return bcnt0(bits); }
ASC_API int64_t asc_sflbits(int64_t bits) { return AscendC::CountBitsCntSameAsSignBit(bits); }
ASC_API uint64_t asc_set_nthbit(uint64_t bits, int64_t at) { return sbitset1(bits, at & 63); }
ASC_API uint64_t asc_clear_nthbit(uint64_t bits, int64_t at) { return sbitset0(bits, at & 63); }

#define ASC_SCALAR_ROUNDING(name, mode) \
  ASC_API int32_t name(float value) { return AscendC::ScalarCast<float, int32_t, AscendC::RoundMode::mode>(value); }
ASC_SCALAR_ROUNDING(asc_float2int32_rn, CAST_RINT)
ASC_SCALAR_ROUNDING(asc_float2int32_rna, CAST_ROUND)
ASC_SCALAR_ROUNDING(asc_float2int32_rd, CAST_FLOOR)
ASC_SCALAR_ROUNDING(asc_float2int32_ru, CAST_CEIL)

#define ASC_ATOMIC_MODE(name, mode, dtype) \
  ASC_API void name(ASC_SITE) { ascendc_sim::set_atomic(ascendc_sim::Atomic::mode, ascendc_sim::DType::dtype, site); }
#define ASC_ATOMIC_MODES(name, mode)             \
  ASC_ATOMIC_MODE(name##_float, mode, Float)     \
  ASC_ATOMIC_MODE(name##_float16, mode, Half)    \
  ASC_ATOMIC_MODE(name##_bfloat, mode, BFloat16) \
  ASC_ATOMIC_MODE(name##_int, mode, Int32)       \
  ASC_ATOMIC_MODE(name##_int16, mode, Int16) ASC_ATOMIC_MODE(name##_int8, mode, Int8)
ASC_ATOMIC_MODES(asc_set_atomic_add, Add)
ASC_ATOMIC_MODES(asc_set_atomic_max, Max)
ASC_ATOMIC_MODES(asc_set_atomic_min, Min)
ASC_ATOMIC_MODE(asc_set_atomic_none, None, Other)
