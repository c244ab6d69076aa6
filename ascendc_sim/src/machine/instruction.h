// An instruction as listeners see it: a pipe, a source line, and the address ranges that it touches.
#pragma once

#include <functional>
#include <numeric>

#include "ascendc_sim/mask.h"
#include "base/state_at.h"
#include "machine/calls.h"
#include "machine/launch.h"

namespace ascendc_sim {

enum class Use : uint8_t { Read, Write, Atomic };

// One operand. Addresses count from the start of the on-chip memory, or of the allocation.
struct Access {
  // Where the bytes of a write come from: the instruction's sources, a given value, or nowhere in particular.
  enum class Content : uint8_t { Derived, Given, Arbitrary };

  // One stretch of global memory, which Instruction::add goes on to change.
  Access(Name as, Use how, int64_t address, int64_t bytes, uint32_t element_bytes)
      : role(as),
        use(how),
        element(element_bytes),
        start(address),
        hull{address, address + bytes},
        row_bytes(bytes),
        pitch(bytes) {}

  Name role;
  Use use;
  Content content = Content::Derived;
  Hardware memory = Hardware::GM;
  bool bypasses_l2 = false;
  bool contained = false;  // inside its buffer or allocation; set by issue()
  bool off_lane = false;   // of a lanewise instruction: no source with lanes of its own, but selMask, or dst read back
  DType dtype = DType::Other;  // of an on-chip operand
  uint32_t element;
  uint32_t alignment = 1;
  Stride stride = {1, 8};  // of a vector operand
  Buffer* buffer = nullptr;
  Allocation* allocation = nullptr;
  int64_t start;  // the tensor's own address
  Range hull;

  // The bytes touched, in the order of the elements: `count` rows, or `count` listed ranges.
  uint32_t count = 1;
  int64_t row_bytes;
  int64_t pitch;
  const Range* list = nullptr;

  bool is_global() const { return memory == Hardware::GM; }
  bool writes() const { return use != Use::Read; }

  int64_t bytes() const {
    if (list == nullptr) return count == 1 ? hull.size() : count * row_bytes;
    return std::accumulate(list, list + count, int64_t{0}, [](int64_t sum, Range each) { return sum + each.size(); });
  }

  Access& rows(uint32_t rows, int64_t start_to_start);
  Access& ranges(const std::vector<Range>& listed);

  template <typename Visit>
  [[gnu::always_inline]] void for_each_range(Visit visit) const {
    // One stretch is by far the commonest case, and a loop's set-up would double its cost.
    if (__builtin_expect(count == 1, 1)) return void(visit(hull));
    for_each_of_many(visit);
  }

 private:
  template <typename Visit>
  [[gnu::noinline]] void for_each_of_many(Visit visit) const {
    for (int64_t i = 0; i < count; ++i) {
      visit(list != nullptr ? list[i] : Range{hull.begin + i * pitch, hull.begin + i * pitch + row_bytes});
    }
  }
};

// How a matrix lies in an on-chip operand: in blocks of columns, and in bands of 16 rows. Distances are bytes.
struct MatrixLayout {
  int64_t rows = 0, columns = 0;
  int64_t row_pitch = 0, band_pitch = 0;
  int64_t block_columns = 0, block_pitch = 0;
  DType dtype = DType::Other;
  bool is_transposed = false;  // its rows are the columns of the matrix that is meant
};

// The lanes that a vector instruction computes.
struct Repeats {
  uint32_t count;
  uint32_t lanes;       // in one repeat
  uint32_t last_lanes;  // in the last one, which a count may cut short
  uint64_t mask[2];

  // Without a mask, every lane counts.
  int64_t enabled_lanes() const {
    const int64_t each =
        (mask[0] | mask[1]) != 0 ? __builtin_popcountll(mask[0]) + __builtin_popcountll(mask[1]) : lanes;
    return count == 0 ? 0 : (count - 1) * each + std::min<int64_t>(each, last_lanes);
  }

  bool enables(uint32_t repeat, uint32_t lane) const {
    return (mask[lane / 64] >> lane % 64 & 1) != 0 && (repeat + 1 < count || lane < last_lanes);
  }
};

inline int64_t address_of_lane(const Access& operand, uint32_t repeat, uint32_t lane) {
  const int64_t byte = lane * operand.element;
  const int64_t block = int64_t{repeat} * operand.stride.repeat + byte / kBlockBytes * operand.stride.block;
  return operand.start + block * kBlockBytes + byte % kBlockBytes;
}

class Instruction {
 public:
  // Register is a RegisterWork. Print looks at memory without being part of the computation.
  // ThreadsAlone is of a SIMT kernel, in which no pipe could race with the threads.
  enum class Kind : uint8_t { Scalar, Copy, Vector, Cube, Threads, ThreadsAlone, Register, Print };

  // Says that `written` bytes of the first access are computed from `read` bytes of another access.
  // False if that cannot matter, whatever is computed from them.
  using Dependency = std::function<bool(Range written, const Access& source, Range read)>;

  [[gnu::always_inline]] Instruction(const char* call, Kind what, pipe_t on, Site at)
      : core(core_at(at)), name(call), kind(what), pipe(on), site(at), origin(core.launch->origin_of(call, at)) {
    visit = state_at(core.visits, origin)++;
    if (__builtin_expect(visit == 0, 0)) require_call(core, call, at);
  }

  // The destination, if there is one, comes first.
  Access& add(Name role, Use use, const Local& tensor, int64_t bytes, uint32_t element) {
    Access& access = *new (&accesses_[count_++]) Access(role, use, tensor.address_, bytes, element);
    const bool has_buffer = tensor.buffer_ != 0 && tensor.buffer_ < core.buffers.size();
    access.buffer = has_buffer ? &core.buffers[tensor.buffer_] : nullptr;
    access.memory = has_buffer ? access.buffer->memory : Hardware::UB;
    access.dtype = tensor.dtype_;
    access.alignment = pipe == PIPE_S ? 1 : core.chip.spec_of(access.memory).alignment;
    is_on_chip = true;
    return access;
  }

  Access& add(Name role, Use use, const Global& tensor, int64_t bytes, uint32_t element) {
    const uint64_t base = tensor.allocation_ != nullptr ? reinterpret_cast<uint64_t>(tensor.allocation_->base) : 0;
    Access& access = *new (&accesses_[count_++]) Access(role, use, tensor.address_ - base, bytes, element);
    access.allocation = tensor.allocation_;
    access.bypasses_l2 = tensor.bypasses_l2_;
    access.alignment = element;
    if (access.allocation != nullptr && access.allocation->launch != core.launch->serial)
      core.launch->operand_for(*access.allocation);
    if (std::exchange(global, &access) != nullptr) std::abort();
    return access;
  }

  // The only operand of a scalar load or store.
  template <typename Tensor>
  [[gnu::always_inline]] Access& add_elements(Use use, const Tensor& first, uint32_t bytes_of_each) {
    Access& access = add(term("the-tensor"), use, first, elements * bytes_of_each, bytes_of_each);
    access.content = Access::Content::Given;
    access.alignment = 1;
    return access;
  }

  // Announces the instruction. False if it cannot be carried out, because it leaves the simulator's memory.
  bool issue();

  uint8_t* data(const Access& access) const {
    return (access.is_global() ? access.allocation->base : core.bytes_of(access.memory)) + access.start;
  }
  // Inside an allocation, and in a way that concerns the pipes.
  bool works_on_global_memory() const { return global != nullptr && global->contained && kind < Kind::ThreadsAlone; }
  bool is_of_threads() const { return kind == Kind::Threads || kind == Kind::ThreadsAlone; }
  const Access* begin() const { return accesses_; }
  const Access* end() const { return accesses_ + count_; }

  Core& core;
  const char* name;
  Kind kind;
  pipe_t pipe;
  Site site;
  uint32_t origin;
  uint32_t visit;  // how often this core came here before: in a tile loop, the tile
  uint32_t time = 0;
  uint32_t elements = 1;  // of a scalar one: a streak stands for that many visits, to consecutive elements
  bool is_library_call = false;
  const Access* global = nullptr;  // no instruction has two operands in global memory
  bool is_on_chip = false;         // it has an operand there

  // The work of a vector or cube instruction, for the cost model.
  static constexpr float kListedCycles = -1;  // as the chip lists them under the name of the call
  Repeats repeats = {};
  float cycles_per_repeat = 1;
  uint32_t steps = 1;            // the instructions that a composite call stands for: each has to start up
  int64_t products = 0;          // of a cube instruction
  bool lanewise = false;         // each lane of the result comes from the same lane of the sources
  bool ignores_sources = false;  // as an integer times 0 does

  // Lists what depends on what. Without it, the k-th element written depends on the k-th of each source.
  // It is only called when a source holds never-written data.
  const std::function<void(const Dependency&)>* dependencies = nullptr;

  // Of the first accesses, where they hold fractals.
  const std::array<MatrixLayout, 3>* matrices = nullptr;

 private:
  // Each is built in place when it is added: zeroing or copying them costs a tenth of a small-tile kernel's time.
  union {
    Access accesses_[10];
  };
  uint32_t count_ = 0;
};

// The wait that the device compiler adds before the scalar unit uses what a pipe has worked on.
void auto_sync(Core& core, pipe_t awaited, const char* call, Site site);

// Reports a parameter outside its documented range.
bool check_range(const Instruction& instruction, Name parameter, int64_t value, int64_t least, int64_t most);

}  // namespace ascendc_sim
