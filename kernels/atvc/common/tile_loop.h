// The loop of the elementwise and pool templates: copies each tile in, calls the functor, and copies the results out.
#pragma once

#include <utility>

#include "common/kernel_utils.h"

namespace ATVC::Detail {

// `Tiles` walks a core's tiles and copies them. The index packs number the inputs, outputs and temporaries.
template <typename Functor, typename Tiles, typename Traits = typename GetFunctionTraits<Functor>::ComputeTraits,
          typename = std::make_index_sequence<Traits::In::types::size>,
          typename = std::make_index_sequence<Traits::Out::types::size>,
          typename = std::make_index_sequence<Traits::Temp::types::size>>
class TileLoop;

template <typename Functor, typename Tiles, typename Traits, size_t... ins, size_t... outs, size_t... temps>
class TileLoop<Functor, Tiles, Traits, std::index_sequence<ins...>, std::index_sequence<outs...>,
               std::index_sequence<temps...>> {
  template <size_t i>
  using Input = typename TypeListGet<typename Traits::In::types, i>::Type;
  template <size_t i>
  using Output = typename TypeListGet<typename Traits::Out::types, i>::Type;
  template <size_t i>
  using Temp = typename TypeListGet<typename Traits::Temp::types, i>::Type;
  template <size_t>
  using Address = GM_ADDR;

  static constexpr uint32_t kInputs = sizeof...(ins);
  static constexpr uint32_t kOutputs = sizeof...(outs);
  static constexpr uint32_t kMostQueueBuffers = 8;  // at one position: each takes an event id
  static_assert(kInputs <= kMostQueueBuffers && kOutputs <= kMostQueueBuffers,
                "ATVC: an elementwise or pool operator has at most 8 inputs and 8 outputs");

 public:
  template <typename... Scalars>
  __aicore__ inline void Run(Address<ins>... inputs, Address<outs>... outputs, const typename Tiles::Param* param,
                             Scalars... scalars) {
    Tiles tiles(param->tilingData);
    const uint32_t tile = tiles.Capacity();
    (pipe_.InitBuffer(inputQueues_[ins], min(param->nBufferNum, kMostQueueBuffers / kInputs),
                      tile * sizeof(Input<ins>)),
     ...);
    (pipe_.InitBuffer(outputQueues_[outs], min(param->nBufferNum, kMostQueueBuffers / kOutputs),
                      tile * sizeof(Output<outs>)),
     ...);
    (pipe_.InitBuffer(temporaries_[temps], tile * sizeof(Temp<temps>)), ...);

    for (; !tiles.Done(); tiles.Advance()) {
      const uint32_t count = tiles.Count();
      (Load<ins>(tiles, inputs), ...);
      Compute(Sized(inputQueues_[ins].template DeQue<Input<ins>>(), count)...,
              Sized(outputQueues_[outs].template AllocTensor<Output<outs>>(), count)...,
              temporaries_[temps].template Get<Temp<temps>>(tile)..., count, scalars...);
      (Store<outs>(tiles, outputs), ...);
    }
  }

 private:
  template <size_t i>
  __aicore__ inline void Load(const Tiles& tiles, GM_ADDR address) {
    const auto tile = inputQueues_[i].template AllocTensor<Input<i>>();
    tiles.Load(tile, GlobalAt<Input<i>>(address));
    inputQueues_[i].EnQue(tile);
  }

  template <typename... Scalars>
  __aicore__ inline void Compute(AscendC::LocalTensor<Input<ins>>... inputs,
                                 AscendC::LocalTensor<Output<outs>>... outputs,
                                 AscendC::LocalTensor<Temp<temps>>... temporaries, [[maybe_unused]] uint32_t count,
                                 Scalars... scalars) {
    (temporaries.SetSize(count), ...);
    functor_(inputs..., outputs..., temporaries..., scalars...);
    (outputQueues_[outs].EnQue(outputs), ...);
    (inputQueues_[ins].FreeTensor(inputs), ...);
  }

  template <size_t i>
  __aicore__ inline void Store(const Tiles& tiles, GM_ADDR address) {
    auto tile = outputQueues_[i].template DeQue<Output<i>>();
    tiles.Store(GlobalAt<Output<i>>(address), tile);
    outputQueues_[i].FreeTensor(tile);
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputQueues_[kInputs];
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputQueues_[kOutputs];
  AscendC::TBuf<AscendC::TPosition::VECCALC> temporaries_[sizeof...(temps) + 1];  // an array cannot be empty
  Functor functor_;
};

}  // namespace ATVC::Detail
