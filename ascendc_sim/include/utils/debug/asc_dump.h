// DumpTensor for a raw pointer, into any memory.
#pragma once

#include "ascendc_sim/debug.h"

namespace ascendc_sim {
void dump_at(const void* pointer, DType dtype, uint32_t label, uint32_t count, Site site);
}

#define ASC_DUMP_CALL(name)                                                                   \
  template <typename T>                                                                       \
  ASC_API void name(const T* input, uint32_t desc, uint32_t count, ASC_SITE) {                \
    if (ASCENDC_DUMP) ascendc_sim::dump_at(input, ascendc_sim::kDType<T>, desc, count, site); \
  }
ASC_DUMP_CALL(asc_dump)
ASC_DUMP_CALL(asc_dump_gm)
ASC_DUMP_CALL(asc_dump_ubuf)
ASC_DUMP_CALL(asc_dump_l1buf)
ASC_DUMP_CALL(asc_dump_cbuf)
#undef ASC_DUMP_CALL
