// The elementwise template: copies each tile in, calls the user's functor on it, and copies the results out.
#pragma once

#include <utility>

#include "elewise/common/elewise_common.h"
#include "kernel_operator.h"

namespace ATVC::Detail {

// One Load, Compute and Store for each tile. The index packs number the inputs, outputs and temporaries.
template <typename Functor, typename InputIndices, typename OutputIndices, typename TempIndices>
class TileLoop;

template <typename Functor, size_t... ins, size_t... outs, size_t... temps>
class TileLoop<Functor, std::index_sequence<ins...>, std::index_sequence<outs...>, std::index_sequence<temps...>> {
  using Traits = typename TraitsOf<Functor>::Type;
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
                "ATVC: an elementwise operator has at most 8 inputs and 8 outputs");

 public:
  template <typename... Scalars>
  __aicore__ inline void Run(Address<ins>... inputs, Address<outs>... outputs, const EleWiseParam* param,
                             Scalars... scalars) {
    const EleWiseTilingData tiling = param->tilingData;
    ascendc_assert(tiling.blockNum == AscendC::GetBlockNum(),
                   "ATVC: launch the kernel on param.tilingData.blockNum cores, after CalcEleWiseTiling returns true");
    const uint32_t tile = tiling.tiledCnt;
    (pipe_.InitBuffer(inputQueues_[ins], min(param->nBufferNum, kMostQueueBuffers / kInputs),
                      tile * sizeof(Input<ins>)),
     ...);
    (pipe_.InitBuffer(outputQueues_[outs], min(param->nBufferNum, kMostQueueBuffers / kOutputs),
                      tile * sizeof(Output<outs>)),
     ...);
    (pipe_.InitBuffer(temporaries_[temps], tile * sizeof(Temp<temps>)), ...);

    const uint32_t core = AscendC::GetBlockIdx();
    const uint32_t begin = (core * tiling.numPerBlock + min(core, tiling.tailBlockCnt)) * tile;
    const uint32_t tiles = tiling.numPerBlock + (core < tiling.tailBlockCnt ? 1 : 0);
    const uint32_t end = begin + tiles * tile + (core + 1 == tiling.blockNum ? tiling.tailElemCnt : 0);
    for (uint32_t start = begin; start < end; start += tile) {
      const uint32_t count = min(tile, end - start);
      (Load<ins>(inputs, start, count), ...);
      Compute(Sized(inputQueues_[ins].template DeQue<Input<ins>>(), count)...,
              Sized(outputQueues_[outs].template AllocTensor<Output<outs>>(), count)...,
              temporaries_[temps].template Get<Temp<temps>>(tile)..., count, scalars...);
      (Store<outs>(outputs, start, count), ...);
    }
  }

 private:
  // The functor learns a tile's length from GetSize().
  template <typename T>
  __aicore__ inline static AscendC::LocalTensor<T> Sized(AscendC::LocalTensor<T> tensor, uint32_t count) {
    tensor.SetSize(count);
    return tensor;
  }

  template <size_t i>
  __aicore__ inline void Load(GM_ADDR address, uint32_t start, uint32_t count) {
    AscendC::GlobalTensor<Input<i>> source;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ Input<i>*>(address));
    const auto tile = inputQueues_[i].template AllocTensor<Input<i>>();
    AscendC::DataCopyPad(tile, source[start], AscendC::DataCopyExtParams(1, count * sizeof(Input<i>), 0, 0, 0), {});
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
  __aicore__ inline void Store(GM_ADDR address, uint32_t start, uint32_t count) {
    AscendC::GlobalTensor<Output<i>> destination;
    destination.SetGlobalBuffer(reinterpret_cast<__gm__ Output<i>*>(address));
    auto tile = outputQueues_[i].template DeQue<Output<i>>();
    AscendC::DataCopyPad(destination[start], tile, AscendC::DataCopyExtParams(1, count * sizeof(Output<i>), 0, 0, 0));
    outputQueues_[i].FreeTensor(tile);
  }

  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputQueues_[kInputs];
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputQueues_[kOutputs];
  AscendC::TBuf<AscendC::TPosition::VECCALC> temporaries_[sizeof...(temps) + 1];  // an array cannot be empty
  Functor functor_;
};

}  // namespace ATVC::Detail

namespace ATVC::Kernel {

template <typename Functor>
class EleWiseOpTemplate {
  using Traits = typename Detail::TraitsOf<Functor>::Type;

 public:
  // Takes the inputs, the outputs, a pointer to the EleWiseParam, and then any scalars for the functor.
  template <typename... Arguments>
  __aicore__ inline void Run(Arguments... arguments) {
    Detail::TileLoop<Functor, std::make_index_sequence<Traits::In::types::size>,
                     std::make_index_sequence<Traits::Out::types::size>,
                     std::make_index_sequence<Traits::Temp::types::size>>
        loop;
    loop.Run(arguments...);
  }
};

}  // namespace ATVC::Kernel
