// The C API's calls for the cube core, as far as Atlas A2 and Ascend 950 share them.
#pragma once

#include "ascendc_sim/c_api/forms.h"
#include "ascendc_sim/cube_forms.h"

union asc_fill_value_config {
  uint64_t config = 0;
  struct {
    uint64_t repeat : 15, : 1, blk_num : 15, : 1, dst_gap : 15;
  };
};

union asc_load3d_v2_config {
  uint64_t config = 1 << 16;
  struct {
    uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1;
  };
};

union asc_l13d_fmatrix_config {
  uint64_t config = 0;
  struct {
    uint16_t l1_height, l1_width;
    uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
  };
};

namespace ascendc_sim {

constexpr uint64_t kFixpipeTableUnit = 128;

// A number that is no mode stays one that fits no conversion.
ASC_API QuantMode_t quant_mode_of(uint64_t number) { return static_cast<QuantMode_t>(number < 31 ? number : 31); }

template <typename To, typename From, typename Dst>
ASC_API void drain_as_told(const char* call, const Dst& dst, uint64_t src, Drain how, uint8_t relu, Site site) {
  if (!kIsOneOf<To(From), ASC_PAIRS_OF_Fixpipe> || relu > 1) refuse_form(call, site);
  how.to = kDType<To>;
  how.from = kDType<From>;
  how.relu = relu != 0;
  if (take_from_registers(how, site)) drain(call, dst, tensor_in<From>(AscendC::TPosition::CO1, src, site), how, site);
}

// The type of what a pointer to void points to does not matter.
template <typename T>
using ElementOf = std::conditional_t<std::is_void_v<T>, uint8_t, T>;

}  // namespace ascendc_sim

#define ASC_TEMPLATE_OF_NUMBERS template <typename T, typename = std::enable_if_t<!std::is_void_v<T>>>
#define ASC_TEMPLATE_OF_C_A_B template <typename C, typename A, typename B>

// Modes.
ASC_API void asc_set_mmad_direction_m() {}
ASC_API void asc_set_mmad_direction_n() {}
ASC_API void asc_enable_hf32(ASC_SITE) { AscendC::SetHF32Mode(true, site); }
ASC_API void asc_set_fp32_mode(ASC_SITE) { AscendC::SetHF32Mode(false, site); }
ASC_API void asc_enable_hf32_trans(uint32_t mode, ASC_SITE) { AscendC::SetHF32TransMode(mode == 1, site); }

ASC_API void asc_set_l0c_copy_prequant(uint64_t config, ASC_SITE) { AscendC::SetFixpipePreQuantFlag(config, site); }
ASC_API void asc_set_l0c_copy_params(uint16_t nd_num, uint16_t src_nd_stride, uint16_t dst_nd_stride, ASC_SITE) {
  AscendC::SetFixpipeNz2ndFlag(nd_num, src_nd_stride, dst_nd_stride, site);
}
ASC_API void asc_set_l0c2gm_config(uint64_t relu_pre, uint64_t quant_pre, bool enable_unit_flag, ASC_SITE) {
  ascendc_sim::CopyRegisters& registers = ascendc_sim::copy_registers(site);
  registers.fixpipe_tables[0] = relu_pre;
  registers.fixpipe_tables[1] = quant_pre;
  registers.clears_unit_flags = enable_unit_flag;
  AscendC::SetFixPipeConfig(ASC_IN(C2PIPE2GM, uint64_t, quant_pre* ascendc_sim::kFixpipeTableUnit), enable_unit_flag,
                            site);
}
ASC_API uint64_t asc_get_l0c2gm_relu(ASC_SITE) { return ascendc_sim::copy_registers(site).fixpipe_tables[0]; }
ASC_API uint64_t asc_get_l0c2gm_prequant(ASC_SITE) { return ascendc_sim::copy_registers(site).fixpipe_tables[1]; }
ASC_API uint64_t asc_get_l0c2gm_unitflag(ASC_SITE) { return ascendc_sim::copy_registers(site).clears_unit_flags; }

// The windows of a convolution.
#define ASC_SET_IMAGE(name, mode)                                                                         \
  ASC_API void name(const asc_l13d_fmatrix_config& config, ASC_SITE) {                                    \
    const uint8_t pads[] = {config.padding_left_size, config.padding_right_size, config.padding_top_size, \
                            config.padding_bottom_size};                                                  \
    AscendC::SetFmatrix(config.l1_height, config.l1_width, pads, AscendC::FmatrixMode::mode, site);       \
  }
ASC_SET_IMAGE(asc_set_l13d_fmatrix, FMATRIX_LEFT)
ASC_SET_IMAGE(asc_set_l13d_fmatrix_b, FMATRIX_RIGHT)
#undef ASC_SET_IMAGE

ASC_API void asc_set_l13d_rpt(const asc_load3d_v2_config& config, ASC_SITE) {
  AscendC::SetLoadDataRepeat(
      AscendC::LoadDataRepeatParam(config.rpt_stride, config.rpt_time, config.rpt_mode, config.config >> 32), site);
}
ASC_API void asc_set_l13d_size(uint64_t value, ASC_SITE) { AscendC::SetLoadDataBoundary(value, site); }
template <typename T>
ASC_API void asc_set_l13d_padding(T config, ASC_SITE) {
  ascendc_sim::set_image_padding(&config, sizeof(T) < 4 ? sizeof(T) : 4, site);
}

#define ASC_LOAD_IMAGE(name, space, position)                                                                          \
  ASC_AND_SYNC(OF_T, name,                                                                                             \
               (space T * dst, const __cbuf__ T* src, uint16_t k_extension, uint16_t m_extension, uint16_t k_start_pt, \
                uint16_t m_start_pt, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w, uint8_t filter_h,           \
                uint8_t dilation_filter_w, uint8_t dilation_filter_h, bool filter_size_w, bool filter_size_h,          \
                bool transpose, bool f_matrix_ctrl, uint16_t channel_size),                                            \
               ASC_ACCEPTS_FOR(LoadData, image, T);                                                                    \
               ascendc_sim::load_image(ASC_IN(position, T, dst), ASC_IN(A1, T, src), ascendc_sim::kDType<T>,           \
                                       ascendc_sim::ImageWindow{{},                                                    \
                                                                0,                                                     \
                                                                0,                                                     \
                                                                channel_size,                                          \
                                                                k_extension,                                           \
                                                                m_extension,                                           \
                                                                k_start_pt,                                            \
                                                                m_start_pt,                                            \
                                                                stride_w,                                              \
                                                                stride_h,                                              \
                                                                filter_w,                                              \
                                                                filter_h,                                              \
                                                                dilation_filter_w,                                     \
                                                                dilation_filter_h,                                     \
                                                                transpose,                                             \
                                                                false,                                                 \
                                                                filter_size_w,                                         \
                                                                filter_size_h,                                         \
                                                                f_matrix_ctrl},                                        \
                                       site))
ASC_LOAD_IMAGE(asc_copy_l12l0a, __ca__, A2)
ASC_LOAD_IMAGE(asc_copy_l12l0b, __cb__, B2)
#undef ASC_LOAD_IMAGE

// The value's own type says which bits are repeated.
#define ASC_FILL(name, space, position)                                                                               \
  ASC_AND_SYNC(OF_T_AND_U, name, (space T * dst, U value, const asc_fill_value_config& config),                       \
               const std::conditional_t<ascendc_sim::kIsOneOf<U, half, bfloat16_t>, U, uint32_t> bits = value;        \
               ascendc_sim::fill_cube_memory(ASC_IN(position, T, dst), config.repeat, config.blk_num, config.dst_gap, \
                                             &bits, sizeof bits, site))
ASC_FILL(asc_fill_l1, __cbuf__, A1)
ASC_FILL(asc_fill_l0a, __ca__, A2)
ASC_FILL(asc_fill_l0b, __cb__, B2)
#undef ASC_FILL

// The two tables.
ASC_AND_SYNC(OF_T, asc_copy_l12bt,
             (uint64_t dst, const __cbuf__ T* src, uint16_t conv_control, uint16_t n_burst, uint16_t len_burst,
              uint16_t source_gap, uint16_t dst_gap),
             const int64_t block = AscendC::ONE_BLK_SIZE, growth = conv_control != 0 ? 2 : 1;
             ascendc_sim::copy_rows_to_table(ASC_IN(C2, float, dst), ASC_IN(A1, ascendc_sim::ElementOf<T>, src),
                                             4 / growth,
                                             {n_burst, len_burst * block, (len_burst * growth + dst_gap) * block,
                                              (len_burst + source_gap) * block},
                                             growth == 2, site))
ASC_AND_SYNC(OF_T, asc_copy_l12bt, (uint64_t dst, const __cbuf__ T* src, uint32_t size),
             asc_copy_l12bt(dst, src, 0, 1, size / AscendC::ONE_BLK_SIZE, 0, 0, site))
ASC_AND_SYNC(, asc_copy_l12fb,
             (__fbuf__ void* dst, const __cbuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap_size,
              uint16_t dst_gap_size),
             const int64_t block = AscendC::ONE_BLK_SIZE, unit = ASC_ARCHITECTURE == 3510 ? 2 * block : block;
             ascendc_sim::copy_rows_to_table(ASC_IN(C2PIPE2GM, uint64_t, dst), ASC_IN(A1, uint64_t, src),
                                             sizeof(uint64_t),
                                             {n_burst, len_burst * unit, (len_burst + dst_gap_size) * unit,
                                              len_burst * unit + src_gap_size * block},
                                             false, site))
ASC_AND_SYNC(, asc_copy_l12fb, (__fbuf__ void* dst, const __cbuf__ void* src, uint32_t size),
             AscendC::DataCopy(ASC_IN(C2PIPE2GM, uint64_t, dst), ASC_IN(A1, uint64_t, src), size / sizeof(uint64_t),
                               site))

// Ascend 950 no longer has these, and says so when it comes to one.
ASC_AND_SYNC(, asc_copy_l12gm,
             (__gm__ void* dst, const __cbuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
              uint16_t dst_gap),
             AscendC::DataCopy(ascendc_sim::global_at<uint8_t>(dst), ASC_IN(A1, uint8_t, src),
                               {n_burst, len_burst, src_gap, dst_gap}, site))

#define ASC_LOAD_FROM_GM(name, space, position)                                                                       \
  ASC_AND_SYNC(                                                                                                       \
      OF_NUMBERS, name,                                                                                               \
      (space T * dst, const __gm__ T* src, uint16_t base_idx, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap), \
      ascendc_sim::load_2d(ASC_IN(position, T, dst), ascendc_sim::global_at<T>(src), ascendc_sim::kDType<T>,          \
                           {base_idx, repeat, src_stride, 0, dst_gap, false, 0}, site))
ASC_LOAD_FROM_GM(asc_copy_gm2l0a, __ca__, A2)
ASC_LOAD_FROM_GM(asc_copy_gm2l0b, __cb__, B2)

#define ASC_LOAD_SQUARES(name, space, position)                                                                        \
  ASC_AND_SYNC(                                                                                                        \
      OF_T, name,                                                                                                      \
      (space T * dst, const __cbuf__ T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap, \
       bool enable_addr_decrement, uint16_t dst_frac_gap),                                                             \
      AscendC::LoadDataWithTranspose(ASC_IN(position, T, dst), ASC_IN(A1, T, src),                                     \
                                     AscendC::LoadData2dTransposeParams(index_id, repeat, src_stride, dst_gap,         \
                                                                        dst_frac_gap, enable_addr_decrement),          \
                                     site))
ASC_LOAD_SQUARES(asc_copy_l12l0a_trans, __ca__, A2)

ASC_AND_SYNC(, asc_copy_l12l0b_sparse,
             (__cb__ int8_t* dst, const __cbuf__ int8_t* src, const __cbuf__ int8_t* index, uint16_t start_index,
              uint8_t repeat),
             AscendC::LoadDataWithSparse(ASC_IN(B2, int8_t, dst), ASC_IN(A1, int8_t, src), ASC_IN(A1, uint8_t, index),
                                         {start_index, repeat, 0, 0, 0, false, 0}, site))
ASC_AND_SYNC(, asc_mmad_sparse,
             (__cc__ int32_t* c, const __ca__ int8_t* a, const __cb__ int8_t* b, uint16_t m, uint16_t k, uint16_t n,
              uint8_t unit_flag, bool c_matrix_source, bool c_matrix_init_val),
             AscendC::MmadWithSparse(ASC_IN(CO1, int32_t, c), ASC_IN(A2, int8_t, a), ASC_IN(B2, int8_t, b),
                                     {m, n, k, unit_flag, c_matrix_source, c_matrix_init_val}, site))

#define ASC_FACTORS                                                                                             \
  __cc__ C *c_matrix, const __ca__ A *a_matrix, const __cb__ B *b_matrix, uint16_t left_height, uint16_t n_dim, \
      uint16_t right_width

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/c_api/cube_950.h"
#else
#include "ascendc_sim/c_api/cube_a2.h"
#endif

#undef ASC_FACTORS
#undef ASC_LOAD_SQUARES
#undef ASC_LOAD_FROM_GM
