// The dtypes, formats and status codes of host code. Their numbers are those of aclDataType and aclFormat.
#pragma once

#include <cstdint>

// X(name, number, bytes)
// clang-format off
#define ASC_GE_DTYPES(X) \
  X(FLOAT, 0, 4) X(FLOAT16, 1, 2) X(INT8, 2, 1) X(INT32, 3, 4) X(UINT8, 4, 1) X(INT16, 6, 2) X(UINT16, 7, 2) \
  X(UINT32, 8, 4) X(INT64, 9, 8) X(UINT64, 10, 8) X(DOUBLE, 11, 8) X(BOOL, 12, 1) X(STRING, 13, -1) \
  X(COMPLEX64, 16, 8) X(COMPLEX128, 17, 16) X(BF16, 27, 2) X(UNDEFINED, 28, -1) X(INT4, 29, -1) \
  X(COMPLEX32, 33, 4) X(DUAL_SUB_INT8, 14, 1) X(DUAL_SUB_UINT8, 15, 1) X(QINT8, 18, 1) X(QINT16, 19, 2) \
  X(QINT32, 20, 4) X(QUINT8, 21, 1) X(QUINT16, 22, 2) X(RESOURCE, 23, 8) X(STRING_REF, 24, -1) X(DUAL, 25, 5) \
  X(VARIANT, 26, 8) X(UINT1, 30, -1) X(INT2, 31, -1) X(UINT2, 32, -1) X(HIFLOAT8, 34, 1) X(FLOAT8_E5M2, 35, 1) \
  X(FLOAT8_E4M3FN, 36, 1) X(FLOAT8_E8M0, 37, 1) X(FLOAT6_E3M2, 38, -1) X(FLOAT6_E2M3, 39, -1) \
  X(FLOAT4_E2M1, 40, -1) X(FLOAT4_E1M2, 41, -1) X(MAX, 42, -1)
// clang-format on

// X(name, number)
// clang-format off
#define ASC_GE_FORMATS(X) \
  X(NCHW, 0) X(NHWC, 1) X(ND, 2) X(NC1HWC0, 3) X(FRACTAL_Z, 4) X(HWCN, 16) X(NDHWC, 27) X(FRACTAL_NZ, 29) \
  X(NCDHW, 30) X(NDC1HWC0, 32) X(NC, 35) X(RESERVED, 40) X(NCL, 47)
// clang-format on

namespace ge {

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;

using char_t = char;
using float32_t = float;
using float64_t = double;

enum DataType {
#define ASC_ENUMERATOR(name, number, bytes) DT_##name = number,
  ASC_GE_DTYPES(ASC_ENUMERATOR)
#undef ASC_ENUMERATOR
};

enum Format {
#define ASC_ENUMERATOR(name, number) FORMAT_##name = number,
  ASC_GE_FORMATS(ASC_ENUMERATOR)
#undef ASC_ENUMERATOR
};

// -1 for a dtype that takes no whole number of bytes.
inline int GetSizeByDataType(DataType dtype) {
#define ASC_CASE(name, number, bytes) \
  if (dtype == DT_##name) return bytes;
  ASC_GE_DTYPES(ASC_CASE)
#undef ASC_CASE
  return -1;
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }

}  // namespace ge
