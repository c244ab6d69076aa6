// What the cube instructions share: fractal geometry, the core's cube registers, and checks of operands.
#pragma once

#include <memory>
#include <optional>

#include "ascendc_sim/cube_forms.h"
#include "instructions/numbers.h"
#include "machine/events.h"
#include "machine/instruction.h"

namespace ascendc_sim {

// A fractal is 16 rows of one 32-byte block each. In L0C a row is 16 four-byte sums.
constexpr int64_t kFractalRows = 16;
constexpr int64_t kFractalBytes = 512;
constexpr int64_t kResultRowBytes = 64;
constexpr int64_t kResultFractalBytes = kFractalRows * kResultRowBytes;

// In the MX format 32 numbers along K share a scale. A fractal of scales has two for each of 16 rows.
constexpr int64_t kScaledTogether = 32;
constexpr int64_t kScaleFractalDepth = 2 * kScaledTogether;
constexpr int64_t kScaleFractalBytes = 2 * kFractalRows;

constexpr int64_t ceil_div(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
inline int64_t bits_of(DType dtype) { return has_four_bits(dtype) ? 4 : 8 * size_of(dtype); }
inline int64_t c0_of(DType dtype) { return 8 * kBlockBytes / bits_of(dtype); }  // elements in a block
inline DType sum_type_of(DType dtype) {
  return bits_of(dtype) <= 8 && !is_narrow_float(dtype) ? DType::Int32 : DType::Float;
}

// State that stays set from one cube instruction to the next.
struct CubeRegisters {
  bool hf32 = false;
  bool hf32_ties_to_zero = false;

  ImageWindow image = {};  // only its size and its padding
  uint32_t image_padding = 0;
  uint32_t image_boundary = 0;
  AscendC::LoadDataRepeatParam image_repeat = {};

  struct Matrices {
    int64_t count, src_stride, dst_stride;
  };
  std::optional<Matrices> nz_to_nd;
  uint64_t scale = 0;
  Local scales = {};

  std::array<uint32_t, 2> scale_buffers = {};  // all of L0A_MX, and of L0B_MX
  std::vector<uint8_t> sparse_index = {};      // a quarter of L0B

  // For each fractal of L0C: whether it waits to be read, and the last unit-flag handoff that covers it.
  struct Unit {
    bool full = false;
    uint32_t handoff = 0;
  };
  std::vector<Unit> units = std::vector<Unit>(spec_of(Hardware::L0C).bytes / kResultFractalBytes);
  uint32_t unit_handoffs = 0;
};

inline CubeRegisters& cube_registers(Site site) { return core_at(site).parts.get<CubeRegisters>(); }

inline Local advanced(Local tensor, int64_t bytes) {
  tensor.address_ += bytes;
  return tensor;
}
inline Global advanced(Global tensor, int64_t bytes) {
  tensor.address_ += bytes;
  return tensor;
}

// MAX for a tensor that has no memory, which the address check reports.
Hardware memory_of(const Core& core, const Local& tensor);
bool require_memory(const Instruction& instruction, Name role, const Local& tensor,
                    std::initializer_list<Hardware> accepted);

// Where the MX scales of a matrix in L0A or L0B are. It may add a buffer, so it comes before an instruction's operands.
Local scales_of(const Local& matrix, Site site);

// In a mixed kernel, both kinds of core come to every call.
inline bool is_skipped(const Core& core) { return !core.has_cube() && core.launch->is_mixed(); }

// Reports a parameter that is no multiple of its unit.
bool check_multiple(const Instruction& instruction, Name parameter, int64_t value, int64_t unit);

// The handshake between Mmad and Fixpipe that unitFlag asks for, over the fractals of an access to L0C.
void await_units(const Instruction& instruction, const Access& results, uint8_t unit_flag);
void pass_units(const Instruction& instruction, const Access& results, uint8_t unit_flag);

// Ranges in the order in which they are added, with neighbours joined.
struct RangeList : std::vector<Range> {
  void add(int64_t begin, int64_t bytes) {
    if (!empty() && back().end == begin) {
      back().end += bytes;
    } else {
      push_back({begin, begin + bytes});
    }
  }
};

inline void set_cycles(Instruction& instruction, int64_t cycles) { instruction.repeats.count = cycles; }

// Issues an instruction whose `pieces` call back with each stretch of bytes moved: (dst offset, src offset, bytes).
template <typename Pieces>
bool issue_moving(Instruction& instruction, const Access& to, const Access& from, const Pieces& pieces) {
  const std::function<void(const Instruction::Dependency&)> dependencies = [&](const Instruction::Dependency& depends) {
    pieces([&](int64_t dst, int64_t src, int64_t bytes) {
      depends({to.start + dst, to.start + dst + bytes}, from, {from.start + src, from.start + src + bytes});
    });
  };
  instruction.dependencies = &dependencies;
  const bool possible = instruction.issue();
  instruction.dependencies = nullptr;
  return possible;
}

// The forms below are free of the parameters' narrow fields, for the Matmul library.

// Sizes are in bytes. `block_pitch` is from one column of blocks to the next, and `row_pitch` within a column.
struct NdToNz {
  int64_t rows, row_bytes, src_pitch, block_pitch;
  int64_t row_pitch = kBlockBytes, matrices = 1, src_matrix_pitch = 0, dst_matrix_pitch = 0;
};
void copy_to_nz(const Local& dst, const Global& src, uint32_t element, const NdToNz& shape, Site site);

// A matrix in L1, as runs of 32-byte blocks that lie one after another. What no run covers is padding.
struct BlockTable {
  struct Run {
    int64_t row, column, rows;  // columns count blocks
    int64_t offset;
  };

  void add(const Run& run) {
    const auto continues = [&](const Run& last) {
      return last.column == run.column && last.row + last.rows == run.row &&
             last.offset + last.rows * kBlockBytes == run.offset;
    };
    !runs.empty() && continues(runs.back()) ? void(runs.back().rows += run.rows) : runs.push_back(run);
  }

  int64_t rows, columns;
  std::vector<Run> runs;
};

// Lays a matrix out for Mmad. Its rows become M or N, and its columns K, unless it is transposed.
// In a Zz L0A, `depth_unit` is the multiple that K is padded to. Otherwise `stride` may set the fractals from one block
// of K to the next.
void load_matrix(const Local& dst, const Local& src, DType dtype, const BlockTable& table, bool transposed,
                 int64_t depth_unit, Site site, std::optional<int64_t> stride = {}, const char* call = "LoadData");

// From L1 to the bias table or to the Fixpipe buffer.
void copy_to_table(const Local& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks,
                   Site site);
void copy_to_table(const Local& dst, const Local& src, uint32_t element, int64_t bytes, bool widens, Site site);

// As Mmad, but a single row of A is still a row of fractals.
void mmad_fractals(const Local& c, const Local& a, const Local& b, const Local* bias, Factors factors,
                   const AscendC::MmadParams& params, Site site);

}  // namespace ascendc_sim
