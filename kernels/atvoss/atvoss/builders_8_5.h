// The policies, schedules and builders as release 8.5 of the interface spells them.
#pragma once

#include <algorithm>
#include <vector>

#include "atvoss/arguments.h"
#include "atvoss/schedules.h"
#include "utils/layout/shape.h"

namespace Atvoss::EleWise {

template <typename Tile>
struct BlockPolicy {
  using TileShape = Tile;
  uint32_t ubSizeMax = 190 * 1024;  // bytes that the buffers may take
  Tile tileShape{};
};

enum class KernelPolicySegment { Auto, UniformSegment, FullAddTail };
using PolicySegment = KernelPolicySegment;

struct KernelPolicy {
  uint32_t blockDimMax;  // the most cores
  KernelPolicySegment segmentPolicy;
};

inline constexpr BlockPolicy<Shape<1024>> blockPolicyDefault{};
inline constexpr KernelPolicy kernelPolicyDefault{48, KernelPolicySegment::UniformSegment};

// How many tensors of each kind the Unified Buffer holds, not counting second copies.
struct UbAssign {
  uint32_t ubInNum = 1;
  uint32_t ubOutCnt = 1;
  uint32_t ubTmpCnt = 0;
  uint32_t eleNumSingleTensor = 1024;
};

// The fields of these two mean what those of Ele::DefaultBlockConfig and Ele::DefaultKernelConfig do.
struct BlockConfig {
  uint32_t wholeLoop = 0;
  uint32_t tileCnt = 0;
  uint32_t basicNum = 0;
  uint32_t totalElemCnt = 0;
  UbAssign ubAssign;
};

struct KernelConfig {
  uint32_t blockNum = 1;
  uint32_t unitNumPerCore = 0;
  uint32_t moreUnitCoreNum = 0;
  uint32_t tailNum = 0;
  uint32_t unitNum = 1;
};

template <typename Compute, const auto& policy, typename Config>
class BaseBlockSchedule : public Detail::BlockSchedule<Compute, Detail::TileOf<policy>, Config> {
  using Buffers = Detail::Layout<Compute, Detail::TileOf<policy>>;

 public:
  static constexpr uint32_t GetEleCntInTensor() { return Buffers::kElements; }

  static constexpr bool MakeBlockParam(Config& config) {
    config.basicNum = Buffers::kElements;
    config.ubAssign = {Buffers::CountTensors(false), Buffers::CountTensors(true), Buffers::kTemporaries,
                       Buffers::kElements};
    return Buffers::TotalBytes() <= policy.ubSizeMax || Detail::Refuse("the tile's buffers take more than ubSizeMax.");
  }
};

template <typename Compute, const auto& policy, typename Config>
class DefaultBlockSchedule : public BaseBlockSchedule<Compute, policy, Config> {};

// Every schedule here takes its memory from a TPipe.
template <typename Compute, const auto& policy, typename Config>
class BlockScheduleWithTPipe : public BaseBlockSchedule<Compute, policy, Config> {};

template <typename BlockOp, const auto& policy, typename Config>
class BaseKernelSchedule : public Detail::KernelSchedule<BlockOp, Config> {
  using Base = Detail::KernelSchedule<BlockOp, Config>;

 public:
  static bool MakeKernelParam(const std::vector<uint32_t>& shape, Config& config) {
    const bool even = policy.segmentPolicy != KernelPolicySegment::FullAddTail;
    return Base::Share(Detail::CountElements(shape.data(), shape.size()), policy.blockDimMax,
                       even ? Base::Sharing::Even : Base::Sharing::FullThenRest, config);
  }
};

template <typename BlockOp, const auto& policy, typename Config>
class DefaultKernelSchedule : public BaseKernelSchedule<BlockOp, policy, Config> {};

template <typename Compute, const auto& policy = blockPolicyDefault, typename Config = BlockConfig,
          template <typename, const auto&, typename> class Schedule = DefaultBlockSchedule>
class BlockBuilder : public Detail::Scheduled<Schedule<Compute, policy, Config>> {};

template <typename BlockOp, const auto& policy = kernelPolicyDefault, typename Config = KernelConfig,
          template <typename, const auto&, typename> class Schedule = DefaultKernelSchedule>
class KernelBuilder : public Detail::Scheduled<Schedule<BlockOp, policy, Config>> {
 public:
  template <typename Arguments, typename OpParam>
  static bool Configure(const Arguments& arguments, OpParam& config) {
    const std::vector<uint64_t> lengths = Detail::FirstShape(std::get<0>(arguments), std::get<1>(arguments));
    std::vector<uint32_t> shape(lengths.begin(), lengths.end());
    if (!std::equal(shape.begin(), shape.end(), lengths.begin()))
      return Detail::Refuse("a dimension must fit in 32 bits.");
    return Schedule<BlockOp, policy, Config>::MakeKernelParam(shape, config.kernelParam) &&
           BlockOp::ScheduleClz::MakeBlockParam(config.blockParam);
  }
};

}  // namespace Atvoss::EleWise
