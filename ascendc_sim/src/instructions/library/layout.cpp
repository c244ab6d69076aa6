#include "ascendc_sim/library/layout.h"

#include <map>

#include "ascendc_sim/library/trans_data.h"
#include "instructions/library/call.h"
#include "machine/finding.h"
#include "machine/machine.h"

namespace ascendc_sim::library {
namespace {

void move_rows(const Operand& dst, int64_t to_column, const Operand& src, int64_t columns) {
  for (int64_t row = 0; row < dst.grid.rows; ++row)
    std::memmove(dst.data(row, to_column), src.data(row), columns * src.access->element);
}

// Takes an element's index in the destination and in the source.
using Move = std::function<void(int64_t, int64_t)>;

// Elements that nothing moves to become zero.
void permute(Call& call, const Operand& dst, const Operand& src, uint32_t steps,
             const std::function<void(const Move&)>& for_each_move) {
  call.also_depends = [&](const Instruction::Dependency& depends) {
    for_each_move(
        [&](int64_t to, int64_t from) { depends(dst.bytes_of(0, to, 1), *src.access, src.bytes_of(0, from, 1)); });
  };
  if (!call.issue(src, {steps, 2})) return;
  std::memset(dst.data(0), 0, dst.access->hull.size());
  for_each_move(
      [&](int64_t to, int64_t from) { std::memmove(dst.data(0, to), src.data(0, from), src.access->element); });
}

// A tensor of b batches, n heads, s positions and d features, in the layouts that Transpose converts between.
struct Heads {
  enum Layout { NzPerHead, NzPerPosition, NzPerBatch, HeadsFirst, PositionsFirst, FeaturesFirst };

  // NZ keeps a matrix in strips of 16 columns.
  static int64_t nz(int64_t row, int64_t column, int64_t rows) { return (column / 16 * rows + row) * 16 + column % 16; }

  int64_t index(Layout layout, int64_t batch, int64_t head, int64_t position, int64_t feature) const {
    const int64_t start = batch * n * s * d;
    switch (layout) {
      case NzPerHead: return start + head * s * d + nz(position, feature, s);
      case NzPerPosition: return start + position * n * d + nz(head, feature, n);
      case NzPerBatch: return start + nz(position, head * d + feature, s);
      case HeadsFirst: return start + (head * s + position) * d + feature;
      case PositionsFirst: return start + (position * n + head) * d + feature;
      default: return start + (head * d + feature) * s + position;
    }
  }

  int64_t b, n, s, d;
};

// By TransposeType, from the first.
constexpr std::pair<Heads::Layout, Heads::Layout> kTransposes[] = {
    {Heads::NzPerHead, Heads::PositionsFirst}, {Heads::NzPerHead, Heads::NzPerPosition},
    {Heads::NzPerBatch, Heads::NzPerHead},     {Heads::NzPerBatch, Heads::HeadsFirst},
    {Heads::NzPerHead, Heads::PositionsFirst}, {Heads::NzPerHead, Heads::NzPerBatch},
    {Heads::HeadsFirst, Heads::FeaturesFirst},
};

}  // namespace

void broadcast(Tensor result, Tensor source, int32_t dims, int32_t axis, const uint32_t dst_shape[],
               const uint32_t src_shape[], const Context& context) {
  const Grid to(dims == 2 ? dst_shape[0] : 1, dst_shape[dims - 1]);
  const Grid from(dims == 2 ? src_shape[0] : 1, src_shape[dims - 1]);
  const bool along_rows = axis == dims - 1 && from.columns != to.columns;
  Call call(context);
  call.require(term("last-of-dst-shape"), to.columns, 1, ub_bytes());
  for (int32_t dim = 0; dim < dims; ++dim) {
    const uint32_t wanted = dim == axis && src_shape[dim] != dst_shape[dim] ? 1 : dst_shape[dim];
    call.require(dim == 0 ? "srcShape[0]" : "srcShape[1]", src_shape[dim], wanted, wanted);
  }
  if (dims == 2 && axis == 0) call.require_multiple("srcShape[1]", from.columns, elements_in_a_block(source.dtype));
  const Operand dst = call.output("dst", result, to);
  const Operand src = call.input("src", source, from);
  call.needs_scratch(scratch_for_broadcast(dst.matrix(), src.matrix()));
  along_rows ? call.by_row({dst}, {src}) : call.by_element({dst}, {src});
  if (!call.issue(dst, along_rows ? Work{2, 1, 1} : Work{1, 1})) return;
  if (!along_rows) return move_rows(dst, 0, src, to.columns);
  const uint32_t element = dst.access->element;
  for (int64_t row = 0; row < to.rows; ++row) {
    uint8_t* const first = dst.data(row);
    std::memmove(first, src.data(row), element);
    for (int64_t done = element, total = to.columns * element; done < total; done *= 2)
      std::memcpy(first + done, first, std::min(done, total - done));
  }
}

void arange(Tensor result, double first, double step, int32_t count, const Context& context) {
  Call call(context);
  call.require("count", count, 1, ub_bytes());
  if (step < 0) call.require("diffValue", std::max(std::floor(step), -1e18), 0, INT32_MAX);
  const Operand dst = call.output("dst", result, {1, count});
  if (!call.issue(dst, {8, 1})) return;
  for (int32_t i = 0; i < count; ++i) dst.set(0, i, first + i * step);
}

void fill_global(const Global& dst, uint64_t count, const void* value, uint32_t element, const Context& context) {
  Instruction instruction(context.name, Instruction::Kind::Copy, PIPE_MTE3, context.site);
  instruction.is_library_call = true;
  if (instruction.core.kind == Core::Kind::Cube) {
    if (instruction.core.launch->kernel.vectors_per_block == 0) Finding("unsupported.vector-work", instruction);
    return;
  }
  if (instruction.core.pipe.buffers != 0) Finding("bad-parameter.library-fill-late", instruction);
  if (count == 0 || !check_range(instruction, "size", count, 0, int64_t{1} << 48)) return;
  const Access& access = instruction.add("dst", Use::Write, dst, count * element, element);
  if (!instruction.issue()) return;
  for (uint64_t i = 0; i < count; ++i) std::memcpy(instruction.data(access) + i * element, value, element);
}

void pad(Tensor result, Tensor source, AscendC::PadParams padding, const PadTiling& tiling, const Context& context) {
  const int64_t rows = tiling.srcHeight, kept = tiling.srcOriWidth, width = padded(tiling.srcWidth, source.dtype);
  Call call(context);
  call.require_matrix(term("height"), rows, term("width"), width, source.dtype);
  call.require(term("original-width"), kept, 1, std::min<int64_t>(tiling.srcWidth, width - 1));
  call.require("leftPad", padding.leftPad, 0, width == tiling.srcWidth ? 0 : width - kept);
  call.require("leftPad + rightPad", padding.leftPad + padding.rightPad, 0, width - kept);
  const Operand dst = call.output("dst", result, {rows, padding.leftPad + kept + padding.rightPad, width});
  const Operand src = call.input("src", source, {rows, kept, tiling.srcWidth});
  if (width == tiling.srcWidth) call.may_share(dst, {src});
  call.needs_scratch(scratch_for_pad(rows * tiling.srcWidth));
  call.also_depends = [&](const Instruction::Dependency& depends) {
    for (int64_t row = 0; row < rows; ++row)
      depends(dst.bytes_of(row, padding.leftPad, kept), *src.access, src.bytes_of(row, 0, kept));
  };
  if (!call.issue(dst, {4, 4})) return;
  move_rows(dst, padding.leftPad, src, kept);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0; i < padding.leftPad; ++i) dst.set(row, i, padding.padValue);
    for (int64_t i = padding.leftPad + kept; i < dst.grid.columns; ++i) dst.set(row, i, padding.padValue);
  }
}

void unpad(Tensor result, Tensor source, AscendC::UnPadParams padding, const UnPadTiling& tiling,
           const Context& context) {
  Call call(context);
  call.require_matrix(term("height"), tiling.srcHeight, term("width"), tiling.srcWidth, source.dtype);
  call.require("rightPad", padding.rightPad, 1, elements_in_a_block(source.dtype) - 1);
  const int64_t kept = tiling.srcWidth - padding.rightPad;
  const Operand dst = call.output("dst", result, {tiling.srcHeight, kept});
  const Operand src = call.input("src", source, {tiling.srcHeight, kept, tiling.srcWidth});
  call.by_element({dst}, {src});
  if (call.issue(src, {1, 2})) move_rows(dst, 0, src, kept);
}

void transpose(Tensor result, Tensor source, AscendC::TransposeType type, const ConfusionTransposeTiling& tiling,
               const Context& context) {
  const Heads shape{tiling.param0, tiling.param1, tiling.param2, tiling.param3};
  Call call(context);
  call.require("transposeType", static_cast<int>(type), 1, std::size(kTransposes));
  for (const int64_t size : {shape.b, shape.n, shape.s, shape.d})
    call.require(term("axis-in-tiling"), size, 1, 1 << 14);
  const Heads::Layout from = kTransposes[static_cast<int>(type) - 1].first,
                      to = kTransposes[static_cast<int>(type) - 1].second;
  if (to == Heads::FeaturesFirst) {
    call.require_multiple(term("height"), shape.s, 16);
    call.require_multiple(term("width"), shape.d, 16);
  } else if (shape.s % 16 != 0 || shape.d % 16 != 0 || (to == Heads::NzPerPosition && shape.n % 16 != 0)) {
    Finding("not-simulated.library-ragged", call.instruction);
    stop_core(Stop::Exception);
  }
  const Grid grid(1, shape.b * shape.n * shape.s * shape.d);
  call.require(term("number-of-elements"), grid.columns, 1, ub_bytes());
  const Operand dst = call.output("dst", result, grid);
  const Operand src = call.input("src", source, grid);
  call.needs_scratch(scratch_for_transpose(static_cast<int>(type), shape.s, src.access->element));
  permute(call, dst, src, shape.b * shape.n * shape.d / 16, [&](const Move& move) {
    for (int64_t i = 0; i < grid.columns; ++i) {
      const int64_t feature = i % shape.d, position = i / shape.d % shape.s, matrix = i / shape.d / shape.s;
      move(shape.index(to, matrix / shape.n, matrix % shape.n, position, feature),
           shape.index(from, matrix / shape.n, matrix % shape.n, position, feature));
    }
  });
}

void trans_data(Tensor result, Tensor source, AscendC::TransDataConfig formats, Ncdhw shape, const Context& context) {
  using AscendC::DataFormat;
  const bool packs = formats.srcFormat == DataFormat::NCDHW;
  const bool fractal = (packs ? formats.dstFormat : formats.srcFormat) == DataFormat::FRACTAL_Z_3D;
  Call call(context);
  for (const int64_t size : {shape.n, shape.c, shape.d, shape.h, shape.w}) call.require(term("axis"), size, 1, 1 << 12);
  // In NCDHW each image is padded to whole blocks. The others group the channels, and fractals the batch, in 16s.
  const int64_t pixels = shape.h * shape.w, pitch = round_up(pixels, 16), groups = round_up(shape.c, 16) / 16;
  const int64_t batch = fractal ? round_up(shape.n, 16) : shape.n, images = shape.n * shape.c * shape.d;
  const Grid plain(1, images * pitch), packed(1, batch * groups * 16 * shape.d * pixels);
  call.require(term("number-of-elements"), std::max(plain.columns, packed.columns), 1, ub_bytes());
  const Operand dst = call.output("dst", result, packs ? packed : plain);
  const Operand src = call.input("src", source, packs ? plain : packed);
  call.needs_scratch(scratch_for_trans_data({shape.n, shape.c, shape.d, pixels}, packs, fractal));
  permute(call, dst, src, 2 * shape.d * groups, [&](const Move& move) {
    for (int64_t image = 0; image < images; ++image) {
      const int64_t n = image / shape.d / shape.c, c = image / shape.d % shape.c, d = image % shape.d;
      for (int64_t pixel = 0; pixel < pixels; ++pixel) {
        const int64_t place = (d * groups + c / 16) * pixels + pixel;
        const int64_t there = (fractal ? place * batch + n : n * shape.d * groups * pixels + place) * 16 + c % 16;
        packs ? move(there, image * pitch + pixel) : move(image * pitch + pixel, there);
      }
    }
  });
}

void select_by_bytes(Tensor result, Tensor source, float scalar, bool scalar_if_set, Tensor flags,
                     AscendC::SelectWithBytesMaskShapeInfo shape, const Context& context) {
  Call call(context);
  call.require_matrix("firstAxis", shape.firstAxis, "srcLastAxis", shape.srcLastAxis, source.dtype);
  call.require("maskLastAxis", shape.maskLastAxis, shape.srcLastAxis, ub_bytes());
  call.require_multiple("maskLastAxis", shape.maskLastAxis, std::max<int64_t>(16, elements_in_a_block(flags.dtype)));
  const Grid grid(shape.firstAxis, shape.srcLastAxis);
  const Operand dst = call.output("dst", result, grid);
  const Operand src = call.input("src", source, grid);
  const Operand mask = call.input("mask", flags, {grid.rows, grid.columns, shape.maskLastAxis});
  call.may_share(dst, {src});
  if (shape.maskLastAxis != shape.srcLastAxis) call.may_reuse(mask);
  const bool copies_mask = shape.maskLastAxis != shape.srcLastAxis && !context.reuses_source;
  call.needs_scratch(scratch_for_select(grid.rows * grid.columns, copies_mask ? mask.access->element : 0));
  const auto takes_scalar = [&](int64_t row, int64_t i) { return (mask.get(row, i) != 0) == scalar_if_set; };
  call.by_element({dst}, {mask});
  // Selecting is a way to get rid of never-written data.
  call.also_depends = [&](const Instruction::Dependency& depends) {
    for (int64_t row = 0; mask.access->contained && row < grid.rows; ++row) {
      for (int64_t i = 0; i < grid.columns; ++i) {
        if (!takes_scalar(row, i)) depends(dst.bytes_of(row, i, 1), *src.access, src.bytes_of(row, i, 1));
      }
    }
  };
  if (!call.issue(src, {4, 3})) return;
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row values = src.load(row);
    for (int64_t i = 0; i < grid.columns; ++i) values[i] = takes_scalar(row, i) ? scalar : values[i];
    dst.store(row, values);
  }
}

void drop_out(Tensor result, Tensor source, Tensor flags, float keep, AscendC::DropOutShapeInfo shape, uint32_t mode,
              const Context& context) {
  const Grid grid(shape.firstAxis, shape.srcLastAxis);
  const bool in_bits = mode == 0 ? shape.maskLastAxis < shape.srcLastAxis : mode >= 3;
  const int64_t mask_bytes = in_bits ? (grid.columns + 7) / 8 : grid.columns;
  Call call(context);
  call.require("dropOutMode", mode, 0, 4);
  call.require("srcLastAxis", grid.columns, 1, ub_bytes());
  call.require("maskLastAxis", shape.maskLastAxis, mask_bytes, ub_bytes());
  const Operand dst = call.output("dst", result, grid);
  const Operand src = call.input("src", source, grid);
  const Operand mask = call.input("mask", flags, {grid.rows, mask_bytes, shape.maskLastAxis});
  call.may_share(dst, {src});
  call.needs_scratch(scratch_at(kDropOutRate, grid.rows * grid.columns));
  call.by_element({dst}, {src});
  in_bits ? call.by_row({dst}, {mask}, mask_bytes) : call.by_element({dst}, {mask});
  if (!call.issue(src, {4, 3})) return;
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row values = src.load(row);
    const uint8_t* kept = mask.data(row);
    for (int64_t i = 0; i < grid.columns; ++i)
      values[i] = (in_bits ? kept[i / 8] >> i % 8 & 1 : kept[i]) != 0 ? values[i] / keep : 0;
    dst.store(row, values);
  }
}

}  // namespace ascendc_sim::library

const AscendC::ShapeInfo* ascendc_sim::keep_shape(const AscendC::ShapeInfo& shape) {
  Parts& owner = running_core != nullptr ? running_core->slot_parts : the_machine().parts;
  auto& kept = owner.get<std::map<std::vector<uint32_t>, AscendC::ShapeInfo>>();
  std::vector<uint32_t> key{shape.shapeDim, shape.originalShapeDim, static_cast<uint32_t>(shape.dataFormat)};
  key.insert(key.end(), std::begin(shape.shape), std::end(shape.shape));
  key.insert(key.end(), std::begin(shape.originalShape), std::end(shape.originalShape));
  return &kept.try_emplace(std::move(key), shape).first->second;
}
