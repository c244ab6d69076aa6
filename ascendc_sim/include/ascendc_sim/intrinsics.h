// The device compiler's own lower-case functions that take no pointer. A build has this file only if it names one.
// They are templates, so that they give way to a program's own function of the same name.
#pragma once

#include "kernel_operator.h"

#define ASC_INTRINSIC        \
  template <typename = void> \
  ASC_API

using float16_t = half;
using float32_t = float;

ASC_INTRINSIC void pipe_barrier(pipe_t pipe, ASC_SITE) { ascendc_sim::pipe_barrier(pipe, site); }
ASC_INTRINSIC void set_flag(pipe_t from, pipe_t to, int32_t id, ASC_SITE) {
  ascendc_sim::set_flag(AscendC::HardEvent(from * 8 + to), id, site);
}
ASC_INTRINSIC void wait_flag(pipe_t from, pipe_t to, int32_t id, ASC_SITE) {
  ascendc_sim::wait_flag(AscendC::HardEvent(from * 8 + to), id, site);
}

// The message has the mode in bits 4 and 5, and the flag in bits 8 to 11.
ASC_INTRINSIC void ffts_cross_core_sync(pipe_t pipe, uint64_t message, ASC_SITE) {
  ascendc_sim::cross_core_set(message >> 4 & 3, pipe, message >> 8 & 15, site);
}
ASC_INTRINSIC void wait_flag_dev(int64_t id, ASC_SITE) { ascendc_sim::cross_core_wait(id, site); }
// The simulator's signals need no address.
ASC_INTRINSIC void set_ffts_base_addr(uint64_t) {}

ASC_INTRINSIC int64_t get_block_idx() { return block_idx; }
ASC_INTRINSIC int64_t get_block_num() { return block_num; }
ASC_INTRINSIC int64_t get_subblockid(ASC_SITE) { return AscendC::GetSubBlockIdx(site); }
ASC_INTRINSIC int64_t get_subblockdim(ASC_SITE) { return AscendC::GetSubBlockNum(site); }
ASC_INTRINSIC int64_t get_sys_cnt(ASC_SITE) { return AscendC::GetSystemCycle(site); }
ASC_INTRINSIC uint64_t get_imm(uint64_t value) { return value; }

ASC_INTRINSIC void set_mask_norm(ASC_SITE) { AscendC::SetMaskNorm(site); }
ASC_INTRINSIC void set_mask_count(ASC_SITE) { AscendC::SetMaskCount(site); }
ASC_INTRINSIC void set_vector_mask(uint64_t high, uint64_t low, ASC_SITE) {
  ascendc_sim::set_mask_bits(high, low, site);
}
ASC_INTRINSIC void set_padding(uint64_t value, ASC_SITE) { ascendc_sim::set_image_padding(&value, 4, site); }
ASC_INTRINSIC void set_nd_para(uint64_t fields, ASC_SITE) {
  AscendC::SetFixpipeNz2ndFlag(fields, fields >> 16, fields >> 32, site);
}

ASC_INTRINSIC void set_atomic_none(ASC_SITE) { AscendC::SetAtomicNone(site); }
ASC_INTRINSIC void set_atomic_add(ASC_SITE) { ascendc_sim::set_atomic_mode(ascendc_sim::Atomic::Add, site); }
ASC_INTRINSIC void set_atomic_max(ASC_SITE) { ascendc_sim::set_atomic_mode(ascendc_sim::Atomic::Max, site); }
ASC_INTRINSIC void set_atomic_min(ASC_SITE) { ascendc_sim::set_atomic_mode(ascendc_sim::Atomic::Min, site); }
ASC_INTRINSIC void set_atomic_f16(ASC_SITE) { ascendc_sim::set_atomic_type(ascendc_sim::DType::Half, site); }
ASC_INTRINSIC void set_atomic_bf16(ASC_SITE) { ascendc_sim::set_atomic_type(ascendc_sim::DType::BFloat16, site); }
ASC_INTRINSIC void set_atomic_f32(ASC_SITE) { ascendc_sim::set_atomic_type(ascendc_sim::DType::Float, site); }
ASC_INTRINSIC void set_atomic_s16(ASC_SITE) { ascendc_sim::set_atomic_type(ascendc_sim::DType::Int16, site); }
ASC_INTRINSIC void set_atomic_s32(ASC_SITE) { ascendc_sim::set_atomic_type(ascendc_sim::DType::Int32, site); }

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

ASC_INTRINSIC void dcci(const volatile __gm__ void* address, uint64_t entire, uint64_t = CACHELINE_OUT, ASC_SITE) {
  ascendc_sim::flush_data_cache({(uint64_t)address}, entire == ENTIRE_DATA_CACHE, site);
}

ASC_INTRINSIC int64_t clz(uint64_t bits) { return AscendC::ScalarCountLeadingZero(bits); }
ASC_INTRINSIC int64_t bcnt0(uint64_t bits) { return AscendC::ScalarGetCountOfValue<0>(bits); }
ASC_INTRINSIC int64_t bcnt1(uint64_t bits) { return AscendC::ScalarGetCountOfValue<1>(bits); }
ASC_INTRINSIC int64_t sff0(uint64_t bits) { return AscendC::ScalarGetSFFValue<0>(bits); }
ASC_INTRINSIC int64_t sff1(uint64_t bits) { return AscendC::ScalarGetSFFValue<1>(bits); }
ASC_INTRINSIC uint64_t sbitset0(uint64_t bits, int64_t at) { return bits & ~(uint64_t{1} << at); }
ASC_INTRINSIC uint64_t sbitset1(uint64_t bits, int64_t at) { return bits | uint64_t{1} << at; }
