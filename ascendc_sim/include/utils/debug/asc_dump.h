// DumpTensor for a raw pointer, into any memory.
#pragma once

#include "ascendc_sim/debug.h"

ASC_SINCE(900, void, "renamed since=9.0;name=utils/debug/asc_dump.h;instead=DumpTensor");

namespace ascendc_sim {
void dump_at(const void* pointer, DType dtype, uint32_t label, uint32_t count, Site site);
}

#define ASC_DUMP_CALL(name, space, releases)                                                                    \
  template <typename T>                                                                                         \
  ASC_API void name(space T* input, uint32_t desc, uint32_t count, ASC_SITE) {                                  \
    releases;                                                                                                   \
    if (ASCENDC_DUMP)                                                                                           \
      ascendc_sim::dump_at((const void*)input, ascendc_sim::kDType<std::remove_const_t<T>>, desc, count, site); \
  }
ASC_DUMP_CALL(asc_dump_gm, __gm__, ASC_EVERY_RELEASE)
ASC_DUMP_CALL(asc_dump_ubuf, __ubuf__, ASC_EVERY_RELEASE)
ASC_DUMP_CALL(asc_dump_l1buf, __cbuf__, ASC_EVERY_RELEASE)
ASC_DUMP_CALL(asc_dump_cbuf, __cc__, ASC_EVERY_RELEASE)
#undef ASC_DUMP_CALL

// `U` takes the address space, which a `T` that is written out leaves aside.
template <typename T = void, typename U>
ASC_API void asc_dump(U* input, uint32_t desc, uint32_t count, ASC_SITE) {
  ASC_SINCE_9_1(U, asc_dump, asc_dump_gm / asc_dump_ubuf);
  if (ASCENDC_DUMP)
    ascendc_sim::dump_at((const void*)input, ascendc_sim::kDType<std::remove_const_t<U>>, desc, count, site);
}
