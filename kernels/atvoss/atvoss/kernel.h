// One core's work: it copies in, evaluates and copies out one tile after another.
#pragma once

#include "atvoss/evaluator.h"

namespace Atvoss::Detail {

// The vendor's 240 KiB where the chip has them, as Ascend 950 does, and otherwise what Atlas A2 leaves to a kernel.
constexpr uint64_t kUnifiedBufferBytes = AscendC::TOTAL_UB_SIZE >= 240 * 1024 ? 240 * 1024 : 192 * 1024 - 256;
constexpr uint32_t kCopies = 2;  // of each input and output, so that copying overlaps computing

// Where everything goes in the Unified Buffer, worked out at compile time.
template <typename Computation, typename TileShape>
struct Layout {
  using Tile = TileShape;
  using Root = NodeOf<decltype(Computation{}.template Compute<AscendC::LocalTensor>())>;
  static_assert(Root::kKind == Kind::Statement, "ATVOSS: Compute() must return an assignment, such as (out = in * 2)");
  static constexpr Needs kNeeds = Root::kNeeds;

  __host_aicore__ static constexpr uint64_t RoundUp(uint64_t a, uint64_t b) { return (a + b - 1) / b * b; }
  // Rows matter only to ReduceSum and Broadcast, which need each to start on a data block.
  static constexpr uint64_t kElements = Tile::kRows * Tile::kColumns;
  static constexpr uint64_t kRows = kNeeds.rows ? Tile::kRows : 1;
  static constexpr uint64_t kColumns = kElements / kRows;
  static constexpr uint64_t kPitch = RoundUp(kColumns, AscendC::ONE_BLK_SIZE / kNeeds.narrowest);
  // Brcb writes eight data blocks at a time.
  static constexpr uint64_t kScratchBytes =
      Most(kRows * kPitch * kNeeds.widest, kNeeds.rows ? RoundUp(kRows, 8) * AscendC::ONE_BLK_SIZE : 0);

  __host_aicore__ static constexpr uint32_t CountTemporaries() {
    uint32_t count = 0;
    while (count < kMostSlots && kNeeds.temporaries >> count != 0) ++count;
    return count;
  }
  static constexpr uint32_t kTemporaries = CountTemporaries();
  static constexpr uint64_t kWorkBytes = (kTemporaries + kNeeds.scratch) * kScratchBytes;

  // The bytes that placeholders 1 to N take in the input buffer, or in the output buffer.
  template <size_t N>
  __host_aicore__ static constexpr uint64_t BytesUpTo(bool output) {
    if constexpr (N == 0) {
      return 0;
    } else if constexpr (!IsTensor<N>()) {
      return BytesUpTo<N - 1>(output);
    } else {
      const bool absent = Placeholder<N>::kUsage == (output ? ParamUsage::IN : ParamUsage::OUT);
      return BytesUpTo<N - 1>(output) + (absent ? 0 : kRows * kPitch * sizeof(typename Placeholder<N>::Element));
    }
  }

  __host_aicore__ static constexpr uint64_t TotalBytes() {
    return kCopies * (BytesUpTo<kNeeds.params>(false) + BytesUpTo<kNeeds.params>(true)) + kWorkBytes;
  }

  template <size_t N = kNeeds.params>
  __host_aicore__ static constexpr uint32_t CountTensors(bool output) {
    if constexpr (N == 0) {
      return 0;
    } else {
      return CountTensors<N - 1>(output) + (BytesUpTo<N>(output) > BytesUpTo<N - 1>(output) ? 1 : 0);
    }
  }

  template <size_t N>
  using Placeholder = typename Root::template Find<N>;

  template <size_t N>
  __host_aicore__ static constexpr bool IsTensor() {
    if constexpr (std::is_void_v<Placeholder<N>>) {
      return false;
    } else {
      return Placeholder<N>::kKind == Kind::Variable;
    }
  }
};

// One queue carries a tile of every input, side by side, and another a tile of every output. A queue for each
// tensor would run out of event ids at five inputs.
template <typename Computation, typename Tile, size_t count>
class TileLoop {
  using Plan = Layout<Computation, Tile>;
  static constexpr uint64_t kInputBytes = Plan::template BytesUpTo<count>(false);
  static constexpr uint64_t kOutputBytes = Plan::template BytesUpTo<count>(true);
  static_assert(kOutputBytes > 0, "ATVOSS: the expression assigns to no OUT or IN_OUT placeholder");
  static_assert(Plan::TotalBytes() <= kUnifiedBufferBytes, "ascendc:local-overflow.atvoss-tile");

 public:
  __aicore__ inline explicit TileLoop(const Slots<count>& slots) : slots_(slots) {
    AscendC::TPipe& pipe = *GetTPipePtr();
    if (kInputBytes > 0) pipe.InitBuffer(inputs_, kCopies, kInputBytes);
    pipe.InitBuffer(outputs_, kCopies, kOutputBytes);
    if (Plan::kWorkBytes > 0) {
      pipe.InitBuffer(work_, Plan::kWorkBytes);
      const Local<uint8_t> work = work_.template Get<uint8_t>();
      for (uint32_t i = 0; i < Plan::kTemporaries; ++i)
        temporaries_[i] = {work[i * Plan::kScratchBytes], Span::Element};
      scratch_ = work[Plan::kTemporaries * Plan::kScratchBytes];
    }
  }

  __aicore__ inline void Run(uint64_t end) {
    for (start_ = 0; start_ < end; start_ += Plan::kElements) {
      const uint32_t elements = min(Plan::kElements, end - start_);
      tile_.rows = AscendC::DivCeil(elements, Plan::kColumns);
      tile_.columns = elements / tile_.rows;
      tile_.pitch = Plan::kNeeds.rows ? Plan::kPitch : elements;
      CopyIn();
      Compute();
      CopyOut();
    }
  }

 private:
  enum class Stage { Load, Bind, Store };

  __aicore__ inline void CopyIn() {
    if (kInputBytes == 0) return;
    input_ = inputs_.template AllocTensor<uint8_t>();
    ForEachTensor<Stage::Load>();
    inputs_.EnQue(input_);
  }

  __aicore__ inline void Compute() {
    if (kInputBytes > 0) input_ = inputs_.template DeQue<uint8_t>();
    output_ = outputs_.template AllocTensor<uint8_t>();
    ForEachTensor<Stage::Bind>();
    Evaluator evaluator{slots_.values, params_, temporaries_, scratch_, Plan::kScratchBytes, tile_};
    evaluator.Run(Computation{}.template Compute<AscendC::LocalTensor>().node);
    outputs_.EnQue(output_);
    if (kInputBytes > 0) inputs_.FreeTensor(input_);
  }

  __aicore__ inline void CopyOut() {
    output_ = outputs_.template DeQue<uint8_t>();
    ForEachTensor<Stage::Store>();
    outputs_.FreeTensor(output_);
  }

  template <Stage stage, size_t N = 1>
  __aicore__ inline void ForEachTensor() {
    if constexpr (Plan::template IsTensor<N>()) {
      using Placeholder = typename Plan::template Placeholder<N>;
      using T = typename Placeholder::Element;
      constexpr uint32_t kInputAt = Plan::template BytesUpTo<N - 1>(false),
                         kOutputAt = Plan::template BytesUpTo<N - 1>(true);
      constexpr ParamUsage kUsage = Placeholder::kUsage;
      if constexpr (stage == Stage::Load && kUsage != ParamUsage::OUT) {
        AscendC::DataCopyPad(input_[kInputAt].template ReinterpretCast<T>(), InGlobal<T>(N), Rows(sizeof(T), false),
                             {});
      } else if constexpr (stage == Stage::Bind) {
        params_[N - 1] = {kUsage == ParamUsage::IN ? input_[kInputAt] : output_[kOutputAt], Span::Element};
        if constexpr (kUsage == ParamUsage::IN_OUT)
          Move(output_[kOutputAt], input_[kInputAt], CountOf(Span::Element, tile_) * sizeof(T));
      } else if constexpr (stage == Stage::Store && kUsage != ParamUsage::IN) {
        ascendc_assert(params_[N - 1].span <= Span::Element,
                       "ATVOSS: an output takes a whole tile. Broadcast the result of ReduceSum first");
        AscendC::DataCopyPad(InGlobal<T>(N), output_[kOutputAt].template ReinterpretCast<T>(), Rows(sizeof(T), true));
      }
    }
    if constexpr (N < count) ForEachTensor<stage, N + 1>();
  }

  template <typename T>
  __aicore__ inline AscendC::GlobalTensor<T> InGlobal(size_t number) const {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(slots_.values[number - 1].address));
    return tensor[start_];
  }

  // Rows are packed in global memory and one pitch apart here. Rows that touch go as one.
  __aicore__ inline AscendC::DataCopyExtParams Rows(uint32_t elementBytes, bool outward) const {
    if (tile_.pitch == tile_.columns)
      return AscendC::DataCopyExtParams(1, tile_.rows * tile_.columns * elementBytes, 0, 0, 0);
    const uint32_t gap = (tile_.pitch - tile_.columns) * elementBytes / AscendC::ONE_BLK_SIZE;
    return AscendC::DataCopyExtParams(tile_.rows, tile_.columns * elementBytes, outward ? gap : 0, outward ? 0 : gap,
                                      0);
  }

  const Slots<count>& slots_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> work_;
  Local<uint8_t> input_, output_, scratch_;
  Variable params_[count];
  Variable temporaries_[Plan::kTemporaries + 1];  // an array cannot be empty
  uint64_t start_;
  Extent tile_;
};

}  // namespace Atvoss::Detail
