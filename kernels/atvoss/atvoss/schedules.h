// What every schedule is built on: the kernel's shares the elements between cores, and the block's runs one share.
#pragma once

#include <cstdio>
#include <utility>

#include "atvoss/kernel.h"
#include "tiling/platform/platform_ascendc.h"

namespace Atvoss::Detail {

inline bool Refuse(const char* reason) {
  std::fprintf(stderr, "ATVOSS: %s\n", reason);
  return false;
}

template <const auto& policy>
using TileOf = typename std::decay_t<decltype(policy)>::TileShape;

template <typename Compute, typename Tile, typename Config>
class BlockSchedule {
 public:
  using ExprMaker = Compute;
  using ParamStruct = Config;
  using Plan = Layout<Compute, Tile>;

  // Runs config.totalElemCnt elements, from the addresses in `slots` on.
  template <size_t count>
  __aicore__ inline void Run(Config& config, const Slots<count>& slots) {
    config.wholeLoop = config.totalElemCnt / Plan::kElements;
    config.tileCnt = config.totalElemCnt % Plan::kElements;
    TileLoop<Compute, Tile, count>(slots).Run(config.totalElemCnt);
  }
};

template <typename BlockOp, typename Config>
class KernelSchedule {
 public:
  using BlockTemplate = BlockOp;
  using ExprMaker = typename BlockOp::ScheduleClz::ExprMaker;
  using ParamStruct = Config;
  using Plan = typename BlockOp::ScheduleClz::Plan;

  // Takes an address for each tensor and a value for each scalar, in the order of the placeholders.
  template <typename OpParam, typename... Arguments>
  __aicore__ inline void Run(OpParam& config, Arguments... arguments) {
    const Config& cut = config.kernelParam;
    ascendc_assert(cut.blockNum == AscendC::GetBlockNum(), "ATVOSS: launch the kernel on kernelParam.blockNum cores");
    const uint64_t core = AscendC::GetBlockIdx(), longer = cut.moreUnitCoreNum;
    const uint64_t start = (core * cut.unitNumPerCore + min(core, longer)) * cut.unitNum;
    const uint64_t units = cut.unitNumPerCore + (core < longer ? 1 : 0);
    config.blockParam.totalElemCnt = units * cut.unitNum + (core + 1 == cut.blockNum ? cut.tailNum : 0);
    auto slots = SlotsFrom(start, std::make_index_sequence<sizeof...(Arguments)>(), arguments...);
    BlockOp block;
    block.Run(config.blockParam, slots);
  }

 protected:
  enum class Sharing { Even, FullThenRest };

  static bool Share(uint64_t elements, uint64_t mostCores, Sharing sharing, Config& cut) {
    constexpr bool kHasRows = Plan::Tile::kRank == 2;
    if (elements == 0) return Refuse("the first tensor needs 1 to 8 dimensions, none of them empty.");
    if (mostCores == 0) return Refuse("the kernel's policy allows no core.");
    if (kHasRows && Plan::kNeeds.rows && elements % Plan::kColumns != 0) {
      return Refuse(
          "ReduceSum and Broadcast need whole rows: the element count must be a multiple of the tile's width.");
    }
    // A sum belongs to its tile, so then no tile is split between two cores.
    const uint64_t unit = Plan::kNeeds.rows ? Plan::kElements : kHasRows ? Plan::Tile::kColumns : 32;
    const uint64_t chipCores = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv();
    const uint64_t cores = Least((elements - 1) / Most(Plan::kElements, unit) + 1, Least(mostCores, chipCores));
    const uint64_t longest = Plan::RoundUp((elements - 1) / cores + 1, unit);
    if (longest + unit > UINT32_MAX) return Refuse("a core's share must have fewer than 2^32 elements.");
    cut.unitNum = sharing == Sharing::Even ? unit : longest;
    cut.blockNum = sharing == Sharing::Even ? cores : (elements - 1) / longest + 1;
    cut.unitNumPerCore = elements / cut.unitNum / cut.blockNum;
    cut.moreUnitCoreNum = elements / cut.unitNum % cut.blockNum;
    cut.tailNum = elements % cut.unitNum;
    return true;
  }

 private:
  template <size_t... indices, typename... Arguments>
  __aicore__ inline static Slots<sizeof...(indices)> SlotsFrom(uint64_t start, std::index_sequence<indices...>,
                                                               Arguments... arguments) {
    return {{SlotOf<indices + 1>(start, arguments)...}};
  }

  template <size_t N, typename Argument>
  __aicore__ inline static Slot SlotOf([[maybe_unused]] uint64_t start, [[maybe_unused]] Argument argument) {
    using Placeholder = typename Plan::template Placeholder<N>;
    if constexpr (std::is_void_v<Placeholder>) {
      return {};
    } else if constexpr (Plan::template IsTensor<N>()) {
      return {(GM_ADDR)argument + start * sizeof(typename Placeholder::Element), 0, 0};
    } else if constexpr (std::is_integral_v<typename Placeholder::Element>) {
      return {nullptr, Convert<int64_t>(argument), 0};
    } else {
      return {nullptr, 0, Convert<float>(argument)};
    }
  }
};

// A builder names a schedule, and runs it.
template <typename Schedule>
class Scheduled {
 public:
  using ScheduleClz = Schedule;

  template <typename Config, typename... Arguments>
  __aicore__ inline void Run(Config& config, Arguments... arguments) {
    Schedule schedule;
    schedule.Run(config, arguments...);
  }
};

}  // namespace Atvoss::Detail
