// The registers of the C API. It takes sources by value; references keep their names for the stepper.
#pragma once

#include "ascendc_sim/registers.h"

#define ASC_VECTOR_OF(type) using vector_##type = AscendC::Reg::RegTensor<type>;
// clang-format off
ASC_VECTOR_OF(int8_t) ASC_VECTOR_OF(int16_t) ASC_VECTOR_OF(int32_t) ASC_VECTOR_OF(int64_t)
ASC_VECTOR_OF(uint8_t) ASC_VECTOR_OF(uint16_t) ASC_VECTOR_OF(uint32_t) ASC_VECTOR_OF(uint64_t)
ASC_VECTOR_OF(half) ASC_VECTOR_OF(bfloat16_t) ASC_VECTOR_OF(float) ASC_VECTOR_OF(int4x2_t) ASC_VECTOR_OF(hifloat8_t)
ASC_VECTOR_OF(fp8_e4m3fn_t) ASC_VECTOR_OF(fp8_e5m2_t) ASC_VECTOR_OF(fp8_e8m0_t)
ASC_VECTOR_OF(fp4x2_e2m1_t) ASC_VECTOR_OF(fp4x2_e1m2_t)
// clang-format on
#undef ASC_VECTOR_OF

                using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;
using addr_reg = vector_address;
using iter_reg = vector_address;

#define ASC_TO(T) ::AscendC::Reg::RegTensor<T>&
#define ASC_FROM(T) const ::AscendC::Reg::RegTensor<T>&
#define ASC_MASK const vector_bool&
#define ASC_SAME(T) std::common_type_t<T>
#define ASC_OF(T) ::ascendc_sim::simd::kElementOf<T>
#define ASC_TAKES(name, list, T) ASC_REQUIRE("dtype call=" #name, T, ASC_DTYPES_OF_Reg_##list)
#define ASC_TAKES_PAIR(name, list, T, U) ASC_REQUIRE("dtype-pair call=" #name, T(U), ASC_PAIRS_OF_Reg_##list)
