// Groups of threads: a block, and any lanes of one warp.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/asc_bf16.h"

namespace cooperative_groups {

enum class group_type : unsigned int { thread_block_type, tiled_group_type, coalesced_group_type };

class thread_group {
 public:
  ASC_API thread_group(group_type type, uint32_t lanes, uint32_t rank, uint32_t groups)
      : type_(type), lanes_(lanes), rank_(rank), groups_(groups) {}

  ASC_API group_type get_type() const { return type_; }
  ASC_API unsigned long long size() const { return num_threads(); }
  ASC_API unsigned long long num_threads() const {
    return is_block() ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_);
  }
  ASC_API unsigned long long thread_rank(ASC_SITE) const {
    return is_block() ? ASC_SIMT::rank_in_block("thread_rank", site) : __popc(lanes_ & lanemask_lt(site));
  }
  ASC_API void sync(ASC_SITE) const {
    is_block() ? ASC_SIMT::sync_block("sync", site) : void(ASC_SIMT::ballot("sync", true, lanes_, site));
  }

  // The running thread's, of the tiles of this size.
  ASC_API thread_group tile(group_type type, uint32_t size, ascendc_sim::Site site) const {
    if (size == 0 || size > 32 || (size & (size - 1)) != 0) ASC_SIMT::refuse_tile(size, num_threads(), site);
    const uint32_t rank = thread_rank(site) / size;
    uint32_t lanes = 0;
    for (uint32_t each = rank * size; each < (rank + 1) * size && each < num_threads(); ++each)
      lanes |= 1u << lane_of(each);
    return {type, lanes, rank, static_cast<uint32_t>((num_threads() + size - 1) / size)};
  }

 protected:
  ASC_API bool is_block() const { return type_ == group_type::thread_block_type; }
  ASC_API uint32_t lane_of(uint32_t rank) const {
    if (is_block()) return rank % 32;
    uint32_t rest = lanes_;
    while (rank-- > 0) rest &= rest - 1;
    return __builtin_ctz(rest);
  }

  group_type type_;
  uint32_t lanes_, rank_, groups_;
};

class thread_block : public thread_group {
 public:
  ASC_API thread_block() : thread_group(group_type::thread_block_type, ~0u, 0, 1) {}

  ASC_API static void sync(ASC_SITE) { ASC_SIMT::sync_block("sync", site); }
  ASC_API static unsigned int thread_rank(ASC_SITE) { return ASC_SIMT::rank_in_block("thread_rank", site); }
  ASC_API static unsigned int num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  ASC_API static unsigned int size() { return num_threads(); }
  ASC_API static dim3 group_index() { return blockIdx; }
  ASC_API static dim3 thread_index() { return threadIdx; }
  ASC_API static dim3 dim_threads() { return blockDim; }
  ASC_API static dim3 group_dim() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  ASC_API explicit coalesced_group(const thread_group& lanes) : thread_group(lanes) {}

  ASC_API unsigned long long meta_group_rank() const { return rank_; }
  ASC_API unsigned long long meta_group_size() const { return groups_; }

  template <typename T>
  ASC_API T shfl(T var, int src_rank, ASC_SITE) const {
    return from_rank("shfl", var, static_cast<unsigned int>(src_rank) % size(), site);
  }
  template <typename T>
  ASC_API T shfl_up(T var, unsigned int delta, ASC_SITE) const {
    return from_rank("shfl_up", var, thread_rank(site) - delta, site);
  }
  template <typename T>
  ASC_API T shfl_down(T var, unsigned int delta, ASC_SITE) const {
    return from_rank("shfl_down", var, thread_rank(site) + delta, site);
  }

  ASC_API int any(int predicate, ASC_SITE) const { return votes("any", predicate != 0, site) != 0; }
  ASC_API int all(int predicate, ASC_SITE) const { return votes("all", predicate == 0, site) == 0; }
  ASC_API unsigned int ballot(int predicate, ASC_SITE) const {
    const uint32_t by_lane = votes("ballot", predicate != 0, site);
    unsigned int by_rank = 0;
    for (uint32_t rank = 0; rank < size(); ++rank) by_rank |= (by_lane >> lane_of(rank) & 1) << rank;
    return by_rank;
  }

  ASC_API coalesced_group side(bool label, ascendc_sim::Site site) const {
    const uint32_t labelled = votes("binary_partition", label, site);
    return coalesced_group({group_type::coalesced_group_type, label ? labelled : lanes_ & ~labelled, label, 2});
  }

 protected:
  // Outside the group, a thread gets its own value.
  template <typename T>
  ASC_API T from_rank(const char* call, T value, uint64_t rank, ascendc_sim::Site site) const {
    static_assert(sizeof(T) <= 8,
                  "ascendc:unsupported.simt-dtype call=shfl;accepted=int32_t, int64_t, float, half, half2");
    const uint32_t lane = rank < size() ? lane_of(rank) : laneid(site);
    return ASC_SIMT::exchanged(call, ASC_SIMT::WarpOp::Shuffle, value, lane, 32, lanes_, site);
  }
  ASC_API uint32_t votes(const char* call, bool vote, ascendc_sim::Site site) const {
    return ASC_SIMT::ballot(call, vote, lanes_, site) & lanes_;
  }
};

template <unsigned int Size, typename ParentT = void>
class thread_block_tile : public coalesced_group {
  static_assert(Size >= 1 && Size <= 32 && (Size & (Size - 1)) == 0, "ascendc:unsupported.tile-size");

 public:
  ASC_API explicit thread_block_tile(const thread_group& lanes) : coalesced_group(lanes) {}
  template <typename Other>
  ASC_API thread_block_tile(const thread_block_tile<Size, Other>& tile) : coalesced_group(tile) {}

  static constexpr unsigned long long num_threads() { return Size; }
  static constexpr unsigned long long size() { return Size; }
  ASC_API static unsigned long long thread_rank(ASC_SITE) { return laneid(site) % Size; }
  ASC_API unsigned int meta_group_rank() const { return rank_; }
  ASC_API unsigned int meta_group_size() const { return groups_; }

  template <typename T>
  ASC_API T shfl_xor(T var, unsigned int lane_mask, ASC_SITE) const {
    return ASC_SIMT::exchanged("shfl_xor", ASC_SIMT::WarpOp::ShuffleXor, var, lane_mask, Size, lanes_, site);
  }
};

ASC_API thread_block this_thread_block() { return {}; }

ASC_API coalesced_group coalesced_threads(ASC_SITE) {
  return coalesced_group(
      {group_type::coalesced_group_type, ASC_SIMT::ballot("coalesced_threads", true, 0, site), 0, 1});
}

template <unsigned int Size, typename ParentT>
ASC_API thread_block_tile<Size, ParentT> tiled_partition(const ParentT& g, ASC_SITE) {
  if (g.num_threads() % Size != 0) ASC_SIMT::refuse_tile(Size, g.num_threads(), site);
  return thread_block_tile<Size, ParentT>(g.tile(group_type::tiled_group_type, Size, site));
}

ASC_API thread_group tiled_partition(const thread_group& parent, unsigned int tilesz, ASC_SITE) {
  const bool is_coalesced = parent.get_type() == group_type::coalesced_group_type;
  return parent.tile(is_coalesced ? group_type::coalesced_group_type : group_type::tiled_group_type, tilesz, site);
}

ASC_API coalesced_group tiled_partition(const coalesced_group& parent, unsigned int tilesz, ASC_SITE) {
  return coalesced_group(parent.tile(parent.get_type(), tilesz, site));
}

ASC_API coalesced_group binary_partition(const coalesced_group& g, bool pred, ASC_SITE) { return g.side(pred, site); }

}  // namespace cooperative_groups
#endif
