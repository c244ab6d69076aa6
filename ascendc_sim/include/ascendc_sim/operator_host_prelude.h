// Precompiled for the op_host folder of an operator project. That is C++11, and so is every header that it may include.
#pragma once

#define ASC_OPERATOR_HOST

// CANN's own headers bring these with them, and projects count on it.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <unordered_map>
#include <unordered_set>

#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "securec.h"

namespace ge {
using std::string;
}
namespace AscendC {}
