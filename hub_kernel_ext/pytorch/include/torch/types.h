// The part of PyTorch's C++ front end that an operator needs. The rest, such as torch::nn, would triple the build.
#pragma once

#include <ATen/ATen.h>
#include <torch/library.h>

namespace torch {

using namespace at;

using Dtype = at::ScalarType;
constexpr Dtype kUInt8 = at::kByte, kInt8 = at::kChar, kInt16 = at::kShort, kInt32 = at::kInt, kInt64 = at::kLong;
constexpr Dtype kFloat16 = at::kHalf, kFloat32 = at::kFloat, kFloat64 = at::kDouble;
constexpr Dtype kU8 = kUInt8, kI8 = kInt8, kI16 = kInt16, kI32 = kInt32, kI64 = kInt64;
constexpr Dtype kF16 = kFloat16, kF32 = kFloat32, kF64 = kFloat64;

}  // namespace torch
