// Logging and checking in host code. As on a device with default settings, only errors are kept.
#pragma once

#include "exe_graph/runtime/tiling_context.h"

namespace ascendc_sim {

// The text becomes the cause that is given if the host function then fails.
__attribute__((format(printf, 2, 3))) void log_host_error(Site site, const char* format, ...);

}  // namespace ascendc_sim

#define OP_LOGE(node, ...) ::ascendc_sim::log_host_error({__FILE__, __LINE__}, __VA_ARGS__)
#define OP_LOGW(node, ...) static_cast<void>(0)
#define OP_LOGI(node, ...) static_cast<void>(0)
#define OP_LOGD(node, ...) static_cast<void>(0)

#define OP_CHECK_IF(condition, log, leave) \
  do {                                     \
    if (condition) {                       \
      log;                                 \
      leave;                               \
    }                                      \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)
