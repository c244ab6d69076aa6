#include "matmul/engine.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kMostSlotsInL1 = 32;
static_assert(2 * kMostSlotsInL1 + 14 <= Handoff::kMatmuls);

// Whole blocks of an NZ matrix in global memory, which has the layout of L1 already.
void copy_fractals(const Local& dst, const Global& src, uint32_t element, int64_t rows, int64_t columns,
                   int64_t src_rows, Site site) {
  Instruction copy("DataCopy", Instruction::Kind::Copy, PIPE_MTE2, site);
  const int64_t bytes = rows * kBlockBytes, dst_pitch = round_up(rows, kFractalRows) * kBlockBytes;
  const Access& to = copy.add("dst", Use::Write, dst, bytes, element).rows(columns, dst_pitch);
  const Access& from = copy.add("src", Use::Read, src, bytes, element).rows(columns, src_rows * kBlockBytes);
  if (!copy.issue()) return;
  for (int64_t column = 0; column < columns; ++column)
    std::memcpy(copy.data(to) + column * dst_pitch, copy.data(from) + column * src_rows * kBlockBytes, bytes);
}

// An access beyond the simulator's memory has been reported. Going on would only repeat it, perhaps for hours.
void stop_after_fault(const Core& core) {
  if (core.launch->device_error != 0) stop_core(Stop::Exception);
}

float scalar_cycles_of_a_step(const Problem& problem, const CostConstants& cost) {
  if (problem.spec->constants.baseK > 0) return cost.matmul_constant_step;
  return problem.config().doMultiDataLoad || problem.config().doSpecialMDL ? cost.matmul_many_step : cost.matmul_step;
}

}  // namespace

void order_pipes(Core& core, pipe_t first, pipe_t second, const char* call, Site site, bool streams) {
  const Handoff handoff{Handoff::kFirstOfMatmul, first, second, call, site, streams};
  emit<Topic::Sync>(&Listener::signal, core, handoff);
  emit<Topic::Sync>(&Listener::wait, core, handoff);
}

Engine::Ring Engine::make_ring(Name label, TPosition position, int64_t address, int64_t count, int64_t bytes,
                               pipe_t producer, pipe_t consumer, Site site) {
  Ring ring{producer, consumer};
  if (count * bytes == 0) return ring;
  Local memory;
  declare_static(memory, position, address, count * bytes, site);
  core_->buffers[memory.buffer_].label = label;
  for (int64_t i = 0; i < count; ++i)
    ring.slots.push_back({advanced(memory, i * bytes), Handoff::kFirstOfMatmul + ++handoffs_});
  return ring;
}

// Objects take turns with the core's memories. L1 is used from the top, above the kernel's own buffers.
void Engine::arrange(const Problem& problem) {
  const TCubeTiling& tiling = problem.tiling;
  const DType dtype = problem.spec->a.dtype;
  const int64_t bits = bits_of(dtype), c0 = c0_of(dtype), m = tiling.baseM, n = tiling.baseN, k = tiling.baseK;
  const bool loads_many = (problem.config().doMultiDataLoad || problem.config().doSpecialMDL) && k % c0 == 0;
  const auto step_of = [&](const Matrix& matrix, CopyBlockIn callback, int64_t step) {
    return matrix.resident.buffer_ != 0 ? 0 : loads_many && callback == nullptr ? step : 1;
  };
  int64_t step_a = step_of(problem.a, problem.spec->copy_a, tiling.stepKa);
  int64_t step_b = step_of(problem.b, problem.spec->copy_b, tiling.stepKb);
  const int64_t bias_bytes = problem.bias.is_set ? n * 4 : 0, scale_bytes = problem.scales.is_set ? n * 8 : 0;
  const int64_t used = core_->pipe.used[static_cast<int>(Hardware::L1)];
  const bool own_sums = problem.spec->c.position != TPosition::CO1;
  // Its two low bytes say how many times more of K the scales in L1 cover than the numbers there.
  const int64_t scale_factors = problem.spec->is_mx() ? tiling.mxTypePara & 0x7F7F : -1;
  const std::array<int64_t, 13> geometry = {
      bits,           m,          n,           k,    step_a,   step_b,       tiling.depthA1,
      tiling.depthB1, bias_bytes, scale_bytes, used, own_sums, scale_factors};
  if (std::exchange(geometry_, geometry) == geometry) return;
  if (std::exchange(handoffs_, 0) != 0) pipe_barrier(PIPE_ALL, site_);

  const int64_t unit = std::max(kFractalRows, c0);
  const auto chunk_bytes = [&](int64_t outer, int64_t step) {
    return round_up(outer, unit) * round_up(step * k, unit) * bits / 8;
  };
  int64_t slots_a = std::clamp<int64_t>(tiling.depthA1 / std::max<int64_t>(step_a, 1), 1, kMostSlotsInL1);
  int64_t slots_b = std::clamp<int64_t>(tiling.depthB1 / std::max<int64_t>(step_b, 1), 1, kMostSlotsInL1);
  int64_t top = spec_of(Hardware::L1).bytes;
  const auto scale_span = [&](int64_t step, int64_t factor) {
    return scale_factors < 0 ? 0 : std::max<int64_t>(step, 1) * std::max<int64_t>(factor, 1) * k;
  };
  const auto bytes_in_l1 = [&] {
    scale_span_a_ = scale_span(step_a, scale_factors & 0x7F);
    scale_span_b_ = scale_span(step_b, scale_factors >> 8);
    return used + slots_a * chunk_bytes(m, step_a) + slots_b * chunk_bytes(n, step_b) + bias_bytes + scale_bytes +
           2 * (m * scale_span_a_ + n * scale_span_b_) / kScaledTogether;
  };
  while (bytes_in_l1() > top) {
    int64_t& largest = *std::max({&slots_a, &slots_b, &step_a, &step_b}, [](auto x, auto y) { return *x < *y; });
    if (largest == 1) require_room(term("one-block-each"), bytes_in_l1(), Hardware::L1, site_);
    --largest;
  }
  step_a_ = step_a;
  step_b_ = step_b;

  const Site site = problem.made_at;
  const auto in_l1 = [&](Name label, TPosition position, int64_t count, int64_t bytes, pipe_t consumer) {
    top -= count * bytes;
    return make_ring(label, position, top, count, bytes, PIPE_MTE2, consumer, site);
  };
  a1_ = in_l1(term("matmul-a"), TPosition::A1, slots_a, chunk_bytes(m, step_a), PIPE_MTE1);
  b1_ = in_l1(term("matmul-b"), TPosition::B1, slots_b, chunk_bytes(n, step_b), PIPE_MTE1);
  bias1_ = in_l1(term("matmul-bias"), TPosition::C1, 1, bias_bytes, PIPE_MTE1);
  scales1_ = in_l1(term("matmul-scales"), TPosition::C1, 1, scale_bytes, PIPE_FIX);
  scale_a1_ = in_l1(term("matmul-scales"), TPosition::A1, 2, m * scale_span_a_ / kScaledTogether, PIPE_MTE1);
  scale_b1_ = in_l1(term("matmul-scales"), TPosition::B1, 2, n * scale_span_b_ / kScaledTogether, PIPE_MTE1);
  const auto in_l0 = [&](Name label, TPosition position, int32_t copies, int64_t bytes, pipe_t producer,
                         pipe_t consumer) {
    const bool doubled = copies == 2 && 2 * bytes <= spec_of(memory_of(position)).bytes;
    return make_ring(label, position, 0, doubled ? 2 : 1, bytes, producer, consumer, site);
  };
  a2_ = in_l0(term("matmul-a"), TPosition::A2, tiling.dbL0A, m * ceil_div(k, c0) * kBlockBytes, PIPE_MTE1, PIPE_M);
  b2_ = in_l0(term("matmul-b"), TPosition::B2, tiling.dbL0B, n * ceil_div(k, c0) * kBlockBytes, PIPE_MTE1, PIPE_M);
  bias2_ = in_l0(term("matmul-bias"), TPosition::C2, 1, bias_bytes, PIPE_MTE1, PIPE_M);
  // A partial sum stays where it is, also when the bias is dropped between its parts.
  const size_t turn = sums_.turn;
  sums_ = in_l0(term("matmul-c"), TPosition::CO1, tiling.dbL0C, own_sums ? m * n * 4 : 0, PIPE_M, PIPE_FIX);
  sums_.turn = turn < sums_.slots.size() ? turn : 0;
}

Engine::Slot& Engine::claim(Ring& ring) {
  ring.turn = (ring.turn + 1) % ring.slots.size();
  Slot& slot = ring.slots[ring.turn];
  if (std::exchange(slot.in_use, false))
    emit<Topic::Sync>(&Listener::wait, *core_,
                      Handoff{slot.handoff, ring.consumer, ring.producer, call_, site_, ring.streams});
  return slot;
}

void Engine::release(const Ring& ring, Slot& slot) {
  slot.in_use = true;
  emit<Topic::Sync>(&Listener::signal, *core_,
                    Handoff{slot.handoff, ring.consumer, ring.producer, call_, site_, ring.streams});
}

// Brings a stretch of K into L1, unless it is still there.
Engine::Slot& Engine::fetch(const Problem& problem, const Side& side, int64_t k, int64_t depth) {
  Ring& ring = side.is_a ? a1_ : b1_;
  const std::tuple content{side.matrix.version, side.outer, k};
  for (Slot& slot : ring.slots) {
    if (slot.content == content) return slot;
  }
  Slot& slot = claim(ring);
  slot.content = content;

  const TCubeTiling& tiling = problem.tiling;
  const DType dtype = slot.memory.dtype_ = side.spec.dtype;
  const bool inner_k = side.k_is_inner();
  const int64_t row = inner_k ? side.outer : k, rows = inner_k ? side.outer_size : depth;
  const int64_t column = inner_k ? k : side.outer, columns = inner_k ? depth : side.outer_size;
  const auto [whole_outer, whole_k] = problem.shape_of(side.matrix, side.is_a);
  const int64_t bits = bits_of(dtype), c0 = c0_of(dtype);
  if (side.callback != nullptr) {
    const int outer = side.outer / (side.is_a ? tiling.baseM : tiling.baseN), deep = k / tiling.baseK;
    const AscendC::LocalTensor<int8_t> block(Untyped(), slot.memory);
    const auto* origin = reinterpret_cast<const void*>(side.matrix.global.address_);
    side.is_a ? side.callback(block, origin, outer, deep, side.outer_size, depth, problem.callback_info,
                              problem.callback_data)
              : side.callback(block, origin, deep, outer, depth, side.outer_size, problem.callback_info,
                              problem.callback_data);
  } else if (side.spec.format == CubeFormat::NZ) {
    const int64_t height = round_up(inner_k ? whole_outer : whole_k, kFractalRows);
    copy_fractals(slot.memory, advanced(side.matrix.global, (column / c0 * height + row) * kBlockBytes), size_of(dtype),
                  rows, ceil_div(columns, c0), height, site_);
  } else {
    const int64_t width = round_up(inner_k ? whole_k : whole_outer, side.matrix.is_one_share ? c0 : 1);
    const int64_t pitch = side.matrix.pitch > 0 ? side.matrix.pitch : width;
    copy_to_nz(slot.memory, advanced(side.matrix.global, (row * pitch + column) * bits / 8), size_of(dtype),
               NdToNz{rows, ceil_div(columns * bits, 8), pitch * bits / 8, round_up(rows, kFractalRows) * kBlockBytes},
               site_);
  }
  order_pipes(*core_, PIPE_MTE2, PIPE_MTE1, call_, site_);
  return slot;
}

// Makes sure that L1 holds the base block at `k`. Null for a matrix that the kernel has put there.
Engine::Slot* Engine::stage(const Problem& problem, const Side& side, int64_t k) {
  const int64_t span = span_of(problem, side);
  if (span == 0) return nullptr;
  const int64_t first_k = k / span * span;
  return &fetch(problem, side, first_k, std::min(span, problem.tiling.singleCoreK - first_k));
}

// Brings one base block into L0A or L0B.
Engine::Slot& Engine::load(const Problem& problem, const Side& side, const Slot* source, int64_t k, int64_t depth) {
  const TCubeTiling& tiling = problem.tiling;
  const int64_t span = span_of(problem, side);
  const bool resident = source == nullptr, inner_k = side.k_is_inner();

  // What L1 holds, and where the block lies in that.
  const int64_t first_k = resident ? 0 : k / span * span;
  const int64_t held_k = resident ? tiling.singleCoreK : std::min(span, tiling.singleCoreK - first_k);
  const int64_t held_outer = !resident ? side.outer_size : side.is_a ? tiling.singleCoreM : tiling.singleCoreN;
  const int64_t outer = resident ? side.outer : 0, height = round_up(inner_k ? held_outer : held_k, kFractalRows);
  const int64_t row = inner_k ? outer : k - first_k, column = inner_k ? k - first_k : outer;

  const int64_t c0 = c0_of(side.spec.dtype);
  table_.rows = inner_k ? side.outer_size : depth;
  table_.columns = inner_k ? depth : side.outer_size;
  table_.runs.clear();
  for (int64_t i = 0; i * c0 < table_.columns; ++i)
    table_.add({0, i, table_.rows, ((column / c0 + i) * height + row) * kBlockBytes});
  Slot& slot = claim(side.is_a ? a2_ : b2_);
  slot.memory.dtype_ = side.spec.dtype;
  load_matrix(slot.memory, resident ? side.matrix.resident : source->memory, side.spec.dtype, table_, !inner_k, 1,
              site_);
  return slot;
}

// The part of the bias, or of the scales, that a block needs, in L1.
Local Engine::fetch_row(const Matrix& row, Ring& ring, const Block& block, int64_t element) {
  Slot& slot = claim(ring);
  if (row.resident.buffer_ != 0) return advanced(row.resident, block.column * element);
  const int64_t bytes = block.columns * element;
  copy_to_nz(slot.memory, advanced(row.global, block.column * element), element, NdToNz{1, bytes, bytes, kBlockBytes},
             site_);
  order_pipes(*core_, PIPE_MTE2, ring.consumer, call_, site_);
  return slot.memory;
}

void Engine::multiply(const Problem& problem, const Block& block, bool accumulates, const Local* results,
                      const char* call, Site site) {
  std::tie(core_, call_, site_) = std::tuple(&core_at(site), call, site);
  owner_ = &problem;
  if (block.rows == 0) return;
  arrange(problem);
  sums_.streams = problem.config().enUnitFlag;
  const MatmulSpec& spec = *problem.spec;
  const Local sums = results != nullptr ? *results : accumulates ? sums_.slots[sums_.turn].memory : claim(sums_).memory;

  Slot* bias = nullptr;
  if (problem.bias.is_set && !accumulates && block.k_begin == 0) {
    const int64_t element = size_of(spec.bias.dtype);
    bias1_.slots[0].memory.dtype_ = spec.bias.dtype;
    const Local row = fetch_row(problem.bias, bias1_, block, element);
    bias = &claim(bias2_);
    bias->memory.dtype_ = sum_type_of(spec.a.dtype);
    copy_to_table(bias->memory, row, element, round_up(block.columns * element, kBlockBytes), element == 2, site);
    release(bias1_, bias1_.slots[0]);
  }

  CubeRegisters& registers = cube_registers(site);
  const std::pair modes{registers.hf32, registers.hf32_ties_to_zero};
  if (problem.hf32) std::tie(registers.hf32, registers.hf32_ties_to_zero) = std::pair(true, problem.hf32_ties_to_zero);
  const Side left{problem.a, spec.a, spec.copy_a, true, block.row, block.rows};
  const Side right{problem.b, spec.b, spec.copy_b, false, block.column, block.columns};
  for (int64_t k = block.k_begin; k < block.k_end; k += problem.tiling.baseK) {
    const int64_t depth = std::min<int64_t>(problem.tiling.baseK, block.k_end - k);
    emit<Topic::Sync>(&Listener::scalar_work, *core_, scalar_cycles_of_a_step(problem, core_->chip.cost));
    // The published times of one L1 buffer are the sum of both copies and both loads, so no load starts earlier.
    Slot *a_in_l1 = stage(problem, left, k), *b_in_l1 = stage(problem, right, k);
    Slot *a_scales = stage_scales(problem, left, k), *b_scales = stage_scales(problem, right, k);
    Slot &a = load(problem, left, a_in_l1, k, depth), &b = load(problem, right, b_in_l1, k, depth);
    load_scales_for(a, problem, left, a_scales, k, depth);
    load_scales_for(b, problem, right, b_scales, k, depth);
    if (a_in_l1 != nullptr) release(a1_, *a_in_l1);
    if (b_in_l1 != nullptr) release(b1_, *b_in_l1);
    order_pipes(*core_, PIPE_MTE1, PIPE_M, call, site);
    const bool from_zero = k == block.k_begin && !accumulates && bias == nullptr;
    mmad_fractals(sums, a.memory, b.memory, bias != nullptr ? &bias->memory : nullptr,
                  {spec.a.dtype, spec.b.dtype, spec.is_mx()},
                  AscendC::MmadParams(block.rows, block.columns, depth, 0, false, from_zero), site);
    pipe_barrier(PIPE_M, site);
    release(a2_, a);
    release(b2_, b);
    if (bias != nullptr) release(bias2_, *std::exchange(bias, nullptr));
    stop_after_fault(*core_);
  }
  std::tie(registers.hf32, registers.hf32_ties_to_zero) = modes;
}

// The cube core gets a buffer like the vector core's, so that an overrun names the kernel's own.
Local Engine::as_own(const Receiver& receiver) {
  Buffer buffer = receiver.core->buffers[receiver.tensor.buffer_];
  const auto [found, is_new] =
      own_buffers_.try_emplace({buffer.extent.begin, buffer.extent.end, buffer.made_at.line}, core_->buffers.size());
  if (is_new) {
    buffer.owner = Buffer::Owner::TBuf;
    buffer.queue = 0;
    core_->add_buffer(buffer).ordinal = buffer.ordinal;
  }
  Local tensor = receiver.tensor;
  tensor.buffer_ = found->second;
  return tensor;
}

void Engine::store(const Problem& problem, const Block& block, std::initializer_list<Part> parts, const char* call,
                   Site site) {
  std::tie(call_, site_) = std::tuple(call, site);
  if (block.rows == 0) return;
  const MatrixSpec& c = problem.spec->c;
  const DType from = sum_type_of(problem.spec->a.dtype);
  const bool is_nz = c.format == CubeFormat::NZ;
  const int64_t width = problem.c_fractal_width(), element = problem.c_element();
  const int64_t unit = is_nz ? width : c.format == CubeFormat::ND_ALIGN ? kBlockBytes / element : 1;
  const Drain::Layout layout = is_nz                                  ? Drain::Layout::NZ
                               : c.format == CubeFormat::COLUMN_MAJOR ? Drain::Layout::DN
                                                                      : Drain::Layout::ND;
  Drain how{c.dtype,
            from,
            layout,
            0,
            0,
            round_up(block.rows, kFractalRows),
            0,
            is_nz ? width * element : element,
            quant_mode_for(c.dtype, from, problem.scale || problem.scales.is_set),
            problem.scale.value_or(0)};
  how.splits_channels = problem.config().isEnableChannelSplit;
  how.target = Drain::Target::UB;
  Local all_scales;
  const bool per_column = problem.scales.is_set && how.mode >= DEQF16;
  if (per_column) {
    if (scales1_.slots.empty()) refuse_order("Iterate", "SetQuantVector", site);
    all_scales = fetch_row(problem.scales, scales1_, block, sizeof(uint64_t));
    how.mode = static_cast<QuantMode_t>(how.mode + 1);
  }

  order_pipes(*core_, PIPE_M, PIPE_FIX, call, site, sums_.streams);
  const Registers modes = core_->registers;
  Slot& sums = sums_.slots[sums_.turn];
  for (const Part& part : parts) {
    const Destination& to = part.to;
    const Local src = advanced(sums.memory, (part.column / kFractalRows * how.src_stride + part.row) * kResultRowBytes);
    const Local scales = advanced(all_scales, part.column * sizeof(uint64_t));
    how.scales = per_column ? &scales : nullptr;
    how.rows = part.rows;
    how.columns = round_up(part.columns, std::min(unit, kFractalRows));
    how.dst_stride = to.pitch;
    if (to.atomic != 0) set_atomic(static_cast<Atomic>(to.atomic), c.dtype, site);
    if (to.receiver == nullptr) {
      drain("Fixpipe", to.origin, src, how, site);
      continue;
    }
    how.sub_block = to.receiver->core->sub_block;
    drain("Fixpipe", advanced(as_own(*to.receiver), to.origin.address_), src, how, site);
  }
  core_->registers = modes;
  pipe_barrier(PIPE_FIX, site);
  release(sums_, sums);
  if (per_column) release(scales1_, scales1_.slots[0]);
  stop_after_fault(*core_);
}

}  // namespace ascendc_sim
