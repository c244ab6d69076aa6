// The tiling structs of the high-level libraries.
#pragma once

#include <cstdint>

#include "kernel_tiling/library_tiling.h"
#include "kernel_tiling/matmul_tiling.h"
