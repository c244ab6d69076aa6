// The policies, and the builders that join an expression to a tile shape and a way to share work between cores.
#pragma once

#include "atvoss/expression.h"

namespace Atvoss {

namespace Arch {
// Ascend 950. Whatever the tag, this implementation issues Atlas A2 instructions.
struct DAV_3510 {
  static constexpr uint32_t CORE_NUM = 56;
  static constexpr uint32_t UB_SIZE = 240 * 1024;
};
}  // namespace Arch

// A tile: so many elements, or so many rows and columns.
template <int... lengths>
struct Shape {
  static_assert(sizeof...(lengths) == 1 || sizeof...(lengths) == 2, "ATVOSS: a tile has one or two dimensions");
  static_assert(((lengths > 0) && ...), "ATVOSS: a tile's lengths must be positive");
  static constexpr uint32_t kRank = sizeof...(lengths);
  static constexpr uint64_t kLengths[kRank] = {static_cast<uint64_t>(lengths)...};
  static constexpr uint64_t kRows = kRank == 2 ? kLengths[0] : 1;
  static constexpr uint64_t kColumns = kLengths[kRank - 1];
};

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

// The only schedules that this implementation has.
struct DefaultBlockConfig {};
struct DefaultBlockSchedule {};
struct DefaultKernelConfig {};
struct DefaultKernelSchedule {};

template <typename Compute, typename ArchTag = Arch::DAV_3510, const auto& policy = defaultBlockPolicy,
          typename Config = DefaultBlockConfig, typename Schedule = DefaultBlockSchedule>
struct BlockBuilder {
  static_assert(std::is_same_v<Config, DefaultBlockConfig> && std::is_same_v<Schedule, DefaultBlockSchedule>,
                "ascendc:not-simulated.atvoss-schedule");
  using Computation = Compute;
  using Architecture = ArchTag;
  using TileShape = typename std::decay_t<decltype(policy)>::TileShape;
};

template <typename BlockOp, const auto& policy = defaultKernelPolicy, typename Config = DefaultKernelConfig,
          typename Schedule = DefaultKernelSchedule>
struct KernelBuilder {
  static_assert(std::is_same_v<Config, DefaultKernelConfig> && std::is_same_v<Schedule, DefaultKernelSchedule>,
                "ascendc:not-simulated.atvoss-schedule");
  using Block = BlockOp;
};

}  // namespace Ele
}  // namespace Atvoss
