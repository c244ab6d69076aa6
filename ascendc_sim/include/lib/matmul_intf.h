#pragma once

#include "lib/matmul/matmul_intf.h"
