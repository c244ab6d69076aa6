// The Matmul library, kernel side. The templates only check types: the runtime cuts the product into cube instructions.
#pragma once

#include "kernel_operator.h"
#include "lib/matmul/matmul_config.h"
#include "lib/matmul/matmul_helpers.h"

namespace ascendc_sim {

struct MatrixSpec {
  AscendC::TPosition position;
  CubeFormat format;
  DType dtype;
  bool may_transpose;
  LayoutMode layout;
  bool shared;
};

template <typename Type>
inline constexpr MatrixSpec kMatrixSpec = {Type::pos,     Type::format, kDType<typename Type::T>,
                                           Type::isTrans, Type::layout, Type::ibShare};

// Of the MX scales of A or B. Without any, the dtype is Other.
template <typename Type, typename = void>
inline constexpr MatrixSpec kScaleSpec = {AscendC::TPosition::GM, CubeFormat::ND, DType::Other, false,
                                          LayoutMode::NONE,       false};
template <typename Type>
inline constexpr MatrixSpec kScaleSpec<Type, std::void_t<decltype(Type::scalePosition)>> = {
    Type::scalePosition, Type::scaleFormat, DType::Float8E8M0, true, LayoutMode::NONE, false};

using CopyBlockIn = void (*)(const AscendC::LocalTensor<int8_t>&, const __gm__ void*, int, int, int, int, uint64_t,
                             uint64_t);
using CopyBlockOut = void (*)(const __gm__ void*, const AscendC::LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);

enum class Triangle : uint8_t { Whole, Upper, Lower };
// How the two vector cores of a block share each block of one product.
enum class Halves : uint8_t { None, ByRows, ByColumns };

// All that the template arguments of a Matmul say.
struct MatmulSpec {
  MatrixSpec a, b, c, bias;
  MatmulApiStaticTiling constants;
  CopyBlockIn copy_a, copy_b;
  Triangle triangle;
  bool on_cube;  // the cube core makes the calls itself; otherwise vector cores send them to it
  MatrixSpec scale_a, scale_b;
  Halves halves;

  constexpr bool is_mx() const { return scale_a.dtype != DType::Other; }
};

constexpr MatmulApiStaticTiling constants_of(const MatmulApiStaticTiling& tiling) { return tiling; }
constexpr MatmulApiStaticTiling constants_of(const MatmulConfig& config) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  return tiling;
}

enum class MatmulInput : uint8_t { A, B, Bias, Scales, ScaleA, ScaleB };

// Where results go: a tensor in global memory, or an on-chip one.
struct MatmulOutput {
  const Global* global;
  const Local* local;
  uint8_t atomic;
  bool sequential;
};

struct MatmulBatch {
  uint32_t loops, a, b, stride_a, stride_b;
};

// The untyped part of a Matmul.
class MatmulHandle {
 public:
  ASC_API explicit MatmulHandle(const MatmulSpec& spec) : spec_(&spec) {}

  void Init(const TCubeTiling* tiling, AscendC::TPipe* = nullptr, ASC_SITE);
  // A template, because only some compilers tell the two pointers apart.
  template <typename = void>
  ASC_API void Init(const __gm__ TCubeTiling* tiling, AscendC::TPipe* pipe = nullptr, ASC_SITE) {
    Init((const TCubeTiling*)tiling, pipe, site);
  }
  void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0, ASC_SITE);
  ASC_API void SetOrgShape(int orgM, int orgN, int orgK, ASC_SITE) { SetOrgShape(orgM, orgN, orgK, orgK, 0, site); }
  void SetTail(int tailM = -1, int tailN = -1, int tailK = -1, ASC_SITE);
  ASC_API void SetSingleShape(int singleM, int singleN, int singleK, ASC_SITE) {
    SetTail(singleM, singleN, singleK, site);
  }
  void DisableBias(ASC_SITE);
  ASC_API void ClearBias(ASC_SITE) { DisableBias(site); }
  void SetQuantScalar(uint64_t quantScalar, ASC_SITE);
  void SetHF32(bool enableHF32 = false, int32_t transMode = 0, ASC_SITE);
  void SetUserDefInfo(uint64_t tilingPtr, ASC_SITE);
  void SetSelfDefineData(uint64_t dataPtr, ASC_SITE);
  void End(ASC_SITE);

  // Only other chips need scratch space in the Unified Buffer.
  ASC_API void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>&) {}

  const MatmulSpec* spec_;
  uint32_t id_ = 0;  // 0 until it is registered

 protected:
  void wait_for_results(Site site);
  void set_input(MatmulInput which, const Global& tensor, bool transposed, Site site);
  void set_input(MatmulInput which, const Local& tensor, bool transposed, Site site);
  void set_workspace(const Global& workspace, Site site);
  bool iterate(bool waits, bool accumulates, const Local* results, Site site);
  void take_block(const MatmulOutput& output, Site site);
  Global block_in_workspace(Site site);
  void iterate_all(const MatmulOutput& output, bool waits, bool computes, Site site);
  void iterate_batch(const MatmulOutput& output, const MatmulBatch& batch, bool waits, Site site);
};

// Lives from REGIST_MATMUL_OBJ to the end of its scope. In a mixed kernel the cube core spends that time serving.
class MatmulSession {
 public:
  MatmulSession(const MatmulHandle& first, const __gm__ void* workspace, ASC_SITE);
  MatmulSession(const MatmulSession&) = delete;
  ~MatmulSession();

  ASC_API void add(MatmulHandle& only) { enrol(only); }
  template <typename Tiling, typename... Rest>
  ASC_API void add(MatmulHandle& object, Tiling tiling, Rest&&... rest) {
    enrol(object);
    object.Init(tiling, nullptr, site_);
    if constexpr (sizeof...(rest) > 0) add(rest...);
  }

  bool served = false;

 private:
  void enrol(MatmulHandle& object);

  Site site_;
  bool is_client_ = false;
};

#if ASC_ARCHITECTURE == 3510
template <typename A, typename B, typename C>
constexpr bool kMatmulAccepts =
    std::is_same_v<A, int4b_t> ||
    (kIsOneOf<C(A), ASC_PAIRS_OF_Matmul> &&
     (std::is_same_v<A, B> || kAreBoth<A, B, fp8_e4m3fn_t, fp8_e5m2_t> || kAreBoth<A, B, fp4x2_e2m1_t, fp4x2_e1m2_t>));
template <typename Bias>
constexpr bool kIsFloatBias = kIsOneOf<Bias, float, half, bfloat16_t>;
#else
template <typename A, typename B, typename C>
constexpr bool kMatmulAccepts = std::is_same_v<A, B> && kIsOneOf<C(A), ASC_PAIRS_OF_Matmul>;
template <typename Bias>
constexpr bool kIsFloatBias = kIsOneOf<Bias, float, half>;
#endif

}  // namespace ascendc_sim

namespace AscendC {

template <ascendc_sim::CopyBlockOut DataCopyOut = nullptr, ascendc_sim::CopyBlockIn CopyA1 = nullptr,
          ascendc_sim::CopyBlockIn CopyB1 = nullptr>
struct MatmulCallBackFunc {
  static_assert(DataCopyOut == nullptr, "ascendc:not-simulated.name name=DataCopyOut");
  static constexpr ascendc_sim::CopyBlockIn kCopyA = CopyA1, kCopyB = CopyB1;
};

namespace Impl {

constexpr int32_t QUEUE_DEPTH = 1;
constexpr int32_t L1_SIZE = ASC_BYTES_OF_L1;

namespace Detail {

#define ASC_POLICY(name, triangle, halves)                                              \
  template <const auto&, typename...>                                                   \
  struct name {                                                                         \
    static constexpr ascendc_sim::Triangle kTriangle = ascendc_sim::Triangle::triangle; \
    static constexpr ascendc_sim::Halves kHalves = ascendc_sim::Halves::halves;         \
  };
ASC_POLICY(MatmulPolicy, Whole, None)
ASC_POLICY(NBuffer33MatmulPolicy, Whole, None)
ASC_POLICY(TrianUpperMatmulPolicy, Upper, None)
ASC_POLICY(TrianLowerMatmulPolicy, Lower, None)
#if ASC_ARCHITECTURE == 3510
ASC_POLICY(MatmulWithScalePolicy, Whole, None)
ASC_POLICY(SplitMMatmulPolicy, Whole, ByRows)
ASC_POLICY(SplitNMatmulPolicy, Whole, ByColumns)
#endif
#undef ASC_POLICY

}  // namespace Detail
}  // namespace Impl

// CANN has two classes: one that the cube core calls, and one that vector cores send their calls through.
#define ASC_ON_CUBE_ONLY(call) static_assert(kOnCube, "ascendc:unsupported.matmul-cube-call call=" #call)
#define ASC_ON_VECTOR_ONLY(call) static_assert(!kOnCube, "ascendc:unsupported.matmul-vector-call call=" #call)

template <bool kOnCube, class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, const auto& MM_CFG, class MM_CB,
          template <const auto&, typename...> class POLICY>
class BasicMatmul : public ascendc_sim::MatmulHandle {
  using Input = ascendc_sim::MatmulInput;
  using A = typename A_TYPE::T;
  using B = typename B_TYPE::T;
  using C = typename C_TYPE::T;
  using Bias = typename BIAS_TYPE::T;
  static_assert(ascendc_sim::kMatmulAccepts<A, B, C>, "ascendc:unsupported.matmul-types");
  static_assert(ascendc_sim::kIsOneOf<A, int8_t, int4b_t> || !std::is_same_v<Bias, int32_t>,
                "ascendc:unsupported.matmul-types");

  static constexpr ascendc_sim::MatmulSpec kSpec = {ascendc_sim::kMatrixSpec<A_TYPE>,
                                                    ascendc_sim::kMatrixSpec<B_TYPE>,
                                                    ascendc_sim::kMatrixSpec<C_TYPE>,
                                                    ascendc_sim::kMatrixSpec<BIAS_TYPE>,
                                                    ascendc_sim::constants_of(MM_CFG),
                                                    MM_CB::kCopyA,
                                                    MM_CB::kCopyB,
                                                    POLICY<MM_CFG>::kTriangle,
                                                    kOnCube,
                                                    ascendc_sim::kScaleSpec<A_TYPE>,
                                                    ascendc_sim::kScaleSpec<B_TYPE>,
                                                    POLICY<MM_CFG>::kHalves};
#if ASC_ARCHITECTURE == 3510
  ASC_REFUSE_INT4_ON_950(A);
  static_assert(kSpec.scale_a.dtype == kSpec.scale_b.dtype &&
                    (kSpec.is_mx() ? ascendc_sim::kIsOneOf<A, ASC_DTYPES_OF_MmadMx>
                                   : !ascendc_sim::kIsOneOf<A, fp4x2_e2m1_t, fp4x2_e1m2_t>),
                "ascendc:unsupported.mx-types");
#else
  static_assert(A_TYPE::format != CubeFormat::COLUMN_MAJOR && B_TYPE::format != CubeFormat::COLUMN_MAJOR &&
                    C_TYPE::format != CubeFormat::COLUMN_MAJOR,
                "ascendc:unsupported.column-major");
#endif

  uint8_t sub_block_ = 0;

 public:
  using AType = A_TYPE;
  using BType = B_TYPE;
  using CType = C_TYPE;
  using BiasType = BIAS_TYPE;

  ASC_API BasicMatmul() : MatmulHandle(kSpec) {}

#define ASC_MATMUL_INPUTS(Tensor, scale_releases)                                                                    \
  ASC_API void SetTensorA(const Tensor<A>& a, bool isTransposeA = false, ASC_SITE) {                                 \
    set_input(Input::A, a, isTransposeA, site);                                                                      \
  }                                                                                                                  \
  ASC_API void SetTensorB(const Tensor<B>& b, bool isTransposeB = false, ASC_SITE) {                                 \
    set_input(Input::B, b, isTransposeB, site);                                                                      \
  }                                                                                                                  \
  ASC_API void SetBias(const Tensor<Bias>& bias, ASC_SITE) {                                                         \
    static_assert(                                                                                                   \
        ascendc_sim::kIsOneOf<A, int8_t, int4b_t> ? std::is_same_v<Bias, int32_t> : ascendc_sim::kIsFloatBias<Bias>, \
        "ascendc:unsupported.matmul-types");                                                                         \
    set_input(Input::Bias, bias, false, site);                                                                       \
  }                                                                                                                  \
  ASC_API void SetQuantVector(const Tensor<uint64_t>& scales, ASC_SITE) {                                            \
    scale_releases;                                                                                                  \
    set_input(Input::Scales, scales, false, site);                                                                   \
  }
  ASC_MATMUL_INPUTS(GlobalTensor, ASC_EVERY_RELEASE)
  ASC_MATMUL_INPUTS(LocalTensor, ASC_SINCE_9_0(A, SetQuantVector(LocalTensor), SetQuantVector(GlobalTensor)))
#undef ASC_MATMUL_INPUTS
#if ASC_ARCHITECTURE == 3510
#define ASC_MATMUL_SCALES(Tensor)                                                                            \
  ASC_API void SetTensorScaleA(const Tensor<fp8_e8m0_t>& scaleA, bool isTransposeScaleA = false, ASC_SITE) { \
    static_assert(kSpec.is_mx(), "ascendc:unsupported.mx-types");                                            \
    set_input(Input::ScaleA, scaleA, isTransposeScaleA, site);                                               \
  }                                                                                                          \
  ASC_API void SetTensorScaleB(const Tensor<fp8_e8m0_t>& scaleB, bool isTransposeScaleB = true, ASC_SITE) {  \
    static_assert(kSpec.is_mx(), "ascendc:unsupported.mx-types");                                            \
    set_input(Input::ScaleB, scaleB, isTransposeScaleB, site);                                               \
  }
  ASC_MATMUL_SCALES(GlobalTensor)
  ASC_MATMUL_SCALES(LocalTensor)
#undef ASC_MATMUL_SCALES
#endif
  ASC_API void SetTensorA(A /*scalar*/) { ASC_OVERLOAD_NOT_SIMULATED(SetTensorA, A); }
  ASC_API void SetTensorB(B /*scalar*/) { ASC_OVERLOAD_NOT_SIMULATED(SetTensorB, B); }

  // The runtime knows who is calling.
  ASC_API void SetSubBlockIdx(uint8_t index) {
    ASC_ON_CUBE_ONLY(SetSubBlockIdx);
    sub_block_ = index;
  }
  ASC_API uint8_t GetSubBlockIdx() {
    ASC_ON_CUBE_ONLY(GetSubBlockIdx);
    return sub_block_;
  }
  ASC_API void WaitIterateAll(ASC_SITE) {
    ASC_ON_VECTOR_ONLY(WaitIterateAll);
    wait_for_results(site);
  }
  // GetTensorC<false> has already handed its block over here.
  ASC_API void WaitGetTensorC() { ASC_ON_VECTOR_ONLY(WaitGetTensorC); }
  ASC_API void WaitIterateBatch(ASC_SITE) {
    ASC_ON_VECTOR_ONLY(WaitIterateBatch);
    wait_for_results(site);
  }

  template <typename T>
  ASC_API void SetWorkspace(GlobalTensor<T>& workspace, ASC_SITE) {
    set_workspace(workspace, site);
  }
  template <typename T>
  ASC_API void SetWorkspace(const __gm__ T* address, int size, ASC_SITE) {
    ascendc_sim::Global workspace;
    ascendc_sim::bind_global(workspace, address, size * sizeof(T));
    set_workspace(workspace, site);
  }

  template <bool sync = true>
  ASC_API bool Iterate(bool enPartialSum = false, ASC_SITE) {
    return iterate(sync, enPartialSum, nullptr, site);
  }
  template <bool sync = true, typename T>
  ASC_API bool Iterate(bool enPartialSum, const LocalTensor<T>& localCmatrix, ASC_SITE) {
    static_assert(std::is_same_v<T, typename GetMmDstType<A>::Type>, "ascendc:unsupported.mmad-types");
    return iterate(sync, enPartialSum, &localCmatrix, site);
  }

  template <bool sync = true>
  ASC_API void GetTensorC(const GlobalTensor<C>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false, ASC_SITE) {
    take_block({&gm, nullptr, enAtomic, enSequentialWrite}, site);
  }
  template <bool sync = true, bool doPad = false>
  ASC_API void GetTensorC(const LocalTensor<C>& local, uint8_t enAtomic = 0, bool enSequentialWrite = false, ASC_SITE) {
    static_assert(!doPad, "ascendc:not-simulated.overload call=GetTensorC");
    take_block({nullptr, &local, enAtomic, enSequentialWrite}, site);
  }
  template <bool sync = true, bool doPad = false>
  ASC_API void GetTensorC(const LocalTensor<C>&, uint8_t, bool, uint32_t /*height*/, uint32_t /*width*/ = 0,
                          uint32_t /*srcGap*/ = 0, uint32_t /*dstGap*/ = 0) {
    ASC_OVERLOAD_NOT_SIMULATED(GetTensorC, C);
  }
  template <bool sync = true>
  ASC_API void GetTensorC(const GlobalTensor<C>&, const LocalTensor<C>&, uint8_t = 0, bool = false) {
    ASC_OVERLOAD_NOT_SIMULATED(GetTensorC, C);
  }
  template <bool sync = true>
  ASC_API GlobalTensor<C> GetTensorC(uint8_t = 0, bool = false, ASC_SITE) {
    ASC_ON_VECTOR_ONLY(GetTensorC());
    return GlobalTensor<C>(ascendc_sim::Untyped(), block_in_workspace(site));
  }

  template <bool sync = true>
  ASC_API void IterateAll(const GlobalTensor<C>& gm, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                          bool /*waitIterateAll*/ = false, bool fakeMsg = false, ASC_SITE) {
    iterate_all({&gm, nullptr, enAtomic, enSequentialWrite}, sync, !fakeMsg, site);
  }
  template <bool sync = true>
  ASC_API void IterateAll(const LocalTensor<C>& local, uint8_t enAtomic = 0, ASC_SITE) {
    iterate_all({nullptr, &local, enAtomic, false}, true, true, site);
  }

  template <bool sync = true, bool waitIterateBatch = false>
  ASC_API void IterateBatch(const GlobalTensor<C>& gm, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                            uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                            bool /*enPartialSum*/ = false, uint8_t enAtomic = 0, ASC_SITE) {
    static_assert(!kOnCube, "ascendc:not-simulated.cube-only-batch");
    iterate_batch({&gm, nullptr, enAtomic, enSequentialWrite}, {1, batchA, batchB, matrixStrideA, matrixStrideB}, sync,
                  site);
  }
  template <bool sync = true>
  ASC_API void IterateBatch(const LocalTensor<C>&, uint32_t, uint32_t, bool, uint32_t = 0, uint32_t = 0, uint32_t = 0,
                            bool = false, uint8_t = 0) {
    ASC_OVERLOAD_NOT_SIMULATED(IterateBatch, C);
  }
  template <bool sync = true, bool waitIterateBatch = false>
  ASC_API void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                             uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0,
                             bool /*enPartialSum*/ = false, uint8_t enAtomic = 0, ASC_SITE) {
    ASC_ON_VECTOR_ONLY(IterateNBatch);
    iterate_batch({nullptr, nullptr, enAtomic, enSequentialWrite},
                  {batchLoop, batchA, batchB, matrixStrideA, matrixStrideB}, sync, site);
  }
  template <bool sync = true>
  ASC_API GlobalTensor<C> GetBatchTensorC(uint32_t, uint32_t, bool = false, ASC_SITE) {
    ASC_ON_VECTOR_ONLY(GetBatchTensorC);
    return GlobalTensor<C>(ascendc_sim::Untyped(), block_in_workspace(site));
  }
  template <bool sync = true>
  ASC_API void GetBatchTensorC(const LocalTensor<C>&, uint32_t, uint32_t, bool = false) {
    ASC_OVERLOAD_NOT_SIMULATED(GetBatchTensorC, C);
  }
};

#undef ASC_ON_VECTOR_ONLY
#undef ASC_ON_CUBE_ONLY

#define ASC_MATMUL_ALIAS(name, on_cube)                                                                        \
  template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM, \
            class MM_CB = MatmulCallBackFunc<>,                                                                \
            template <const auto&, typename...> class POLICY = Impl::Detail::MatmulPolicy>                     \
  using name = BasicMatmul<on_cube, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, POLICY>;
ASC_MATMUL_ALIAS(MatmulImpl, true)
#ifdef ASCENDC_CUBE_ONLY
ASC_MATMUL_ALIAS(Matmul, true)
#else
ASC_MATMUL_ALIAS(Matmul, false)
#endif
#undef ASC_MATMUL_ALIAS

}  // namespace AscendC

namespace matmul = AscendC;

#define ASC_FIRST(first, ...) first
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                          \
  static_cast<void>(pipe);                                                               \
  ::ascendc_sim::MatmulSession asc_matmul_session(ASC_FIRST(__VA_ARGS__, 0), workspace); \
  if (asc_matmul_session.served) return;                                                 \
  asc_matmul_session.add(__VA_ARGS__)
