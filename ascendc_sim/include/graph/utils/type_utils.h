// Sizes and names of dtypes, for host code.
#pragma once

#include <string>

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
};

}  // namespace ge
