// The Matmul calls that compute: Iterate and GetTensorC, IterateAll, and the batch forms.
#include "machine/finding.h"
#include "matmul/object.h"

namespace ascendc_sim {
namespace {

using Role = MatmulObject::Role;

void check_output(const MatmulObject& object, const MatmulOutput& output, const char* call, Site site) {
  const TPosition position = object.spec->c.position;
  if (position == TPosition::CO1 || (output.local != nullptr && position == TPosition::GM)) {
    Finding("bad-parameter.matmul-position", site)
        .with("call", call)
        .with("given", output.local != nullptr ? "LocalTensor" : "GlobalTensor")
        .with("position", name_of(position));
    stop_core(Stop::Exception);
  }
  if (output.local != nullptr && memory_of(core_at(site), *output.local) == Hardware::L1)
    refuse_as_not_simulated(term("matmul-into-tscm"), site);
  if (output.local != nullptr && object.role == Role::Direct && !current_chip().is_coupled) {
    Finding("unsupported.matmul-without-vector", site).with("call", call);
    stop_core(Stop::Exception);
  }
  if (output.atomic > 3 || (output.atomic != 0 && output.local != nullptr)) {
    Finding("bad-parameter.range", site)
        .with("call", call)
        .with("parameter", "enAtomic")
        .with("value", int{output.atomic})
        .with("least", 0)
        .with("most", output.local != nullptr ? 0 : 3);
    stop_core(Stop::Exception);
  }
}

// The last leg of a result's way to the Unified Buffer. The library orders it with the vector work around it.
void receive(const Local& dst, const Global& src, int64_t rows, int64_t row_bytes, int64_t dst_pitch, uint32_t element,
             const char* call, Site site) {
  Instruction copy(call, Instruction::Kind::Copy, PIPE_MTE2, site);
  if (rows * row_bytes == 0) return;
  Access& to = copy.add("dst", Use::Write, dst, row_bytes, element).rows(rows, dst_pitch);
  const Access& from = copy.add("src", Use::Read, src, rows * row_bytes, element);
  if (dst_pitch != row_bytes) to.alignment = element;
  if (to.buffer != nullptr && to.buffer->position != TPosition::VECIN)
    order_pipes(copy.core, PIPE_V, PIPE_MTE2, call, site);
  if (!copy.issue()) return;
  for (int64_t row = 0; row < rows; ++row)
    std::memcpy(copy.data(to) + row * dst_pitch, copy.data(from) + row * row_bytes, row_bytes);
  order_pipes(copy.core, PIPE_MTE2, PIPE_V, call, site);
}

// On Ascend 950 a result goes straight from L0C to the Unified Buffer. A tensor that is not the kernel's to write takes
// the other way, where that is reported.
std::optional<Receiver> receiver_for(const MatmulOutput& output, const char* call, Site site) {
  Core& core = core_at(site);
  if (output.local == nullptr || !core.chip.has_950_cube() || memory_of(core, *output.local) != Hardware::UB)
    return std::nullopt;
  const Buffer& buffer = core.buffers[output.local->buffer_];
  if (buffer.state != Buffer::State::Held) return std::nullopt;
  if (buffer.position != TPosition::VECIN) order_pipes(core, PIPE_V, PIPE_MTE2, call, site);
  return Receiver{&core, *output.local};
}

Destination in_tensor_of(const Receiver& receiver, Destination matrix) {
  matrix.receiver = &receiver;
  return matrix;
}

void check_halves(const MatmulObject& object, bool is_possible, const char* call, Site site) {
  const MatmulSpec& spec = *object.spec;
  if (spec.halves == Halves::None) return;
  if (is_possible && spec.a.shared && spec.b.shared && object.role == Role::Client &&
      core_at(site).launch->kernel.vectors_per_block == 2) {
    return;
  }
  Finding("bad-parameter.matmul-halves", site).with("call", call);
  stop_core(Stop::Exception);
}

// Each vector core gets half of the block. The first has the odd row.
void take_half(MatmulObject& object, const Receiver& own, const char* call, Site site) {
  const Block block = *object.summed;
  const bool by_rows = object.spec->halves == Halves::ByRows;
  if (!by_rows && block.columns % (2 * kFractalRows) != 0) refuse_as_not_simulated(term("ragged-halves"), site);
  if (own.core->sub_block == 1) {
    offer_tensor(own, call, site);
    return await_reply(object.line, call, site);
  }
  const Receiver& other = offered_tensor(*own.core, call, site);
  const int64_t rows = by_rows ? ceil_div(block.rows, 2) : block.rows, columns = block.columns / (by_rows ? 1 : 2);
  const Destination half = object.matrix_at({}, rows, columns, 0);
  object.run({call, site, PIPE_MTE2}, [&](Engine& engine) {
    if (!engine.holds_sums_of(object)) refuse_order(call, "Iterate", site);
    accept_offer(call, site);
    engine.store(object, block,
                 {Engine::Part{0, 0, rows, columns, in_tensor_of(own, half)},
                  Engine::Part{by_rows ? rows : 0, by_rows ? 0 : columns, by_rows ? block.rows - rows : rows, columns,
                               in_tensor_of(other, half)}},
                 call, site);
    object.done(*own.core, PIPE_FIX, call, site);
    reply(*other.core, object.line, PIPE_FIX, call, site);
  });
  object.await_replies(object.replies, call, site);
}

void multiply_all(Engine& engine, const Problem& problem, const Destination& c, bool sequential, const char* call,
                  Site site) {
  Global next = c.origin;
  for (int64_t index = 0, count = problem.block_count(); index < count; ++index) {
    const Block block = problem.block(index);
    engine.multiply(problem, block, false, nullptr, call, site);
    engine.store(problem, block,
                 sequential ? problem.matrix_at(next, block.rows, block.columns, c.atomic) : problem.place_of(block, c),
                 call, site);
    next = advanced(next, problem.bytes_of_matrix(block.rows, block.columns));
  }
}

// Every block goes to the kernel's workspace, each with a reply of its own, while the vector core goes on.
void multiply_into_workspace(MatmulObject& object, Site site) {
  if (object.workspace.address_ == 0) refuse_order("Iterate<false>", "SetWorkspace", site);
  const Core& caller = core_at(site);
  object.run({"Iterate", site, PIPE_MTE3}, [&](Engine& engine) {
    Global next = object.workspace;
    for (int64_t index = 0, count = object.block_count(); index < count; ++index) {
      const Block block = object.block(index);
      const int64_t bytes = object.bytes_of_matrix(block.rows, block.columns);
      engine.multiply(object, block, false, nullptr, "Iterate", site);
      engine.store(object, block, object.matrix_at(next, block.rows, block.columns, 0), "Iterate", site);
      object.done(caller, PIPE_FIX, "Iterate", site);
      object.finished.emplace_back(next, bytes);
      next = advanced(next, bytes);
    }
  });
}

// How one matrix of a batch is found. The fields are those of SetALayout.
struct BatchLayout {
  LayoutMode mode;
  int64_t b, s, n, g, d;
  int64_t matrix_elements;

  int64_t pitch() const {
    return mode == LayoutMode::BSNGD ? n * g * d : mode == LayoutMode::SBNGD ? b * n * g * d : 0;
  }
  int64_t offset(int64_t index) const {
    if (pitch() <= 0) return index * matrix_elements;
    return mode == LayoutMode::SBNGD ? index * d : index / (n * g) * s * pitch() + index % (n * g) * d;
  }
};

}  // namespace

void MatmulObject::run(const Request& asked, const std::function<void(Engine&)>& work) {
  if (role == Role::Client) return request(asked, work);
  Core& core = core_at(asked.site);
  core.is_in_matmul = true;
  // On a coupled core, inputs and results in the Unified Buffer still go by way of the passages.
  if (core.chip.is_coupled) {
    order_pipes(core, PIPE_MTE3, PIPE_MTE2, asked.call, asked.site);
    order_pipes(core, PIPE_MTE2, PIPE_FIX, asked.call, asked.site);
  }
  work(core.parts.get<Engine>());
  core.is_in_matmul = false;
}

void MatmulObject::done(const Core& caller, pipe_t after, const char* call, Site site) {
  if (caller.chip.is_coupled && after == PIPE_FIX) {
    for (const pipe_t next : {PIPE_MTE2, PIPE_MTE3}) order_pipes(core_at(site), PIPE_FIX, next, call, site);
  }
  if (role != Role::Client) return;
  reply(caller, line, after, call, site);
  ++replies;
}

void MatmulObject::await_replies(int64_t count, const char* call, Site site) {
  for (; count > 0 && replies > 0; --count, --replies) await_reply(line, call, site);
}

bool MatmulHandle::iterate(bool waits, bool accumulates, const Local* results, Site site) {
  MatmulObject* object = object_of(*this, "Iterate", site);
  if (object == nullptr) return false;
  const Core& caller = core_at(site);
  const bool is_client = object->role == Role::Client;
  check_ready(*object, "Iterate", site);
  if ((results != nullptr) != (spec_->c.position == TPosition::CO1)) {
    Finding("bad-parameter.matmul-position", site)
        .with("call", "Iterate")
        .with("given", results != nullptr ? "LocalTensor" : term("own-result-buffer"))
        .with("position", name_of(spec_->c.position));
    stop_core(Stop::Exception);
  }
  check_halves(*object, waits, "Iterate", site);
  if (results != nullptr && is_client) refuse_as_not_simulated(term("vector-iterate-into-co1"), site);
  if (object->next_block >= object->block_count()) {
    if (is_client) give_up_sums(caller);
    return false;
  }
  if (!waits && is_client) {
    multiply_into_workspace(*object, site);
    object->next_block = object->block_count();
    return true;
  }
  if (accumulates && !object->summed) refuse_order("Iterate(true)", "Iterate(false)", site);
  object->summed = object->block(object->next_block++);
  if (spec_->halves != Halves::None && caller.sub_block == 1) return true;
  object->run({"Iterate", site, PIPE_MTE3, true}, [&](Engine& engine) {
    if (accumulates && !engine.holds_sums_of(*object)) refuse_order("Iterate(true)", "Iterate(false)", site);
    engine.multiply(*object, *object->summed, accumulates, results, "Iterate", site);
    object->done(caller, PIPE_M, "Iterate", site);
  });
  object->await_replies(object->replies, "Iterate", site);
  return true;
}

Global MatmulHandle::block_in_workspace(Site site) {
  MatmulObject* object = object_of(*this, "GetTensorC", site);
  if (object == nullptr) return {};
  if (object->finished.empty()) refuse_order("GetTensorC", "Iterate<false>", site);
  auto [block, bytes] = object->finished.front();
  object->finished.pop_front();
  object->await_replies(object->replies - object->finished.size(), "GetTensorC", site);
  block.bytes_ = bytes;
  return block;
}

void MatmulHandle::take_block(const MatmulOutput& output, Site site) {
  constexpr const char* kCall = "GetTensorC";
  MatmulObject* object = object_of(*this, kCall, site);
  if (object == nullptr) return;
  check_output(*object, output, kCall, site);
  const int64_t element = object->c_element();
  if (!object->finished.empty()) {
    if (output.local == nullptr) refuse_as_not_simulated(term("asynchronous-global-result"), site);
    const Global block = block_in_workspace(site);
    return receive(*output.local, block, 1, block.bytes_, block.bytes_, element, kCall, site);
  }
  if (!object->summed) refuse_order(kCall, "Iterate", site);

  const Core& caller = core_at(site);
  const Block block = *object->summed;
  const TCubeTiling& tiling = object->tiling;
  const int64_t bytes = object->bytes_of_matrix(block.rows, block.columns);
  const std::optional<Receiver> receiver = receiver_for(output, kCall, site);
  check_halves(*object, receiver && output.sequential, kCall, site);
  if (spec_->halves != Halves::None) return take_half(*object, *receiver, kCall, site);
  const Global target = output.local == nullptr ? *output.global
                        : receiver
                            ? Global()
                            : object->passage_of_c.reserve(object->bytes_of_matrix(tiling.baseM, tiling.baseN), site);
  // The block's place in a tensor that holds all of this core's C.
  const Destination place = object->place_of(block, object->matrix_at({}, tiling.singleCoreM, tiling.singleCoreN, 0));
  Destination to = output.local != nullptr || output.sequential
                       ? object->matrix_at(target, block.rows, block.columns, output.atomic)
                       : object->place_of(block, object->whole_c_at(target, output.atomic));
  if (receiver) to = in_tensor_of(*receiver, output.sequential ? to : place);
  object->run({kCall, site, PIPE_MTE2}, [&](Engine& engine) {
    if (!engine.holds_sums_of(*object)) refuse_order(kCall, "Iterate", site);
    engine.store(*object, block, to, kCall, site);
    object->done(caller, PIPE_FIX, kCall, site);
  });
  object->await_replies(object->replies, kCall, site);
  if (output.local == nullptr || receiver) return;
  if (output.sequential) return receive(*output.local, target, 1, bytes, bytes, element, kCall, site);
  const int64_t width = spec_->c.format == CubeFormat::NZ ? object->c_fractal_width() * element : element;
  if (bytes > 0)
    receive(advanced(*output.local, place.origin.address_), target, bytes / (to.pitch * width), to.pitch * width,
            place.pitch * width, element, kCall, site);
}

void MatmulHandle::iterate_all(const MatmulOutput& output, bool waits, bool computes, Site site) {
  constexpr const char* kCall = "IterateAll";
  MatmulObject* object = object_of(*this, kCall, site);
  if (object == nullptr) return;
  const Core& caller = core_at(site);
  const bool is_client = object->role == Role::Client;
  // With both inputs shared, the two vector cores ask for one and the same product.
  if (is_client && spec_->a.shared && spec_->b.shared && caller.sub_block == 1) computes = false;
  if (computes) check_ready(*object, kCall, site);
  check_output(*object, output, kCall, site);

  const int64_t m = object->tiling.singleCoreM, n = object->tiling.singleCoreN, element = object->c_element();
  const int64_t bytes = object->bytes_of_matrix(m, n);
  check_halves(*object, false, kCall, site);
  const std::optional<Receiver> receiver = computes ? receiver_for(output, kCall, site) : std::nullopt;
  const Destination c =
      receiver ? in_tensor_of(*receiver, object->matrix_at({}, m, n, 0))
      : output.local != nullptr
          ? object->matrix_at(object->passage_of_c.reserve(std::min(bytes, ub_bytes() + 1), site), m, n, 0)
          : object->whole_c_at(*output.global, output.atomic);
  if (output.local != nullptr && !receiver && bytes > ub_bytes())
    return receive(*output.local, c.origin, 1, bytes, bytes, element, kCall, site);
  if (is_client && computes && output.local == nullptr && !output.sequential && spec_->c.format != CubeFormat::NZ &&
      spec_->triangle == Triangle::Whole) {
    const bool by_columns = spec_->c.format == CubeFormat::COLUMN_MAJOR;
    compare_with_sibling(caller, *object, c, by_columns ? n : m, (by_columns ? m : n) * element, c.pitch * element,
                         site);
  }
  object->restart();
  object->summed.reset();
  object->run({kCall, site, PIPE_MTE3, false, receiver.has_value()}, [&](Engine& engine) {
    if (computes) multiply_all(engine, *object, c, output.sequential, kCall, site);
    object->done(caller, PIPE_FIX, kCall, site);
  });
  if (waits) object->await_replies(object->replies, kCall, site);
  if (output.local != nullptr && !receiver) receive(*output.local, c.origin, 1, bytes, bytes, element, kCall, site);
}

void MatmulHandle::iterate_batch(const MatmulOutput& output, const MatmulBatch& batch, bool waits, Site site) {
  const char* call = output.global != nullptr ? "IterateBatch" : "IterateNBatch";
  MatmulObject* object = object_of(*this, call, site);
  if (object == nullptr) return;
  check_ready(*object, call, site);
  check_output(*object, output, call, site);
  if (output.global == nullptr && object->workspace.address_ == 0) refuse_order(call, "SetWorkspace", site);
  const int64_t count = std::max(batch.a, batch.b);
  if (batch.a == 0 || batch.b == 0 || count % batch.a != 0 || count % batch.b != 0 || !object->config().doNorm ||
      spec_->a.layout == LayoutMode::NONE || spec_->a.layout != spec_->b.layout) {
    Finding("bad-parameter.matmul-batch", site).with("call", call).with("a", batch.a).with("b", batch.b);
    stop_core(Stop::Exception);
  }

  const TCubeTiling& t = object->tiling;
  const int64_t m = t.singleCoreM, n = t.singleCoreN, k = t.singleCoreK, bits = bits_of(spec_->a.dtype);
  const BatchLayout a{spec_->a.layout,
                      t.ALayoutInfoB,
                      t.ALayoutInfoS,
                      t.ALayoutInfoN,
                      t.ALayoutInfoG,
                      t.ALayoutInfoD,
                      batch.stride_a != 0 ? batch.stride_a : m * k};
  const BatchLayout b{spec_->b.layout,
                      t.BLayoutInfoB,
                      t.BLayoutInfoS,
                      t.BLayoutInfoN,
                      t.BLayoutInfoG,
                      t.BLayoutInfoD,
                      batch.stride_b != 0 ? batch.stride_b : k * n};
  const int64_t element = object->c_element();
  const BatchLayout c{spec_->c.layout,
                      t.CLayoutInfoB,
                      t.CLayoutInfoS1,
                      t.CLayoutInfoN,
                      t.CLayoutInfoG,
                      t.CLayoutInfoS2,
                      object->bytes_of_matrix(m, n) / element};
  const Global results = output.global != nullptr ? *output.global : object->workspace;
  const Core& caller = core_at(site);
  object->summed.reset();
  object->run({call, site, PIPE_MTE3}, [&](Engine& engine) {
    for (int64_t index = 0; index < batch.loops * count; ++index) {
      object->restart();
      Problem one = *object;
      one.a.global = advanced(one.a.global, a.offset(index / (count / batch.a)) * bits / 8);
      one.b.global = advanced(one.b.global, b.offset(index / (count / batch.b)) * bits / 8);
      std::tie(one.a.pitch, one.b.pitch) = std::pair(a.pitch(), b.pitch());
      if (one.config().isBiasBatch) one.bias.global = advanced(one.bias.global, index * n * size_of(spec_->bias.dtype));
      const Global origin = advanced(results, c.offset(index) * element);
      multiply_all(engine, one, one.matrix_at(origin, m, c.pitch() > 0 ? c.pitch() : n, output.atomic), false, call,
                   site);
      if ((index + 1) % count != 0) continue;
      object->done(caller, PIPE_FIX, call, site);
      if (output.global == nullptr && !waits)
        object->finished.emplace_back(advanced(results, c.offset(index + 1 - count) * element),
                                      count * c.matrix_elements * element);
    }
  });
  if (waits) object->await_replies(object->replies, call, site);
}

void MatmulHandle::wait_for_results(Site site) {
  MatmulObject* object = object_of(*this, "WaitIterateAll", site);
  if (object == nullptr) return;
  object->await_replies(object->replies, "WaitIterateAll", site);
  object->finished.clear();
}

void MatmulHandle::End(Site site) {
  MatmulObject* object = object_of(*this, "End", site);
  if (object == nullptr) return;
  object->restart();
  object->summed.reset();
  if (object->role == Role::Client) give_up_sums(core_at(site));
}

}  // namespace ascendc_sim
