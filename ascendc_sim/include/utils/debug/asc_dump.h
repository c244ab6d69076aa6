// DumpTensor for a raw pointer, into any memory.
#pragma once

#include "ascendc_sim/debug.h"

namespace ascendc_sim {
void dump_at(const void* pointer, DType dtype, uint32_t label, uint32_t count, Site site);
}

#define ASC_DUMP_CALL(name, space)                                                                              \
  template <typename T>                                                                                         \
  ASC_API void name(space T* input, uint32_t desc, uint32_t count, ASC_SITE) {                                  \
    if (ASCENDC_DUMP)                                                                                           \
      ascendc_sim::dump_at((const void*)input, ascendc_sim::kDType<std::remove_const_t<T>>, desc, count, site); \
  }
ASC_DUMP_CALL(asc_dump, )
ASC_DUMP_CALL(asc_dump_gm, __gm__)
ASC_DUMP_CALL(asc_dump_ubuf, __ubuf__)
ASC_DUMP_CALL(asc_dump_l1buf, __cbuf__)
ASC_DUMP_CALL(asc_dump_cbuf, __cc__)
#undef ASC_DUMP_CALL
