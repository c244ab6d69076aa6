// A user's PreCompute or PostCompute, which stands in for the copy of a tile into, or out of, the Unified Buffer.
#pragma once

#include <utility>

#include "common/kernel_utils.h"

namespace ATVC::Detail {

enum class Side { Before, After };

// The types of the tensors that a step is given besides the template's tile. The tile is the last output of a step
// before, and the first input of a step after.
template <typename Traits, Side side>
struct OwnTensors {
  using All =
      typename Joined<typename Traits::In::types, typename Traits::Out::types, typename Traits::Temp::types>::Type;
  static constexpr size_t kInputs = Traits::In::types::size, kOutputs = Traits::Out::types::size;
  static_assert(side == Side::After || kOutputs > 0, "ATVC: a PreCompute needs an output, for the template to read");
  static_assert(side == Side::Before || kInputs > 0, "ATVC: a PostCompute needs an input, for the template's result");
  static constexpr size_t kTileAt = side == Side::Before ? kInputs + kOutputs - 1 : 0;
  static constexpr size_t kCount = All::size - 1;
  template <size_t i>
  using Type = typename TypeListGet<All, (i < kTileAt ? i : i + 1)>::Type;
  static constexpr size_t kBytes = All::bytes - sizeof(typename TypeListGet<All, kTileAt>::Type);
};

// Part of a tile. Its rows are padded to whole data blocks in the Unified Buffer.
struct Window {
  uint64_t offset;  // of the first element in global memory
  uint32_t rows;
  uint32_t columns;
  uint64_t pitch;  // elements from one row to the next in global memory
};

// A step's own tensors share a fixed amount of memory, and it is called for as much of a tile as fits in them. So a
// tiler need not know what is fused.
template <typename Functor, Side side>
class FusedStep {
  using Own = OwnTensors<typename GetFunctionTraits<Functor>::ComputeTraits, side>;
  using OwnIndices = std::make_index_sequence<Own::kCount>;
  static constexpr uint32_t kOwnBytes = 24 * 1024;
  static constexpr uint32_t kUnit = 32;  // elements: whole data blocks in any type
  static constexpr uint32_t kRoom = kOwnBytes / (Own::kBytes > 0 ? Own::kBytes : 1) / kUnit * kUnit;

 public:
  static constexpr bool kPresent = true;
  static constexpr size_t kAddresses = Own::kInputs + Own::kOutputs - 1;
  static constexpr bool kStoresResults = side == Side::After || Own::kOutputs > 1;

  __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR* addresses) {
    Init(pipe, OwnIndices());
    SetArgs(addresses, std::make_index_sequence<kAddresses>());
  }

  // Has `call` call the functor for each slice of the tile, of at most `mostRows` rows.
  template <typename T, typename Call>
  __aicore__ inline void Run(const AscendC::LocalTensor<T>& tile, Window window, uint32_t mostRows, const Call& call) {
    ascendc_assert(window.offset + (window.rows - 1) * window.pitch + window.columns <= UINT32_MAX,
                   "ATVC: the offsets of a PreCompute or PostCompute have 32 bits, and this tensor is too large");
    const uint32_t padded = AscendC::AlignUp(window.columns, kPerBlock<T>);
    const uint32_t rowsAtOnce = max(1u, min(mostRows, kRoom / padded));
    for (uint32_t row = 0; row < window.rows; row += rowsAtOnce) {
      const uint32_t rows = min(rowsAtOnce, window.rows - row);
      for (uint32_t column = 0; column < window.columns; column += kRoom) {
        const uint32_t columns = min(kRoom, window.columns - column);
        const uint32_t gap = rows > 1 ? (window.pitch - columns) * sizeof(T) : 0;
        const AscendC::DataCopyExtParams copy(rows, columns * sizeof(T), side == Side::Before ? gap : 0,
                                              side == Side::Before ? 0 : gap, 0);
        // No queue guards the step's own tensors, and any pipe may have used them in the call before.
        AscendC::PipeBarrier<PIPE_ALL>();
        Invoke(call, Sized(tile[row * padded + column], rows * AscendC::AlignUp(columns, kPerBlock<T>)),
               window.offset + row * window.pitch + column, copy, OwnIndices());
      }
    }
    AscendC::PipeBarrier<PIPE_ALL>();
  }

  Functor functor;

 private:
  template <size_t... own>
  __aicore__ inline void Init([[maybe_unused]] AscendC::TPipe& pipe, std::index_sequence<own...>) {
    (pipe.InitBuffer(stepTensors_[own], kRoom * sizeof(typename Own::template Type<own>)), ...);
  }

  template <size_t... indices>
  __aicore__ inline void SetArgs([[maybe_unused]] GM_ADDR* addresses, std::index_sequence<indices...>) {
    functor.SetArgs(addresses[indices]...);
  }

  template <typename Call, typename T, size_t... own>
  __aicore__ inline void Invoke(const Call& call, AscendC::LocalTensor<T> slice, uint32_t offset,
                                AscendC::DataCopyExtParams copy, std::index_sequence<own...>) {
    Forward(call, offset, copy, stepTensors_[own].template Get<typename Own::template Type<own>>(slice.GetSize())...,
            slice);
  }

  // Gives the tensors names, so that a functor may take them by reference.
  template <typename Call, typename... Tensors>
  __aicore__ inline void Forward(const Call& call, uint32_t offset, AscendC::DataCopyExtParams& copy,
                                 Tensors... tensors) {
    call(functor, offset, copy, tensors...);
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> stepTensors_[Own::kCount + 1];  // an array cannot be empty
};

// Without a step, the template copies from, or to, one address itself.
template <Side side>
class FusedStep<void, side> {
 public:
  static constexpr bool kPresent = false;
  static constexpr size_t kAddresses = 1;
  static constexpr bool kStoresResults = side == Side::After;

  __aicore__ inline void Init(AscendC::TPipe&, GM_ADDR* addresses) { address = addresses[0]; }

  GM_ADDR address;
};

// Calls a step with its tensors, the offset and the copy's parameters.
struct CallWithCopy {
  template <typename Functor, typename... Tensors>
  __aicore__ inline void operator()(Functor& functor, uint32_t offset, AscendC::DataCopyExtParams& copy,
                                    Tensors&... tensors) const {
    functor(tensors..., offset, copy);
  }
};

// Sorts the arguments of Run: the addresses of the step before, those of the step after, the param, and scalars.
template <typename Runner,
          typename Indices = std::make_index_sequence<Runner::Pre::kAddresses + Runner::Post::kAddresses>>
struct FusedEntry;

template <typename Runner, size_t... indices>
struct FusedEntry<Runner, std::index_sequence<indices...>> {
  template <size_t>
  using Address = GM_ADDR;

  template <typename... Scalars>
  __aicore__ inline static void Run(int32_t policyId, Address<indices>... addresses,
                                    const typename Runner::Param* param, Scalars... scalars) {
    GM_ADDR all[] = {addresses...};
    Runner runner(*param, policyId, all);
    runner.Run(scalars...);
  }
};

}  // namespace ATVC::Detail
