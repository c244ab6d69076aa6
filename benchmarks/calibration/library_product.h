// The Matmul library multiplies two square matrices of halves, the second one transposed.
#pragma once
#define ASCENDC_CUBE_ONLY
#include "host.h"
#include "kernels.h"
#include "lib/matmul_intf.h"

constexpr int32_t kSide = 8192;

using Plain = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Transposed = MatmulType<TPosition::GM, CubeFormat::ND, half, true>;
using Bias = MatmulType<TPosition::GM, CubeFormat::ND, float>;

struct Plan {
  int32_t cores;
  int32_t rows, columns;  // of one core's part
  int32_t rounds;         // each over a band of the result
  int32_t base_m, base_n;
  int32_t step_a, step_b;  // base blocks in each copy to L1
  int32_t buffers;         // of that size in L1
};

TCubeTiling tiling_of(const Plan& plan) {
  TCubeTiling tiling = {};
  tiling.usedCoreNum = plan.cores;
  tiling.M = tiling.N = tiling.Ka = tiling.Kb = tiling.singleCoreK = kSide;
  tiling.singleCoreM = plan.rows;
  tiling.singleCoreN = plan.columns;
  tiling.baseM = plan.base_m;
  tiling.baseN = plan.base_n;
  tiling.baseK = 64;
  tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
  tiling.dbL0A = tiling.dbL0B = 2;
  tiling.stepKa = plan.step_a;
  tiling.stepKb = plan.step_b;
  tiling.depthA1 = plan.buffers * plan.step_a;
  tiling.depthB1 = plan.buffers * plan.step_b;
  return tiling;
}

constexpr MatmulApiStaticTiling constant_tiling(const Plan& plan, bool unit_flag) {
  const MatmulShapeParams shape{uint32_t(plan.rows),   uint32_t(plan.columns), kSide,
                                uint32_t(plan.base_m), uint32_t(plan.base_n),  64};
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(shape);
  config.enUnitFlag = unit_flag;
  MatmulApiStaticTiling tiling = GetMatmulApiTiling<Plain, Transposed, Plain, Bias>(config);
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = plan.step_a;
  tiling.stepKb = plan.step_b;
  tiling.depthA1 = plan.buffers * plan.step_a;
  tiling.depthB1 = plan.buffers * plan.step_b;
  return tiling;
}

template <const auto& kConfig>
__global__ __cube__ void multiply(GM_ADDR a, GM_ADDR b, GM_ADDR c, Plan plan, TCubeTiling tiling) {
  TPipe pipe;
  Matmul<Plain, Transposed, Plain, Bias, kConfig> matmul;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &tiling);
  matmul.SetOrgShape(kSide, kSide, kSide);
  const int32_t down = kSide / plan.rows / plan.rounds, column = GetBlockIdx() / down * plan.columns;
  for (int32_t round = 0; round < plan.rounds; ++round) {
    const int32_t row = (round * down + GetBlockIdx() % down) * plan.rows;
    matmul.SetTail(plan.rows, min(plan.columns, kSide - column));
    matmul.SetTensorA(global<half>(a)[row * kSide]);
    matmul.SetTensorB(global<half>(b)[column * kSide], true);
    matmul.IterateAll(global<half>(c)[row * kSide + column]);
  }
  matmul.End();
}

class Rows {
 public:
  template <const auto& kConfig>
  void run(const char* name, const Plan& plan) {
    multiply<kConfig><<<plan.cores, nullptr, device_.stream_for(name)>>>(a_, b_, c_, plan, tiling_of(plan));
  }

 private:
  static constexpr size_t kBytes = kSide * kSide * sizeof(half);

  Device device_;
  uint8_t *a_ = device_.zeros(kBytes), *b_ = device_.zeros(kBytes), *c_ = device_.zeros(kBytes);
};
