// The EXEC_* macros with which a binding calls AscendSiP or aclnn. They are the same on the simulator and on an NPU.
#pragma once

#include <torch/types.h>

#include <algorithm>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn/acl_meta.h"
#include "aclnn_command.h"
#include "asdsip.h"
#include "torch_npu/csrc/core/npu/NPUGuard.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace sip_pta {
constexpr int64_t DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4;
}

namespace op_api {

// Sizes that stay 0 choose the rank of the transform.
struct FFTParam {
  int64_t fftXSize = 0, fftYSize = 0, fftZSize = 0;
  AsdSip::asdFftType fftType = AsdSip::ASCEND_FFT_C2C;
  AsdSip::asdFftDirection direction = AsdSip::ASCEND_FFT_FORWARD;
  int64_t batchSize = 1;
  AsdSip::asdFft1dDimType dimType = AsdSip::ASCEND_FFT_HORIZONTAL;
};

inline void CheckStatus(const char* call, int status) {
  TORCH_CHECK(status == 0, call, " failed with status ", status);
}

inline aclDataType AclType(at::ScalarType type) {
  switch (type) {
    case at::kComplexFloat: return ACL_COMPLEX64;
    case at::kComplexHalf: return ACL_COMPLEX32;
    case at::kComplexDouble: return ACL_COMPLEX128;
    case at::kFloat: return ACL_FLOAT;
    case at::kHalf: return ACL_FLOAT16;
    case at::kInt: return ACL_INT32;
    default: return ACL_DT_UNDEFINED;
  }
}

// A tensor as the library takes it, for the length of one call.
class Described {
 public:
  explicit Described(const at::Tensor& tensor) {
    TORCH_CHECK(tensor.device().is_privateuseone(), "Expected npu tensors, but one is on ", tensor.device());
    const aclDataType type = AclType(tensor.scalar_type());
    TORCH_CHECK_TYPE(type != ACL_DT_UNDEFINED, "AscendSiP does not take ", tensor.scalar_type());
    const int64_t stored = tensor.storage().nbytes() / tensor.itemsize();
    described_ = aclCreateTensor(tensor.sizes().data(), tensor.dim(), type, tensor.strides().data(),
                                 tensor.storage_offset(), ACL_FORMAT_ND, &stored, 1, tensor.storage().mutable_data());
  }
  Described(const Described&) = delete;
  ~Described() { aclDestroyTensor(described_); }
  operator aclTensor*() const { return described_; }

 private:
  aclTensor* described_;
};

inline Described Convert(const at::Tensor& tensor) { return Described(tensor); }

template <typename T>
T Convert(const T& value) {
  return value;
}

template <typename Function, typename... Arguments>
void Execute(const char* name, Function function, const Arguments&... arguments) {
  // Asking for the stream empties torch_npu's queue, so the call comes after the operators that make its inputs.
  c10_npu::getCurrentNPUStream().stream();
  CheckStatus(name, function(Convert(arguments)...));
}

// The handles of the plans most recently used. A plan that fails is not kept.
class PlanCache {
 public:
  struct Calls {
    int (*create)(void*&);
    int (*workspaceSize)(void*, size_t&);
    int (*setWorkspace)(void*, void*);
    int (*setStream)(void*, void*);
    int (*synchronize)(void*);
    int (*destroy)(void*);
  };

  PlanCache(size_t capacity, Calls calls) : capacity_(capacity), calls_(calls) {}

  // Gives `use` a handle with its plan, a workspace and the current stream.
  template <typename MakePlan, typename Use>
  void With(const char* name, const std::vector<int64_t>& parameters, MakePlan makePlan, Use use) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = std::find_if(plans_.begin(), plans_.end(), [&](const Plan& plan) {
      return plan.name == name && plan.parameters == parameters;
    });
    if (found == plans_.end()) {
      Add(name, parameters, makePlan);
    } else {
      plans_.splice(plans_.begin(), plans_, found);
    }
    const Plan& plan = plans_.front();
    const at::Tensor workspace = at::empty({plan.workspaceBytes}, at::device(at::kPrivateUse1).dtype(at::kByte));
    if (plan.workspaceBytes > 0) CheckStatus(name, calls_.setWorkspace(plan.handle, workspace.data_ptr()));
    CheckStatus(name, calls_.setStream(plan.handle, c10_npu::getCurrentNPUStream().stream()));
    use(plan.handle);
  }

  int64_t PlansMade() const { return made_; }

 private:
  struct Plan {
    std::string name;
    std::vector<int64_t> parameters;
    void* handle;
    int64_t workspaceBytes;
  };

  template <typename MakePlan>
  void Add(const char* name, const std::vector<int64_t>& parameters, MakePlan makePlan) {
    void* handle = nullptr;
    size_t bytes = 0;
    CheckStatus(name, calls_.create(handle));
    try {
      if constexpr (std::is_void_v<decltype(makePlan(handle))>) {
        makePlan(handle);
      } else {
        CheckStatus("The plan", makePlan(handle));
      }
      CheckStatus("The plan", calls_.workspaceSize(handle, bytes));
    } catch (...) {
      calls_.destroy(handle);
      throw;
    }
    plans_.push_front({name, parameters, handle, static_cast<int64_t>(bytes)});
    ++made_;
    if (plans_.size() <= capacity_) return;
    calls_.synchronize(plans_.back().handle);
    calls_.destroy(plans_.back().handle);
    plans_.pop_back();
  }

  size_t capacity_;
  Calls calls_;
  std::mutex mutex_;
  std::list<Plan> plans_;
  int64_t made_ = 0;
};

inline PlanCache& FftPlans() {
  using namespace AsdSip;
  static PlanCache cache(10, {asdFftCreate, asdFftGetWorkspaceSize, asdFftSetWorkspace, asdFftSetStream,
                              asdFftSynchronize, asdFftDestroy});
  return cache;
}

inline PlanCache& BlasPlans() {
  using namespace AsdSip;
  static PlanCache cache(16, {asdBlasCreate, asdBlasGetWorkspaceSize, asdBlasSetWorkspace, asdBlasSetStream,
                              asdBlasSynchronize, asdBlasDestroy});
  return cache;
}

template <typename Use>
void WithFftPlan(const FFTParam& p, Use use) {
  const auto makePlan = [&](void* handle) {
    using namespace AsdSip;
    if (p.fftYSize == 0) return asdFftMakePlan1D(handle, p.fftXSize, p.fftType, p.direction, p.batchSize, p.dimType);
    if (p.fftZSize == 0) return asdFftMakePlan2D(handle, p.fftXSize, p.fftYSize, p.fftType, p.direction, p.batchSize);
    return asdFftMakePlan3D(handle, p.fftXSize, p.fftYSize, p.fftZSize, p.fftType, p.direction, p.batchSize);
  };
  FftPlans().With("FFT", {p.fftXSize, p.fftYSize, p.fftZSize, p.fftType, p.direction, p.batchSize, p.dimType}, makePlan,
                  use);
}

}  // namespace op_api

// Calls the function with each at::Tensor as an aclTensor*, and throws unless it returns 0.
#define EXEC_FUNC(function, ...) \
  ::op_api::Execute(#function, [](auto&&... converted) { return function(converted...); }, __VA_ARGS__)

// The same, with the handle of a cached plan as the first argument.
#define EXEC_FFT_FUNC(function, param, ...) \
  ::op_api::WithFftPlan(param, [&](void* planned) { EXEC_FUNC(function, planned, __VA_ARGS__); })
#define EXEC_BLAS_FUNC(function, makePlan, planParam, ...)   \
  ::op_api::BlasPlans().With(#function, planParam, makePlan, \
                             [&](void* planned) { EXEC_FUNC(function, planned, __VA_ARGS__); })
