// The C API's calls for the cube core in the forms of Atlas A2. cube.h includes this, and has its macros.
#pragma once

// With pointers to void it copies blocks, and with typed ones fractals.
ASC_AND_SYNC(, asc_copy_gm2l1, (__cbuf__ void* dst, const __gm__ void* src, uint32_t size),
             AscendC::DataCopy(ASC_IN(A1, uint8_t, dst), ascendc_sim::global_at<uint8_t>(src), size, site))
ASC_AND_SYNC(, asc_copy_gm2l1,
             (__cbuf__ void* dst, const __gm__ void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
              uint16_t dst_gap),
             AscendC::DataCopy(ASC_IN(A1, uint8_t, dst), ascendc_sim::global_at<uint8_t>(src),
                               {n_burst, len_burst, src_gap, dst_gap}, site))
ASC_LOAD_FROM_GM(asc_copy_gm2l1, __cbuf__, A1)

ASC_AND_SYNC(OF_T, asc_copy_gm2l1_nd2nz,
             (__cbuf__ T * dst, const __gm__ T* src, uint16_t nd_num, uint16_t n_value, uint16_t d_value,
              uint16_t src_nd_matrix_stride, uint16_t src_d_value, uint16_t dst_nz_c0_stride, uint16_t dst_nz_n_stride,
              uint16_t dst_nz_matrix_stride),
             AscendC::DataCopy(ASC_IN(A1, T, dst), ascendc_sim::global_at<T>(src),
                               AscendC::Nd2NzParams(nd_num, n_value, d_value, src_nd_matrix_stride, src_d_value,
                                                    dst_nz_c0_stride, dst_nz_n_stride, dst_nz_matrix_stride),
                               site))

#define ASC_LOAD_FRACTALS(name, space, position)                                                        \
  ASC_AND_SYNC(                                                                                         \
      OF_T, name,                                                                                       \
      (space T * dst, const __cbuf__ T* src, uint16_t start_index, uint8_t repeat, uint16_t src_stride, \
       uint16_t dst_gap),                                                                               \
      AscendC::LoadData(ASC_IN(position, T, dst), ASC_IN(A1, T, src),                                   \
                        AscendC::LoadData2DParams(start_index, repeat, src_stride, 0, dst_gap, false, 0), site))
ASC_LOAD_FRACTALS(asc_copy_l12l0a, __ca__, A2)
ASC_LOAD_FRACTALS(asc_copy_l12l0b, __cb__, B2)
#undef ASC_LOAD_FRACTALS
ASC_LOAD_SQUARES(asc_copy_l12l0b_trans, __cb__, B2)

// The longer form has parameters that this chip does not read.
#define ASC_MMAD(name)                                                                                                \
  ASC_AND_SYNC(                                                                                                       \
      OF_C_A_B, name,                                                                                                 \
      (ASC_FACTORS, uint8_t unit_flag, bool k_direction_align, bool c_matrix_source, bool c_matrix_init_val),         \
      AscendC::MmadParams params(left_height, right_width, n_dim, unit_flag, c_matrix_source, c_matrix_init_val);     \
      params.kDirectionAlign = k_direction_align;                                                                     \
      AscendC::Mmad(ASC_IN(CO1, C, c_matrix), ASC_IN(A2, A, a_matrix), ASC_IN(B2, B, b_matrix), params, site))        \
  ASC_AND_SYNC(OF_C_A_B, name,                                                                                        \
               (ASC_FACTORS, uint8_t, uint8_t, uint8_t unit_flag, bool k_direction_align, bool, bool c_matrix_source, \
                bool c_matrix_init_val),                                                                              \
               name(c_matrix, a_matrix, b_matrix, left_height, n_dim, right_width, unit_flag, k_direction_align,      \
                    c_matrix_source, c_matrix_init_val, site))
ASC_MMAD(asc_mmad)
ASC_MMAD(asc_mmad_s4)
#undef ASC_MMAD

#define ASC_DRAIN(name, space, tensor)                                                                                 \
  ASC_AND_SYNC(                                                                                                        \
      OF_T_AND_U, name,                                                                                                \
      (space T * dst, const __cc__ U* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride, \
       uint8_t unit_flag_mode, uint64_t quant_pre, uint8_t relu_pre, bool channel_split, bool nz2nd_en),               \
      using Element = ascendc_sim::ElementOf<T>;                                                                       \
      if (std::is_void_v<T>) ascendc_sim::refuse_form(#name, site);                                                    \
      ascendc_sim::Drain how{{},                                                                                       \
                             {},                                                                                       \
                             static_cast<ascendc_sim::Drain::Layout>(nz2nd_en),                                        \
                             m_size,                                                                                   \
                             n_size,                                                                                   \
                             src_stride,                                                                               \
                             dst_stride,                                                                               \
                             nz2nd_en ? int64_t{sizeof(Element)} : AscendC::ONE_BLK_SIZE,                              \
                             ascendc_sim::quant_mode_of(quant_pre)};                                                   \
      how.splits_channels = channel_split; how.unit_flag = unit_flag_mode;                                             \
      ascendc_sim::drain_as_told<Element, U>(#name, tensor, (uint64_t)src, how, relu_pre, site))
ASC_DRAIN(asc_copy_l0c2gm, __gm__, ascendc_sim::global_at<Element>(dst))
ASC_DRAIN(asc_copy_l0c2l1, __cbuf__, ASC_IN(A1, Element, dst))
#undef ASC_DRAIN
