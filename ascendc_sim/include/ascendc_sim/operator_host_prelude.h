// Precompiled for the op_host folder of an operator project. That is C++11, and so is every header that it may include.
#pragma once

#define ASC_OPERATOR_HOST

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
