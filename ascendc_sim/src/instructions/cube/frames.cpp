// Turns the layouts of the tensor API into the parameters of the instruction that a Copy stands for.
#include "ascendc_sim/cube_frames.h"
#include "instructions/cube/cube.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

struct Ends {
  const char* name;
  TPosition from, to;
};

// clang-format off
constexpr TPosition kGM = TPosition::GM, kUB = TPosition::VECCALC, kL1 = TPosition::A1, kL0C = TPosition::CO1;
constexpr Ends kPaths[] = {
    {"CopyGM2L1", kGM, kL1}, {"CopyGM2UB", kGM, kUB}, {"CopyUB2GM", kUB, kGM}, {"CopyUB2UB", kUB, kUB},
    {"CopyUB2L1", kUB, kL1}, {"CopyL12UB", kL1, kUB}, {"CopyL12L0A", kL1, TPosition::A2},
    {"CopyL12L0B", kL1, TPosition::B2}, {"CopyL12L0ScaleA", kL1, TPosition::A2}, {"CopyL12L0ScaleB", kL1, TPosition::B2},
    {"CopyL12BT", kL1, TPosition::C2}, {"CopyL12FB", kL1, TPosition::C2PIPE2GM}, {"CopyL0C2GM", kL0C, kGM},
    {"CopyL0C2UB", kL0C, kUB}, {"CopyL0C2L1", kL0C, kL1}};
constexpr const char* kPatternNames[] = {"ND", "DN", "NZ", "ZN", "ZZ", "NN", "ScaleAND", "ScaleBDN", "ScaleADN", "ScaleBND"};
// clang-format on

constexpr int64_t kMostBatches = 4095;
constexpr int64_t kMostExtent = int64_t{1} << 24;  // so that no product of two overflows
constexpr uint64_t kNumbersPerScaleByte = 16;

TPosition position_of(const Frame& frame, TPosition otherwise, const Core& core) {
  if (frame.position != TPosition::MAX) return frame.position;
  for (const TPosition each : {kL1, TPosition::A2, TPosition::B2, kL0C, kUB, TPosition::C2, TPosition::C2PIPE2GM}) {
    const Hardware memory = memory_of(each);
    if (frame.address - reinterpret_cast<uint64_t>(core.bytes_of(memory)) < uint64_t(spec_of(memory).bytes))
      return each;
  }
  return frame.address <= UINT32_MAX ? otherwise : kGM;
}

void require_place(const Frame& frame, TPosition expected, const char* call, Site site) {
  const Hardware memory = memory_of(position_of(frame, expected, core_at(site)));
  if (memory == memory_of(expected)) return;
  Finding("bad-parameter.tensor-location", site)
      .with("call", call)
      .with("memory", spec_of(memory).name)
      .with("accepted", spec_of(memory_of(expected)).name);
  stop_core(Stop::Exception);
}

int64_t bytes_of(const Frame& frame, int64_t elements) { return ceil_div(elements * bits_of(frame.dtype), 8); }

Global global_of(const Frame& frame) {
  Global tensor;
  bind_global(tensor, reinterpret_cast<const void*>(frame.address), 0);
  tensor.bypasses_l2_ = frame.bypasses_l2;
  return tensor;
}

Frame transposed(Frame frame) {
  frame.pattern = static_cast<Pattern>(static_cast<int>(frame.pattern) ^ 1);
  std::swap(frame.rows, frame.columns);
  return frame;
}

Frame batch_of(Frame frame, int64_t index) {
  frame.address += index * bytes_of(frame, frame.batch_stride);
  frame.batches = 1;
  return frame;
}

bool check_frames(Path path, const Frame& dst, const Frame& src, Site site) {
  const Ends& ends = kPaths[static_cast<int>(path)];
  require_place(dst, ends.to, ends.name, site);
  require_place(src, ends.from, ends.name, site);
  const Instruction call(ends.name, Instruction::Kind::Copy, PIPE_MTE2, site);
  const auto is_sane = [&](const Frame& frame) {
    return check_range(call, "batch", frame.batches, 0, kMostBatches) &&
           check_range(call, "rows", frame.rows.size(), 0, kMostExtent) &&
           check_range(call, "columns", frame.columns.size(), 0, kMostExtent) &&
           check_range(call, "stride",
                       std::min({frame.rows.outer_stride, frame.columns.outer_stride, frame.batch_stride}), 0,
                       INT64_MAX) &&
           frame.batches * frame.rows.size() * frame.columns.size() != 0;
  };
  return is_sane(dst) && is_sane(src);
}

void refuse_patterns(Path path, Pattern dst, Pattern src, Site site) {
  Finding("bad-parameter.tensor-layouts", site)
      .with("call", kPaths[static_cast<int>(path)].name)
      .with("from", kPatternNames[static_cast<int>(src)])
      .with("to", kPatternNames[static_cast<int>(dst)]);
}

// Between two frames of one pattern, which is ND, NZ or ZZ.
PlainRows rows_between(const Frame& dst, const Frame& src) {
  const bool is_nz = src.pattern == Pattern::NZ;
  const Frame::Axis &lines = is_nz ? src.columns : src.rows, &along = is_nz ? src.rows : src.columns;
  const PlainRows rows{lines.outer, bytes_of(src, along.size() * lines.inner),
                       bytes_of(dst, (is_nz ? dst.columns : dst.rows).outer_stride), bytes_of(src, lines.outer_stride)};
  const bool is_packed = rows.bytes == rows.dst_pitch && rows.bytes == rows.src_pitch;
  return is_packed ? PlainRows{1, rows.count * rows.bytes, 0, 0} : rows;
}

bool copy_into_fractals(const Frame& dst, const Frame& src, Site site) {
  MatrixCopy shape{src.batches, 0, 0, bytes_of(src, src.batch_stride), 0, 0, 1, bytes_of(dst, dst.batch_stride)};
  int64_t element = size_of(src.dtype);
  if (dst.pattern == Pattern::NZ &&
      (src.pattern == Pattern::ND || (src.pattern == Pattern::DN && !has_four_bits(src.dtype)))) {
    shape.is_by_columns = src.pattern == Pattern::DN;
    shape.rows = src.rows.size();
    shape.columns = bytes_of(src, src.columns.size()) / element;
    shape.src_pitch = bytes_of(src, (shape.is_by_columns ? src.columns : src.rows).outer_stride);
    shape.column_stride = bytes_of(dst, dst.columns.outer_stride) / kBlockBytes;
  } else if (dst.pattern == Pattern::ZZ && (src.pattern == Pattern::ScaleAND || src.pattern == Pattern::ScaleADN)) {
    // Each pair of scales moves as one element, and the rows of the matrix become the columns of the copy.
    element = 2;
    shape.is_by_columns = src.pattern == Pattern::ScaleAND;
    shape.rows = ceil_div(src.columns.size(), element);
    shape.columns = src.rows.size();
    shape.src_pitch = (shape.is_by_columns ? src.rows : src.columns).outer_stride;
    shape.column_stride = dst.rows.outer_stride / kBlockBytes;
  } else {
    return false;
  }
  copy_matrices(tensor_of(dst, kL1, site), global_of(src), element, shape, site);
  return true;
}

// The destination says how much.
bool load_into_l0(const Frame& dst, const Frame& src, TPosition position, Site site) {
  const bool transposes = src.pattern == Pattern::ZN;
  if (dst.pattern != Pattern::NZ || (src.pattern != Pattern::NZ && !transposes)) return false;
  const Instruction call("LoadData", Instruction::Kind::Copy, PIPE_MTE1, site);
  --call.core.visits[call.origin];
  if (!check_range(call, term("bytes-loaded"), bytes_of(dst, dst.rows.size() * dst.columns.size()), 0,
                   spec_of(Hardware::L0A).bytes))
    return true;
  const Frame extent = transposes ? transposed(dst) : dst;
  const int64_t pitch = bytes_of(src, (transposes ? src.rows : src.columns).outer_stride);
  BlockTable table{extent.rows.size(), extent.columns.size(), {}};
  for (int64_t column = 0; column * c0_of(src.dtype) < table.columns; ++column)
    table.add({0, column, table.rows, column * pitch});
  load_matrix(tensor_of(dst, position, site), tensor_of(src, kL1, site), src.dtype, table, transposes, 1, site,
              bytes_of(dst, dst.columns.outer_stride) / kFractalBytes);
  return true;
}

// The copies of the vector cores count gaps, which on the chip are whole blocks.
void copy_with_gaps(Path path, const Frame& dst, const Frame& src, Site site) {
  const Ends& ends = kPaths[static_cast<int>(path)];
  const PlainRows rows = rows_between(dst, src);
  const Instruction call(ends.name, Instruction::Kind::Copy, PIPE_MTE2, site);
  const int64_t element = size_of(src.dtype), blocks = ceil_div(rows.bytes, kBlockBytes);
  const auto gap = [&](int64_t pitch, TPosition position) -> int64_t {
    if (rows.count == 1) return 0;
    if (position == kGM) return pitch - rows.bytes;
    return check_multiple(call, "stride", pitch / element, kBlockBytes / element) ? pitch / kBlockBytes - blocks : 0;
  };
  const int64_t src_gap = gap(rows.src_pitch, ends.from), dst_gap = gap(rows.dst_pitch, ends.to);
  const bool is_padded = ends.from == kGM || ends.to == kGM;
  if (!check_range(call, "blockCount", rows.count, 0, UINT16_MAX) ||
      !check_range(call, "blockLen", blocks, 0, UINT16_MAX) ||
      !check_range(call, "srcGap", src_gap, 0, is_padded ? UINT32_MAX : UINT16_MAX) ||
      !check_range(call, "dstGap", dst_gap, 0, is_padded ? UINT32_MAX : UINT16_MAX)) {
    return;
  }
  const AscendC::DataCopyExtParams padded(rows.count, rows.bytes, src_gap, dst_gap, 0);
  if (ends.from == kGM) return copy_padded(tensor_of(dst, kUB, site), global_of(src), element, padded, {}, site);
  if (ends.to == kGM) return copy_padded(global_of(dst), tensor_of(src, kUB, site), element, padded, site);
  copy(tensor_of(dst, ends.to, site), tensor_of(src, ends.from, site), element,
       AscendC::DataCopyParams(rows.count, blocks, src_gap, dst_gap), site);
}

// One matrix. False if the path does not have these patterns.
bool copy_one(Path path, Frame dst, const Frame& src, Site site) {
  const TPosition position = kPaths[static_cast<int>(path)].to;
  if (path == Path::L12L0A || path == Path::L12L0B) return load_into_l0(dst, src, position, site);
  if (dst.pattern != src.pattern || dst.pattern > Pattern::ZZ) return false;
  const int64_t element = size_of(src.dtype);
  switch (path) {
    case Path::GM2L1:
      copy_rows("DataCopy", tensor_of(dst, kL1, site), global_of(src), element, rows_between(dst, src), site);
      return true;
    case Path::L12UB:
      copy_rows_to_ub(tensor_of(dst, kUB, site), tensor_of(src, kL1, site), element, rows_between(dst, src), 0, site);
      return true;
    case Path::L12L0ScaleA:
    case Path::L12L0ScaleB:
      if (dst.pattern != Pattern::ZZ) return false;
      dst.address *= kNumbersPerScaleByte;
      load_scales(tensor_of(dst, position, site), tensor_of(src, kL1, site),
                  {0, 0, dst.rows.outer, dst.columns.outer, src.rows.outer_stride / kScaleFractalBytes,
                   dst.rows.outer_stride / kScaleFractalBytes},
                  site);
      return true;
    case Path::L12BT:
    case Path::L12FB: {
      if (dst.pattern != Pattern::ND) return false;
      const int64_t bytes = round_up(std::min(dst.columns.size(), src.columns.size()) * element, kBlockBytes);
      copy_rows_to_table(tensor_of(dst, position, site), tensor_of(src, kL1, site), element,
                         {std::min(dst.rows.size(), src.rows.size()), bytes, bytes_of(dst, dst.rows.outer_stride),
                          bytes_of(src, src.rows.outer_stride)},
                         dst.dtype != src.dtype, site);
      return true;
    }
    default: copy_with_gaps(path, dst, src, site); return true;
  }
}

}  // namespace

Local tensor_of(const Frame& frame, TPosition expected, Site site) {
  const TPosition position = position_of(frame, expected, core_at(site));
  if (position == kGM) require_place(frame, expected, "Mmad", site);
  Local tensor = tensor_in(position, frame.address, site);
  tensor.dtype_ = frame.dtype;
  return tensor;
}

void* pointer_in(TPosition position, uint64_t address, Site site) {
  const bool is_pointer = position == kGM || position == TPosition::MAX || address > UINT32_MAX;
  return is_pointer ? reinterpret_cast<void*>(address) : pointer_to(tensor_in(position, address, site), 0, site);
}

void copy_frames(Path path, Frame dst, Frame src, Site site) {
  if (!check_frames(path, dst, src, site)) return;
  const Pattern to = dst.pattern, from = src.pattern;
  const bool is_b = path == Path::L12L0B || path == Path::L12L0ScaleB,
             is_a = path == Path::L12L0A || path == Path::L12L0ScaleA;
  // Half of the patterns are the transposes of the others.
  if (is_b || (!is_a && static_cast<int>(to) % 2 == 1)) dst = transposed(dst), src = transposed(src);
  if (path == Path::GM2L1 && to != from) {
    if (!copy_into_fractals(dst, src, site)) refuse_patterns(path, to, from, site);
    return;
  }
  for (int64_t batch = 0; batch < src.batches; ++batch) {
    if (!copy_one(path, batch_of(dst, batch), batch_of(src, batch), site)) return refuse_patterns(path, to, from, site);
  }
}

void drain_frames(Path path, const Frame& dst, const Frame& src, const Frame* scales, Drain how, Site site) {
  if (!check_frames(path, dst, src, site)) return;
  if (src.pattern != Pattern::NZ || dst.pattern > Pattern::NZ)
    return refuse_patterns(path, dst.pattern, src.pattern, site);
  const bool is_nz = dst.pattern == Pattern::NZ;
  how.to = dst.dtype;
  how.from = src.dtype;
  how.layout = is_nz ? Drain::Layout::NZ : dst.pattern == Pattern::ND ? Drain::Layout::ND : Drain::Layout::DN;
  how.rows = std::min(dst.rows.size(), src.rows.size());
  how.columns = std::min(dst.columns.size(), src.columns.size());
  how.src_stride = src.columns.outer_stride / kFractalRows;
  how.dst_stride = (dst.pattern == Pattern::ND ? dst.rows : dst.columns).outer_stride;
  how.dst_unit = size_of(dst.dtype);
  how.matrices = src.batches;
  how.src_matrix_bytes = bytes_of(src, src.batch_stride);
  how.dst_matrix_bytes = bytes_of(dst, dst.batch_stride);
  how.target = path == Path::L0C2UB ? Drain::Target::UB : Drain::Target::L1;
  Local table;
  if (scales != nullptr) {
    how.scales = &(table = tensor_of(*scales, kL1, site));
    how.mode = static_cast<QuantMode_t>(how.mode + 1);
  }
  // In NZ the instruction takes one matrix.
  for (int64_t batch = 0; batch < (is_nz ? src.batches : 1); ++batch) {
    const Local sums = tensor_of(batch_of(src, batch), kL0C, site);
    if (path == Path::L0C2GM) {
      drain("Fixpipe", global_of(batch_of(dst, batch)), sums, how, site);
    } else {
      drain("Fixpipe", tensor_of(batch_of(dst, batch), kPaths[static_cast<int>(path)].to, site), sums, how, site);
    }
  }
}

}  // namespace ascendc_sim
