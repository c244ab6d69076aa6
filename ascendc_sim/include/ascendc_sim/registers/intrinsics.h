// What the device compiler has built in for vector functions, as far as shipped kernels and the C API use it.
#pragma once

#include "ascendc_sim/debug.h"
#include "ascendc_sim/registers/stores.h"

using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;

// clang-format off
enum Pat {
  PAT_ALL, PAT_VL1, PAT_VL2, PAT_VL3, PAT_VL4, PAT_VL8, PAT_VL16, PAT_VL32, PAT_VL64, PAT_VL128, PAT_M3, PAT_M4, PAT_H,
  PAT_Q, PAT_ALLF = 15
};

// The earlier traffic in the high digit, and the later in the low.
enum MEM_TYPE {
  VV_ALL = 0x33, VST_VLD = 0x21, VLD_VST = 0x12, VST_VST = 0x22, VS_ALL = 0x3C, VST_LD = 0x24, VLD_ST = 0x18,
  VST_ST = 0x28, SV_ALL = 0xC3, ST_VLD = 0x81, LD_VST = 0x42, ST_VST = 0x82, SS_ALL = 0xCC, ST_LD = 0x84, LD_ST = 0x48,
  ST_ST = 0x88
};
// clang-format on

enum PostMode { NO_POST_UPDATE, POST_UPDATE };

#define ASC_NAMED(name, roles, op, ...) \
  ::ascendc_sim::simd::Call(#name, roles, ::ascendc_sim::simd::Op::op, ##__VA_ARGS__)

#define ASC_MEMORY_BARRIER(name)                                           \
  ASC_API void name(MEM_TYPE mem_type, ASC_SITE) {                         \
    ASC_RUN(ASC_NAMED(name, "nt", Barrier), mem_type >> 4, mem_type & 15); \
  }
ASC_MEMORY_BARRIER(mem_bar)

#define ASC_MASK_OF_PATTERN(name, T)                                                   \
  ASC_API vector_bool name(Pat pat_mode, ASC_SITE) {                                   \
    vector_bool mask;                                                                  \
    ASC_RUN(ASC_NAMED(name, "nr", CreateMask, ASC_LANES_LIKE(T, 1)), pat_mode, &mask); \
    return mask;                                                                       \
  }
ASC_MASK_OF_PATTERN(pset_b8, uint8_t)
ASC_MASK_OF_PATTERN(pset_b16, uint16_t)
ASC_MASK_OF_PATTERN(pset_b32, uint32_t)

template <typename T>
ASC_API void vstas(vector_align& ureg, __ubuf__ T*& dst, int32_t offset, PostMode mode = NO_POST_UPDATE, ASC_SITE) {
  ASC_RUN(ASC_NAMED(vstas, "uxn", Flush, ASC_LANES_LIKE(T, 1)), &ureg, dst, offset);
  if (mode == POST_UPDATE) dst += offset;
}

#define ASC_REGISTER_DUMP(name)                                                                                   \
  template <typename T, typename U, const AscendC::Reg::RegTrait& regTrait>                                       \
  ASC_API void name(const AscendC::Reg::RegTensor<U, regTrait>& input, uint32_t desc, uint32_t count, ASC_SITE) { \
    if (ASCENDC_DUMP) ascendc_sim::simd::dump(input.reg, ASC_LANES_LIKE(T, regTrait.REG_NUM), desc, count, site); \
  }
ASC_REGISTER_DUMP(asc_dump_reg)
ASC_REGISTER_DUMP(asc_dump)
