// Logging and checking in host code.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "exe_graph/runtime/tiling_context.h"
#include "graph/utils/type_utils.h"
#include "securec.h"
#include "toolchain/slog.h"

namespace ascendc_sim {

template <typename... Parts>
void log_invalid(Site site, const char* macro, const Parts&... parts) {
  std::ostringstream text;
  text << macro;
  static_cast<void>(std::initializer_list<int>{(text << ": " << parts, 0)...});
  log_host_error(site, "%s", text.str().c_str());
}

}  // namespace ascendc_sim

namespace Ops {
namespace Base {

inline std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }

inline std::string ToString(const gert::Shape& shape) {
  std::string sizes;
  for (size_t i = 0; i < shape.GetDimNum(); ++i) sizes += (i == 0 ? "" : ", ") + std::to_string(shape[i]);
  return "[" + sizes + "]";
}

}  // namespace Base
}  // namespace Ops

#define OpLogSub(moduleId, level, node, ...) DlogRecord(moduleId, level, __VA_ARGS__)
#define OP_LOGE(node, ...) ::ascendc_sim::log_host_error({__FILE__, __LINE__}, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(node, ...) ::ascendc_sim::log_host_error({__FILE__, __LINE__}, __VA_ARGS__)
#define OP_LOGW(node, ...) static_cast<void>(0)
#define OP_LOGI(node, ...) static_cast<void>(0)
#define OP_LOGD(node, ...) static_cast<void>(0)

#define ASC_LOG_INVALID(what, ...) ::ascendc_sim::log_invalid({__FILE__, __LINE__}, "INVALID_" #what, __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(node, ...) ASC_LOG_INVALID(INPUT, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(node, ...) ASC_LOG_INVALID(DTYPE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(node, ...) ASC_LOG_INVALID(DTYPE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(node, ...) ASC_LOG_INVALID(DTYPES, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(node, ...) ASC_LOG_INVALID(FORMAT, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(node, ...) ASC_LOG_INVALID(FORMAT, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(node, ...) ASC_LOG_INVALID(FORMATS, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(node, ...) ASC_LOG_INVALID(SHAPE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(node, ...) ASC_LOG_INVALID(SHAPE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(node, ...) ASC_LOG_INVALID(SHAPES, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(node, ...) ASC_LOG_INVALID(SHAPEDIM, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(node, ...) ASC_LOG_INVALID(SHAPEDIM, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(node, ...) ASC_LOG_INVALID(SHAPEDIMS, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(node, ...) ASC_LOG_INVALID(SHAPESIZE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(node, ...) ASC_LOG_INVALID(SHAPESIZE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(node, ...) ASC_LOG_INVALID(SHAPESIZES, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(node, ...) ASC_LOG_INVALID(VALUE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(node, ...) ASC_LOG_INVALID(VALUE, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(node, ...) ASC_LOG_INVALID(VALUES, __VA_ARGS__)

#define OP_CHECK_IF(condition, log, leave) \
  do {                                     \
    if (condition) {                       \
      log;                                 \
      leave;                               \
    }                                      \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)
