// The cube's instructions, free of the narrow fields of their parameter structs. The calls of Ascend 950, the C API,
// the tensor API and the Matmul library are built on these.
#pragma once

#include "ascendc_sim/cube.h"

namespace ascendc_sim {

// Matrices on their way into NZ. Pitches are bytes, and strides 32-byte blocks.
struct MatrixCopy {
  int64_t matrices, rows, columns;
  int64_t src_matrix_pitch, src_pitch;
  int64_t column_stride, row_stride, dst_matrix_pitch;
  bool is_by_columns = false;  // DN: `src_pitch` is from one column to the next
  bool has_small_c0 = false;   // each row takes four elements, and no more
};
void copy_matrices(const Local& dst, const Global& src, uint32_t element, const MatrixCopy& shape, Site site);
void copy_matrices(const Local& dst, const Local& src, uint32_t element, const MatrixCopy& shape, Site site);

// In bytes.
struct PlainRows {
  int64_t count, bytes, dst_pitch, src_pitch;
};
void copy_rows(const char* call, const Local& dst, const Global& src, uint32_t element, PlainRows rows, Site site);
void copy_rows_to_ub(const Local& dst, const Local& src, uint32_t element, PlainRows rows, int sub_block, Site site);
void copy_rows_to_table(const Local& dst, const Local& src, uint32_t element, PlainRows rows, bool widens, Site site);

void load_fractals(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData2DParamsV2& params,
                   Site site);
void load_fractals(const Local& dst, const Global& src, DType dtype, const AscendC::LoadData2DParamsV2& params,
                   Site site);

// The same as LoadData2DMxParams: fractals of 16 x 2 scales, in bands of 16 rows.
struct ScaleLoad {
  int64_t first_band, first_fractal, bands, fractals, src_stride, dst_stride;
};
// `matrix` is where the numbers that they scale are, in L0A or L0B.
void load_scales(const Local& matrix, const Local& src, const ScaleLoad& shape, Site site);

// The same as LoadData2dTransposeParamsV2. All is in fractals, and from start to start.
struct SquareLoad {
  int64_t first, count, src_stride, dst_stride, src_fractal_stride, dst_fractal_stride;
};
void load_squares(const Local& dst, const Local& src, DType dtype, const SquareLoad& shape, Site site);

void load_image_with_stride(const Local& dst, const Local& src, DType dtype, const ImageWindow& window, Site site);

// Results on their way out of L0C.
struct Drain {
  enum class Layout : uint8_t { NZ, ND, DN };
  enum class Target : uint8_t { L1, UB, Either };  // of a LocalTensor
  enum Halves : uint8_t { kWhole, kByRows, kByColumns };

  DType to, from;
  Layout layout;
  int64_t rows, columns;
  int64_t src_stride;            // rows, from one column of fractals to the next
  int64_t dst_stride, dst_unit;  // from line to line, and the bytes that it counts in
  QuantMode_t mode = NoQuant;
  uint64_t scale = 0;
  const Local* scales = nullptr;  // one for each column
  bool relu = false, splits_channels = false;
  uint8_t unit_flag = 0;
  int64_t matrices = 1, src_matrix_bytes = 0, dst_matrix_bytes = 0;
  int64_t src_row_stride = 1;
  Target target = Target::L1;
  uint8_t halves = kWhole, sub_block = 0;
};
void drain(const char* call, const Global& dst, const Local& src, const Drain& how, Site site);
void drain(const char* call, const Local& dst, const Local& src, const Drain& how, Site site);

// With the fields that SetFixpipeNz2ndFlag, SetFixpipePreQuantFlag and SetFixPipeConfig have set. False without them.
bool take_from_registers(Drain& how, Site site);

// The mode for a conversion that has no scale, or else a single one. With `scales`, one that has it if there is any.
QuantMode_t quant_mode_for(DType to, DType from, bool scales = false);

// What only the C API sets apart from the instruction that uses it.
struct CopyRegisters {
  uint64_t to_nz = 0;               // matrices, and the strides of rows, columns and matrices, in 16 bits each
  uint64_t channels = 0;            // the top 16 bits are srcNzC0Stride
  uint64_t fixpipe_tables[2] = {};  // for ReLU and for scales, in 128 bytes
  bool clears_unit_flags = false;
  bool has_hifloat8 = false;
};
CopyRegisters& copy_registers(Site site);

}  // namespace ascendc_sim
