// From registers into the Unified Buffer.
#pragma once

#include "ascendc_sim/registers/loads.h"

namespace ascendc_sim::simd {

constexpr bool empties_two(AscendC::Reg::StoreDist dist) {
  using Dist = AscendC::Reg::StoreDist;
  return dist == Dist::DIST_INTLV_B8 || dist == Dist::DIST_INTLV_B16 || dist == Dist::DIST_INTLV_B32;
}

constexpr bool is_documented(AscendC::Reg::StoreDist dist) {
  return dist <= AscendC::Reg::StoreDist::DIST_PACK4_B32 || dist == AscendC::Reg::StoreDist::DIST_NORM;
}

}  // namespace ascendc_sim::simd

namespace AscendC::Reg {

#define ASC_STORE(name, roles, is_pair, ...)                                                                      \
  ASC_TYPE_OF(name, T, U);                                                                                        \
  static_assert(ascendc_sim::simd::is_documented(dist), "ascendc:not-simulated.overload call=Reg::" #name);       \
  ASC_FORM(name, dist,                                                                                            \
           ascendc_sim::simd::empties_two(dist) == is_pair && (U::REG_NUM == 1 || dist == StoreDist::DIST_NORM)); \
  ASC_RUN(ASC_REG_CALL(name, roles, Store, ASC_ELEMENT(U)).in(dist), __VA_ARGS__)
#define ASC_STORE_BLOCKS(name, roles, ...)              \
  ASC_TYPE_OF(name, T, U);                              \
  ASC_FORM(name, T, sizeof(T) <= 4 && U::REG_NUM == 1); \
  ASC_RUN(ASC_REG_CALL(name, roles, StoreBlocks, ASC_ELEMENT(U)), __VA_ARGS__)
#define ASC_STORE_MASK(name, address)              \
  ASC_FORM(name, dist, dist != MaskDist::DIST_DS); \
  ASC_RUN(ASC_REG_CALL(name, "xf", StoreMask).in(dist), address, &mask)

#define ASC_REG_STORES(name)                                                                                         \
  template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>                             \
  ASC_API void name(__ubuf__ T* dstAddr, U& srcReg, MaskReg& mask, ASC_SITE) {                                       \
    ASC_STORE(name, "xam", false, dstAddr, &srcReg, &mask);                                                          \
  }                                                                                                                  \
  template <typename T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, typename U>       \
  ASC_API void name(__ubuf__ T*& dstAddr, U& srcReg, int32_t postUpdateStride, MaskReg& mask, ASC_SITE) {            \
    ASC_STORE(name, "xa_m", false, dstAddr + (ASC_IS_UPDATING ? 0 : postUpdateStride), &srcReg, 0, &mask);           \
    if (ASC_IS_UPDATING) dstAddr += postUpdateStride;                                                                \
  }                                                                                                                  \
  template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>                             \
  ASC_API void name(__ubuf__ T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask, ASC_SITE) {                       \
    ASC_ONE_REGISTER(name, U);                                                                                       \
    ASC_STORE(name, "xa_m", false, ASC_AT(dstAddr, offset), &srcReg, 0, &mask);                                      \
  }                                                                                                                  \
  template <typename T = DefaultType, StoreDist dist, typename U>                                                    \
  ASC_API void name(__ubuf__ T* dstAddr, U& srcReg0, U& srcReg1, MaskReg& /*mask*/, ASC_SITE) {                      \
    ASC_STORE(name, "xab", true, dstAddr, &srcReg0, &srcReg1);                                                       \
  }                                                                                                                  \
  template <typename T = DefaultType, StoreDist dist, typename U>                                                    \
  ASC_API void name(__ubuf__ T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg& /*mask*/, ASC_SITE) {      \
    ASC_STORE(name, "xab", true, ASC_AT(dstAddr, offset), &srcReg0, &srcReg1);                                       \
  }                                                                                                                  \
  template <typename T = DefaultType, DataCopyMode dataMode, typename U>                                             \
  ASC_API void name(__ubuf__ T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask, ASC_SITE) {             \
    ASC_STORE_BLOCKS(name, "xanm", dstAddr, &srcReg, dataBlockStride, &mask);                                        \
  }                                                                                                                  \
  template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>                       \
  ASC_API void name(__ubuf__ T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask, \
                    ASC_SITE) {                                                                                      \
    const int64_t step = int64_t{ONE_BLK_SIZE} * static_cast<int32_t>(repeatStride);                                 \
    ASC_STORE_BLOCKS(name, "xan_m", (int64_t)dstAddr + (ASC_IS_UPDATING ? 0 : step), &srcReg, dataBlockStride, 0,    \
                     &mask);                                                                                         \
    if (ASC_IS_UPDATING) ASC_ADVANCE(dstAddr, step);                                                                 \
  }                                                                                                                  \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                         \
  ASC_API void name(__ubuf__ T* dstAddr, MaskReg& mask, ASC_SITE) {                                                  \
    ASC_STORE_MASK(name, dstAddr);                                                                                   \
  }                                                                                                                  \
  template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                                   \
  ASC_API void name(__ubuf__ T*& dstAddr, MaskReg& mask, int32_t offset, ASC_SITE) {                                 \
    ASC_STORE_MASK(name, (int64_t)dstAddr + (ASC_IS_UPDATING ? 0 : offset));                                         \
    if (ASC_IS_UPDATING) ASC_ADVANCE(dstAddr, offset);                                                               \
  }                                                                                                                  \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                         \
  ASC_API void name(__ubuf__ T* dstAddr, MaskReg& mask, AddrReg offset, ASC_SITE) {                                  \
    ASC_STORE_MASK(name, ASC_AT(dstAddr, offset));                                                                   \
  }
ASC_REG_STORES(StoreAlign)
ASC_REG_STORES(DataCopy)

#define ASC_STORE_UNALIGNED(name, address, count) \
  ASC_TYPE_OF(name, T, U);                        \
  ASC_RUN(ASC_REG_CALL(name, "xaun", StoreUnaligned, ASC_ELEMENT(U)), address, &srcReg, &ureg, count)
#define ASC_POSTING \
  template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>

#define ASC_REG_UNALIGNED_STORES(name, post)                                                                          \
  ASC_POSTING ASC_API void name(__ubuf__ T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, uint32_t postUpdateStride, \
                                ASC_SITE) {                                                                           \
    ASC_STORE_UNALIGNED(name, dstAddr, postUpdateStride);                                                             \
    if (ASC_IS_UPDATING) dstAddr += postUpdateStride;                                                                 \
  }                                                                                                                   \
  ASC_POSTING ASC_API void name(__ubuf__ T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, AddrReg& areg, ASC_SITE) { \
    ASC_ONE_REGISTER(name, U);                                                                                        \
    ASC_STORE_UNALIGNED(name, ASC_AT(dstAddr, areg), VECTOR_REG_WIDTH / sizeof(T));                                   \
    areg.bytes_ += VECTOR_REG_WIDTH;                                                                                  \
  }                                                                                                                   \
  ASC_POSTING ASC_API void name(__ubuf__ T* dstAddr, U& srcReg, UnalignRegForStore& ureg, ASC_SITE) {                 \
    ASC_TYPE_OF(name, T, U);                                                                                          \
    ASC_ONE_REGISTER(name, U);                                                                                        \
    ASC_RUN(ASC_REG_CALL(name, "xau", StoreSqueezed, ASC_ELEMENT(U)).in(postMode), dstAddr, &srcReg, &ureg);          \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  ASC_API void name(__ubuf__ T*& dstAddr, MaskReg& mask, UnalignRegForStore& ureg, ASC_SITE) {                        \
    ASC_FORM(name, T, sizeof(T) == 2 || sizeof(T) == 4);                                                              \
    ASC_RUN(ASC_REG_CALL(name, "xfu", StoreMaskUnaligned, ASC_LANES_LIKE(T, 1)), dstAddr, &mask, &ureg);              \
    ASC_ADVANCE(dstAddr, ONE_BLK_SIZE / sizeof(T));                                                                   \
  }                                                                                                                   \
  template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>                                         \
  ASC_API void post(__ubuf__ T*& dstAddr, UnalignRegForStore& ureg, int32_t postUpdateStride, ASC_SITE) {             \
    ASC_RUN(ASC_REG_CALL(post, "xun", Flush, ASC_LANES_LIKE(T, 1)), dstAddr, &ureg, postUpdateStride);                \
    if (ASC_IS_UPDATING) dstAddr += postUpdateStride;                                                                 \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  ASC_API void post(__ubuf__ T*& /*dstAddr*/, UnalignRegForStore& ureg, AddrReg& /*areg*/, ASC_SITE) {                \
    ASC_RUN(ASC_REG_CALL(post, "_u", Flush, ASC_LANES_LIKE(T, 1)), 0, &ureg);                                         \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  ASC_API void post(__ubuf__ T* /*dstAddr*/, UnalignRegForStore& ureg, ASC_SITE) {                                    \
    ASC_RUN(ASC_REG_CALL(post, "_u", Flush, ASC_LANES_LIKE(T, 1)), 0, &ureg);                                         \
  }
ASC_REG_UNALIGNED_STORES(StoreUnAlign, StoreUnAlignPost)
ASC_REG_UNALIGNED_STORES(DataCopyUnAlign, DataCopyUnAlignPost)

template <typename T = DefaultType, typename U>
ASC_API void Store(__ubuf__ T* dstAddr, U& srcReg, uint32_t count, ASC_SITE) {
  ASC_TYPE_OF(Store, T, U);
  ASC_RUN(ASC_REG_CALL(Store, "xan", StoreUnaligned, ASC_ELEMENT(U)), dstAddr, &srcReg, count);
}

template <typename T = DefaultType, typename U>
ASC_API void Store(__ubuf__ T* dstAddr, U& srcReg, ASC_SITE) {
  Reg::Store(dstAddr, srcReg, U::REG_NUM * VECTOR_REG_WIDTH / sizeof(T), site);
}

#define ASC_REG_SCATTER(name)                                                                                    \
  template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>                          \
  ASC_API void name(__ubuf__ T* baseAddr, S& srcReg, V& index, MaskReg& mask, ASC_SITE) {                        \
    ASC_TYPE_OF(name, T, S);                                                                                     \
    ASC_TYPE_OF(name, U, V);                                                                                     \
    ASC_INDEXES(name, S, V);                                                                                     \
    ASC_RUN(ASC_REG_CALL(name, "xabm", Scatter, ASC_ELEMENT(S)).with(ASC_ELEMENT(V)), baseAddr, &srcReg, &index, \
            &mask);                                                                                              \
  }
ASC_REG_SCATTER(Scatter)
ASC_REG_SCATTER(DataCopyScatter)

}  // namespace AscendC::Reg
