// A product of two square matrices of halves, the second one transposed, from the cube unit's own instructions.
#pragma once

#include "kernels.h"

constexpr uint32_t kSide = 8192, kBaseM = 128, kBaseN = 256, kBaseK = 64, kFractal = 16;
constexpr uint32_t kCubeCores = 24, kCoresDown = 4, kCoreColumns = 1536;

// Calls `visit(row, column)` for each base block of a core's share. Each round covers a band of the result.
template <typename Visit>
__aicore__ void for_each_block(uint32_t core, uint32_t rounds, Visit visit) {
  const uint32_t height = kSide / kCoresDown / rounds, left = core / kCoresDown * kCoreColumns;
  for (uint32_t round = 0; round < rounds; ++round) {
    const uint32_t top = (round * kCoresDown + core % kCoresDown) * height;
    for (uint32_t column = left; column < min(left + kCoreColumns, kSide); column += kBaseN) {
      for (uint32_t row = top; row < top + height; row += kBaseM) visit(row, column);
    }
  }
}

// One factor's way from global memory through two buffers in L1, each of `kSteps` base blocks, to two in L0.
template <TPosition kL1, TPosition kL0, uint32_t kRows, uint32_t kSteps, uint32_t kFirstId>
class Factor {
 public:
  __aicore__ Factor(GM_ADDR matrix, FreeBuffers<HardEvent::MTE1_MTE2, 4>& free)
      : matrix_(global<half>(matrix)), free_(free) {}

  __aicore__ void begin(uint32_t row) {
    row_ = row;
    fetch(0);
  }

  __aicore__ LocalTensor<half> load(uint32_t step) {
    const uint32_t chunk = step / kSteps, id = kFirstId + chunk % 2;
    if (step % kSteps == 0) WaitFlag<HardEvent::MTE2_MTE1>(id);
    const LocalTensor<half> block(kL0, step % 2 * (32 << 10), kBlock), from = in_l1(chunk)[step % kSteps * kBlock];
    if constexpr (kL0 == TPosition::B2) {
      LoadData(block, from, LoadData2DParams(0, kBlock / (kFractal * kFractal), 1, 0, 0, false, 0));
    } else {
      for (uint32_t row = 0; row < kRows; row += kFractal) {
        LoadData(block[row * kBaseK], from[row * kFractal],
                 LoadData2DParams(0, kBaseK / kFractal, kRows / kFractal, 0, 0, false, 0));
      }
    }
    if ((step + 1) % kSteps == 0) free_.give(id);
    return block;
  }

  // Both buffers stay full.
  __aicore__ void prefetch(uint32_t step) {
    if (step == 0) fetch(1);
    if ((step + 1) % kSteps == 0) fetch(step / kSteps + 2);
  }

 private:
  static constexpr uint32_t kBlock = kRows * kBaseK, kDepth = kSteps * kBaseK;

  __aicore__ LocalTensor<half> in_l1(uint32_t chunk) const {
    return LocalTensor<half>(kL1, (kFirstId + chunk % 2) * kSteps * kBlock * sizeof(half), kSteps * kBlock);
  }

  __aicore__ void fetch(uint32_t chunk) {
    if (chunk * kDepth >= kSide) return;
    free_.take(kFirstId + chunk % 2);
    DataCopy(in_l1(chunk), matrix_[row_ * kSide + chunk * kDepth],
             Nd2NzParams(1, kRows, kDepth, 0, kSide, kRows, 1, 0));
    SetFlag<HardEvent::MTE2_MTE1>(kFirstId + chunk % 2);
  }

  GlobalTensor<half> matrix_;
  FreeBuffers<HardEvent::MTE1_MTE2, 4>& free_;
  uint32_t row_ = 0;
};

template <typename Result>
class Product {
 public:
  __aicore__ Product(GM_ADDR a, GM_ADDR b, GM_ADDR c) : a_(a, l1_), b_(b, l1_), c_(global<Result>(c)) {}

  __aicore__ void block(uint32_t row, uint32_t column) {
    constexpr uint32_t kSteps = kSide / kBaseK;
    const LocalTensor<float> sums(TPosition::CO1, 0, kBaseM * kBaseN);
    a_.begin(row);
    b_.begin(column);
    for (uint32_t step = 0; step < kSteps; ++step) {
      l0_.take(step % 2);
      const LocalTensor<half> left = a_.load(step), right = b_.load(step);
      order<HardEvent::MTE1_M>(step % 2);
      Mmad(sums, left, right, MmadParams(kBaseM, kBaseN, kBaseK, step + 1 < kSteps ? 2 : 3, false, step == 0));
      l0_.give(step % 2);
      b_.prefetch(step);
      a_.prefetch(step);
    }
    FixpipeParamsV220 params(kBaseN, kBaseM, kBaseM, kSide, false);
    params.quantPre = sizeof(Result) == sizeof(half) ? QuantMode_t::F322F16 : QuantMode_t::NoQuant;
    params.unitFlag = 3;
    Fixpipe(c_[row * kSide + column], sums, params);
  }

 private:
  FreeBuffers<HardEvent::MTE1_MTE2, 4> l1_;
  FreeBuffers<HardEvent::M_MTE1, 2> l0_;
  Factor<TPosition::A1, TPosition::A2, kBaseM, 8, 0> a_;
  Factor<TPosition::B1, TPosition::B2, kBaseN, 4, 2> b_;
  GlobalTensor<Result> c_;
};

template <typename Result>
__global__ __cube__ void multiply(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t rounds) {
  const WithoutPipe scope;
  Product<Result> product(a, b, c);
  for_each_block(GetBlockIdx(), rounds, [&](uint32_t row, uint32_t column) { product.block(row, column); });
}
