// The compile-time options of the Matmul library. Most only tune the device's code, and change no result.
#pragma once

#include "ascendc_sim/cube.h"
#include "kernel_tiling/matmul_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255,
};

struct MatmulConfig {
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0;
  uint32_t stepM = 0, stepN = 0, baseMN = 0, singleCoreMN = 0;
  bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false;
  bool enableInit = true;
  BatchMode batchMode = BatchMode::BATCH_LESS_THAN_L1;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true;
  bool enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
  bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;
  bool enableL1BankConflictOptimise = false;
};

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;

  constexpr void apply(MatmulConfig& config) const {
    config.singleCoreM = singleCoreM;
    config.singleCoreN = singleCoreN;
    config.singleCoreK = singleCoreK;
    config.basicM = basicM;
    config.basicN = basicN;
    config.basicK = basicK;
  }
};

struct MatmulQuantParams {
  bool isPerTensor, hasAntiQuantOffset;

  constexpr void apply(MatmulConfig& config) const {
    config.isPerTensor = isPerTensor;
    config.hasAntiQuantOffset = hasAntiQuantOffset;
  }
};

struct MatmulBatchParams {
  bool isNBatch;
  BatchMode batchMode;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH;

  constexpr void apply(MatmulConfig& config) const {
    config.isNBatch = isNBatch;
    config.batchMode = batchMode;
    config.isBiasBatch = isBiasBatch;
    config.bmmOutMode = bmmOutMode;
  }
};

struct MatmulFuncParams {
  bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
  uint32_t doMTE2Preload;
  IterateOrder iterateOrder;
  ScheduleType scheduleType;
  bool enableReuse = true, enableUBReuse = false, isPartialOutput = false, isA2B2Shared = false;
  bool isEnableChannelSplit = false, enableKdimReorderLoad = false, enableL1BankConflictOptimise = false;

  constexpr void apply(MatmulConfig& config) const {
    config.intrinsicsCheck = intrinsicsCheck;
    config.enVecND2NZ = enVecND2NZ;
    config.enableDoubleCache = enableDoubleCache;
    config.enableL1CacheUB = enableL1CacheUB;
    config.doMTE2Preload = doMTE2Preload;
    config.iterateOrder = iterateOrder;
    config.scheduleType = scheduleType;
    config.enableReuse = enableReuse;
    config.enableUBReuse = enableUBReuse;
    config.isPartialOutput = isPartialOutput;
    config.isA2B2Shared = isA2B2Shared;
    config.isEnableChannelSplit = isEnableChannelSplit;
    config.enableKdimReorderLoad = enableKdimReorderLoad;
    config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
  }
};

template <MatmulConfigMode mode, typename... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  MatmulConfig config;
  config.doNorm = mode == MatmulConfigMode::CONFIG_NORM;
  config.doMultiDataLoad = mode == MatmulConfigMode::CONFIG_MDL;
  config.doSpecialMDL = mode == MatmulConfigMode::CONFIG_SPECIALMDL;
  config.doIBShareNorm = mode == MatmulConfigMode::CONFIG_IBSHARE;
  config.enUnitFlag = config.doNorm || config.doIBShareNorm;
  (params.apply(config), ...);
  return config;
}

constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true,
                                       bool enableMixDualMaster = false,
                                       BatchOutMode bmmOutMode = BatchOutMode::SINGLE_BATCH) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(
      MatmulBatchParams{batchLoop, bmmMode, true, bmmOutMode},
      MatmulFuncParams{intrinsicsLimit, isVecND2NZ, false, false, 0, iterateOrder, scheduleType, isMsgReuse});
  config.enUnitFlag = enUnitFlag;
  config.enableMixDualMaster = enableMixDualMaster;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false, bool enableL1BankConflictOptimise = false) {
  MatmulConfig config = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(
      MatmulQuantParams{isPerTensor, hasAntiQuantOffset},
      MatmulFuncParams{intrinsicsLimit, isVecND2NZ, false, enableL1CacheUB, doMTE2Preload, IterateOrder::UNDEF,
                       ScheduleType::INNER_PRODUCT, isMsgReuse, enableUBReuse});
  config.isNBatch = batchLoop;
  config.enUnitFlag = enUnitFlag;
  config.enableMixDualMaster = enableMixDualMaster;
  config.enableKdimReorderLoad = enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
  MatmulConfig config =
      GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
  MatmulConfig config = GetNormalConfig(intrinsicsLimit, batchLoop, isVecND2NZ, bmmMode);
  config.doNorm = false;
  config.doIBShareNorm = true;
  config.enableDoubleCache = isDoubleCache;
  config.enUnitFlag = enUnitFlag;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
                                      bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = GetNormalConfig(intrinsicsLimit, batchLoop, false, bmmMode);
  config.doNorm = false;
  config.doBasicBlock = true;
  MatmulShapeParams{0, 0, 0, basicM, basicN, basicK}.apply(config);
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

// A tiling known at compile time. A field of -1 is left to the tiling that is given at run time.
struct MatmulApiStaticTiling {
#define ASC_FIELD(name) int32_t name = -1;
  ASC_CUBE_TILING_FIELDS(ASC_FIELD)
#undef ASC_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace ascendc_sim {

struct CubeMemories {
  int64_t l1, l0a, l0b, l0c;
};

// Given the base block, fills in how many of them L1 and the L0 memories hold. False if not even one fits.
template <typename Tiling>
constexpr bool choose_buffering(Tiling& tiling, int64_t bits, const CubeMemories& bytes) {
  const int64_t a = int64_t{tiling.baseM} * tiling.baseK * bits / 8,
                b = int64_t{tiling.baseN} * tiling.baseK * bits / 8;
  const int64_t c = int64_t{tiling.baseM} * tiling.baseN * 4;
  tiling.dbL0A = 2 * a <= bytes.l0a ? 2 : 1;
  tiling.dbL0B = 2 * b <= bytes.l0b ? 2 : 1;
  tiling.dbL0C = 2 * c <= bytes.l0c ? 2 : 1;
  const int64_t fitting = (bytes.l1 - (tiling.isBias > 0 ? tiling.baseN * 4 : 0)) / (a + b);
  const int64_t along_k = tiling.singleCoreK > 0 ? (tiling.singleCoreK - 1) / tiling.baseK + 1 : 4;
  int32_t step = 4;
  while (step > 1 && (step > along_k || 2 * step > fitting)) --step;
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = step;
  tiling.depthA1 = tiling.depthB1 = fitting >= 2 ? 2 * step : 1;
  return fitting >= 1 && a <= bytes.l0a && b <= bytes.l0b && c <= bytes.l0c;
}

}  // namespace ascendc_sim

namespace AscendC {

template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
  static constexpr TPosition pos = POSITION;
  static constexpr CubeFormat format = FORMAT;
  using T = TYPE;
  static constexpr bool isTrans = ISTRANS;
  static constexpr LayoutMode layout = LAYOUT;
  static constexpr bool ibShare = IBSHARE;
  static constexpr TPosition srcPos = SRCPOS;
};

#if ASC_ARCHITECTURE == 3510
template <TPosition POSITION, TPosition SCALE_POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          TPosition SRCPOS = TPosition::GM, CubeFormat SCALE_FORMAT = FORMAT, bool SCALE_ISTRANS = ISTRANS,
          TPosition SCALE_SRCPOS = SRCPOS>
struct MatmulTypeWithScale : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LayoutMode::NONE, false, SRCPOS> {
  static constexpr TPosition scalePosition = SCALE_POSITION;
  static constexpr CubeFormat scaleFormat = SCALE_FORMAT;
  static constexpr bool isScaleTrans = SCALE_ISTRANS;
  static constexpr TPosition srcScalePos = SCALE_SRCPOS;
};
#endif

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1Size = ASC_BYTES_OF_L1) {
  const auto known = [](uint32_t size) { return size == 0 ? -1 : static_cast<int32_t>(size); };
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  tiling.singleCoreM = known(config.singleCoreM);
  tiling.singleCoreN = known(config.singleCoreN);
  tiling.singleCoreK = known(config.singleCoreK);
  tiling.baseM = known(config.basicM);
  tiling.baseN = known(config.basicN);
  tiling.baseK = known(config.basicK);
  using T = typename A_TYPE::T;
  if (config.basicM != 0 && config.basicN != 0 && config.basicK != 0)
    ascendc_sim::choose_buffering(tiling, 8 * sizeof(T) / ascendc_sim::kPerUnit<T>,
                                  {l1Size, ASC_BYTES_OF_L0A, ASC_BYTES_OF_L0B, ASC_BYTES_OF_L0C});
  return tiling;
}

}  // namespace AscendC
