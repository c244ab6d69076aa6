// The policies, and the builders that join an expression to a tile shape and a way to share work between cores.
#pragma once

#include "atvoss/arguments.h"
#include "atvoss/schedules.h"
#include "utils/layout/shape.h"

namespace Atvoss {

namespace Arch {
// Ascend 950. On a smaller chip, this implementation keeps to the cores and the memory that it has.
struct DAV_3510 {
  static constexpr uint32_t CORE_NUM = 56;
  static constexpr uint32_t UB_SIZE = 240 * 1024;
};
}  // namespace Arch

// Both give the same layout here.
enum class MemMngPolicy { AUTO, MANUAL };

namespace Ele {

template <typename Tile>
struct DefaultBlockPolicy {
  using TileShape = Tile;
  Tile tileShape{};
  MemMngPolicy memPolicy = MemMngPolicy::AUTO;
};

enum class DefaultSegmentPolicy { UniformSegment };

struct DefaultKernelPolicy {
  DefaultSegmentPolicy segmentPolicy = DefaultSegmentPolicy::UniformSegment;
};

inline constexpr DefaultBlockPolicy<Shape<1024>> defaultBlockPolicy{};
inline constexpr DefaultKernelPolicy defaultKernelPolicy{};

struct DefaultBlockConfig {
  uint32_t wholeLoop = 0;     // whole tiles on this core
  uint32_t tileCnt = 0;       // elements after them
  uint32_t basicNum = 0;      // elements in a tile
  uint32_t totalElemCnt = 0;  // elements on this core
};

struct DefaultKernelConfig {
  uint32_t blockNum = 1;         // cores
  uint64_t unitNumPerCore = 0;   // units for every core
  uint64_t moreUnitCoreNum = 0;  // the first this many cores take one more
  uint64_t tailNum = 0;          // elements after the last unit, which go to the last core
  uint64_t unitNum = 1;          // elements in a unit
};

// A schedule of your own derives from one of the two bases, and hides MakeScheduleConfig, Run or both.
template <typename Compute, const auto& policy, typename Config, typename ArchTag = void>
class BaseBlockSchedule : public Detail::BlockSchedule<Compute, Detail::TileOf<policy>, Config> {
 public:
  template <typename Arguments, typename KernelConfig>
  static bool MakeScheduleConfig(const Arguments&, const KernelConfig&, Config& config) {
    config.basicNum = Detail::Layout<Compute, Detail::TileOf<policy>>::kElements;
    return true;
  }
};

template <typename BlockOp, const auto& policy, typename Config>
class BaseKernelSchedule : public Detail::KernelSchedule<BlockOp, Config> {
  using Base = Detail::KernelSchedule<BlockOp, Config>;

 public:
  template <typename Arguments>
  static bool MakeScheduleConfig(const Arguments& arguments, Config& config) {
    const std::vector<uint64_t> shape = Detail::FirstShape(std::get<0>(arguments));
    return Base::Share(Detail::CountElements(shape.data(), shape.size()), BlockOp::Architecture::CORE_NUM,
                       Base::Sharing::Even, config);
  }
};

template <typename Compute, const auto& policy, typename Config, typename ArchTag>
class DefaultBlockSchedule : public BaseBlockSchedule<Compute, policy, Config, ArchTag> {};

template <typename BlockOp, const auto& policy, typename Config>
class DefaultKernelSchedule : public BaseKernelSchedule<BlockOp, policy, Config> {};

template <typename Compute, typename ArchTag = Arch::DAV_3510, const auto& policy = defaultBlockPolicy,
          typename Config = DefaultBlockConfig,
          template <typename, const auto&, typename, typename> class Schedule = DefaultBlockSchedule>
class BlockBuilder : public Detail::Scheduled<Schedule<Compute, policy, Config, ArchTag>> {
 public:
  using Architecture = ArchTag;
};

template <typename BlockOp, const auto& policy = defaultKernelPolicy, typename Config = DefaultKernelConfig,
          template <typename, const auto&, typename> class Schedule = DefaultKernelSchedule>
class KernelBuilder : public Detail::Scheduled<Schedule<BlockOp, policy, Config>> {
 public:
  template <typename Arguments, typename OpParam>
  static bool Configure(const Arguments& arguments, OpParam& config) {
    return Schedule<BlockOp, policy, Config>::MakeScheduleConfig(arguments, config.kernelParam) &&
           BlockOp::ScheduleClz::MakeScheduleConfig(arguments, config.kernelParam, config.blockParam);
  }
};

}  // namespace Ele
}  // namespace Atvoss
