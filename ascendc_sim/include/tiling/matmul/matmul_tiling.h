// The Matmul library, host side: from shapes and types to a TCubeTiling. The tilings obey the documented
// constraints, but they are the simulator's own choice: CANN may choose other sizes.
#pragma once

#include "kernel_tiling/matmul_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(TCubeTiling)
#define ASC_FIELD(name) TILING_DATA_FIELD_DEF(int32_t, name)
ASC_CUBE_TILING_FIELDS(ASC_FIELD)
#undef ASC_FIELD
END_TILING_DATA_DEF

}  // namespace optiling

namespace matmul_tiling {

// clang-format off
enum class TPosition : int32_t {
  GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class DataType : int32_t {
  DT_FLOAT = 0, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64,
  DT_DOUBLE, DT_BOOL, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_BFLOAT16 = 33, DT_HIFLOAT8,
  DT_FLOAT8_E4M3FN, DT_FLOAT8_E5M2, DT_FLOAT4_E2M1, DT_FLOAT8_E8M0, DT_FLOAT4_E1M2, DT_MAX
};
// clang-format on
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32, MXMODE };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool cachesUb = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool vectorNd2Nz = false)
      : mmConfigType(type),
        enableL1CacheUB(cachesUb),
        scheduleType(schedule),
        traverse(order),
        enVecND2NZ(vectorNd2Nz) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

// Setters return 0, or -1 for a value that can never be right.
class MatmulApiTilingBase {
 public:
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
  int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
  int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType);
  int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType);
  int32_t SetScaleAType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = false);
  int32_t SetScaleBType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = true);
  int32_t SetMadType(MatrixMadType madType);
  int32_t SetShape(int32_t m, int32_t n, int32_t k);
  int32_t SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgKa, int32_t orgKb);
  int32_t SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgK) { return SetOrgShape(orgM, orgN, orgK, orgK); }
  int32_t EnableBias(bool isBias = false);
  int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
  int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1);
  int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1);
  int32_t SetTraverse(MatrixTraverse traverse);
  int32_t SetDequantType(DequantType) { return 0; }  // the simulator's tilings leave room for either
  // CANN's manual says that these two have no effect yet.
  int32_t SetSplitRange(int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1, int32_t = -1) {
    return 0;
  }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  void SetMatmulConfigParams(const MatmulConfigParams& params);
  void SetMatmulConfigParams(int32_t type = 1, bool cachesUb = false,
                             ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool vectorNd2Nz = false) {
    SetMatmulConfigParams(MatmulConfigParams(type, cachesUb, schedule, order, vectorNd2Nz));
  }

  int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
  int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k);
  int32_t SetBatchNum(int32_t batch);

  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling, ASC_SITE);
  int64_t GetTiling(optiling::TCubeTiling& tiling, ASC_SITE);
  int32_t GetBaseM() const { return tiling_.baseM; }
  int32_t GetBaseN() const { return tiling_.baseN; }
  int32_t GetBaseK() const { return tiling_.baseK; }

  // What has been asked for. A size of -1 is left to GetTiling.
  struct Request {
    struct Matrix {
      TPosition position = TPosition::GM;
      CubeFormat format = CubeFormat::ND;
      DataType dtype = DataType::DT_FLOAT16;
      bool transposed = false;
    };
    struct Axis {
      int32_t size = -1, single = -1, base = -1, alignment = -1, most = -1, least = -1;
    };
    Matrix a, b, c, bias, scale_a, scale_b;
    Axis m, n, k;
    int32_t cores = 1, l1_bytes = -1, l0c_bytes = -1, ub_bytes = -1;
    bool splits_k = false, is_mx = false;
  };

 protected:
  MatmulApiTilingBase() = default;

  Request request_;
  AscendC::tiling::TCubeTiling tiling_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  MatmulApiTiling() {}
  explicit MatmulApiTiling(const platform_ascendc::PlatformAscendC&) {}
  explicit MatmulApiTiling(const PlatformInfo&) {}
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  BatchMatmulTiling() {}
  explicit BatchMatmulTiling(const platform_ascendc::PlatformAscendC&) {}
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  MultiCoreMatmulTiling() {}
  explicit MultiCoreMatmulTiling(const platform_ascendc::PlatformAscendC&) {}
  explicit MultiCoreMatmulTiling(const PlatformInfo&) {}

  int32_t SetDim(int32_t dim);
  int32_t SetSingleShape(int32_t singleM = -1, int32_t singleN = -1, int32_t singleK = -1);
  int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                         int32_t minK = -1);
  int32_t SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK);
  void EnableMultiCoreSplitK(bool flag) { request_.splits_k = flag; }
  void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }
  int32_t GetSingleShape(int32_t& singleM, int32_t& singleN, int32_t& singleK);
  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim);
};

}  // namespace matmul_tiling
