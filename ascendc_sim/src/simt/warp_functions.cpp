// Votes, shuffles and reductions, among the lanes that have come to one call.
#include "ascendc_sim/simt/maths.h"
#include "machine/finding.h"
#include "simt/block.h"

namespace ascendc_sim::simt {
namespace {

template <typename T>
uint64_t combined_as(WarpOp op, uint64_t first, uint64_t second) {
  const T a = from_bits<T>(first), b = from_bits<T>(second);
  if (op == WarpOp::Sum) return bits_of(T(a + b));
  if constexpr (std::is_integral_v<T>) {
    return bits_of(op == WarpOp::Max ? std::max(a, b) : std::min(a, b));
  } else {
    return bits_of(T(maths::extreme(a, b, op == WarpOp::Max, false)));
  }
}

// As a tree of neighbours.
uint64_t reduced(const WarpCall& call, std::array<uint64_t, kLanes> values, uint32_t lanes) {
  const auto combined = call.dtype == DType::Float   ? combined_as<float>
                        : call.dtype == DType::Half  ? combined_as<half>
                        : call.dtype == DType::Int32 ? combined_as<int32_t>
                                                     : combined_as<uint32_t>;
  for (uint32_t step = 1; step < kLanes; step *= 2) {
    for (uint32_t lane = 0; lane < kLanes; lane += 2 * step) {
      if ((lanes >> (lane + step) & 1) == 0) continue;
      values[lane] =
          (lanes >> lane & 1) != 0 ? combined(call.op, values[lane], values[lane + step]) : values[lane + step];
      lanes |= 1u << lane;
    }
  }
  return values[0];
}

int64_t source_lane(const WarpCall& call, int64_t lane) {
  const int64_t first = lane & -call.width, end = first + call.width;
  switch (call.op) {
    case WarpOp::ShuffleUp: return lane - call.argument >= first ? lane - call.argument : lane;
    case WarpOp::ShuffleDown: return lane + call.argument < end ? lane + call.argument : lane;
    case WarpOp::ShuffleXor: return (lane ^ call.argument) < end ? lane ^ call.argument : lane;
    default: return first + (call.argument & (call.width - 1));
  }
}

bool has_sound_parameters(const WarpCall& call) {
  if (call.width < 1 || call.width > int32_t{kLanes} || (call.width & (call.width - 1)) != 0) {
    Finding("thread-sync.width", call.site).with("call", call.name).with("width", call.width);
    return false;
  }
  if (call.op != WarpOp::ShuffleXor || (call.argument >= 0 && call.argument < kLanes)) return true;
  Finding("thread-sync.lane-mask", call.site).with("call", call.name).with("value", call.argument);
  return false;
}

}  // namespace

void Block::exchange(Warp& warp, Thread* first, uint32_t lanes) {
  std::array<uint64_t, kLanes> values = {};
  uint64_t for_all = 0;
  for_each_lane(lanes, [&](uint32_t lane) {
    values[lane] = first[lane].call.value;
    for_all |= (values[lane] & 1) << lane;
  });
  const WarpCall& any = first[__builtin_ctz(lanes)].call;
  if (any.op >= WarpOp::Sum) for_all = reduced(any, values, lanes);
  const bool is_shuffle = any.op >= WarpOp::Shuffle && any.op <= WarpOp::ShuffleXor;
  for_each_lane(lanes, [&](uint32_t lane) {
    thread_ = first + lane;
    WarpCall& call = thread_->call;
    const uint32_t absent = call.members & warp.lanes & ~lanes;
    if (absent != 0) {
      Finding("thread-sync.group", call.site)
          .with("call", call.name)
          .with("other_thread", name_of(first[__builtin_ctz(absent)]));
    }
    call.value = for_all;
    if (!is_shuffle) return;
    // What the device leaves undefined reads as never-written memory does.
    call.value = ~uint64_t{0};
    if (!has_sound_parameters(call)) return;
    const int64_t source = source_lane(call, lane);
    if ((lanes >> source & 1) != 0) {
      call.value = values[source];
    } else if (absent == 0) {
      Finding("thread-sync.inactive-lane", call.site).with("call", call.name).with("lane", lane).with("source", source);
    }
  });
}

}  // namespace ascendc_sim::simt
