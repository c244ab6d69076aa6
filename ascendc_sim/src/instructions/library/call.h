// The driver behind every library call. A call declares its operands as matrices, says what depends on what, and is
// announced as one instruction. It then computes row by row, in float.
#pragma once

#include <initializer_list>
#include <vector>

#include "ascendc_sim/library/forms.h"
#include "instructions/numbers.h"
#include "machine/instruction.h"

namespace ascendc_sim::library {

using Row = std::vector<float>;

// In elements.
struct Grid {
  Grid(int64_t row_count, int64_t column_count) : Grid(row_count, column_count, column_count) {}
  Grid(int64_t row_count, int64_t column_count, int64_t start_to_start)
      : rows(row_count), columns(column_count), pitch(start_to_start) {}

  int64_t rows;
  int64_t columns;
  int64_t pitch;
};

inline int64_t elements_in_a_block(DType dtype) { return kBlockBytes / size_of(dtype); }
inline int64_t padded(int64_t columns, DType dtype) { return round_up(columns, elements_in_a_block(dtype)); }

// Writes to an operand that the call does not have go nowhere, and reads give `absent`.
class Operand {
 public:
  Operand(Access* declared, uint8_t* memory, DType type, Grid shape)
      : access(declared), dtype(type), grid(shape), memory_(memory) {}

  explicit operator bool() const { return access != nullptr; }
  Matrix matrix() const { return {grid.rows, grid.columns, access->element}; }
  Range bytes_of(int64_t row, int64_t first, int64_t count) const;
  uint8_t* data(int64_t row, int64_t column = 0) const { return memory_ + bytes_of(row, column, 0).begin; }

  Row load(int64_t row, float absent = 0) const;
  void store(int64_t row, const Row& values) const;
  void fill(int64_t row, float value) const { store(row, Row(grid.columns, value)); }
  // These two are exact for 32-bit integers too.
  double get(int64_t row, int64_t column = 0) const;
  void set(int64_t row, int64_t column, double value) const;

  Access* access;
  DType dtype;
  Grid grid;

 private:
  uint8_t* memory_;
};

// The vector instructions that a call stands for.
struct Work {
  uint32_t steps;
  float cycles;  // for 64 floats
  float cycles_per_row = 0;
};

class Call {
 public:
  using Operands = std::initializer_list<Operand>;

  explicit Call(const Context& context);

  // Parameters that make no sense stop the core, since nothing can be computed from them.
  void require(Name parameter, int64_t value, int64_t least, int64_t most) const;
  void require_multiple(Name parameter, int64_t value, int64_t unit) const;
  void require_matrix(Name rows_name, int64_t rows, Name padded_name, int64_t padded_columns, DType dtype) const;
  void check_basic_block(int64_t rows, int64_t columns, int64_t fewest_columns) const;

  // Outputs come first, and the largest of them at the very start.
  Operand output(Name role, const Tensor& tensor, Grid grid);
  Operand input(Name role, const Tensor& tensor, Grid grid);
  // With isReuseSource, this input holds arbitrary data afterwards.
  void may_reuse(const Operand& source);
  // The rows that a tiling has the call take at once, and the space for each.
  struct Plan {
    int64_t rows;
    int64_t row_bytes;
  };
  void needs_scratch(ScratchSize size, Plan plan = {0, 0});
  void may_share(const Operand& output, Operands inputs);

  // Each element comes from the same place in the inputs. A single row on either side stands for all.
  void by_element(Operands outputs, Operands inputs);
  // A whole row comes from the first `columns` of the same row.
  void by_row(Operands outputs, Operands inputs, int64_t columns = 1);
  // For dependencies that are neither.
  std::function<void(const Instruction::Dependency&)> also_depends;

  // `main` is the operand whose size decides the time. False if the call cannot be carried out.
  bool issue(const Operand& main, Work work);

  Instruction instruction;

 private:
  struct Link {
    Operand output;
    Operand input;
    int64_t columns;  // 0: element by element
  };

  Operand add(Name role, Use use, const Tensor& tensor, Grid grid);
  void link(Operands outputs, Operands inputs, int64_t columns);
  void list_dependencies(const Instruction::Dependency& depends) const;
  void check_overlaps() const;

  const Context& context_;
  std::vector<Link> links_;
  std::vector<std::pair<const Access*, const Access*>> shared_;
  const Access* reused_ = nullptr;
  const Access* scratch_ = nullptr;
  uint32_t rounds_ = 1;
};

float sum_of(const Row& values, int64_t count);
float dot(const Row& a, const Row& b, int64_t count);
float max_of(const Row& values, int64_t count);

// The nearest value of this dtype, for arithmetic that the device does in half.
inline float rounded_to(DType dtype, float value) {
  return dtype == DType::Half ? widen_half(half_bits(value)) : value;
}

}  // namespace ascendc_sim::library
