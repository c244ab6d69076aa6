// Sizes and names of dtypes, for host code.
#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType dtype, uint32_t& length) {
    if (GetSizeByDataType(dtype) < 0) return false;
    length = GetSizeByDataType(dtype);
    return true;
  }

  static std::string DataTypeToSerialString(DataType dtype);
  static std::string FormatToSerialString(Format format);
  static AscendString DataTypeToAscendString(DataType dtype) { return DataTypeToSerialString(dtype).c_str(); }
  static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }
};

}  // namespace ge
