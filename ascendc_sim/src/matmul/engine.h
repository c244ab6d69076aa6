// The cube core's side of the Matmul library: a base block at a time, through L1 and L0, as ordinary cube instructions.
// So the checks, the memory view and the timeline see a Matmul as they see hand-written code.
#pragma once

#include "matmul/problem.h"

namespace ascendc_sim {

// Makes the second pipe wait for all that the first has been given so far.
void order_pipes(Core& core, pipe_t first, pipe_t second, const char* call, Site site, bool streams = false);

class Engine {
 public:
  // Sums a block into L0C: the engine's own, or `results`.
  void multiply(const Problem& problem, const Block& block, bool accumulates, const Local* results, const char* call,
                Site site);

  // Writes out the block that was multiplied last: whole, or in parts that count from its corner.
  struct Part {
    int64_t row, column, rows, columns;
    Destination to;
  };
  void store(const Problem& problem, const Block& block, std::initializer_list<Part> parts, const char* call,
             Site site);
  void store(const Problem& problem, const Block& block, const Destination& to, const char* call, Site site) {
    store(problem, block, {Part{0, 0, block.rows, block.columns, to}}, call, site);
  }

  bool holds_sums_of(const Problem& problem) const { return owner_ == &problem; }

 private:
  // A buffer that one pipe fills and another empties.
  struct Slot {
    Local memory;
    uint32_t handoff;
    bool in_use = false;
    std::tuple<uint64_t, int64_t, int64_t> content = {};  // version of the matrix, first row, first column
  };

  // Buffers that take turns.
  struct Ring {
    pipe_t producer, consumer;
    std::vector<Slot> slots = {};
    size_t turn = 0;
    bool streams = false;  // the producer follows the consumer through a buffer, as unitFlag lets it
  };

  // One input on its way: `outer` is M for A and N for B.
  struct Side {
    const Matrix& matrix;
    const MatrixSpec& spec;
    CopyBlockIn callback;
    bool is_a;
    int64_t outer, outer_size;

    bool k_is_inner() const { return is_a != matrix.transposed; }
  };

  void arrange(const Problem& problem);
  Ring make_ring(Name label, TPosition position, int64_t address, int64_t count, int64_t bytes, pipe_t producer,
                 pipe_t consumer, Site site);
  Slot& claim(Ring& ring);
  void release(const Ring& ring, Slot& slot);
  Slot& fetch(const Problem& problem, const Side& side, int64_t k, int64_t depth);
  // How much of K one copy to L1 brings. 0 for a matrix that is there already.
  int64_t span_of(const Problem& problem, const Side& side) const {
    return (side.is_a ? step_a_ : step_b_) * problem.tiling.baseK;
  }
  Slot* stage(const Problem& problem, const Side& side, int64_t k);
  Slot& load(const Problem& problem, const Side& side, const Slot* source, int64_t k, int64_t depth);
  Local fetch_row(const Matrix& row, Ring& ring, const Block& block, int64_t element);
  Local as_own(const Receiver& receiver);

  // The same two steps for MX scales, in scales.cpp.
  Slot* stage_scales(const Problem& problem, const Side& side, int64_t k);
  void load_scales_for(const Slot& numbers, const Problem& problem, const Side& side, Slot* source, int64_t k,
                       int64_t depth);

  Core* core_ = nullptr;
  const char* call_ = nullptr;
  Site site_ = {};
  std::array<int64_t, 13> geometry_ = {};
  uint32_t handoffs_ = 0;
  int64_t step_a_ = 1, step_b_ = 1;              // base blocks along K in one copy to L1
  int64_t scale_span_a_ = 0, scale_span_b_ = 0;  // how much of K one copy of scales covers
  Ring a1_, b1_, bias1_, scales1_, scale_a1_, scale_b1_, a2_, b2_, bias2_, sums_;
  std::map<std::tuple<int64_t, int64_t, uint32_t>, uint32_t> own_buffers_;  // by extent and line
  const Problem* owner_ = nullptr;
  BlockTable table_;
};

}  // namespace ascendc_sim
