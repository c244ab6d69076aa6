#include "instructions/library/call.h"

#include "machine/finding.h"

namespace ascendc_sim::library {
namespace {

constexpr int64_t kFloatLanes = kRepeatBytes / sizeof(float);

int64_t unclaimed_from(const Core& core) { return core.pipe.used[static_cast<int>(Hardware::UB)]; }

uint32_t clamped(int64_t bytes) { return std::clamp<int64_t>(bytes, 0, INT32_MAX); }

// Floats become integers as the quantising calls make them: to the nearest, saturating.
template <typename T>
T from_float(float value) {
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    return value != value ? 0 : std::nearbyint(std::clamp<float>(value, Limits::min(), Limits::max()));
  } else {
    return narrow<T>(value);
  }
}

// Sixteen running results, so that the loop uses the host's SIMD.
template <typename Element, typename Combine>
float fold(int64_t count, float identity, Element element, Combine combine) {
  constexpr int kLanes = 16;
  float lanes[kLanes];
  std::fill_n(lanes, kLanes, identity);
  int64_t done = 0;
  for (; done + kLanes <= count; done += kLanes) {
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = combine(lanes[lane], element(done + lane));
  }
  for (int lane = 0; done + lane < count; ++lane) lanes[lane] = combine(lanes[lane], element(done + lane));
  for (int width = kLanes / 2; width > 0; width /= 2) {
    for (int lane = 0; lane < width; ++lane) lanes[lane] = combine(lanes[lane], lanes[lane + width]);
  }
  return lanes[0];
}

}  // namespace

float sum_of(const Row& values, int64_t count) {
  return fold(count, 0, [&](int64_t i) { return values[i]; }, std::plus<float>());
}

float dot(const Row& a, const Row& b, int64_t count) {
  return fold(count, 0, [&](int64_t i) { return a[i] * b[i]; }, std::plus<float>());
}

float max_of(const Row& values, int64_t count) {
  return fold(count, -INFINITY, [&](int64_t i) { return values[i]; }, [](float a, float b) { return maximum(a, b); });
}

Range Operand::bytes_of(int64_t row, int64_t first, int64_t count) const {
  const int64_t begin = access->start + ((grid.rows == 1 ? 0 : row) * grid.pitch + first) * access->element;
  return {begin, begin + count * access->element};
}

Row Operand::load(int64_t row, float absent) const {
  if (access != nullptr && dtype == DType::Float) {
    const auto* first = reinterpret_cast<const float*>(data(row));
    return Row(first, first + grid.columns);
  }
  Row values(grid.columns, absent);
  if (dtype == DType::Half) {
    widen(values.data(), reinterpret_cast<const half*>(data(row)), values.size());
  } else if (access != nullptr) {
    for (int64_t column = 0; column < grid.columns; ++column) values[column] = get(row, column);
  }
  return values;
}

void Operand::store(int64_t row, const Row& values) const {
  if (dtype == DType::Float) {
    std::memcpy(data(row), values.data(), grid.columns * sizeof(float));
  } else if (dtype == DType::Half) {
    narrow(reinterpret_cast<half*>(data(row)), values.data(), grid.columns);
  } else if (access != nullptr) {
    for (int64_t column = 0; column < grid.columns; ++column) set(row, column, values[column]);
  }
}

double Operand::get(int64_t row, int64_t column) const {
  double value = 0;
  with_type(dtype == DType::Bool ? DType::UInt8 : dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (std::is_arithmetic_v<Wide<T>>) value = widen(*reinterpret_cast<const T*>(data(row, column)));
  });
  return value;
}

void Operand::set(int64_t row, int64_t column, double value) const {
  with_type(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (kIsOneOf<T, int8_t, uint8_t, half, bfloat16_t, float>) {
      *reinterpret_cast<T*>(data(row, column)) = from_float<T>(value);
    } else if constexpr (std::is_integral_v<T>) {
      *reinterpret_cast<T*>(data(row, column)) = static_cast<int64_t>(value);
    }
  });
}

Call::Call(const Context& context)
    : instruction(context.name, Instruction::Kind::Vector, PIPE_V, context.site), context_(context) {
  instruction.is_library_call = true;
  instruction.core.registers.mask = {};
  links_.reserve(16);
}

void Call::require(Name parameter, int64_t value, int64_t least, int64_t most) const {
  if (!check_range(instruction, parameter, value, least, most)) stop_core(Stop::Exception);
}

void Call::require_multiple(Name parameter, int64_t value, int64_t unit) const {
  if (value % unit == 0) return;
  Finding("bad-parameter.library-multiple", instruction)
      .with("parameter", parameter)
      .with("value", value)
      .with("unit", unit)
      .with("rounded", round_up(value, unit));
  stop_core(Stop::Exception);
}

void Call::require_matrix(Name rows_name, int64_t rows, Name padded_name, int64_t padded_columns, DType dtype) const {
  require(rows_name, rows, 1, ub_bytes() / kBlockBytes);
  require(padded_name, padded_columns, 1, ub_bytes() / size_of(dtype));
  require_multiple(padded_name, padded_columns, elements_in_a_block(dtype));
}

void Call::check_basic_block(int64_t rows, int64_t columns, int64_t fewest_columns) const {
  if (rows % 8 == 0 && columns % 64 == 0 && fewest_columns <= columns && columns < 2048) return;
  Finding("bad-parameter.library-basic-block", instruction)
      .with("rows", rows)
      .with("columns", columns)
      .with("least", fewest_columns);
}

Operand Call::add(Name role, Use use, const Tensor& tensor, Grid grid) {
  if (tensor.dtype == DType::Other) return {nullptr, nullptr, tensor.dtype, grid};
  require(term("number-of-rows"), grid.rows, 1, ub_bytes());
  const uint32_t element = size_of(tensor.dtype);
  Access& access = instruction.add(role, use, tensor.local, grid.columns * element, element);
  access.rows(grid.rows, grid.pitch * element);
  return {&access, instruction.core.bytes_of(access.memory), tensor.dtype, grid};
}

Operand Call::output(Name role, const Tensor& tensor, Grid grid) { return add(role, Use::Write, tensor, grid); }
Operand Call::input(Name role, const Tensor& tensor, Grid grid) { return add(role, Use::Read, tensor, grid); }

void Call::may_reuse(const Operand& source) {
  if (!context_.reuses_source || source.access->start == instruction.begin()->start) return;
  Access& access = instruction.add(source.access->role, Use::Write, Local{}, 0, 1) = *source.access;
  access.use = Use::Write;
  access.content = Access::Content::Arbitrary;
  reused_ = &access;
}

void Call::needs_scratch(ScratchSize size, Plan plan) {
  size = {std::min(size.least, size.most), std::max(size.least, size.most)};
  if (size.least == 0) return;
  const Local* given = context_.scratch;
  // These sizes are for chips without registers. With them a call needs less or none, which is not documented.
  if (instruction.core.chip.has_registers) {
    if (given == nullptr || given->bytes_ == 0) return;
    size = {0, std::min<int64_t>(size.most, given->bytes_)};
    plan = {0, 0};
  }
  if (given == nullptr && instruction.core.pipe.object == nullptr) {
    Finding("queue-misuse.library-no-pipe", instruction);
    stop_core(Stop::Exception);
  }
  const int64_t available = given != nullptr ? given->bytes_ : ub_bytes() - unclaimed_from(instruction.core);
  if (available < size.least) {
    Finding(given != nullptr ? "bad-parameter.library-scratch" : "local-overflow.library-scratch", instruction)
        .with("has", available)
        .with("least", size.least)
        .with("most", size.most);
    return;
  }
  if (available < plan.rows * plan.row_bytes) {
    Finding("bad-parameter.library-plan", instruction)
        .with("rows", plan.rows)
        .with("bytes", plan.rows * plan.row_bytes)
        .with("has", available);
  }
  rounds_ = (size.most + available - 1) / available;
  if (given == nullptr) return;
  Access& access = instruction.add("sharedTmpBuffer", Use::Write, *given, std::min<int64_t>(available, size.most), 1);
  access.content = Access::Content::Arbitrary;
  scratch_ = &access;
}

void Call::may_share(const Operand& output, Operands inputs) {
  for (const Operand& input : inputs) shared_.emplace_back(output.access, input.access);
}

void Call::link(Operands outputs, Operands inputs, int64_t columns) {
  for (const Operand& output : outputs) {
    for (const Operand& input : inputs) {
      if (output && input) links_.push_back({output, input, columns});
    }
  }
}

void Call::by_element(Operands outputs, Operands inputs) { link(outputs, inputs, 0); }
void Call::by_row(Operands outputs, Operands inputs, int64_t columns) { link(outputs, inputs, columns); }

void Call::list_dependencies(const Instruction::Dependency& depends) const {
  for (const auto& [output, input, columns] : links_) {
    const int64_t common = std::min(output.grid.columns, input.grid.columns);
    for (int64_t row = 0; row < std::max(output.grid.rows, input.grid.rows); ++row) {
      if (columns == 0) {
        depends(output.bytes_of(row, 0, common), *input.access, input.bytes_of(row, 0, common));
        continue;
      }
      // As many elements on both sides would be paired one to one, so such a read is told in two parts.
      const Range written = output.bytes_of(row, 0, output.grid.columns);
      const int64_t first_part = written.size() / instruction.begin()->element == columns ? columns / 2 : 0;
      if (first_part > 0) depends(written, *input.access, input.bytes_of(row, 0, first_part));
      depends(written, *input.access, input.bytes_of(row, first_part, columns - first_part));
    }
  }
  if (also_depends) also_depends(depends);
}

void Call::check_overlaps() const {
  for (const Access* a = instruction.begin(); a != instruction.end(); ++a) {
    for (const Access* b = a + 1; b != instruction.end(); ++b) {
      if (!a->contained || !b->contained || !a->hull.overlaps(b->hull) || a == reused_ || b == reused_) continue;
      if (!a->writes() && !b->writes()) continue;
      const bool may_share = std::find(shared_.begin(), shared_.end(), std::pair(a, b)) != shared_.end();
      if (may_share && a->start == b->start) continue;
      Finding("bad-parameter.library-overlap", instruction)
          .with("role", a->role)
          .with("other", b->role)
          .with("buffer", *a->buffer);
      return;
    }
  }
}

bool Call::issue(const Operand& main, Work work) {
  // Narrower data is widened to float on the way in and narrowed on the way out.
  const uint32_t casts = main.access->element < sizeof(float) ? 2 : 0;
  const int64_t repeats = clamped((main.grid.rows * main.grid.columns + kFloatLanes - 1) / kFloatLanes);
  instruction.repeats = {static_cast<uint32_t>(repeats), kFloatLanes, kFloatLanes, {~uint64_t{0}, 0}};
  const float documented = work.cycles + casts + work.cycles_per_row * main.grid.rows / repeats;
  instruction.cycles_per_repeat = documented * instruction.core.chip.cost.library_conflicts;
  instruction.steps = (work.steps + casts) * rounds_;
  const std::function<void(const Instruction::Dependency&)> dependencies = [this](const auto& depends) {
    list_dependencies(depends);
  };
  instruction.dependencies = &dependencies;
  const bool possible = instruction.issue();
  instruction.dependencies = nullptr;
  check_overlaps();
  return possible;
}

void pop_stack_buffer(Local& tensor, TPosition position, Site site) {
  GetTPipePtr(site);  // which stops a core that has none
  const Hardware memory = memory_of(position);
  const int64_t used = core_at(site).pipe.used[static_cast<int>(memory)];
  declare_static(tensor, position, used, spec_of(memory).bytes - used, site);
}

}  // namespace ascendc_sim::library
