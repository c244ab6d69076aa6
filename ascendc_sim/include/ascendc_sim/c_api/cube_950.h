// The C API's calls for the cube core in the forms of Ascend 950. cube.h includes this, and has its macros.
#pragma once

enum QuantMode_post { NoConv };

namespace ascendc_sim {

template <typename T>
ASC_API AscendC::GlobalTensor<T> cached_as(const __gm__ void* pointer, uint8_t l2_cache_ctl) {
  constexpr uint8_t kDisable = 4;
  AscendC::GlobalTensor<T> tensor = global_at<T>(pointer);
  tensor.bypasses_l2_ = l2_cache_ctl == kDisable;
  return tensor;
}

ASC_API MatrixCopy to_nz_as_told(uint16_t rows, uint32_t columns, int64_t pitch, int64_t matrix_pitch,
                                 bool is_by_columns, bool has_small_c0, Site site) {
  const auto field = [word = copy_registers(site).to_nz](int index) -> int64_t {
    return word >> 16 * index & UINT16_MAX;
  };
  return {field(0),      rows,        columns,  matrix_pitch,
          pitch,         field(2),    field(1), field(3) * AscendC::ONE_BLK_SIZE,
          is_by_columns, has_small_c0};
}

}  // namespace ascendc_sim

ASC_API void asc_enable_hif8(ASC_SITE) { ascendc_sim::copy_registers(site).has_hifloat8 = true; }
ASC_API void asc_enable_fp8(ASC_SITE) { ascendc_sim::copy_registers(site).has_hifloat8 = false; }
ASC_API void asc_set_gm2l1_nz_para(uint64_t config, ASC_SITE) { ascendc_sim::copy_registers(site).to_nz = config; }
ASC_API void asc_set_l0c2gm_channel_para(uint64_t config, ASC_SITE) {
  ascendc_sim::copy_registers(site).channels = config;
}
ASC_API void asc_set_l0c2gm_nz2nd(uint64_t nd_num, uint64_t src_nd_stride, uint64_t dst_nd_stride, ASC_SITE) {
  AscendC::SetFixpipeNz2ndFlag(nd_num, src_nd_stride, dst_nd_stride, site);
}

ASC_AND_SYNC(, asc_copy_gm2l1,
             (__cbuf__ void* dst, const __gm__ void* src, uint32_t n_burst, uint32_t len_burst, uint8_t pad_func_mode,
              uint64_t src_stride, uint32_t dst_stride),
             const int64_t block = AscendC::ONE_BLK_SIZE;
             if (pad_func_mode != 0) ascendc_sim::refuse_form("asc_copy_gm2l1", site); ascendc_sim::copy_rows(
                 "DataCopy", ASC_IN(A1, uint8_t, dst), ascendc_sim::global_at<uint8_t>(src), 1,
                 {n_burst, len_burst * block, dst_stride * block, static_cast<int64_t>(src_stride) * block}, site))
ASC_AND_SYNC(OF_T, asc_copy_gm2l1,
             (__cbuf__ T*, const __gm__ T*, uint32_t, uint32_t, uint16_t, uint16_t, uint16_t, uint8_t, uint8_t),
             ascendc_sim::refuse_form("asc_copy_gm2l1", site))
ASC_AND_SYNC(OF_T, asc_copy_gm2l1_align,
             (__cbuf__ T * dst, const __gm__ T* src, uint32_t n_burst, uint32_t len_burst, uint8_t left_padding_count,
              uint8_t right_padding_count, bool data_select_bit, uint8_t l2_cache_ctl, uint64_t burst_src_stride,
              uint32_t burst_dst_stride),
             if (left_padding_count + right_padding_count + data_select_bit != 0)
                 ascendc_sim::refuse_form("asc_copy_gm2l1_align", site);
             ascendc_sim::copy_rows("DataCopyPad", ASC_IN(A1, T, dst), ascendc_sim::cached_as<T>(src, l2_cache_ctl),
                                    sizeof(T),
                                    {n_burst, len_burst, burst_dst_stride, static_cast<int64_t>(burst_src_stride)},
                                    site))

#define ASC_TO_FRACTALS(name, is_by_columns)                                                                      \
  ASC_AND_SYNC(                                                                                                   \
      OF_T, name,                                                                                                 \
      (__cbuf__ T * dst, const __gm__ T* src, uint64_t loop1_src_stride, uint8_t l2_cache_ctl, uint16_t n_value,  \
       uint32_t d_value, uint64_t loop4_src_stride, bool smallc0_en),                                             \
      ascendc_sim::copy_matrices(ASC_IN(A1, T, dst), ascendc_sim::cached_as<T>(src, l2_cache_ctl), sizeof(T),     \
                                 ascendc_sim::to_nz_as_told(n_value, d_value, loop1_src_stride, loop4_src_stride, \
                                                            is_by_columns, smallc0_en, site),                     \
                                 site))
ASC_TO_FRACTALS(asc_copy_gm2l1_nd2nz, false)
ASC_TO_FRACTALS(asc_copy_gm2l1_dn2nz, true)
#undef ASC_TO_FRACTALS

#define ASC_LOAD_FRACTALS(name, space, position, transposes)                                                \
  ASC_AND_SYNC(OF_T, name,                                                                                  \
               (space T * dst, const __cbuf__ T* src, uint16_t m_start_position, uint16_t k_start_position, \
                uint8_t m_step, uint8_t k_step, int16_t src_stride, uint16_t dst_stride),                   \
               ascendc_sim::load_fractals(                                                                  \
                   ASC_IN(position, T, dst), ASC_IN(A1, T, src), ascendc_sim::kDType<T>,                    \
                   {m_start_position, k_start_position, m_step, k_step, src_stride, dst_stride, transposes, 0}, site))
ASC_LOAD_FRACTALS(asc_copy_l12l0a, __ca__, A2, false)
ASC_LOAD_FRACTALS(asc_copy_l12l0b, __cb__, B2, false)
ASC_LOAD_FRACTALS(asc_copy_l12l0a_transpose, __ca__, A2, true)
ASC_LOAD_FRACTALS(asc_copy_l12l0b_transpose, __cb__, B2, true)
#undef ASC_LOAD_FRACTALS

ASC_AND_SYNC(OF_T, asc_copy_l12l0b_trans,
             (__cb__ T * dst, const __cbuf__ T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride,
              uint16_t dst_gap, uint16_t dst_frac_gap, uint16_t src_frac_gap),
             ascendc_sim::load_squares(ASC_IN(B2, T, dst), ASC_IN(A1, T, src), ascendc_sim::kDType<T>,
                                       ascendc_sim::SquareLoad{index_id, repeat, src_stride, dst_gap + 1,
                                                               src_frac_gap + 1, dst_frac_gap + 1},
                                       site))

// `dst` is a sixteenth of the address of the numbers.
#define ASC_LOAD_SCALES(name, position)                                                                   \
  ASC_AND_SYNC(, name,                                                                                    \
               (uint64_t dst, const __cbuf__ fp8_e8m0_t* src, uint16_t x_start_pos, uint16_t y_start_pos, \
                uint8_t x_step, uint8_t y_step, uint16_t src_stride, uint16_t dst_stride),                \
               ascendc_sim::load_scales(ASC_IN(position, uint8_t, 16 * dst), ASC_IN(A1, fp8_e8m0_t, src), \
                                        {x_start_pos, y_start_pos, x_step, y_step, src_stride, dst_stride}, site))
ASC_LOAD_SCALES(asc_copy_l12l0a_mx, A2)
ASC_LOAD_SCALES(asc_copy_l12l0b_mx, B2)
#undef ASC_LOAD_SCALES

ASC_AND_SYNC(, asc_copy_l12ub,
             (__ubuf__ void* dst, const __cbuf__ void* src, bool sub_blockid, uint16_t n_burst, uint16_t len_burst,
              uint16_t src_gap, uint16_t dst_gap),
             const int64_t block = AscendC::ONE_BLK_SIZE;
             ascendc_sim::copy_rows_to_ub(ASC_IN_UB(uint8_t, dst), ASC_IN(A1, uint8_t, src), 1,
                                          {n_burst, len_burst * block, (len_burst + dst_gap) * block,
                                           (len_burst + src_gap) * block},
                                          sub_blockid, site))

ASC_AND_SYNC(, asc_copy_ub2l1,
             (__cbuf__ void* dst, const __ubuf__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
              uint16_t dst_gap),
             AscendC::DataCopy(ASC_IN(A1, uint8_t, dst), ASC_IN_UB(uint8_t, src),
                               {n_burst, len_burst, src_gap, dst_gap}, site))
ASC_AND_SYNC(, asc_copy_ub2l1, (__cbuf__ void* dst, const __ubuf__ void* src, uint32_t size),
             AscendC::DataCopy(ASC_IN(A1, uint8_t, dst), ASC_IN_UB(uint8_t, src), size, site))

#define ASC_MMAD(name, is_mx)                                                                                         \
  ASC_AND_SYNC(                                                                                                       \
      OF_C_A_B, name,                                                                                                 \
      (ASC_FACTORS, uint8_t unit_flag, bool disable_gemv, bool c_matrix_source, bool c_matrix_init_val),              \
      AscendC::MmadParams params(left_height, right_width, n_dim, unit_flag, c_matrix_source, c_matrix_init_val);     \
      params.disableGemv = disable_gemv; ascendc_sim::Factors factors = ascendc_sim::mmad_type<C, A, B, is_mx>();     \
      if (!factors.are_scaled && is_narrow_float(factors.a) && ascendc_sim::copy_registers(site).has_hifloat8)        \
          factors.a = factors.b = ascendc_sim::DType::HiFloat8;                                                       \
      ascendc_sim::mmad(ASC_IN(CO1, C, c_matrix), ASC_IN(A2, A, a_matrix), ASC_IN(B2, B, b_matrix), nullptr, factors, \
                        params, site))
ASC_MMAD(asc_mmad, false)
ASC_MMAD(asc_mmad_mx, true)
#undef ASC_MMAD

// The manual names the steps after the conversion, but does not say what they compute.
#define ASC_DRAIN(name, space, tensor, choices, ...)                                                                   \
  ASC_AND_SYNC(                                                                                                        \
      OF_T_AND_U, name,                                                                                                \
      (space T * dst, const __cc__ U* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride, \
       ASC_UNPACK choices, uint8_t clip_relu_pre, uint8_t unit_flag_ctl, uint64_t quant_pre, uint8_t relu_pre,         \
       bool split_en, bool nz2nd_en, uint64_t quant_post, uint8_t relu_post, bool clip_relu_post, uint8_t eltwise_op,  \
       bool eltwise_antq_en, bool c0_pad_en, bool broadcast_en, bool nz2dn_en),                                        \
      using Element = ascendc_sim::ElementOf<T>;                                                                       \
      using Layout = ascendc_sim::Drain::Layout;                                                                       \
      if (std::is_void_v<T> || clip_relu_pre || quant_post || relu_post || clip_relu_post || eltwise_op ||             \
          eltwise_antq_en || c0_pad_en || broadcast_en || (nz2nd_en && nz2dn_en))                                      \
          ascendc_sim::refuse_form(#name, site);                                                                       \
      ascendc_sim::Drain how{{},                                                                                       \
                             {},                                                                                       \
                             nz2nd_en   ? Layout::ND                                                                   \
                             : nz2dn_en ? Layout::DN                                                                   \
                                        : Layout::NZ,                                                                  \
                             m_size,                                                                                   \
                             n_size,                                                                                   \
                             src_stride,                                                                               \
                             dst_stride,                                                                               \
                             sizeof(Element),                                                                          \
                             ascendc_sim::quant_mode_of(quant_pre)};                                                   \
      how.splits_channels = split_en; how.unit_flag = unit_flag_ctl;                                                   \
      if (nz2dn_en) how.src_row_stride = ascendc_sim::copy_registers(site).channels >> 48; __VA_ARGS__;                \
      ascendc_sim::drain_as_told<Element, U>(#name, tensor, (uint64_t)src, how, relu_pre, site))
ASC_DRAIN(asc_copy_l0c2gm, __gm__, ascendc_sim::cached_as<Element>(dst, l2_cache_ctl), (uint8_t l2_cache_ctl), )
ASC_DRAIN(asc_copy_l0c2l1, __cbuf__, ASC_IN(A1, Element, dst), (uint8_t l2_cache_ctl), static_cast<void>(l2_cache_ctl))
ASC_DRAIN(asc_copy_l0c2ub, __ubuf__, ASC_IN_UB(Element, dst), (uint8_t dual_dst_ctl, bool sub_blockid),
          how.target = ascendc_sim::Drain::Target::UB;
          how.halves = dual_dst_ctl; how.sub_block = sub_blockid)
#undef ASC_DRAIN

template <typename T, typename U>
ASC_API void asc_copy_l0c2l1(__cbuf__ T* dst, const __cc__ U* src, uint16_t n_size, uint16_t m_size,
                             uint32_t dst_stride, uint16_t src_stride, uint8_t clip_relu_pre, uint8_t unit_flag_ctl,
                             uint64_t quant_pre, uint8_t relu_pre, bool split_en, bool nz2nd_en, uint64_t quant_post,
                             uint8_t relu_post, bool clip_relu_post, uint8_t eltwise_op, bool eltwise_antq_en,
                             bool c0_pad_en, ASC_SITE) {
  asc_copy_l0c2l1(dst, src, n_size, m_size, dst_stride, src_stride, 0, clip_relu_pre, unit_flag_ctl, quant_pre,
                  relu_pre, split_en, nz2nd_en, quant_post, relu_post, clip_relu_post, eltwise_op, eltwise_antq_en,
                  c0_pad_en, false, false, site);
}
