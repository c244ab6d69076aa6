// The host side: matches the arguments to the placeholders, picks the number of cores and launches.
#pragma once

#include "acl/acl.h"
#include "atvoss/arguments.h"
#include "atvoss/kernel.h"
#include "tiling/platform/platform_ascendc.h"

namespace Atvoss {

template <typename KernelOp>
class DeviceAdapter {
  using Block = typename KernelOp::Block;
  using Plan = Detail::Layout<Block>;

 public:
  // Returns 0 once the kernel is on the stream, or -1 with the reason on standard error.
  template <typename... Ts>
  int64_t Run(const Arguments<Ts...>& arguments, aclrtStream stream = nullptr) {
    constexpr size_t kCount = sizeof...(Ts);
    static_assert(Plan::kNeeds.params <= kCount,
                  "ATVOSS: the expression has more placeholders than inputOutput(...) has arguments");
    Detail::Launch<kCount> launch{};
    launch.elements = Bind<1>(arguments, launch.slots);
    if (launch.elements == 0) return Refuse("the first tensor needs 1 to 8 dimensions, none of them empty.");
    constexpr bool kHasRows = Plan::Tile::kRank == 2;
    if (kHasRows && Plan::kNeeds.rows && launch.elements % Plan::kColumns != 0) {
      return Refuse(
          "ReduceSum and Broadcast need whole rows: the element count must be a multiple of the tile's width.");
    }
    // A sum belongs to its tile, so then no tile is split between two cores.
    launch.unit = Plan::kNeeds.rows ? Plan::kElements : kHasRows ? Plan::Tile::kColumns : 32;
    const uint64_t pieces = (launch.elements - 1) / Detail::Most(Plan::kElements, launch.unit) + 1;
    const uint64_t cores = Detail::Least(Block::Architecture::CORE_NUM,
                                         platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv());
    Detail::AtvossKernel<Block, kCount><<<Detail::Least(pieces, cores), nullptr, stream>>>(launch);
    return 0;
  }

 private:
  static int64_t Refuse(const char* reason) {
    std::fprintf(stderr, "ATVOSS: %s\n", reason);
    return -1;
  }

  // Fills the slots from number N on, and returns the element count of the first tensor among them.
  template <size_t N>
  static uint64_t Bind(const Arguments<>&, Detail::Slot*) {
    return 0;
  }

  template <size_t N, typename T, typename... Rest>
  static uint64_t Bind(const Arguments<Tensor<T>, Rest...>& arguments, Detail::Slot* slots) {
    using Placeholder = typename Plan::template Placeholder<N>;
    if constexpr (!std::is_void_v<Placeholder>) {
      static_assert(Plan::template IsTensor<N>(),
                    "ATVOSS: inputOutput(...) has a Tensor where the placeholder is a scalar. Check their order");
      static_assert(std::is_same_v<std::remove_const_t<T>, typename Placeholder::Element>,
                    "ATVOSS: a Tensor in inputOutput(...) has another element type than its placeholder");
    }
    slots[N - 1].address = (GM_ADDR)arguments.first.data();
    Bind<N + 1>(arguments.rest, slots);
    return arguments.first.elements();
  }

  template <size_t N, typename Scalar, typename... Rest>
  static uint64_t Bind(const Arguments<Scalar, Rest...>& arguments, Detail::Slot* slots) {
    static_assert(!Plan::template IsTensor<N>(),
                  "ATVOSS: inputOutput(...) has no Tensor where the placeholder is one. Check their order");
    slots[N - 1].real = static_cast<float>(arguments.first);
    using Number = std::conditional_t<std::is_arithmetic_v<Scalar>, Scalar, float>;
    slots[N - 1].integer = static_cast<int64_t>(static_cast<Number>(arguments.first));
    return Bind<N + 1>(arguments.rest, slots);
  }
};

}  // namespace Atvoss
