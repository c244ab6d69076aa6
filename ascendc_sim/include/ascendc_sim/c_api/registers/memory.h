// The C API's loads and stores of registers. An offset counts elements, and for a mask, bytes.
#pragma once

#include "ascendc_sim/c_api/registers/types.h"

namespace ascendc_sim::simd {

// Of the loops around a call, the outermost first. The build adds them to its arguments.
struct Turns {
  int64_t of[4];
};

template <typename T>
using IndexesOf = std::conditional_t<sizeof(T) == 4, vector_uint32_t, vector_uint16_t>;

// The mode for elements of 8, 16 or 32 bits.
template <typename T, typename Dist>
constexpr Dist by_size(Dist of_8, Dist of_16, Dist of_32) {
  return sizeof(T) == 1 ? of_8 : sizeof(T) == 2 ? of_16 : of_32;
}

}  // namespace ascendc_sim::simd

#define ASC_C_LOOP_OFFSET(name, bytes)                                                                                \
  ASC_API addr_reg name(ascendc_sim::simd::Turns turns, uint32_t offset0, uint32_t offset1 = 0, uint32_t offset2 = 0, \
                        uint32_t offset3 = 0) {                                                                       \
    return {bytes * (turns.of[0] * offset0 + turns.of[1] * offset1 + turns.of[2] * offset2 + turns.of[3] * offset3)}; \
  }                                                                                                                   \
  ASC_API addr_reg name(uint32_t /*offset0*/, uint32_t /*offset1*/ = 0, uint32_t /*offset2*/ = 0,                     \
                        uint32_t /*offset3*/ = 0, ASC_SITE) {                                                         \
    ascendc_sim::simd::refuse_loop_offset(#name, site);                                                               \
  }

#define ASC_C_DIST(Dist, of_8, of_16, of_32)                                                        \
  (ascendc_sim::simd::by_size<T>(AscendC::Reg::Dist::DIST_##of_8, AscendC::Reg::Dist::DIST_##of_16, \
                                 AscendC::Reg::Dist::DIST_##of_32))
#define ASC_C_SIZES(name, least, most)                                                                   \
  static_assert(least <= sizeof(T) && sizeof(T) <= most, "ascendc:unsupported.register-form call=" #name \
                                                         ";parameter="                                   \
                                                         "T")
#define ASC_C_LIST(...) __VA_ARGS__

// A plain pointer, one with an offset or an address register, and one that moves on afterwards.
#define ASC_C_ADDRESSINGS(name, updating, before, pointer, after, unit, RUN, ...)       \
  template <typename T>                                                                 \
  ASC_API void name(ASC_C_LIST before __ubuf__ T* pointer, ASC_C_LIST after ASC_SITE) { \
    RUN(name, pointer, __VA_ARGS__);                                                    \
  }                                                                                     \
  ASC_C_OFFSETS(name, updating, before, pointer, after, (), unit, RUN, __VA_ARGS__)
#define ASC_C_OFFSETS(name, updating, before, pointer, middle, after, unit, RUN, ...)             \
  template <typename T>                                                                           \
  ASC_API void name(ASC_C_LIST before __ubuf__ T* pointer, ASC_C_LIST middle int32_t offset,      \
                    ASC_C_LIST after ASC_SITE) {                                                  \
    RUN(name, (int64_t)pointer + offset * int64_t{unit}, __VA_ARGS__);                            \
  }                                                                                               \
  template <typename T>                                                                           \
  ASC_API void name(ASC_C_LIST before __ubuf__ T* pointer, ASC_C_LIST middle addr_reg offset,     \
                    ASC_C_LIST after ASC_SITE) {                                                  \
    RUN(name, ASC_AT(pointer, offset), __VA_ARGS__);                                              \
  }                                                                                               \
  template <typename T>                                                                           \
  ASC_API void updating(ASC_C_LIST before __ubuf__ T*& pointer, ASC_C_LIST middle int32_t offset, \
                        ASC_C_LIST after ASC_SITE) {                                              \
    RUN(updating, pointer, __VA_ARGS__);                                                          \
    ASC_ADVANCE(pointer, offset * int64_t{unit});                                                 \
  }

#define ASC_C_RUN_LOAD(name, address, least, most, dist) \
  ASC_C_SIZES(name, least, most);                        \
  ASC_RUN(ASC_NAMED(name, "dx", Load, ASC_OF(T)).in(dist), &dst, address)
#define ASC_C_LOAD(name, least, most, of_8, of_16, of_32)                                                        \
  ASC_C_ADDRESSINGS(name, name##_postupdate, (ASC_TO(T) dst, ), src, (), sizeof(T), ASC_C_RUN_LOAD, least, most, \
                    ASC_C_DIST(LoadDist, of_8, of_16, of_32))
#define ASC_C_RUN_PARTED(name, address, dist) \
  ASC_C_SIZES(name, 1, 4);                    \
  ASC_RUN(ASC_NAMED(name, "dex", Load, ASC_OF(T)).in(dist), &dst0, &dst1, address)
#define ASC_C_RUN_MASK_LOAD(name, address, dist) \
  ASC_RUN(ASC_NAMED(name, "px", LoadMask).in(AscendC::Reg::MaskDist::dist), &dst, address)
#define ASC_C_MASK_LOAD(name, dist) \
  ASC_C_ADDRESSINGS(name, name##_postupdate, (vector_bool & dst, ), src, (), 1, ASC_C_RUN_MASK_LOAD, dist)

#define ASC_C_RUN_STORE(name, address, least, most, dist) \
  ASC_C_SIZES(name, least, most);                         \
  ASC_RUN(ASC_NAMED(name, "xa_m", Store, ASC_OF(T)).in(dist), address, &src, 0, &mask)
#define ASC_C_STORE(name, updating, least, most, dist)                                                              \
  template <typename T>                                                                                             \
  ASC_API void name(__ubuf__ T* dst, ASC_FROM(T) src, ASC_MASK mask, ASC_SITE) {                                    \
    ASC_C_SIZES(name, least, most);                                                                                 \
    ASC_RUN(ASC_NAMED(name, "xam", Store, ASC_OF(T)).in(dist), dst, &src, &mask);                                   \
  }                                                                                                                 \
  ASC_C_OFFSETS(name, updating, (), dst, (ASC_FROM(T) src, ), (ASC_MASK mask, ), sizeof(T), ASC_C_RUN_STORE, least, \
                most, dist)
#define ASC_C_RUN_FIRST(name, address, dist) \
  ASC_C_SIZES(name, 1, 4);                   \
  ASC_RUN(ASC_NAMED(name, "xa", Store, ASC_OF(T)).in(dist), address, &src)
#define ASC_C_RUN_WOVEN(name, address, dist) \
  ASC_C_SIZES(name, 1, 4);                   \
  ASC_RUN(ASC_NAMED(name, "xab", Store, ASC_OF(T)).in(dist), address, &src0, &src1)
#define ASC_C_RUN_MASK_STORE(name, address, dist) \
  ASC_RUN(ASC_NAMED(name, "xf", StoreMask).in(AscendC::Reg::MaskDist::dist), address, &src)
#define ASC_C_MASK_STORE(name, dist) \
  ASC_C_ADDRESSINGS(name, name##_postupdate, (), dst, (ASC_MASK src, ), 1, ASC_C_RUN_MASK_STORE, dist)

// clang-format off
ASC_C_LOOP_OFFSET(asc_update_addr_reg_b8, 1) ASC_C_LOOP_OFFSET(asc_create_iter_reg_b8, 1)
ASC_C_LOOP_OFFSET(asc_update_addr_reg_b16, 2) ASC_C_LOOP_OFFSET(asc_create_iter_reg_b16, 2)
ASC_C_LOOP_OFFSET(asc_update_addr_reg_b32, 4) ASC_C_LOOP_OFFSET(asc_create_iter_reg_b32, 4)
ASC_MEMORY_BARRIER(asc_mem_bar)

ASC_C_LOAD(asc_loadalign, 1, 8, NORM, NORM, NORM)
ASC_C_LOAD(asc_loadalign_brc, 1, 4, BRC_B8, BRC_B16, BRC_B32)
ASC_C_LOAD(asc_loadalign_brc_elem, 1, 4, BRC_B8, BRC_B16, BRC_B32)
ASC_C_LOAD(asc_loadalign_brc_v2, 1, 4, BLK, BLK, BLK)
ASC_C_LOAD(asc_loadalign_brc_datablock, 1, 4, BLK, BLK, BLK)
ASC_C_LOAD(asc_loadalign_brc_v3, 2, 4, E2B_B16, E2B_B16, E2B_B32)
ASC_C_LOAD(asc_loadalign_brc_elem2datablock, 2, 4, E2B_B16, E2B_B16, E2B_B32)
ASC_C_LOAD(asc_loadalign_upsample, 1, 2, US_B8, US_B16, US_B16)
ASC_C_LOAD(asc_loadalign_downsample, 1, 2, DS_B8, DS_B16, DS_B16)
ASC_C_LOAD(asc_loadalign_unpack, 1, 4, UNPACK_B8, UNPACK_B16, UNPACK_B32)
ASC_C_LOAD(asc_loadalign_unpack_v2, 1, 1, UNPACK4_B8, UNPACK4_B8, UNPACK4_B8)
ASC_C_LOAD(asc_loadalign_unpack4, 1, 1, UNPACK4_B8, UNPACK4_B8, UNPACK4_B8)
ASC_C_ADDRESSINGS(asc_loadalign_deintlv, asc_loadalign_deintlv_postupdate, (ASC_TO(T) dst0, ASC_TO(T) dst1, ), src, (),
                  sizeof(T), ASC_C_RUN_PARTED, ASC_C_DIST(LoadDist, DINTLV_B8, DINTLV_B16, DINTLV_B32))
ASC_C_MASK_LOAD(asc_loadalign, DIST_NORM)
ASC_C_MASK_LOAD(asc_loadalign_upsample, DIST_US)
ASC_C_MASK_LOAD(asc_loadalign_downsample, DIST_DS)

ASC_C_STORE(asc_storealign, asc_storealign_postupdate, 1, 8, AscendC::Reg::StoreDist::DIST_NORM)
ASC_C_STORE(asc_storealign_pack, asc_storealign_pack_postupdate, 2, 8,
            (sizeof(T) == 8 ? AscendC::Reg::StoreDist::DIST_PACK_B64 : ASC_C_DIST(StoreDist, PACK_B16, PACK_B16, PACK_B32)))
ASC_C_STORE(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, 4, 4, AscendC::Reg::StoreDist::DIST_PACK4_B32)
ASC_C_STORE(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, 4, 4, AscendC::Reg::StoreDist::DIST_PACK4_B32)
ASC_C_ADDRESSINGS(asc_storealign_1st, asc_storealign_1st_postupdate, (), dst, (ASC_FROM(T) src, ), sizeof(T), ASC_C_RUN_FIRST,
                  ASC_C_DIST(StoreDist, FIRST_ELEMENT_B8, FIRST_ELEMENT_B16, FIRST_ELEMENT_B32))
ASC_C_ADDRESSINGS(asc_storealign_intlv, asc_storealign_intlv_postupdate, (), dst, (ASC_FROM(T) src0, ASC_FROM(T) src1, ),
                  sizeof(T), ASC_C_RUN_WOVEN, ASC_C_DIST(StoreDist, INTLV_B8, INTLV_B16, INTLV_B32))
ASC_C_MASK_STORE(asc_storealign, DIST_NORM)
ASC_C_MASK_STORE(asc_storealign_pack, DIST_PACK)

template <typename T>
                                                                        // clang-format on
                                                                        ASC_API
    void asc_loadalign(ASC_TO(T) dst, __ubuf__ T* src, uint16_t block_stride, uint16_t repeat_stride, ASC_MASK mask,
                       ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_loadalign, "dxn_m", LoadBlocks, ASC_OF(T)), &dst, (int64_t)src + 32 * repeat_stride,
          block_stride, 0, &mask);
}

template <typename T>
ASC_API void asc_loadalign_postupdate(ASC_TO(T) dst, __ubuf__ T*& src, uint16_t block_stride, uint16_t repeat_stride,
                                      ASC_MASK mask, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_loadalign_postupdate, "dxn_m", LoadBlocks, ASC_OF(T)), &dst, src, block_stride, 0, &mask);
  ASC_ADVANCE(src, 32 * repeat_stride);
}

template <typename T>
ASC_API void asc_storealign(__ubuf__ T* dst, ASC_FROM(T) src, uint16_t block_stride, uint16_t repeat_stride,
                            ASC_MASK mask, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storealign, "xan_m", StoreBlocks, ASC_OF(T)), (int64_t)dst + 32 * repeat_stride, &src,
          block_stride, 0, &mask);
}

template <typename T>
ASC_API void asc_storealign_postupdate(__ubuf__ T*& dst, ASC_FROM(T) src, uint16_t block_stride, uint16_t repeat_stride,
                                       ASC_MASK mask, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storealign_postupdate, "xan_m", StoreBlocks, ASC_OF(T)), dst, &src, block_stride, 0, &mask);
  ASC_ADVANCE(dst, 32 * repeat_stride);
}

template <typename T>
ASC_API void asc_load(ASC_TO(T) dst, __ubuf__ T* src, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_load, "dx", LoadUnaligned, ASC_OF(T)), &dst, src);
}

template <typename T>
ASC_API void asc_store(__ubuf__ T* dst, ASC_FROM(T) src, uint32_t count = 256 / sizeof(T), ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_store, "xan", StoreUnaligned, ASC_OF(T)), dst, &src, count);
}

template <typename T>
ASC_API void asc_loadunalign_pre(vector_load_unalign& dst, __ubuf__ T* src, addr_reg offset = {0}, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_loadunalign_pre, "ux", Prime), &dst, ASC_AT(src, offset));
}

template <typename T>
ASC_API void asc_loadunalign(ASC_TO(T) dst, vector_load_unalign& src0, __ubuf__ T* src1, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_loadunalign, "dux", LoadUnaligned, ASC_OF(T)), &dst, &src0, src1);
}

template <typename T>
ASC_API void asc_loadunalign_postupdate(ASC_TO(T) dst, vector_load_unalign& src0, __ubuf__ T*& src1, uint32_t count,
                                        ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_loadunalign_postupdate, "duxn", LoadUnaligned, ASC_OF(T)), &dst, &src0, src1,
          count * sizeof(T));
  src1 += count;
}

template <typename T>
ASC_API void asc_loadunalign_postupdate(ASC_TO(T) dst, vector_load_unalign& src0, __ubuf__ T* src1, addr_reg& offset,
                                        uint32_t inc, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_loadunalign_postupdate, "duxn", LoadUnaligned, ASC_OF(T)), &dst, &src0, ASC_AT(src1, offset),
          inc * sizeof(T));
  offset.bytes_ += inc * sizeof(T);
}

template <typename T>
ASC_API void asc_storeunalign(__ubuf__ T* dst, vector_store_unalign& src0, ASC_FROM(T) src1, uint32_t count, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storeunalign, "xuan", StoreUnaligned, ASC_OF(T)), dst, &src0, &src1, count);
}

template <typename T>
ASC_API void asc_storeunalign_postupdate(__ubuf__ T*& dst, vector_store_unalign& src0, ASC_FROM(T) src1, uint32_t count,
                                         ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storeunalign_postupdate, "xuan", StoreUnaligned, ASC_OF(T)), dst, &src0, &src1, count);
  dst += count;
}

template <typename T>
ASC_API void asc_storeunalign_postupdate(__ubuf__ T* dst, vector_store_unalign& src0, ASC_FROM(T) src1, addr_reg& count,
                                         ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storeunalign_postupdate, "xuan", StoreUnaligned, ASC_OF(T)), ASC_AT(dst, count), &src0, &src1,
          256 / sizeof(T));
  count.bytes_ += 256;
}

template <typename T>
ASC_API void asc_storeunalign_postupdate(__ubuf__ T* dst, vector_store_unalign& src0, ASC_FROM(T) src1, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storeunalign_postupdate, "xua", StoreSqueezed, ASC_OF(T))
              .in(AscendC::Reg::PostLiteral::POST_MODE_UPDATE),
          dst, &src0, &src1);
}

template <typename T>
ASC_API void asc_storeunalign_postupdate(__ubuf__ T*& dst, vector_store_unalign& src0, ASC_MASK src1, ASC_SITE) {
  ASC_C_SIZES(asc_storeunalign_postupdate, 2, 4);
  ASC_RUN(ASC_NAMED(asc_storeunalign_postupdate, "xuf", StoreMaskUnaligned, ASC_OF(T)), dst, &src0, &src1);
  ASC_ADVANCE(dst, 32 / sizeof(T));
}

template <typename T>
ASC_API void asc_storeunalign_post(__ubuf__ T* dst, const vector_store_unalign& src, int32_t offset, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storeunalign_post, "xun", Flush, ASC_OF(T)), dst, &src, offset);
}

template <typename T>
ASC_API void asc_storeunalign_post(__ubuf__ T* /*dst*/, const vector_store_unalign& src, addr_reg /*offset*/ = {},
                                   ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storeunalign_post, "_u", Flush, ASC_OF(T)), 0, &src);
}

template <typename T>
ASC_API void asc_storeunalign_post_postupdate(__ubuf__ T*& dst, const vector_store_unalign& src, int32_t offset,
                                              ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_storeunalign_post_postupdate, "xun", Flush, ASC_OF(T)), dst, &src, offset);
  dst += offset;
}

// Each element gets a lane as wide as its index.
template <typename T, typename U, typename Index>
ASC_API void asc_gather(ASC_TO(T) dst, __ubuf__ U* src, ASC_FROM(Index) index, ASC_MASK mask, ASC_SITE) {
  static_assert(ascendc_sim::kIsOneOf<Index, uint16_t, uint32_t> && sizeof(U) <= sizeof(Index),
                "ascendc:unsupported.register-form call=asc_gather;parameter=index");
  using Lane = std::conditional_t<sizeof(T) == sizeof(Index), T, Index>;
  ASC_RUN(ASC_NAMED(asc_gather, "dxbm", Gather, ASC_OF(Lane)).from(ASC_OF(U)).with(ASC_OF(Index)), &dst, src, &index,
          &mask);
}

template <typename T>
ASC_API void asc_gather_datablock(ASC_TO(T) dst, __ubuf__ T* src, const vector_uint32_t& index, ASC_MASK mask,
                                  ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_gather_datablock, "dxbm", GatherBlocks, ASC_OF(T)).with(ASC_OF(uint32_t)), &dst, src, &index,
          &mask);
}

template <typename T>
ASC_API void asc_gather_datablock(ASC_TO(T) dst, __ubuf__ T* src, const vector_uint32_t& index, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_gather_datablock, "dxb", GatherBlocks, ASC_OF(T)).with(ASC_OF(uint32_t)), &dst, src, &index);
}

template <typename T>
ASC_API void asc_scatter(__ubuf__ T* dst, ASC_FROM(T) src, const ascendc_sim::simd::IndexesOf<T>& index, ASC_MASK mask,
                         ASC_SITE) {
  ASC_C_SIZES(asc_scatter, 1, 4);
  ASC_RUN(ASC_NAMED(asc_scatter, "xabm", Scatter, ASC_OF(T)).with(ASC_ELEMENT(ascendc_sim::simd::IndexesOf<T>)), dst,
          &src, &index, &mask);
}

template <typename T>
ASC_API void asc_scatter(ASC_FROM(T) src, __ubuf__ T* dst, const ascendc_sim::simd::IndexesOf<T>& index, ASC_MASK mask,
                         ASC_SITE) {
  ASC_C_SIZES(asc_scatter, 1, 4);
  ASC_RUN(ASC_NAMED(asc_scatter, "axbm", Scatter, ASC_OF(T)).with(ASC_ELEMENT(ascendc_sim::simd::IndexesOf<T>)), &src,
          dst, &index, &mask);
}
