// CANN's system log. As on a device with default settings, only errors are kept.
#pragma once

#include <cstdint>

#include "ascendc_sim/site.h"

// By these, a project's own headers tell that they need not declare the same names.
#define LOG_TYPES_H_
#define DLOG_PUB_H_

#define DLOG_DEBUG 0x0
#define DLOG_INFO 0x1
#define DLOG_WARN 0x2
#define DLOG_ERROR 0x3
#define DLOG_NULL 0x4
#define DLOG_EVENT 0x10
#define MSG_LENGTH 1024

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
enum { APP = 33, ASCENDCKERNEL = 57, OP = 63 };

namespace ascendc_sim {

// The text becomes the cause that is given if the host function then fails.
void log_host_error(Site site, const char* format, ...);

}  // namespace ascendc_sim

inline int32_t CheckLogLevel(int32_t /*moduleId*/, int32_t level) { return level == DLOG_ERROR; }
inline int32_t AlogCheckDebugLevel(uint32_t moduleId, int32_t level) { return CheckLogLevel(moduleId, level); }

#define DlogRecord(moduleId, level, ...) \
  (CheckLogLevel(moduleId, level) ? ::ascendc_sim::log_host_error({__FILE__, __LINE__}, __VA_ARGS__) : void())
#define AlogRecord(moduleId, type, level, ...) DlogRecord(moduleId, level, __VA_ARGS__)
#define dlog_debug(moduleId, ...) DlogRecord(moduleId, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(moduleId, ...) DlogRecord(moduleId, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(moduleId, ...) DlogRecord(moduleId, DLOG_WARN, __VA_ARGS__)
#define dlog_error(moduleId, ...) DlogRecord(moduleId, DLOG_ERROR, __VA_ARGS__)

// For the framework's own error report, which repeats what has just been logged.
#define REPORT_INNER_ERR_MSG(code, ...) static_cast<void>(0)
#define REPORT_INNER_ERROR(code, ...) static_cast<void>(0)

// The build of the vendor's operator repositories defines these for their logging macros.
#ifndef OPS_UTILS_LOG_SUB_MOD_NAME
#define OPS_UTILS_LOG_SUB_MOD_NAME "OP_TILING"
#endif
#ifndef OPS_UTILS_LOG_PACKAGE_TYPE
#define OPS_UTILS_LOG_PACKAGE_TYPE ""
#endif
