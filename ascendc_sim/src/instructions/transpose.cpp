#include "ascendc_sim/transpose.h"

#include <set>

#include "instructions/operands.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

using AscendC::TransDataTo5HDParams;
using AscendC::TransposeType;

constexpr int kSide = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
constexpr int64_t kMostSide = 4095;

// `scratch_bytes` of 0 is the 16 x 16 instruction, which may work in place.
void transpose_matrices(Instruction& instruction, const Local& dst, const Local& src, const Local& scratch,
                        int64_t scratch_bytes, uint32_t element, int64_t count, int64_t rows, int64_t columns) {
  const int64_t bytes = count * rows * columns * element;
  if (bytes == 0) return;
  instruction.repeats.count = std::min(round_up(bytes, kRepeatBytes), ub_bytes()) / kRepeatBytes;
  const Access& to = instruction.add("dst", Use::Write, dst, bytes, element);
  const Access& from = instruction.add("src", Use::Read, src, bytes, element);
  if (scratch_bytes != 0) {
    require_disjoint(instruction, to, from);
    instruction.add("sharedTmpBuffer", Use::Write, scratch, scratch_bytes, 1).content = Access::Content::Arbitrary;
    instruction.steps = instruction.cycles_per_repeat = 2;  // into the scratch space and out again
  }
  rearrange(instruction, to, from, [&](auto move) {
    for (int64_t first = 0; first < bytes; first += rows * columns * element) {
      for (int64_t row = 0; row < rows; ++row) {
        for (int64_t column = 0; column < columns; ++column)
          move(first + (column * rows + row) * element, first + (row * columns + column) * element, element);
      }
    }
  });
}

// The part of the transposition that goes from one buffer to one buffer, which is usually all of it.
void transpose_between(const Local* dst, const Local* src, uint32_t dst_buffer, uint32_t src_buffer, uint32_t element,
                       const TransDataTo5HDParams& params, Site site) {
  Instruction instruction("TransDataTo5HD", Instruction::Kind::Vector, PIPE_V, site);
  instruction.repeats.count = params.repeatTimes;
  instruction.cycles_per_repeat = 2;
  // Each list is named by its first misaligned block, if it has one.
  const auto add = [&](Name role, Use use, const Local* list, uint32_t buffer) -> Access& {
    const Local* named = nullptr;
    for (const Local* block = list + kSide; block-- != list;) {
      if (block->buffer_ == buffer && (named == nullptr || named->address_ % kBlockBytes == 0)) named = block;
    }
    return instruction.add(role, use, *named, 0, element);
  };
  Access& to = add("dstList", Use::Write, dst, dst_buffer);
  Access& from = add("srcList", Use::Read, src, src_buffer);
  const int64_t dst_half = element == 1 && params.dstHighHalf ? kSide : 0;
  const int64_t src_half = element == 1 && params.srcHighHalf ? kSide : 0;
  const int columns = element == 4 ? kSide / 2 : kSide;
  // A single repeat starts one stride in, as documented.
  const int64_t first = params.repeatTimes == 1;
  const auto moves = [&](auto move) {
    for (int64_t repeat = first; repeat < first + params.repeatTimes; ++repeat) {
      for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < kSide; ++row) {
          const Local& block = dst[element == 4 ? 2 * column + row / 8 : column];
          if (block.buffer_ != dst_buffer || src[row].buffer_ != src_buffer) continue;
          move(
              block.address_ - to.start + repeat * params.dstRepStride * kBlockBytes + dst_half +
                  row * element % kBlockBytes,
              src[row].address_ - from.start + repeat * params.srcRepStride * kBlockBytes + src_half + column * element,
              element);
        }
      }
    }
  };
  // Whole rows are read, and listing them is 16 times shorter than listing the moves.
  std::vector<Range>& read = instruction.core.scratch.ranges;
  read.clear();
  declare_moves(instruction.core.scratch, to, from, moves);
  for (int row = 0; row < kSide; ++row) {
    for (int64_t repeat = first; repeat < first + params.repeatTimes && src[row].buffer_ == src_buffer; ++repeat) {
      const int64_t begin = src[row].address_ + repeat * params.srcRepStride * kBlockBytes + src_half;
      append(read, {begin, begin + columns * element});
    }
  }
  from.ranges(read);
  rearrange(instruction, to, from, moves);
}

}  // namespace

void transpose_square(const Local& dst, const Local& src, Site site) {
  Instruction instruction("Transpose", Instruction::Kind::Vector, PIPE_V, site);
  transpose_matrices(instruction, dst, src, {}, 0, 2, 1, kSide, kSide);
}

void transpose(const Local& dst, const Local& src, const Local& scratch, uint32_t element,
               const AscendC::TransposeParamsExt& params, Site site) {
  Instruction instruction("Transpose", Instruction::Kind::Vector, PIPE_V, site);
  const TransposeType type = params.transposeType;
  if (type == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (type < TransposeType::TRANSPOSE_ND2ND_B16 || (type == TransposeType::TRANSPOSE_ND2ND_B16 && element != 2)) {
    Finding("unsupported.transpose-type", instruction).with("chip", instruction.core.chip.name);
    return;
  }
  if (type == TransposeType::TRANSPOSE_ND2ND_B16) {
    if (check_range(instruction, "hSize", params.hSize, kSide, kSide))
      check_range(instruction, "wSize", params.wSize, kSide, kSide);
    return transpose_matrices(instruction, dst, src, {}, 0, 2, 1, kSide, kSide);
  }
  const int64_t channels = params.cSize, plane = int64_t{params.hSize} * params.wSize;
  if (!check_range(instruction, "cSize", channels, 0, kMostSide) ||
      !check_range(instruction, "hSize * wSize", plane, 0, kMostSide))
    return;
  require_multiple(instruction, "hSize * wSize", plane, kBlockBytes / element);
  const int64_t tile = (element == 1 ? 2 : 1) * kSide * kBlockBytes;
  if (type == TransposeType::TRANSPOSE_NCHW2NHWC) {
    transpose_matrices(instruction, dst, src, scratch, (channels + 2) * tile, element, params.nSize, channels, plane);
  } else {
    transpose_matrices(instruction, dst, src, scratch, (2 * channels + 1) * tile, element, params.nSize, plane,
                       channels);
  }
}

void transpose_blocks(const Local* dst, const Local* src, uint32_t element, const TransDataTo5HDParams& params,
                      Site site) {
  if (params.repeatTimes == 0) return;
  std::set<uint32_t> written, read;
  for (int i = 0; i < kSide; ++i) {
    written.insert(dst[i].buffer_);
    read.insert(src[i].buffer_);
  }
  for (const uint32_t to : written) {
    for (const uint32_t from : read) transpose_between(dst, src, to, from, element, params, site);
  }
}

void transpose_blocks(const uint64_t* dst, const uint64_t* src, uint32_t element, const TransDataTo5HDParams& params,
                      Site site) {
  Local to[kSide], from[kSide];
  for (int i = 0; i < kSide; ++i) {
    to[i] = tensor_at(core_at(site), dst[i]);
    from[i] = tensor_at(core_at(site), src[i]);
  }
  transpose_blocks(to, from, element, params, site);
}

void transpose_blocks(const Local& dst, const Local& src, uint32_t element, const TransDataTo5HDParams& params,
                      Site site) {
  Instruction load("TransDataTo5HD", Instruction::Kind::Vector, PIPE_V, site);
  load.repeats.count = 1;
  uint64_t to[kSide], from[kSide];
  const Access& dst_list = load.add("dst", Use::Read, dst, sizeof to, sizeof to[0]);
  const Access& src_list = load.add("src", Use::Read, src, sizeof from, sizeof from[0]);
  if (!issue_with(load, no_dependencies)) return;
  std::memcpy(to, load.data(dst_list), sizeof to);
  std::memcpy(from, load.data(src_list), sizeof from);
  transpose_blocks(to, from, element, params, site);
}

}  // namespace ascendc_sim
