// What a Matmul object has been told, and the base blocks that its product is cut into.
#pragma once

#include "instructions/cube/cube.h"
#include "lib/matmul/matmul_intf.h"

namespace ascendc_sim {

// An input in global memory, or one that is already in the cube core's L1.
struct Matrix {
  Global global = {};
  Local resident = {};
  bool is_set = false;
  bool transposed = false;
  bool is_one_share = false;  // it has the shape of this core's share, with rows of whole blocks
  int64_t pitch = 0;          // elements from row to row, where a batch layout overrides the whole shape
  uint64_t fingerprint = 0;   // of what a vector core has sent, or else the address
  uint64_t version = 0;       // changes whenever copies of it in L1 go out of date
};

// A base block of C, and the part of K that it sums over.
struct Block {
  int64_t row, column, rows, columns;
  int64_t k_begin, k_end;
};

// A vector core's tensor that its cube core writes into.
struct Receiver {
  const Core* core;
  Local tensor;
};

// Rows of C. In NZ, `pitch` is the height of a column of fractals instead, and by columns that of a column.
struct Destination {
  Global origin;
  int64_t pitch;
  uint8_t atomic;
  const Receiver* receiver = nullptr;  // with one, the origin is only an offset into its tensor
};

struct Problem {
  const MatmulSpec* spec;
  TCubeTiling tiling = {};  // with the shapes as last set
  int64_t c_pitch = 0;      // where it is not N
  Site made_at = {};
  Matrix a = {}, b = {}, bias = {}, scales = {}, scale_a = {}, scale_b = {};
  std::optional<uint64_t> scale = {};
  bool hf32 = false, hf32_ties_to_zero = false;
  uint64_t callback_info = 0, callback_data = 0;

  const MatmulConfig& config() const { return spec->constants.cfg; }
  int64_t c_element() const { return size_of(spec->c.dtype); }
  int64_t c_fractal_width() const;

  // M or N, and K, of an input as it lies in memory.
  std::pair<int64_t, int64_t> shape_of(const Matrix& input, bool is_a) const {
    if (input.is_one_share) return {is_a ? tiling.singleCoreM : tiling.singleCoreN, tiling.singleCoreK};
    return {is_a ? tiling.M : tiling.N, is_a ? tiling.Ka : tiling.Kb};
  }

  // In the order of Iterate. A block outside the triangle that the policy keeps has no rows.
  int64_t block_count() const;
  Block block(int64_t index) const;

  // C as a matrix of this shape, and where a block lies in it.
  Destination matrix_at(const Global& origin, int64_t rows, int64_t columns, uint8_t atomic) const;
  Destination whole_c_at(const Global& origin, uint8_t atomic) const;
  Destination place_of(const Block& block, Destination matrix) const;
  int64_t bytes_of_matrix(int64_t rows, int64_t columns) const;
};

// Each stops the core with a finding if the product cannot be computed.
void check_tiling(const Problem& problem, Site site);
void check_ready(const Problem& problem, const char* call, Site site);
void require_room(Name blocks, int64_t bytes, Hardware memory, Site site);
[[noreturn]] void refuse_order(const char* call, const char* missing, Site site);
[[noreturn]] void refuse_as_not_simulated(Name name, Site site);

}  // namespace ascendc_sim
