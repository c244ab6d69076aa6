// EXEC_NPU_CMD(aclnnName, arguments...) makes both phases of an aclnn call with torch's values. It is the same on the
// simulator and on an NPU.
#pragma once

#include <dlfcn.h>
#include <torch/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace ascendc_hub {

inline aclDataType acl_type_of(at::ScalarType type) {
  switch (type) {
    case at::kFloat: return ACL_FLOAT;
    case at::kHalf: return ACL_FLOAT16;
    case at::kBFloat16: return ACL_BF16;
    case at::kFloat8_e4m3fn: return ACL_FLOAT8_E4M3FN;
    case at::kFloat8_e5m2: return ACL_FLOAT8_E5M2;
    case at::kDouble: return ACL_DOUBLE;
    case at::kBool: return ACL_BOOL;
    case at::kChar: return ACL_INT8;
    case at::kByte: return ACL_UINT8;
    case at::kShort: return ACL_INT16;
    case at::kInt: return ACL_INT32;
    case at::kLong: return ACL_INT64;
    case at::kComplexHalf: return ACL_COMPLEX32;
    case at::kComplexFloat: return ACL_COMPLEX64;
    default: TORCH_CHECK_TYPE(false, "aclnn has no type for ", type);
  }
}

// Owns the aclnn objects of one call.
class AclnnCommand {
 public:
  explicit AclnnCommand(const char* name) : name_(name) {}
  AclnnCommand(const AclnnCommand&) = delete;
  ~AclnnCommand() {
    for (const auto& destroy : destructors_) destroy();
  }

  template <typename... Arguments>
  void run(const Arguments&... arguments) {
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    call(name_ + "GetWorkspaceSize", converted(arguments)..., &bytes, &executor);
    const at::Tensor workspace =
        at::empty({static_cast<int64_t>(bytes)}, at::TensorOptions(at::kPrivateUse1).dtype(at::kByte));
    call(name_, workspace.data_ptr(), bytes, executor, c10_npu::getCurrentNPUStream().stream());
  }

 private:
  template <typename... Arguments>
  static void call(const std::string& name, Arguments... arguments) {
    for (const char* library : {"libcust_opapi.so", "libopapi.so"}) {
      void* handle = dlopen(library, RTLD_LAZY);
      if (void* found = handle != nullptr ? dlsym(handle, name.c_str()) : nullptr) {
        const int status = reinterpret_cast<int (*)(Arguments...)>(found)(arguments...);
        TORCH_CHECK(status == 0, name, " failed with status ", status, ": ", aclGetRecentErrMsg());
        return;
      }
    }
    TORCH_CHECK(false, "There is no ", name, ". Name its project with --op.");
  }

  template <typename T>
  T* owned(T* object, aclnnStatus (*destroy)(const T*)) {
    destructors_.push_back([=] { destroy(object); });
    return object;
  }

  static aclTensor* described(const at::Tensor& tensor) {
    TORCH_CHECK(tensor.is_privateuseone(), "aclnn takes npu tensors, and got one on ", tensor.device());
    const int64_t stored = tensor.storage().nbytes() / tensor.itemsize();
    return aclCreateTensor(tensor.sizes().data(), tensor.dim(), acl_type_of(tensor.scalar_type()),
                           tensor.strides().data(), tensor.storage_offset(), ACL_FORMAT_ND, &stored, 1,
                           tensor.storage().mutable_data());
  }

  template <typename Number>
  aclScalar* scalar(Number number, aclDataType type) {
    return owned(aclCreateScalar(&number, type), aclDestroyScalar);
  }

  template <typename T>
  auto converted(const std::optional<T>& value) {
    return value ? converted(*value) : nullptr;
  }

  template <typename T>
  auto converted(const T& value) {
    if constexpr (std::is_same_v<T, at::Tensor>) {
      return value.defined() ? owned(described(value), aclDestroyTensor) : nullptr;
    } else if constexpr (std::is_same_v<T, at::Scalar>) {
      if (value.isFloatingPoint()) return scalar(value.toDouble(), ACL_DOUBLE);
      return value.isBoolean() ? scalar(value.toBool(), ACL_BOOL) : scalar(value.toLong(), ACL_INT64);
    } else if constexpr (std::is_same_v<T, at::ScalarType>) {
      return acl_type_of(value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      return value.c_str();
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<double>(value);
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<int64_t>(value);
    } else if constexpr (std::is_convertible_v<T, at::IntArrayRef>) {
      const at::IntArrayRef numbers = value;
      return owned(aclCreateIntArray(numbers.data(), numbers.size()), aclDestroyIntArray);
    } else if constexpr (std::is_convertible_v<T, at::TensorList>) {
      std::vector<const aclTensor*> members;
      for (const at::Tensor& each : value) members.push_back(described(each));
      return owned(aclCreateTensorList(members.data(), members.size()), aclDestroyTensorList);
    } else {
      return value;
    }
  }

  std::string name_;
  std::vector<std::function<void()>> destructors_;
};

}  // namespace ascendc_hub

#define EXEC_NPU_CMD(name, ...) ::ascendc_hub::AclnnCommand(#name).run(__VA_ARGS__)
