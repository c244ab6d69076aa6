// GetTiling: shares the product among the cores, then picks the block that one Mmad multiplies.
#include <numeric>
#include <optional>

#include "instructions/cube/cube.h"
#include "lib/matmul/matmul_config.h"
#include "machine/finding.h"
#include "tiling/matmul/matmul_tiling.h"

namespace matmul_tiling {
namespace {

using namespace ascendc_sim;
using Request = MatmulApiTilingBase::Request;
using Axis = Request::Axis;

constexpr int64_t kMostCores = 65535;
constexpr int64_t kLeastMxShare = 128;  // of N. The vendor's example counts on no more cores than that for its shape
constexpr int64_t kMostBaseM = 128, kMostBaseMOf950 = 256, kMostBaseN = 256;

int64_t bits_of(DataType dtype) {
  switch (dtype) {
    case DataType::DT_FLOAT4_E2M1:
    case DataType::DT_FLOAT4_E1M2:
    case DataType::DT_INT4: return 4;
    case DataType::DT_HIFLOAT8:
    case DataType::DT_FLOAT8_E4M3FN:
    case DataType::DT_FLOAT8_E5M2:
    case DataType::DT_INT8:
    case DataType::DT_UINT8: return 8;
    case DataType::DT_FLOAT16:
    case DataType::DT_BFLOAT16:
    case DataType::DT_BF16: return 16;
    default: return 32;
  }
}

// The sizes that one core's share of an axis may have, largest first.
std::vector<int64_t> shares_of(const Axis& axis, int64_t unit, int64_t cores) {
  if (axis.single > 0) return {std::min(axis.single, axis.size)};
  for (const int64_t given : {axis.base, axis.alignment}) unit = given > 0 ? std::lcm(unit, given) : unit;
  std::vector<int64_t> shares;
  for (int64_t parts = 1; parts <= cores; ++parts) {
    const int64_t share = std::min<int64_t>(round_up(ceil_div(axis.size, parts), unit), axis.size);
    const bool allowed = (axis.most <= 0 || share <= axis.most) && share >= std::min(axis.least, axis.size);
    if (allowed && (shares.empty() || shares.back() != share)) shares.push_back(share);
  }
  return shares;
}

struct Split {
  int64_t m, n, k, cores;
};

// The slowest core sets the time. Even shares are preferred, since they spare the kernel its tails.
std::optional<Split> choose_split(const Request& request, int64_t unit_m, int64_t unit_n, int64_t unit_k) {
  const bool fixed = request.m.single > 0 && request.n.single > 0;
  const bool counts_blocks = request.m.base > 0 && request.n.base > 0;
  // A matrix in TSCM is loaded whole by the kernel, before the library sees it.
  const auto sharers = [&](const Request::Matrix& matrix, const Request::Matrix& scales) {
    return matrix.position == TPosition::TSCM || scales.position == TPosition::TSCM ? 1 : request.cores;
  };
  std::optional<Split> best;
  double least = 0;
  for (const int64_t k : shares_of(request.k, unit_k, request.splits_k ? request.cores : 1)) {
    for (const int64_t m : shares_of(request.m, unit_m, sharers(request.a, request.scale_a))) {
      for (const int64_t n : shares_of(request.n, unit_n, sharers(request.b, request.scale_b))) {
        const int64_t cores = ceil_div(request.m.size, m) * ceil_div(request.n.size, n) * ceil_div(request.k.size, k);
        if (cores > request.cores && !fixed) continue;
        const double loading = counts_blocks ? 0 : 64.0 * (m + n) + 0.01 * m;
        const double tails = request.k.size % k != 0 ? 2 : request.m.size % m != 0 || request.n.size % n != 0 ? 1.3 : 1;
        const double cost = (static_cast<double>(m) * n + loading) * k * tails;
        if (best && cost >= least) continue;
        best = {m, n, k, std::min<int64_t>(cores, request.cores)};
        least = cost;
      }
    }
  }
  return best;
}

// The largest multiple of `unit` up to `most`, or one at least half as large that divides the size.
int64_t choose_base(int64_t size, int64_t unit, int64_t most) {
  size = round_up(size, unit);
  most = std::max(std::min(size, most) / unit * unit, unit);
  for (int64_t base = most; 2 * base >= most; base -= unit) {
    if (size % base == 0) return base;
  }
  return most;
}

// Null, or the case of the finding that says why there is no tiling.
const char* fill_in(Request request, TCubeTiling& tiling) {
  if (request.m.size < 0) request.m.size = tiling.M;
  if (request.n.size < 0) request.n.size = tiling.N;
  if (request.k.size < 0) request.k.size = std::min(tiling.Ka, tiling.Kb);
  if (std::min({request.m.size, request.n.size, request.k.size}) <= 0) return "no-tiling.shape";
  if (tiling.M <= 0) tiling.M = request.m.size;
  if (tiling.N <= 0) tiling.N = request.n.size;
  if (tiling.Ka <= 0) tiling.Ka = tiling.Kb = request.k.size;

  // A share starts on a whole block of each matrix that has this axis inside its rows.
  const int64_t bits = bits_of(request.a.dtype), inner = std::max(kFractalRows, 8 * kBlockBytes / bits);
  const int64_t unit_k = request.is_mx ? kScaleFractalDepth : inner;
  const int64_t unit_m = request.a.transposed ? inner : kFractalRows;
  const int64_t unit_n =
      std::max(request.b.transposed ? kFractalRows : inner, 8 * kBlockBytes / bits_of(request.c.dtype));
  if ((request.m.base > 0 && request.m.base % kFractalRows != 0) ||
      (request.n.base > 0 && request.n.base % kFractalRows != 0))
    return "no-tiling.base-alignment";
  const std::optional<Split> split = choose_split(request, unit_m, request.is_mx ? kLeastMxShare : unit_n, unit_k);
  if (!split) return "no-tiling.split";
  if (request.m.base > round_up(split->m, kFractalRows) || request.n.base > round_up(split->n, inner))
    return "no-tiling.base-too-large";
  tiling.usedCoreNum = split->cores;
  tiling.singleCoreM = split->m;
  tiling.singleCoreN = split->n;
  tiling.singleCoreK = split->k;

  // A block that goes to the Unified Buffer leaves room there for two more like it.
  const auto limited = [](int64_t given, Hardware memory) {
    return given < 0 ? spec_of(memory).bytes : std::min(given, spec_of(memory).bytes);
  };
  const int64_t l0c_sums = limited(request.l0c_bytes, Hardware::L0C) / 4;
  const bool to_vector = request.c.position == TPosition::VECIN || request.c.position == TPosition::VECCALC;
  const int64_t sums = to_vector ? std::min(l0c_sums, limited(request.ub_bytes, Hardware::UB) / 12) : l0c_sums;
  const int64_t most_m = current_chip().has_950_cube() && !to_vector ? kMostBaseMOf950 : kMostBaseM;
  tiling.baseM = request.m.base > 0 ? request.m.base
                                    : choose_base(split->m, unit_m,
                                                  std::min(most_m, sums / std::max<int64_t>(request.n.base, unit_n)));
  tiling.baseN =
      request.n.base > 0 ? request.n.base : choose_base(split->n, unit_n, std::min(kMostBaseN, sums / tiling.baseM));
  const int64_t half_of_l0 = spec_of(Hardware::L0A).bytes / 2 * 8 / bits;
  tiling.baseK = request.k.base > 0 ? round_up(request.k.base, unit_k)
                                    : choose_base(split->k, unit_k, half_of_l0 / std::max(tiling.baseM, tiling.baseN));
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  if (request.is_mx) tiling.mxTypePara = 0x01010101;  // L1 holds the scales of just the numbers that it holds
  const CubeMemories room{limited(request.l1_bytes, Hardware::L1), spec_of(Hardware::L0A).bytes,
                          spec_of(Hardware::L0B).bytes, spec_of(Hardware::L0C).bytes};
  const bool fits = choose_buffering(tiling, bits, room) && int64_t{tiling.baseM} * tiling.baseN <= l0c_sums &&
                    (tiling.isBias == 0 || tiling.baseN * 4 <= spec_of(Hardware::BIAS).bytes);
  return fits ? nullptr : "no-tiling.memory";
}

int32_t set_layout(int32_t* fields, std::initializer_list<int32_t> values) {
  std::memcpy(fields, values.begin(), values.size() * sizeof(int32_t));
  return std::min(values) > 0 ? 0 : -1;
}

}  // namespace

int32_t MatmulApiTilingBase::SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
  request_.a = {pos, type, dataType, isTrans != (type == CubeFormat::COLUMN_MAJOR)};
  return 0;
}

int32_t MatmulApiTilingBase::SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans) {
  request_.b = {pos, type, dataType, isTrans != (type == CubeFormat::COLUMN_MAJOR)};
  return 0;
}

int32_t MatmulApiTilingBase::SetCType(TPosition pos, CubeFormat type, DataType dataType) {
  request_.c = {pos, type, dataType, false};
  return 0;
}

int32_t MatmulApiTilingBase::SetBiasType(TPosition pos, CubeFormat type, DataType dataType) {
  request_.bias = {pos, type, dataType, false};
  return 0;
}

int32_t MatmulApiTilingBase::SetScaleAType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans) {
  request_.scale_a = {scalePos, scaleType, DataType::DT_FLOAT8_E8M0, isScaleTrans};
  return 0;
}

int32_t MatmulApiTilingBase::SetScaleBType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans) {
  request_.scale_b = {scalePos, scaleType, DataType::DT_FLOAT8_E8M0, isScaleTrans};
  return 0;
}

int32_t MatmulApiTilingBase::SetMadType(MatrixMadType madType) {
  request_.is_mx = madType == MatrixMadType::MXMODE;
  return 0;
}

int32_t MatmulApiTilingBase::SetShape(int32_t m, int32_t n, int32_t k) {
  request_.m.size = m;
  request_.n.size = n;
  request_.k.size = k;
  return m != 0 && n != 0 && k != 0 ? 0 : -1;
}

int32_t MatmulApiTilingBase::SetOrgShape(int32_t orgM, int32_t orgN, int32_t orgKa, int32_t orgKb) {
  tiling_.M = orgM;
  tiling_.N = orgN;
  tiling_.Ka = orgKa;
  tiling_.Kb = orgKb;
  return std::min({orgM, orgN, orgKa, orgKb}) > 0 ? 0 : -1;
}

int32_t MatmulApiTilingBase::EnableBias(bool isBias) {
  tiling_.isBias = isBias;
  return 0;
}

int32_t MatmulApiTilingBase::SetFixSplit(int32_t baseM, int32_t baseN, int32_t baseK) {
  request_.m.base = baseM;
  request_.n.base = baseN;
  request_.k.base = baseK;
  return baseM != 0 && baseN != 0 && baseK != 0 ? 0 : -1;
}

int32_t MatmulApiTilingBase::SetBufferSpace(int32_t l1Size, int32_t l0CSize, int32_t ubSize, int32_t) {
  request_.l1_bytes = l1Size;
  request_.l0c_bytes = l0CSize;
  request_.ub_bytes = ubSize;
  return 0;
}

int32_t MatmulApiTilingBase::SetTraverse(MatrixTraverse traverse) {
  tiling_.iterateOrder = traverse == MatrixTraverse::FIRSTN;
  return 0;
}

void MatmulApiTilingBase::SetMatmulConfigParams(const MatmulConfigParams& params) {
  if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
}

int32_t MatmulApiTilingBase::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  return set_layout(&tiling_.ALayoutInfoB, {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  return set_layout(&tiling_.BLayoutInfoB, {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) {
  return set_layout(&tiling_.CLayoutInfoB, {b, s, n, g, d});
}

int32_t MatmulApiTilingBase::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
  tiling_.BatchNum = std::max(batchA, batchB);
  return SetALayout(batchA, m, 1, 1, k) | SetBLayout(batchB, n, 1, 1, k) | SetCLayout(tiling_.BatchNum, m, 1, 1, n);
}

int32_t MatmulApiTilingBase::SetBatchNum(int32_t batch) { return set_layout(&tiling_.BatchNum, {batch}); }

int64_t MatmulApiTilingBase::GetTiling(AscendC::tiling::TCubeTiling& tiling, Site site) {
  TCubeTiling chosen = tiling_;
  if (const char* code = fill_in(request_, chosen)) {
    Finding(code, site).with("base_m", request_.m.base).with("base_n", request_.n.base).with("cores", request_.cores);
    return -1;
  }
  tiling = tiling_ = chosen;
  return 0;
}

int64_t MatmulApiTilingBase::GetTiling(optiling::TCubeTiling& tiling, Site site) {
  TCubeTiling plain;
  if (GetTiling(plain, site) != 0) return -1;
#define ASC_FIELD(name) tiling.set_##name(plain.name);
  ASC_CUBE_TILING_FIELDS(ASC_FIELD)
#undef ASC_FIELD
  return 0;
}

int32_t MultiCoreMatmulTiling::SetDim(int32_t dim) {
  if (dim < 1 || dim > kMostCores) return -1;
  request_.cores = dim;
  return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t singleM, int32_t singleN, int32_t singleK) {
  request_.m.single = singleM;
  request_.n.single = singleN;
  request_.k.single = singleK;
  return 0;
}

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t maxM, int32_t maxN, int32_t maxK, int32_t minM, int32_t minN,
                                              int32_t minK) {
  std::tie(request_.m.most, request_.n.most, request_.k.most) = std::tie(maxM, maxN, maxK);
  std::tie(request_.m.least, request_.n.least, request_.k.least) = std::tie(minM, minN, minK);
  return 0;
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK) {
  std::tie(request_.m.alignment, request_.n.alignment, request_.k.alignment) = std::tie(alignM, alignN, alignK);
  return 0;
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& singleM, int32_t& singleN, int32_t& singleK) {
  std::tie(singleM, singleN, singleK) = std::tie(tiling_.singleCoreM, tiling_.singleCoreN, tiling_.singleCoreK);
  return tiling_.usedCoreNum > 0 ? 0 : -1;
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) {
  if (tiling_.usedCoreNum == 0) return -1;
  mDim = ceil_div(request_.m.size > 0 ? request_.m.size : tiling_.M, tiling_.singleCoreM);
  nDim = ceil_div(request_.n.size > 0 ? request_.n.size : tiling_.N, tiling_.singleCoreN);
  dim = mDim * nDim;
  return 0;
}

}  // namespace matmul_tiling
