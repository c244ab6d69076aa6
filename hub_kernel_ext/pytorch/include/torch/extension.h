#pragma once

#include <torch/types.h>

// pybind11 is slow to compile, so it comes only with a PYBIND11_MODULE.
#ifdef TORCH_EXTENSION_NAME
#include <torch/csrc/utils/pybind.h>
#endif
