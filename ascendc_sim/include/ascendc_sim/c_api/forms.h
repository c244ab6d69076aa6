// What the calls of the C API share.
#pragma once

#include "ascendc_sim/intrinsics.h"
#include "ascendc_sim/pointers.h"

ASC_API void asc_sync(ASC_SITE) { ascendc_sim::pipe_barrier(PIPE_ALL, site); }

// A call, and its twin whose name ends in _sync, which then waits for all pipes. `head` is OF_T, OF_T_AND_U or empty.
#define ASC_AND_SYNC(head, name, parameters, ...)                                         \
  ASC_TEMPLATE_##head ASC_API void name(ASC_UNPACK parameters, ASC_SITE) { __VA_ARGS__; } \
  ASC_TEMPLATE_##head ASC_API void name##_sync(ASC_UNPACK parameters, ASC_SITE) {         \
    __VA_ARGS__;                                                                          \
    asc_sync(site);                                                                       \
  }

#define ASC_TYPED template <typename T>
#define ASC_TEMPLATE_
#define ASC_TEMPLATE_OF_T ASC_TYPED
#define ASC_TEMPLATE_OF_T_AND_U template <typename T, typename U>
#define ASC_AS_T typename std::common_type<T>::type
