// From the Unified Buffer into registers, and the offsets and barriers that stores use too.
#pragma once

#include "ascendc_sim/registers/masks.h"

namespace ascendc_sim::simd {

constexpr bool fills_two(AscendC::Reg::LoadDist dist) {
  using Dist = AscendC::Reg::LoadDist;
  return dist == Dist::DIST_DINTLV_B8 || dist == Dist::DIST_DINTLV_B16 || dist == Dist::DIST_DINTLV_B32;
}

// The manual does not say what the others do.
constexpr bool is_documented(AscendC::Reg::LoadDist dist) {
  return dist != AscendC::Reg::LoadDist::DIST_BDINTLV && dist <= AscendC::Reg::LoadDist::DIST_UNPACK4_B8;
}

constexpr int traffic_of(AscendC::Reg::MemType type) {
  constexpr int kSets[] = {kVectorStores,
                           kVectorLoads,
                           kScalarStores,
                           kScalarLoads,
                           kVectorLoads | kVectorStores,
                           kScalarLoads | kScalarStores};
  return kSets[static_cast<int>(type)];
}

// One side writes and one is a vector's. Both sides are single kinds, or both are all of theirs.
constexpr bool is_barrier(AscendC::Reg::MemType src, AscendC::Reg::MemType dst) {
  const int both = traffic_of(src) | traffic_of(dst);
  return (src >= AscendC::Reg::MemType::VEC_ALL) == (dst >= AscendC::Reg::MemType::VEC_ALL) &&
         (both & (kVectorStores | kScalarStores)) != 0 && (both & (kVectorLoads | kVectorStores)) != 0;
}

}  // namespace ascendc_sim::simd

namespace AscendC::Reg {

template <MemType src, MemType dst>
ASC_API void LocalMemBar(ASC_SITE) {
  ASC_FORM(LocalMemBar, dst, ascendc_sim::simd::is_barrier(src, dst));
  ASC_RUN(ASC_REG_CALL(LocalMemBar, "nt", Barrier), ascendc_sim::simd::traffic_of(src),
          ascendc_sim::simd::traffic_of(dst));
}

template <typename T>
ASC_API AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                              uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0, uint32_t stride3 = 0) {
  const uint32_t elements = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {static_cast<int32_t>(elements * sizeof(T))};
}

#define ASC_AT(pointer, offset) ((int64_t)pointer + offset.bytes_)

#define ASC_LOAD(name, roles, is_pair, ...)                                                                    \
  ASC_TYPE_OF(name, T, U);                                                                                     \
  static_assert(ascendc_sim::simd::is_documented(dist), "ascendc:not-simulated.overload call=Reg::" #name);    \
  ASC_FORM(name, dist,                                                                                         \
           ascendc_sim::simd::fills_two(dist) == is_pair && (U::REG_NUM == 1 || dist == LoadDist::DIST_NORM)); \
  ASC_RUN(ASC_REG_CALL(name, roles, Load, ASC_ELEMENT(U)).in(dist), __VA_ARGS__)
#define ASC_LOAD_BLOCKS(name, roles, ...)               \
  ASC_TYPE_OF(name, T, U);                              \
  ASC_FORM(name, T, sizeof(T) <= 4 && U::REG_NUM == 1); \
  ASC_RUN(ASC_REG_CALL(name, roles, LoadBlocks, ASC_ELEMENT(U)), __VA_ARGS__)
#define ASC_LOAD_MASK(name, address) ASC_RUN(ASC_REG_CALL(name, "px", LoadMask).in(dist), &mask, address)

#define ASC_REG_LOADS(name)                                                                                          \
  template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>                               \
  ASC_API void name(U& dstReg, __ubuf__ T* srcAddr, ASC_SITE) {                                                      \
    ASC_LOAD(name, "dx", false, &dstReg, srcAddr);                                                                   \
  }                                                                                                                  \
  template <typename T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, typename U>         \
  ASC_API void name(U& dstReg, __ubuf__ T*& srcAddr, int32_t postUpdateStride, ASC_SITE) {                           \
    ASC_LOAD(name, "dx", false, &dstReg, srcAddr + (ASC_IS_UPDATING ? 0 : postUpdateStride));                        \
    if (ASC_IS_UPDATING) srcAddr += postUpdateStride;                                                                \
  }                                                                                                                  \
  template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>                               \
  ASC_API void name(U& dstReg, __ubuf__ T* srcAddr, AddrReg offset, ASC_SITE) {                                      \
    ASC_ONE_REGISTER(name, U);                                                                                       \
    ASC_LOAD(name, "dx", false, &dstReg, ASC_AT(srcAddr, offset));                                                   \
  }                                                                                                                  \
  template <typename T = DefaultType, LoadDist dist, typename U>                                                     \
  ASC_API void name(U& dstReg0, U& dstReg1, __ubuf__ T* srcAddr, ASC_SITE) {                                         \
    ASC_LOAD(name, "dex", true, &dstReg0, &dstReg1, srcAddr);                                                        \
  }                                                                                                                  \
  template <typename T = DefaultType, PostLiteral postMode, LoadDist dist, typename U>                               \
  ASC_API void name(U& dstReg0, U& dstReg1, __ubuf__ T*& srcAddr, int32_t postUpdateStride, ASC_SITE) {              \
    ASC_LOAD(name, "dex", true, &dstReg0, &dstReg1, srcAddr + (ASC_IS_UPDATING ? 0 : postUpdateStride));             \
    if (ASC_IS_UPDATING) srcAddr += postUpdateStride;                                                                \
  }                                                                                                                  \
  template <typename T = DefaultType, LoadDist dist, typename U>                                                     \
  ASC_API void name(U& dstReg0, U& dstReg1, __ubuf__ T* srcAddr, AddrReg offset, ASC_SITE) {                         \
    ASC_LOAD(name, "dex", true, &dstReg0, &dstReg1, ASC_AT(srcAddr, offset));                                        \
  }                                                                                                                  \
  template <typename T = DefaultType, DataCopyMode dataMode, typename U>                                             \
  ASC_API void name(U& dstReg, __ubuf__ T* srcAddr, uint32_t dataBlockStride, MaskReg& mask, ASC_SITE) {             \
    ASC_LOAD_BLOCKS(name, "dxnm", &dstReg, srcAddr, dataBlockStride, &mask);                                         \
  }                                                                                                                  \
  template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>                       \
  ASC_API void name(U& dstReg, __ubuf__ T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask, \
                    ASC_SITE) {                                                                                      \
    const int64_t step = int64_t{ONE_BLK_SIZE} * static_cast<int32_t>(repeatStride);                                 \
    ASC_LOAD_BLOCKS(name, "dxn_m", &dstReg, (int64_t)srcAddr + (ASC_IS_UPDATING ? 0 : step), dataBlockStride, 0,     \
                    &mask);                                                                                          \
    if (ASC_IS_UPDATING) ASC_ADVANCE(srcAddr, step);                                                                 \
  }                                                                                                                  \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                         \
  ASC_API void name(MaskReg& mask, __ubuf__ T* srcAddr, ASC_SITE) {                                                  \
    ASC_LOAD_MASK(name, srcAddr);                                                                                    \
  }                                                                                                                  \
  template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>                                   \
  ASC_API void name(MaskReg& mask, __ubuf__ T*& srcAddr, int32_t offset, ASC_SITE) {                                 \
    ASC_LOAD_MASK(name, (int64_t)srcAddr + (ASC_IS_UPDATING ? 0 : offset));                                          \
    if (ASC_IS_UPDATING) ASC_ADVANCE(srcAddr, offset);                                                               \
  }                                                                                                                  \
  template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                                         \
  ASC_API void name(MaskReg& mask, __ubuf__ T* srcAddr, AddrReg offset, ASC_SITE) {                                  \
    ASC_LOAD_MASK(name, ASC_AT(srcAddr, offset));                                                                    \
  }
ASC_REG_LOADS(LoadAlign)
ASC_REG_LOADS(DataCopy)

// The last word says how far on the next load will start.
#define ASC_LOAD_UNALIGNED(name, address, step) \
  ASC_TYPE_OF(name, T, U);                      \
  ASC_RUN(ASC_REG_CALL(name, "duxn", LoadUnaligned, ASC_ELEMENT(U)), &dstReg, &ureg, address, step)

#define ASC_REG_UNALIGNED_LOADS(name, pre)                                                                             \
  template <typename T>                                                                                                \
  ASC_API void pre(UnalignRegForLoad& ureg, __ubuf__ T* srcAddr, ASC_SITE) {                                           \
    ASC_RUN(ASC_REG_CALL(pre, "ux", Prime), &ureg, srcAddr);                                                           \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  ASC_API void pre(UnalignRegForLoad& ureg, __ubuf__ T* srcAddr, AddrReg& areg, ASC_SITE) {                            \
    ASC_RUN(ASC_REG_CALL(pre, "ux", Prime), &ureg, ASC_AT(srcAddr, areg));                                             \
  }                                                                                                                    \
  template <typename T = DefaultType, typename U>                                                                      \
  ASC_API void name(U& dstReg, UnalignRegForLoad& ureg, __ubuf__ T* srcAddr, ASC_SITE) {                               \
    ASC_LOAD_UNALIGNED(name, srcAddr, 0);                                                                              \
  }                                                                                                                    \
  template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>                \
  ASC_API void name(U& dstReg, UnalignRegForLoad& ureg, __ubuf__ T*& srcAddr, uint32_t postUpdateStride, ASC_SITE) {   \
    ASC_UPDATES(name);                                                                                                 \
    ASC_LOAD_UNALIGNED(name, srcAddr, postUpdateStride * sizeof(T));                                                   \
    srcAddr += postUpdateStride;                                                                                       \
  }                                                                                                                    \
  template <typename T = DefaultType, typename U>                                                                      \
  ASC_API void name(U& dstReg, UnalignRegForLoad& ureg, __ubuf__ T*& srcAddr, AddrReg& areg, uint32_t inc, ASC_SITE) { \
    ASC_ONE_REGISTER(name, U);                                                                                         \
    ASC_LOAD_UNALIGNED(name, ASC_AT(srcAddr, areg), inc * sizeof(T));                                                  \
    areg.bytes_ += inc * sizeof(T);                                                                                    \
  }
ASC_REG_UNALIGNED_LOADS(LoadUnAlign, LoadUnAlignPre)
ASC_REG_UNALIGNED_LOADS(DataCopyUnAlign, DataCopyUnAlignPre)

template <typename T = DefaultType, typename U>
ASC_API void Load(U& dstReg, __ubuf__ T* srcAddr, ASC_SITE) {
  ASC_TYPE_OF(Load, T, U);
  ASC_ONE_REGISTER(Load, U);
  ASC_RUN(ASC_REG_CALL(Load, "dx", LoadUnaligned, ASC_ELEMENT(U)), &dstReg, srcAddr);
}

// An index has as many bits as a lane, but at least 16. One of 32 bits also serves lanes of 64.
#define ASC_INDEXES(name, Data, Index)                                             \
  ASC_FORM(name, index,                                                            \
           sizeof(ASC_LANE(Data)) <= 2 ? std::is_same_v<ASC_LANE(Index), uint16_t> \
           : std::is_same_v<ASC_LANE(Index), uint64_t>                             \
               ? sizeof(ASC_LANE(Data)) == 8 && Data::REG_NUM <= Index::REG_NUM    \
               : std::is_same_v<ASC_LANE(Index), uint32_t>)

#define ASC_REG_GATHERS(elements, blocks)                                                                       \
  template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType, typename T3, typename T4>        \
  ASC_API void elements(T3& dstReg, __ubuf__ T1* baseAddr, T4& index, MaskReg& mask, ASC_SITE) {                \
    ASC_TYPE_OF(elements, T0, T3);                                                                              \
    ASC_TYPE_OF(elements, T2, T4);                                                                              \
    ASC_FORM(elements, dstReg, sizeof(ASC_LANE(T3)) == (sizeof(T1) == 1 ? 2 : sizeof(T1)));                     \
    ASC_INDEXES(elements, T3, T4);                                                                              \
    ASC_RUN(ASC_REG_CALL(elements, "dxbm", Gather, ASC_ELEMENT(T3))                                             \
                .from(ASC_LANES_LIKE(std::remove_const_t<T1>, 1))                                               \
                .with(ASC_ELEMENT(T4)),                                                                         \
            &dstReg, baseAddr, &index, &mask);                                                                  \
  }                                                                                                             \
  template <typename T = DefaultType, typename U, typename S>                                                   \
  ASC_API void blocks(U& dstReg, __ubuf__ T* baseAddr, S& index, MaskReg& mask, ASC_SITE) {                     \
    ASC_TYPE_OF(blocks, T, U);                                                                                  \
    ASC_ONE_REGISTER(blocks, U);                                                                                \
    ASC_FORM(blocks, index, std::is_same_v<ASC_LANE(S), uint32_t>);                                             \
    ASC_RUN(ASC_REG_CALL(blocks, "dxbm", GatherBlocks, ASC_ELEMENT(U)).with(ASC_ELEMENT(S)), &dstReg, baseAddr, \
            &index, &mask);                                                                                     \
  }
ASC_REG_GATHERS(Gather, GatherB)
ASC_REG_GATHERS(DataCopyGather, DataCopyGatherB)

}  // namespace AscendC::Reg
